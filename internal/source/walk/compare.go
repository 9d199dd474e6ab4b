package walk

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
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
	// submodules, and what is too large, unreadable, not checked out or assumed unchanged.
	Uncompared int

	database *git.Database
}

// A Difference is a file that was added, deleted or changed.
type Difference struct {
	Entry
	// Was and Now are as git stores it. Now has no id for a new file that cannot be read.
	Was, Now git.TreeItem
	// Conversion is what git does to its text.
	Conversion git.Conversion
	// StoredEncoding is that of its old content.
	StoredEncoding string
}

// Compare compares the admitted files under folder with a revision of the repository that it is
// in, as "git diff" would once new files were added. listed is what [Root.List] gave. The caller closes the result.
func (r *Root) Compare(
	ctx context.Context, folder string, listed []Entry, revision string,
	admits func(path string) bool, cache *BlobCache, toUTF8 Decoder,
) (_ *Comparison, err error) {
	head, err := r.Head(folder)
	if err != nil {
		return nil, err
	}
	c := &Comparison{database: head.Open()}
	defer func() {
		if err != nil {
			c.Close()
		}
	}()
	c.database.Rewrite()
	if c.Base, err = c.database.Base(ctx, revision); err != nil {
		return nil, err
	}
	items, err := c.database.Files(c.Base, head.Below, maxListed)
	if err != nil {
		return nil, err
	}
	index, err := c.database.Index()
	if err != nil {
		return nil, err
	}
	was, inFolder := make(map[string]git.TreeItem, len(items)), strings.TrimPrefix(path.Clean(folder)+"/", "./")
	for name, item := range items {
		if name = head.Prefix + name; strings.HasPrefix(name+"/", inFolder) && admits(name) {
			was[name] = item
		}
	}
	entries := slices.DeleteFunc(slices.Clone(listed), func(e Entry) bool { return !e.IsFolder && !admits(e.Path) })
	below := strings.Join(slices.Concat(head.Below, []string{""}), "/")
	staged := func(name string) git.Staged { return index[below+strings.TrimPrefix(name, head.Prefix)] }
	pairs := c.pair(r, path.Clean(folder), entries, was)
	return c, c.compareFiles(ctx, pairs, staged, cache.stager(r, c.database, toUTF8))
}

// pair returns every file of either side, less those of other repositories and of folders that were not listed.
func (c *Comparison) pair(r *Root, folder string, entries []Entry, was map[string]git.TreeItem) (pairs []Difference) {
	in, apart := newInputs(r.now()), map[string]bool{folder: false, ".": false, "/": false}
	for _, e := range entries {
		if e.IsFolder || e.Skip == string(sparse) {
			apart[e.Path] = true
		}
	}
	hadFiles := map[string]bool{}
	for name := range was {
		for dir := folderOf(name); !hadFiles[dir]; dir = folderOf(dir) {
			hadFiles[dir] = true
		}
	}
	var isApart func(dir string) bool
	isApart = func(dir string) bool {
		if _, known := apart[dir]; !known {
			apart[dir] = isApart(path.Dir(dir)) ||
				!hadFiles[dir] && git.FindDir(in, filepath.Join(r.resolved, dir)) != ""
		}
		return apart[dir]
	}
	pairs = make([]Difference, 0, len(entries))
	for _, e := range entries {
		if !apart[e.Path] && !isApart(folderOf(e.Path)) {
			pairs = append(pairs, Difference{Entry: e, Was: was[e.Path]})
		}
		delete(was, e.Path)
	}
	for name, item := range was {
		if !apart[name] && !isApart(path.Dir(name)) && path.Clean(name) == name && !r.Ignores(name) {
			pairs = append(pairs, Difference{Entry: Entry{Path: name, Skip: Deleted}, Was: item})
		}
	}
	for dir, isApart := range apart {
		if isApart && !apart[path.Dir(dir)] {
			c.Uncompared++
		}
	}
	return pairs
}

// folderOf is path.Dir for a path that need not be cleaned.
func folderOf(name string) string {
	if slash := strings.LastIndexByte(name, '/'); slash > 0 {
		return name[:slash]
	}
	return "."
}

// compareFiles keeps the pairs that differ. It reads only the files that are newer than the index.
func (c *Comparison) compareFiles(
	ctx context.Context, pairs []Difference, index func(string) git.Staged, s *stager,
) error {
	var uncompared atomic.Int64
	err := parallel.Each(ctx, len(pairs), nil, func(i int) error {
		d := &pairs[i]
		switch staged := index(d.Path); {
		case staged.Matches(d.Stamp.size, d.Stamp.modified, d.Stamp.changed, d.Stamp.inode) && staged.Item() == d.Was:
			d.Now = d.Was
		case staged.IsUnwatched() && staged.Item() == d.Was:
			d.Now = d.Was
			uncompared.Add(1)
		case d.Skip != Deleted:
			now := s.store(d.Entry, staged)
			d.Now, d.Conversion = now.TreeItem, now.conversion
			if d.Now.ID == "" && d.Was.ID == "" {
				d.Now.Mode = git.Regular
			} else if d.Now.ID == "" {
				d.Now = d.Was
				uncompared.Add(1)
			}
			if d.Now == d.Was {
				break
			}
			if _, checkedOutAs := s.attributes(d.Path); checkedOutAs == "" {
				d.StoredEncoding = d.Encoding
			}
		}
		return nil
	})
	c.Uncompared += int(uncompared.Load())
	c.Differences = slices.DeleteFunc(pairs, func(d Difference) bool { return d.Now == d.Was })
	slices.SortFunc(c.Differences, func(a, b Difference) int { return byPath(a.Entry, b.Entry) })
	return err
}

// Read returns what a file held at the base. The text of its error is a short reason.
func (c *Comparison) Read(d Difference) ([]byte, error) {
	data, err := c.database.Blob(d.Was.ID, MaxFileBytes)
	if errors.Is(err, git.ErrTooLarge) {
		return nil, tooLarge
	}
	return slices.Clone(data), err
}

// Close releases the repository's files.
func (c *Comparison) Close() { c.database.Close() }
