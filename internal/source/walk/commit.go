package walk

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A Commit is one commit of a local clone, seen as a Root would see a checkout of
// it. Its methods are safe for concurrent use.
type Commit struct {
	objects *objects
	entries []Entry           // sorted by path
	ids     map[string]string // the blob of each readable entry

	// scopes has every folder, by its path with a final slash. The scope of one
	// that .residentignore hides is nil.
	scopes map[string]*scope
}

// A treeItem is a line of "git ls-tree".
type treeItem struct {
	fileType uint64
	id       string
	size     int64 // negative if the clone lacks the object
}

// OpenCommit opens a commit, named as git would take it, in the clone at repoDir,
// which may be bare. It needs git, but fetches nothing and runs no program that
// the clone's config names.
func OpenCommit(ctx context.Context, repoDir, commit string) (*Commit, error) {
	objects, id, err := openObjects(ctx, repoDir, commit)
	if err != nil {
		return nil, err
	}
	c := &Commit{objects: objects, ids: map[string]string{}, scopes: map[string]*scope{}}
	items, err := readTree(ctx, objects, id)
	if err == nil {
		err = c.add(items)
	}
	if err != nil {
		_ = c.Close() // The first error is the one to report.
		return nil, err
	}
	return c, nil
}

// readTree asks for sizes apart, since "ls-tree --long" may stop at a missing blob.
func readTree(ctx context.Context, objects *objects, commit string) (map[string]treeItem, error) {
	tree, err := output(objects.command(ctx, "ls-tree", "-r", "-z", commit))
	if err != nil {
		return nil, err
	}
	items := map[string]treeItem{}
	var ids strings.Builder
	for line := range strings.SplitSeq(tree, "\x00") {
		head, name, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(head); len(fields) == 3 { // mode, type, id
			mode, _ := strconv.ParseUint(fields[0], 8, 32)
			items[name] = treeItem{fileType: mode & typeMask, id: fields[2]}
			ids.WriteString(fields[2] + "\n")
		}
	}

	check := objects.command(ctx, "cat-file", "--batch-check", "--buffer")
	check.Stdin = strings.NewReader(ids.String())
	headers, err := output(check)
	if err != nil {
		return nil, err
	}
	sizes := make(map[string]int64, len(items))
	for header := range strings.Lines(headers) {
		id, size := parseHeader(header)
		sizes[id] = size
	}
	for name, item := range items {
		item.size = sizes[item.id]
		items[name] = item
	}
	return items, nil
}

func (c *Commit) add(items map[string]treeItem) error {
	for name, item := range items {
		dir, file := path.Split(name)
		s, err := c.scopeOf(dir, items)
		if err != nil {
			return err
		}
		if s == nil || s.hides(file, item.fileType == moduleType) {
			continue
		}
		e := Entry{Path: name, Skip: string(item.skip())}
		if item.fileType != moduleType {
			s.attributes(&e, file)
		}
		if e.Skip == "" || e.Skip == string(tooLarge) {
			e.Size = item.size
		}
		if e.Skip == "" {
			e.Stamp, c.ids[name] = BlobStamp(item.id), item.id
		}
		c.entries = append(c.entries, e)
	}
	slices.SortFunc(c.entries, byPath)
	return nil
}

func (item treeItem) skip() reason {
	switch {
	case item.fileType == moduleType:
		return absentSubmodule
	case item.fileType == linkType:
		return symlink
	case item.size < 0:
		return absentBlob
	case item.size > MaxFileBytes:
		return tooLarge
	}
	return ""
}

func (c *Commit) scopeOf(dir string, items map[string]treeItem) (*scope, error) {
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
		if item, ok := items[dir+ruleFiles[kind]]; ok && item.skip() == "" {
			data, err := c.objects.read(item.id)
			if err != nil {
				return nil, fmt.Errorf("read a %s: %w", ruleFiles[kind], err)
			}
			texts[kind] = decode(data)
		}
	}
	c.scopes[dir] = s.withRules(texts)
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
	if end-start > MaxFiles {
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
	return c.objects.read(id)
}

// Close ends the git process that Read uses.
func (c *Commit) Close() error { return c.objects.close() }
