package walk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"resident/internal/source/git"
)

// A Commit is one commit of a local clone, seen as a Root would see a checkout of
// it. Its methods are safe for concurrent use.
type Commit struct {
	head     Head
	mu       sync.Mutex
	database *git.Database // nil once closed

	entries []Entry           // sorted by path
	ids     map[string]string // the blob of each readable entry

	// scopes has every folder, by its path with a final slash. The scope of one
	// that .residentignore hides is nil.
	scopes map[string]*scope
}

// OpenClone opens the clone at repoDir, which may be bare, at a commit that is named as git would take it.
func OpenClone(ctx context.Context, repoDir, commit string) (*git.Clone, error) {
	root, err := Open(repoDir)
	if err != nil {
		return nil, fmt.Errorf("open the clone: %w", err)
	}
	in := newInputs(root.now())
	gitDir := cmp.Or(git.FindDir(in, root.resolved), root.resolved)
	if !in.Exists(filepath.Join(gitDir, "HEAD")) {
		return nil, errors.New("open the clone: this folder is not the top of a git repository")
	}
	clone := &git.Clone{Database: git.Open(in, gitDir)}
	if clone.Base, err = clone.Resolve(ctx, commit); err != nil {
		clone.Close()
		return nil, fmt.Errorf("find commit %q, which may need a fetch: %w", commit, err)
	}
	return clone, nil
}

// OpenCommit opens a commit as [OpenClone] does, and lists it.
func OpenCommit(ctx context.Context, repoDir, commit string) (*Commit, error) {
	clone, err := OpenClone(ctx, repoDir, commit)
	if err != nil {
		return nil, err
	}
	c := &Commit{database: clone.Database, ids: map[string]string{}, scopes: map[string]*scope{}}
	c.head = Head{GitDir: clone.Dir(), ID: clone.ID}
	items, err := clone.Files(clone.Base, nil, maxListed)
	if err == nil {
		err = c.add(items)
	}
	if err != nil {
		clone.Close()
		return nil, err
	}
	return c, nil
}

// Head is like Root.Head.
func (c *Commit) Head(string) (Head, error) { return c.head, nil }

func (c *Commit) add(items map[string]git.TreeItem) error {
	for name, item := range items {
		dir, file := path.Split(name)
		s, err := c.scopeOf(dir, items)
		if err != nil {
			return err
		}
		if s == nil || s.hides(file, item.Mode == git.Submodule) {
			continue
		}
		size, skip := c.sizeOf(item)
		e := Entry{Path: name, Size: size, Skip: string(skip)}
		if item.Mode != git.Submodule {
			s.attributes(&e, file)
		}
		if e.Skip == "" {
			e.Stamp, c.ids[name] = BlobStamp(item.ID), item.ID
		}
		c.entries = append(c.entries, e)
	}
	slices.SortFunc(c.entries, byPath)
	return nil
}

// sizeOf returns a file's size, and why it cannot be read, if that shows already.
func (c *Commit) sizeOf(item git.TreeItem) (int64, reason) {
	switch item.Mode {
	case git.Submodule:
		return 0, absentSubmodule
	case git.Symlink:
		return 0, symlink
	}
	size, err := c.database.Size(item.ID)
	switch {
	case errors.Is(err, git.ErrMissing):
		return 0, absentBlob
	case size > MaxFileBytes:
		return size, tooLarge
	}
	return size, ""
}

func (c *Commit) scopeOf(dir string, items map[string]git.TreeItem) (*scope, error) {
	if s, ok := c.scopes[dir]; ok {
		return s, nil
	}
	s := new(scope)
	if dir != "" {
		parent, name := path.Split(strings.TrimSuffix(dir, "/"))
		outer, err := c.scopeOf(parent, items)
		if err != nil || outer == nil || outer.hides(name, true) {
			c.scopes[dir] = nil
			return nil, err
		}
		s = outer.enter(name)
	}

	// All of a commit is tracked, so .gitignore has no say.
	var texts ruleTexts
	for _, kind := range []int{residentIgnore, gitAttributes} {
		if item, ok := items[dir+ruleFiles[kind]]; ok && item.Mode.IsFile() {
			data, err := c.database.Blob(item.ID, MaxFileBytes)
			if err != nil {
				return nil, fmt.Errorf("read a %s: %w", ruleFiles[kind], err)
			}
			texts[kind] = decode(data)
		}
	}
	c.scopes[dir] = s.withRules(texts)
	c.scopes[dir].attrs[checkoutEncodingAttr] = nil // Git stores such a file as UTF-8.
	return c.scopes[dir], nil
}

// List is like Root.List.
func (c *Commit) List(ctx context.Context, folder string) ([]Entry, error) {
	names, err := splitPath(folder)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	prefix := ""
	for _, name := range names {
		_, isFile := c.search(prefix + name)
		prefix += name + "/"
		switch s, ok := c.scopes[prefix]; {
		case isFile:
			return nil, ErrNotFolder
		case !ok:
			return nil, ErrNotFound
		case s == nil:
			return nil, ErrIgnored
		}
	}
	start, _ := c.search(prefix)
	end := start
	for end < len(c.entries) && strings.HasPrefix(c.entries[end].Path, prefix) {
		end++
	}
	if end-start > maxListed {
		return nil, ErrTooManyFiles
	}
	return slices.Clone(c.entries[start:end]), nil
}

func (c *Commit) search(path string) (int, bool) {
	return slices.BinarySearchFunc(c.entries, Entry{Path: path}, byPath)
}

// Read is like Root.Read. It gives the content as committed, without the filters
// and line-ending conversions of a checkout.
func (c *Commit) Read(e Entry) ([]byte, error) {
	if e.Skip != "" {
		return nil, reason(e.Skip)
	}
	id, ok := c.ids[e.Path]
	if !ok {
		return nil, ErrNotFound
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.database == nil {
		return nil, fs.ErrClosed
	}
	data, err := c.database.Blob(id, MaxFileBytes)
	return slices.Clone(data), err
}

// Close releases the repository's files.
func (c *Commit) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.database != nil {
		c.database.Close()
	}
	c.database = nil
	return nil
}
