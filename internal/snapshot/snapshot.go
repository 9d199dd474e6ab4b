// Package snapshot reads a tree as it is now, reusing what has not changed.
package snapshot

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"resident/internal/base/parallel"
	"resident/internal/rank"
	"resident/internal/source/walk"
)

// A Source lists and reads files: a folder on disk, or a commit.
type Source interface {
	List(ctx context.Context, folder string) ([]walk.Entry, error)
	Read(walk.Entry) ([]byte, error)
}

// A Tree is a source, and the name under which its files are cached.
type Tree struct {
	Source
	Name string
	// Head, if set, finds the repository that a folder is in.
	Head func(folder string) (walk.Head, error)
}

// Options say which files to read.
type Options struct {
	Folder string
	Filter Filter
	// ReadSkipped also reads the files whose names alone say that they are
	// skipped, so that they can be searched.
	ReadSkipped bool
	// Intent is the text of the call's intent. A skipped file that it names is resident.
	Intent string
	// Progress, if set, is told how many files are done.
	Progress func(done, total int)

	// named treats every file as if an include named it.
	named bool
}

func (o Options) names(path string) bool { return o.named || o.Filter.names(path) }

// A Listing is the files under one folder as they were read, each list in path order.
type Listing struct {
	Resident, Skipped []*File
	// Filtered counts the files that the filter left out.
	Filtered int
	scope
}

// A Snapshot is a [Listing] whose resident files have been analysed.
type Snapshot struct {
	Resident []*Analysed
	Skipped  []*File
	Filtered int
	scope
}

// Read reads the files under a folder.
func (c *Cache) Read(ctx context.Context, tree Tree, o Options) (*Listing, error) {
	start, done := c.enter()
	defer done()
	damages := c.damages.Load()
	chosen, err := choose(ctx, tree, o, MaxFiles)
	if err != nil || o.Folder != "." {
		c.EraseOutdated(ctx, tree)
	}
	if err != nil {
		return nil, err
	}
	chosen.cache, chosen.head = c, tree.Head
	entries := chosen.admitted
	o.Filter, chosen.damages = chosen.filter, damages
	slots, files := c.slotsOf(tree, entries, o), make([]*File, len(entries))
	if o.Folder == "." {
		// Erasing comes before the long part, which may be cancelled. It would have to read the files without a stamp.
		_ = parallel.Each(ctx, len(entries), nil, func(i int) error { // which fails only as the next loop then does
			if entries[i].Stamp == (walk.Stamp{}) {
				files[i] = c.load(slots[i], tree, entries[i], o)
			}
			return nil
		})
		c.eraseOutdated(ctx, tree, chosen.listed, files)
	}
	err = parallel.Each(ctx, len(entries), o.Progress, func(i int) error {
		if files[i] == nil {
			files[i] = c.load(slots[i], tree, entries[i], o)
		}
		return nil
	})
	if err == nil {
		err = (&reading{c, tree, o, entries, files}).admit(ctx)
	}
	if err != nil {
		return nil, err
	}
	c.forget(tree, o.Folder, chosen.listed, start)
	s := &Listing{scope: chosen.scope, Filtered: chosen.filtered, Resident: make([]*File, 0, len(files))}
	for _, f := range files {
		if f.Skip == "" {
			s.Resident = append(s.Resident, f)
		} else {
			s.Skipped = append(s.Skipped, f)
		}
	}
	return s, nil
}

// Analyse analyses the resident files that are new, and tells progress of those.
func (l *Listing) Analyse(ctx context.Context, progress func(done, total int)) (*Snapshot, error) {
	s := &Snapshot{make([]*Analysed, len(l.Resident)), l.Skipped, l.Filtered, l.scope}
	var todo []int
	for i, f := range l.Resident {
		s.Resident[i] = f.analysed.value.Load()
		if s.Resident[i] == nil {
			todo = append(todo, i)
		}
	}
	// Largest first, so that no core is left alone with a big file at the end.
	slices.SortFunc(todo, func(a, b int) int { return len(l.Resident[b].Text) - len(l.Resident[a].Text) })
	return s, parallel.Each(ctx, len(todo), progress, func(n int) (err error) {
		s.Resident[todo[n]], err = l.Resident[todo[n]].Analyse(ctx)
		return err
	})
}

// File reads one file, whether or not it would be skipped.
func (c *Cache) File(tree Tree, e walk.Entry) *File {
	o := Options{ReadSkipped: true}
	e.Stamp = walk.Stamp{} // one file is quick to read, which leaves no doubt
	return c.load(c.slotsOf(tree, []walk.Entry{e}, o)[0], tree, e, o)
}

// Narrow returns the snapshot that a call with a narrower folder or filter would take.
func (s *Snapshot) Narrow(folder string, filter Filter) *Snapshot {
	prefix := strings.TrimPrefix(folder+"/", "./")
	narrow := &Snapshot{Filtered: s.Filtered, scope: s.narrowed(folder, filter)}
	admits := func(f *File) bool {
		inside := strings.HasPrefix(f.Path, prefix)
		if inside && !narrow.filter.Admits(f.Path) {
			narrow.Filtered++
			return false
		}
		return inside
	}
	narrow.Resident = slices.DeleteFunc(slices.Clone(s.Resident), func(f *Analysed) bool { return !admits(f.File) })
	narrow.Skipped = slices.DeleteFunc(slices.Clone(s.Skipped), func(f *File) bool { return !admits(f) })
	return narrow
}

// Files returns the resident files, then the skipped ones.
func (l *Listing) Files() []*File { return slices.Concat(l.Resident, l.Skipped) }

// Files returns the resident files, then the skipped ones.
func (s *Snapshot) Files() []*File {
	files := make([]*File, 0, len(s.Resident)+len(s.Skipped))
	for _, f := range s.Resident {
		files = append(files, f.File)
	}
	return append(files, s.Skipped...)
}

// InPathOrder returns a sorted copy of some files. It is quickest for a few sorted runs, as [Snapshot.Files] gives.
func InPathOrder(files []*File) []*File {
	sorted := slices.Clone(files)
	slices.SortStableFunc(sorted, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	return sorted
}

// Find returns the resident file with a path, or nil.
func (s *Snapshot) Find(path string) *Analysed {
	i, found := slices.BinarySearchFunc(s.Resident, path, func(f *Analysed, path string) int { return cmp.Compare(f.Path, path) })
	if !found {
		return nil
	}
	return s.Resident[i]
}

// Tokens returns the size of the resident files.
func (s *Snapshot) Tokens() int {
	total := 0
	for _, f := range s.Resident {
		total += f.Tokens()
	}
	return total
}

// Fingerprint is equal for snapshots of equal files.
func (s *Snapshot) Fingerprint() uint64 {
	h := xxhash.New()
	var buf []byte
	for _, f := range s.Files() {
		buf = append(append(append(buf[:0], f.Path...), 0), f.Skip...)
		buf = append(buf, strings.Join(f.Altered, ",")...)              // an attribute may decode the same bytes otherwise
		_, _ = h.Write(binary.LittleEndian.AppendUint64(buf, f.Digest)) // a hash cannot fail
	}
	return h.Sum64() + uint64(s.Filtered) + uint64(s.damages)<<32
}

// Indexed returns the resident files as the ranker takes them.
func (s *Snapshot) Indexed() []rank.File {
	files := make([]rank.File, len(s.Resident))
	for i, f := range s.Resident {
		files[i] = rank.File{Index: f.Index, Text: f.Text}
	}
	return files
}
