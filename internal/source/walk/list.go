package walk

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// List returns the entries at and below folder, sorted by path. The folder is
// relative to the root, with forward slashes, and so are the paths; "." is the
// root. An ignored folder is refused, unless it is in a work tree of its own or
// an installed package.
// A file may stand in the folder's place, and is then the one entry.
func (r *Root) List(ctx context.Context, folder string) ([]Entry, error) {
	entries, err := r.listOwn(ctx, folder)
	if r.defersToTwin(err) {
		return r.twin.listOwn(ctx, folder)
	}
	return entries, err
}

func (r *Root) listOwn(ctx context.Context, folder string) ([]Entry, error) {
	names, err := splitPath(folder)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	w := &walker{root: r, now: r.now(), cancel: cancel, busy: make(chan struct{}, runtime.GOMAXPROCS(0))}

	dir, p, err := r.descend(names, w.now)
	if errors.Is(err, ErrNotFolder) {
		if e, missing := r.Stat(folder); missing == nil && e.Skip != Symlink {
			e.Stamp = Stamp{} // one file is quick to read
			return []Entry{e}, nil
		}
	}
	if err != nil {
		return nil, err
	}
	if !p.shows {
		dir.close()
		return nil, ErrIgnored
	}
	if p.skip != "" {
		dir.close()
		return []Entry{{Path: strings.Join(names, "/"), Skip: string(p.skip), IsFolder: true}}, nil
	}

	var top listing
	w.walk(ctx, dir, p, &top)
	w.group.Wait()
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	entries := top.appendTo(make([]Entry, 0, w.files.Load()))
	distrustNewest(entries, w.now)
	// Only an entry for a folder can be out of place, or repeat a deleted file's path.
	if w.skippedFolder.Load() {
		slices.SortStableFunc(entries, byPath)
		entries = slices.CompactFunc(entries, func(a, b Entry) bool { return a.Path == b.Path })
	}
	return entries, nil
}

// A walker is the state of one List.
type walker struct {
	root   *Root
	now    time.Time
	cancel context.CancelCauseFunc

	group sync.WaitGroup
	busy  chan struct{} // has an element for each goroutine started

	files, folders atomic.Int64
	skippedFolder  atomic.Bool
}

// A listing is one folder's share of the result. Keeping the tree's shape lets
// goroutines finish in any order with no sort at the end.
type listing struct {
	entries []Entry
	inner   []*listing
	at      int // how many of the parent's entries come before this folder
}

func (l *listing) appendTo(entries []Entry) []Entry {
	done := 0
	for _, inner := range l.inner {
		entries = inner.appendTo(append(entries, l.entries[done:inner.at]...))
		done = inner.at
	}
	return append(entries, l.entries[done:]...)
}

// walk fills out from the folder dir, and closes dir.
func (w *walker) walk(ctx context.Context, dir *directory, p *plan, out *listing) {
	defer dir.close()
	w.count(&w.files, p.files)
	out.entries = make([]Entry, 0, p.files)
	for i := range p.children {
		c := &p.children[i]
		switch {
		case ctx.Err() != nil:
			return
		case c.hidden:
		case !c.isFolder:
			if e, ok := c.lstat(dir); ok {
				e.Stamp = e.Stamp.settled(w.now)
				out.entries = append(out.entries, e)
			}
		case c.passedOver():
			for _, e := range w.root.treesIn(dir, c, w.now) {
				w.skippedFolder.Store(true)
				out.entries = append(out.entries, e)
			}
		default:
			inner := &listing{at: len(out.entries)}
			out.inner = append(out.inner, inner)
			w.start(ctx, dir, c, inner)
		}
	}
}

// start lists a subfolder of dir, in another goroutine if a core is free.
func (w *walker) start(ctx context.Context, dir *directory, c *child, out *listing) {
	w.count(&w.folders, 1)
	v, err := c.open(dir, w.now)
	if err != nil {
		w.skip(c, err, out)
		return
	}
	select {
	case w.busy <- struct{}{}:
		w.group.Go(func() {
			w.visit(ctx, c, v, out)
			<-w.busy
		})
	default:
		w.visit(ctx, c, v, out)
	}
}

func (w *walker) visit(ctx context.Context, c *child, v visit, out *listing) {
	p, err := c.folder.refresh(w.root.resolved, v)
	if err == nil && p.skip != "" {
		err = p.skip
	} else if err == nil && p.worktree {
		err = reason(Worktree)
	}
	if err != nil {
		v.dir.close()
		w.skip(c, err, out)
		return
	}
	w.walk(ctx, v.dir, p, out)
}

func (w *walker) skip(c *child, why error, out *listing) {
	w.count(&w.files, 1)
	w.skippedFolder.Store(true)
	out.entries = []Entry{{Path: c.entry.Path, Skip: why.Error(), IsFolder: true}}
}

func (w *walker) count(total *atomic.Int64, n int) {
	if total.Add(int64(n)) > w.root.maxFiles {
		w.cancel(ErrTooManyFiles)
	}
}
