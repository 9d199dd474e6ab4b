// Package change works out what a change did to a snapshot's files: the lines,
// the definitions, and the names that other code can no longer use as it did.
//
// It compares views, so a secret is masked in both whole texts before any line is.
package change

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
	"github.com/rogpeppe/go-internal/diff"

	"resident/internal/base/lines"
	"resident/internal/base/parallel"
	"resident/internal/snapshot"
	"resident/internal/source/view"
	"resident/segment"
)

// A Change never changes once it is made.
type Change struct {
	// Base is the id of the commit that it starts from, or "" for a pasted diff.
	Base        string
	IsMergeBase bool
	// Uncompared counts the files and folders that may have changed too.
	Uncompared int
	// Files are in path order.
	Files []*File
	// Broken are the names that it removed, or whose signatures it changed.
	Broken []Name
}

// Status is what happened to a file.
type Status string

// The statuses.
const (
	Added    Status = "added"
	Deleted  Status = "deleted"
	Modified Status = "modified"
	Renamed  Status = "renamed"
)

// A File is the change to one file.
type File struct {
	// From is set only for a rename.
	Path, From string
	Status     Status
	// Note says why it has no hunks, or why they are not in the tree.
	Note string
	// Tree is the resident file that the hunks lie in, or nil.
	Tree *snapshot.Analysed
	// Pending is set for a pasted diff that is not applied, so that Tree is Was and not Now.
	Pending     bool
	Was, Now    Version
	Hunks       []Hunk
	Definitions []Touched
}

// A Version is one side of a file's change.
type Version struct {
	Lines       lines.Text
	Definitions []segment.Definition
}

// A Hunk replaces some lines with others. An empty side ends on the line before its start.
type Hunk struct{ Was, Now lines.Range }

// Length returns how many lines a side of a hunk has.
func Length(r lines.Range) int { return r.End - r.Start + 1 }

// InTree returns the side of a hunk that the tree has.
func (f *File) InTree(h Hunk) lines.Range {
	if f.Pending {
		return h.Was
	}
	return h.Now
}

// Edits reports whether a line of the tree is one of the change's.
func (c *Change) Edits(path string, line int) bool {
	i, found := slices.BinarySearchFunc(c.Files, path, func(f *File, path string) int { return strings.Compare(f.Path, path) })
	return found && c.Files[i].Tree != nil && slices.ContainsFunc(c.Files[i].Hunks, func(h Hunk) bool {
		r := c.Files[i].InTree(h)
		return r.Start <= line && line <= r.End
	})
}

// Counts returns how many lines were added and removed.
func (f *File) Counts() (added, removed int) {
	for _, h := range f.Hunks {
		added, removed = added+Length(h.Now), removed+Length(h.Was)
	}
	return added, removed
}

// An Edit is a file that differs from the base.
type Edit struct {
	Path   string
	Status Status
	// Was is the view of its old content. Its Skip says why there is none.
	Was view.View
}

// Of makes the change that some edits, in path order, are to a snapshot.
func Of(ctx context.Context, s *snapshot.Snapshot, edits []Edit, unmasked bool) (*Change, error) {
	skipped := map[string]string{}
	for _, f := range s.Skipped {
		skipped[f.Path] = f.Skip
	}
	files := make([]*File, len(edits))
	for i, e := range edits {
		f := &File{Path: e.Path, Status: e.Status}
		switch tree := s.Find(e.Path); {
		case e.Status != Deleted && tree == nil:
			f.Note = "not shown: " + skipped[e.Path]
		case e.Was.Skip != "":
			f.Note = "old text not read: " + e.Was.Skip
		default:
			f.Tree, f.Was.Lines = tree, lines.Of(e.Was.Text)
		}
		files[i] = f
	}
	files = pairRenames(files)
	return finish(ctx, s, files, func(f *File) {
		if f.From != "" { // what counts as a secret depends on the file's name
			f.Was.Lines = lines.Of(view.Of(view.Input{Path: f.Path, Data: []byte(f.Was.Lines.String()), Named: true, Unmasked: unmasked}).Text)
		}
	})
}

// finish compares the two sides of each file, once prepare has seen to them.
func finish(ctx context.Context, s *snapshot.Snapshot, files []*File, prepare func(*File)) (*Change, error) {
	err := parallel.Each(ctx, len(files), nil, func(i int) error {
		prepare(files[i])
		return files[i].compare(ctx)
	})
	if err != nil {
		return nil, err
	}
	c := &Change{Files: files}
	return c, c.findBroken(ctx, s)
}

