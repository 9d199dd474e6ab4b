package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"resident/internal/bench/task"
	"resident/internal/engine"
	"resident/internal/snapshot"
	"resident/internal/source/walk"
)

// read takes a snapshot of a task's commit, or says why the task cannot be scored.
func (b *Bench) read(ctx context.Context, e *engine.Engine, t task.Task, clone func(string) (string, error)) (none engine.Input, _ error) {
	dir, err := clone(t.Repo)
	if err != nil {
		return none, err
	}
	commit, err := walk.OpenCommit(ctx, dir, t.Commit)
	if err != nil {
		return none, err
	}
	defer commit.Close() //nolint:errcheck // only scratch files
	entries, err := commit.List(ctx, ".")
	if err != nil {
		return none, err
	}
	if err := checkSiteFiles(t.Sites, entries); err != nil {
		return none, err
	}
	source := &watched{Source: commit}
	s, err := b.readTask(ctx, e, t, snapshot.Tree{Source: source, Name: dir, Head: commit.Head}, entries)
	switch failure, isFailure := errors.AsType[*engine.Error](err); {
	case isFailure:
		return none, errors.New(failure.Document.Header) // the rest is for an agent
	case err != nil:
		return none, err
	case source.failure.Load() != nil:
		return none, fmt.Errorf("%w; check the clone with git fsck", *source.failure.Load())
	case s.Tokens() == 0:
		return none, errNoSource
	}
	for _, site := range t.Sites {
		// Where Resident's view of a file has other lines, as a notebook's has, the miss is its own.
		if f := s.Find(site.Path); f != nil && len(f.Altered) == 0 && site.End > f.Lines.Count() {
			return none, fmt.Errorf("a site ends on line %d, but %q has %d lines", site.End, site.Path, f.Lines.Count())
		}
	}
	return s, nil
}

func checkSiteFiles(sites []task.Site, entries []walk.Entry) error {
	for _, site := range sites {
		i := slices.IndexFunc(entries, func(e walk.Entry) bool { return e.Path == site.Path })
		if i < 0 {
			return fmt.Errorf("the site's file %q is not in the commit", site.Path)
		}
		// A file that is too large has a size. It is there, and not to show it is a miss.
		if entries[i].Skip != "" && entries[i].Size == 0 {
			return fmt.Errorf("the site's file %q cannot be read: %s", site.Path, entries[i].Skip)
		}
	}
	return nil
}

var errNoSource = errors.New("there is no source to measure: every file is skipped or empty")

// A watched source remembers a failure to read. A snapshot would skip that file
// and go on, and a damaged clone would pass for a miss.
type watched struct {
	snapshot.Source
	failure atomic.Pointer[error]
}

func (w *watched) Read(e walk.Entry) ([]byte, error) {
	data, err := w.Source.Read(e)
	if err != nil {
		failure := fmt.Errorf("read %q: %w", e.Path, err)
		w.failure.CompareAndSwap(nil, &failure)
	}
	return data, err
}
