package walk

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"resident/internal/base/parallel"
	"resident/internal/source/git"
)

// A Comparison is how a folder differs from a commit. It has only paths that a
// listing would show today, so history opens no door that the tree keeps shut.
type Comparison struct {
	git.Base
	// Differences are in path order.
	Differences []Difference
	// Uncompared counts the files, and the whole folders, that may differ too:
	// symlinks, submodules, and what is too large, unreadable or not checked out.
	Uncompared int

	objects *git.Database
}

// A Difference is a file that was added, deleted or changed.
type Difference struct {
	// Entry has only its path if the file was deleted.
	Entry
	// Was and Now are the ids of its content, or "" where there is no such file.
	Was, Now string
}

// A BlobCache remembers which files the last comparison found unchanged. Its zero value is ready.
type BlobCache struct {
	last atomic.Pointer[sync.Map] // from a Stamp to the id of the blob that it matched
}

// Compare compares the admitted files under folder with a revision of the
// repository that it is in. The caller closes the result.
func (r *Root) Compare(ctx context.Context, folder, revision string, admits func(path string) bool, cache *BlobCache) (*Comparison, error) {
	entries, err := r.List(ctx, folder)
	if err != nil {
		return nil, err
	}
	head, err := r.Head(folder)
	if err != nil {
		return nil, err
	}
	c := &Comparison{objects: head.Open()}
	c.objects.Rewrite()
	var items map[string]git.TreeItem
	if c.Base, err = c.objects.Base(ctx, revision); err == nil {
		items, err = c.objects.Files(c.Base, head.Below, maxListed)
	}
	if err == nil {
		was, inFolder := map[string]git.TreeItem{}, strings.TrimPrefix(path.Clean(folder)+"/", "./")
		for name, item := range items {
			if name = head.Prefix + name; strings.HasPrefix(name+"/", inFolder) && admits(name) {
				was[name] = item
			}
		}
		entries = slices.DeleteFunc(entries, func(e Entry) bool { return !e.IsFolder && !admits(e.Path) })
		err = c.compareFiles(ctx, r, c.pair(r, path.Clean(folder), entries, was), cache)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// pair records the deleted files, and returns the others that can be compared.
func (c *Comparison) pair(r *Root, folder string, entries []Entry, was map[string]git.TreeItem) (pairs []Difference) {
	// apart says which folders are other repositories, or were not listed.
	in, apart := newInputs(r.now()), map[string]bool{folder: false, ".": false, "/": false}
	for _, e := range entries {
		if e.IsFolder || e.Skip == string(sparse) {
			apart[e.Path] = true
		}
	}
	hadFiles := map[string]bool{}
	for name := range was {
		for dir := path.Dir(name); !hadFiles[dir]; dir = path.Dir(dir) {
			hadFiles[dir] = true
		}
	}
	var isApart func(dir string) bool
	isApart = func(dir string) bool {
		if _, known := apart[dir]; !known {
			apart[dir] = isApart(path.Dir(dir)) || !hadFiles[dir] && git.FindDir(in, filepath.Join(r.resolved, dir)) != ""
		}
		return apart[dir]
	}
	for _, e := range entries {
		item := was[e.Path]
		if e.Skip == string(deleted) {
			continue
		}
		delete(was, e.Path)
		switch {
		case apart[e.Path] || isApart(path.Dir(e.Path)):
		case e.Skip != "" && item.ID == "":
			c.Differences = append(c.Differences, Difference{Entry: e, Now: e.Skip})
		case e.Skip != "":
			c.Uncompared++
		case !item.Mode.IsFile() && item.ID != "":
			pairs = append(pairs, Difference{Entry: e})
		default:
			pairs = append(pairs, Difference{Entry: e, Was: item.ID})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if item := was[name]; !apart[name] && !isApart(path.Dir(name)) && path.Clean(name) == name && !r.Ignores(name) {
			c.Differences = append(c.Differences, Difference{Entry: Entry{Path: name}, Was: item.ID})
		}
	}
	for dir, isApart := range apart {
		if isApart && !apart[path.Dir(dir)] {
			c.Uncompared++
		}
	}
	return pairs
}

// compareFiles keeps the pairs that differ. It reads only the files whose stamps are new.
func (c *Comparison) compareFiles(ctx context.Context, r *Root, pairs []Difference, cache *BlobCache) error {
	last, next := cache.last.Load(), new(sync.Map)
	if last == nil {
		last = next
	}
	err := parallel.Each(ctx, len(pairs), nil, func(i int) error {
		d := &pairs[i]
		if id, _ := last.Load(d.Stamp); id == d.Was {
			d.Now = d.Was
		} else {
			d.Now = c.idOf(r, *d)
		}
		if d.Stamp != (Stamp{}) && d.Now == d.Was {
			next.Store(d.Stamp, d.Was)
		}
		return nil
	})
	cache.last.Store(next)
	for _, d := range pairs {
		if d.Now == "" {
			c.Uncompared++
		} else if d.Now != d.Was {
			c.Differences = append(c.Differences, d)
		}
	}
	slices.SortFunc(c.Differences, func(a, b Difference) int { return byPath(a.Entry, b.Entry) })
	return err
}

// idOf returns the id of a file's content, or "" if it cannot be read. That is the
// old id if git would store the same again, with LF line endings or through Git LFS.
func (c *Comparison) idOf(r *Root, d Difference) string {
	data, err := r.Read(d.Entry)
	if errors.Is(err, ErrChanged) {
		data, err = r.Read(Entry{Path: d.Path}) // it was saved since the listing: take it as it is now
	}
	if err != nil {
		return ""
	}
	const pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n"
	id := c.objects.BlobID(data)
	if id != d.Was && (c.objects.BlobID(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))) == d.Was ||
		c.objects.BlobID(fmt.Appendf(nil, pointer, sha256.Sum256(data), len(data))) == d.Was) {
		return d.Was
	}
	return id
}

// Read returns what a file held at the base. The text of its error is a short reason.
func (c *Comparison) Read(d Difference) ([]byte, error) {
	data, err := c.objects.Blob(d.Was, MaxFileBytes)
	if errors.Is(err, git.ErrTooLarge) {
		return nil, tooLarge
	}
	return data, err
}

// Close releases the repository's files.
func (c *Comparison) Close() { c.objects.Close() }