func (f *File) compare(ctx context.Context) error {
	for _, v := range []*Version{&f.Was, &f.Now} {
		if f.Tree != nil && f.Pending == (v == &f.Was) {
			*v = Version{f.Tree.Lines, f.Tree.Definitions()}
			continue
		}
		split, err := segment.Split(ctx, f.Path, v.Lines.String())
		if err != nil {
			return err
		}
		for _, s := range split.Segments {
			v.Definitions = append(v.Definitions, s.Definitions...)
		}
	}
	var err error
	if f.Hunks, err = hunksBetween(f.Was.Lines, f.Now.Lines); err != nil {
		return err
	}
	if f.Hunks == nil && f.Status == Modified && f.Note == "" {
		f.Note = "only in masked secrets, line endings, encoding or notebook output"
	}
	f.findTouched()
	return nil
}

// hunksBetween takes no account of line endings, which git may convert.
func hunksBetween(was, now lines.Text) ([]Hunk, error) {
	plain := func(text lines.Text) []byte {
		var b bytes.Buffer
		for line := range strings.Lines(text.String()) {
			b.WriteString(strings.TrimRight(line, "\r\n") + "\n")
		}
		return b.Bytes()
	}
	// This diff anchors on unique lines, so it takes n log n time whatever the texts.
	files, _, err := gitdiff.Parse(bytes.NewReader(diff.Diff("a", plain(was), "b", plain(now))))
	if err != nil {
		return nil, fmt.Errorf("compare two texts: %w", err)
	}
	var hunks []Hunk
	for _, file := range files {
		for _, fragment := range file.TextFragments {
			old, current := max(1, int(fragment.OldPosition)), max(1, int(fragment.NewPosition))
			for i, line := range fragment.Lines {
				if line.Op != gitdiff.OpContext && (i == 0 || fragment.Lines[i-1].Op == gitdiff.OpContext) {
					hunks = append(hunks, Hunk{lines.Range{Start: old}, lines.Range{Start: current}})
				}
				if line.Old() {
					old++
				}
				if line.New() {
					current++
				}
				if line.Op != gitdiff.OpContext {
					hunks[len(hunks)-1].Was.End, hunks[len(hunks)-1].Now.End = old-1, current-1
				}
			}
		}
	}
	return hunks, nil
}

// Within returns the part of a change that a narrower snapshot covers. It is nil if c is.
func (c *Change) Within(ctx context.Context, s *snapshot.Snapshot) (*Change, error) {
	if c == nil {
		return nil, nil
	}
	narrow := &Change{Base: c.Base, IsMergeBase: c.IsMergeBase, Uncompared: c.Uncompared}
	for _, f := range c.Files {
		if own := *f; s.Covers(f.Path) {
			own.Definitions, narrow.Files = slices.Clone(f.Definitions), append(narrow.Files, &own)
		}
	}
	return narrow, narrow.findBroken(ctx, s)
}

// Fingerprint is equal for equal changes to equal snapshots. A nil Change has one too.
func (c *Change) Fingerprint() string {
	if c == nil {
		return ""
	}
	h := sha256.New()
	_, _ = fmt.Fprint(h, c.Base, c.IsMergeBase, c.Uncompared) // a hash cannot fail
	for _, f := range c.Files {
		_, _ = fmt.Fprintf(h, "%q %q %s %q", f.Path, f.From, f.Status, f.Note)
	}
	return string(h.Sum(nil))
}

// Text returns the changed lines, up to about limit bytes, for a judge to rank by.
// It has nothing of a deleted file, which may have been moved out of sight.
func (c *Change) Text(limit int) string {
	files := slices.DeleteFunc(slices.Clone(c.Files), func(f *File) bool { return f.Status == Deleted || f.Hunks == nil })
	var text strings.Builder
	for i, f := range files {
		end := text.Len() + (limit-text.Len())/(len(files)-i)
		for _, h := range f.Hunks {
			for line := range strings.Lines(f.OldText(h) + "\n" + f.Now.text(h.Now) + "\n") {
				if text.Len()+len(line) <= end && strings.TrimSpace(line) != "" {
					text.WriteString("\t" + line)
				}
			}
		}
	}
	return text.String()
}

func (v Version) text(r lines.Range) string {
	if Length(r) == 0 {
		return ""
	}
	return v.Lines.Slice(r.Start, r.End)
}
