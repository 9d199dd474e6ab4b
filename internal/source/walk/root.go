package walk

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"resident/internal/source/git"
)

// A Root is a folder on disk, and the only part of the disk whose content its
// methods give out. They are safe for concurrent use, and always answer for the
// tree as it is now.
type Root struct {
	dir string

	// resolved is dir without symlinks. Each call opens it anew, so a Root keeps
	// working when its folder is deleted and cloned again.
	resolved string

	enclosing enclosing
	top       atomic.Pointer[folder] // nil once closed
	// twin also shows installed packages: see installed.go. It has no twin itself.
	twin *Root

	// The limit and the clock are fields so that tests can reach them.
	maxFiles int64
	now      func() time.Time
}

// Open returns the Root at dir, which may be a work tree, a folder in one, or a
// plain folder. It reads nothing yet.
func Open(dir string) (*Root, error) {
	r := &Root{maxFiles: maxListed, now: time.Now}
	r.top.Store(&folder{})

	var err error
	if r.dir, err = filepath.Abs(dir); err != nil {
		return nil, fmt.Errorf("find the current folder: %w", err)
	}
	var info fs.FileInfo
	if r.resolved, err = filepath.EvalSymlinks(r.dir); err == nil {
		info, err = os.Stat(r.resolved)
	}
	switch {
	case isMissing(err):
		return nil, ErrNotFound
	case err != nil:
		return nil, unreadableFolder
	case !info.IsDir():
		return nil, ErrNotFolder
	}
	top, _, err := r.openTop()
	if err != nil {
		return nil, err
	}
	top.close()
	r.twin = &Root{dir: r.dir, resolved: r.resolved, maxFiles: r.maxFiles, now: r.now}
	r.twin.enclosing.opensPackages = true
	r.twin.top.Store(&folder{})
	return r, nil
}

// Dir returns the root's absolute path.
func (r *Root) Dir() string { return r.dir }

// Close drops the listings that the root has cached. Later calls fail.
func (r *Root) Close() error {
	r.top.Store(nil)
	r.twin.top.Store(nil)
	return nil
}

func (r *Root) openTop() (*directory, Stamp, error) {
	if r.top.Load() == nil {
		return nil, Stamp{}, fs.ErrClosed
	}
	dir, stamp, err := openDirectory(r.resolved)
	if errors.Is(err, vanished) {
		err = ErrNotFound
	}
	return dir, stamp, err
}

// Stat returns the entry that List gives for path, reading only the folders on
// the way to it. A path through an ignored folder is found if it lies in a work
// tree of its own there. That tree's own folder is a folder like any other.
func (r *Root) Stat(path string) (Entry, error) {
	now := r.now()
	e, err := r.stat(path)
	e.Stamp = e.Stamp.settled(now)
	return e, err
}

func (r *Root) stat(path string) (Entry, error) {
	e, err := r.statOwn(path)
	if r.defersToTwin(err) {
		return r.twin.statOwn(path)
	}
	return e, err
}

func (r *Root) statOwn(path string) (Entry, error) {
	names, err := splitPath(path)
	if err != nil {
		return Entry{}, err
	}
	if len(names) == 0 {
		return Entry{}, ErrIsFolder
	}
	now, last := r.now(), names[len(names)-1]
	dir, p, err := r.descend(names[:len(names)-1], now)
	if errors.Is(err, ErrNotFolder) {
		return Entry{}, fmt.Errorf("%w: the path leads through a file or symlink", ErrNotFound)
	} else if err != nil {
		return Entry{}, err
	}
	defer dir.close()

	if c := p.find(name{last, false}); c != nil && !c.hidden {
		if e, ok := c.lstat(dir); ok {
			return e, nil
		}
	}
	c := p.find(name{last, true})
	if c == nil || c.hidden {
		return Entry{}, p.absence(last)
	}
	inner, innerPlan, err := r.enter(dir, c, now)
	inner.close()
	switch {
	case err == nil && innerPlan.worktree:
		return Entry{Path: c.entry.Path, Skip: Worktree, IsFolder: true}, nil
	case err == nil && innerPlan.skip == "" && innerPlan.shows:
		return Entry{}, ErrIsFolder
	case c.passedOver():
		return Entry{}, ErrIgnored
	case err == nil:
		err = innerPlan.skip
	}
	return Entry{Path: c.entry.Path, Skip: err.Error(), IsFolder: true}, nil
}

// descend opens the folder that names lead to, even an ignored one.
func (r *Root) descend(names []string, now time.Time) (*directory, *plan, error) {
	top := r.top.Load()
	dir, stamp, err := r.openTop()
	if err != nil {
		return nil, nil, err
	}
	var p *plan
	outer, err := r.enclosing.refresh(r.resolved, now)
	if err == nil {
		p, err = top.refresh(r.resolved, visit{dir: dir, stamp: stamp, now: now, outer: outer})
	}
	for ; err == nil && len(names) > 0; names = names[1:] {
		parent := dir
		c := p.find(name{names[0], true})
		if c == nil || c.hidden {
			err = p.absence(names[0])
			break
		}
		if dir, p, err = r.enter(parent, c, now); err != nil && c.passedOver() {
			err = ErrIgnored
		}
		parent.close()
	}
	if err != nil {
		dir.close()
		return nil, nil, withAdvice(err)
	}
	return dir, p, nil
}

// enter opens a subfolder of dir and returns its plan. Its errors are reasons.
func (r *Root) enter(dir *directory, c *child, now time.Time) (*directory, *plan, error) {
	v, err := c.open(dir, now)
	if err != nil {
		return nil, nil, err
	}
	p, err := c.folder.refresh(r.resolved, v)
	if err != nil {
		v.dir.close()
		return nil, nil, err
	}
	return v.dir, p, nil
}

// absence says why the plan shows no folder by a name. In an ignored folder it
// does not tell what exists.
func (p *plan) absence(text string) error {
	file, folder := p.find(name{text, false}), p.find(name{text, true})
	switch {
	case file != nil && !file.hidden:
		return ErrNotFolder
	case file != nil || folder != nil || p.scope.ignored:
		return ErrIgnored
	}
	return ErrNotFound
}

// withAdvice adds the next step to a reason that fails a whole call.
func withAdvice(err error) error {
	switch {
	case errors.Is(err, git.ErrIndex):
		return fmt.Errorf("%w: run git status there to see why", err)
	case errors.Is(err, unreadableRules), errors.Is(err, unreadableFolder):
		return fmt.Errorf("%w: check its permissions", err)
	}
	return err
}
