// Package engine wires the stages into the three calls that the tools and the
// command line make. Each call works on the files as they are on disk now.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"resident/internal/base/store"
	"resident/internal/rank"
	"resident/internal/snapshot"
	"resident/internal/source/walk"
	"resident/judge"
)

// Limits on a call. Each is well above what an agent sends.
const (
	// AutoBudget, which is the default, asks for what the question needs, up to AutoCeiling tokens.
	AutoBudget  = math.MinInt32
	AutoCeiling = 64_000
	MaxBudget   = 100_000_000

	MaxIntentBytes = 256 << 10 // the longest bug reports are a fifth of this
	MaxQueryBytes  = 4096
	MaxGlobs       = snapshot.MaxGlobs
	MaxWords       = 100
	MaxRefs        = 500
	MaxPageBytes   = 32 << 20
	MaxMatches     = 100_000

	// DefaultMemoryBytes holds all that a build reads of some 100 million tokens.
	DefaultMemoryBytes = 1 << 30
	// MinMemoryBytes is about what the program, its tokenizer and one build need.
	MinMemoryBytes = 128 << 20
	// DefaultCacheBytes of disk hold some 400 million tokens.
	DefaultCacheBytes = 4 << 30
	// CacheFolder names the cache on disk, with the version of its format.
	CacheFolder = "files-v1"
)

// Config is what only start-up may set.
type Config struct {
	// Roots are the folders that calls may read. The first is the default.
	Roots []string
	// Judge defaults to the embedded one, which scores with Ranker.
	Judge  judge.Judge
	Ranker rank.Ranker
	// Guard keeps whole every segment that shares an atom with the intent.
	Guard bool
	// Unmasked turns secret masking off.
	Unmasked bool
	// Hidden are globs for files that Page and Atoms must not reach.
	Hidden []string
	// Disk, if set, is the cache on disk. It must stay open for as long as a [Residency] is used.
	Disk *store.Store
	// MemoryBytes bounds the process's memory. It defaults to [DefaultMemoryBytes].
	MemoryBytes int64
	// Patience, if set, is how long a call may read a new tree before it says to call again.
	Patience time.Duration
}

// An Engine answers calls. It is safe for concurrent use.
type Engine struct {
	judge  judge.Judge
	ranker rank.Ranker
	guard  bool
	roots  []*walk.Root
	cache  *snapshot.Cache
	// visible admits what hidden does not match.
	hidden  []string
	visible map[*walk.Root]snapshot.Filter
	builds  singleflight.Group

	patience   time.Duration
	background background

	// These are for comparing with a base.
	blobs    walk.BlobCache
	oldFiles atomic.Value // see [oldFiles]
	unmasked bool
}

// New opens the roots and reads nothing yet.
func New(c Config) (*Engine, error) {
	e := &Engine{judge: c.Judge, ranker: c.Ranker, guard: c.Guard, hidden: c.Hidden, patience: c.Patience, unmasked: c.Unmasked}
	e.cache = snapshot.NewCache(snapshot.Config{MemoryBytes: cmp.Or(c.MemoryBytes, DefaultMemoryBytes), Disk: c.Disk, Unmasked: c.Unmasked})
	if c.Judge == nil {
		e.judge = judge.Embedded{}
	}
	visible, err := newFilter(".", nil, c.Hidden)
	if err != nil {
		return nil, err
	}
	e.visible = map[*walk.Root]snapshot.Filter{}
	for _, dir := range c.Roots {
		root, err := walk.Open(dir)
		if err != nil {
			return nil, errors.Join(failure(Failed, fmt.Sprintf("Cannot open the root: %v. Give the path of an existing folder.", err), dir), e.Close())
		}
		e.roots, e.visible[root] = append(e.roots, root), visible.In(root)
	}
	return e, nil
}

// Close ends any reading in the background, and releases the roots.
func (e *Engine) Close() error {
	e.background.stop()
	var errs []error
	for _, root := range e.roots {
		errs = append(errs, root.Close())
	}
	return errors.Join(errs...)
}

// A place is a folder under a root, or one file.
type place struct {
	root   *walk.Root
	folder string
	// given is set when the call named the place.
	given bool
}

func (p place) tree() snapshot.Tree {
	return snapshot.Tree{Source: p.root, Name: p.root.Dir(), Head: p.root.Head}
}

// locate finds a call's path: in the root that holds it if it is absolute, and
// otherwise in the first root that has it.
func (e *Engine) locate(name string) (place, error) {
	var found []place
	for _, root := range e.roots {
		if rel, ok := root.Find(cmp.Or(name, ".")); ok {
			found = append(found, place{root, rel, rel != "." || path.Clean(name) != "."})
		}
	}
	if len(found) == 0 {
		return place{}, e.pathError(context.Background(), walk.ErrOutside, place{folder: name})
	}
	if len(found) > 1 {
		for _, p := range found {
			if _, err := p.root.Stat(p.folder); !errors.Is(err, walk.ErrNotFound) {
				return p, nil
			}
		}
	}
	return found[0], nil
}

// IsTooWide reports whether dir is the top of the file system or the home
// folder, which is where a client starts a server when it knows no project.
func IsTooWide(dir string) bool {
	info, err := os.Stat(dir)
	if err != nil {
		return false
	}
	home, _ := os.UserHomeDir() // without one, only the top is too wide
	// The top of any drive or share is its own parent.
	for _, wide := range []string{dir + string(filepath.Separator) + "..", home} {
		if other, err := os.Stat(wide); err == nil && os.SameFile(info, other) {
			return true
		}
	}
	return false
}
