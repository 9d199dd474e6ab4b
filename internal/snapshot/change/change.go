// Package change works out what a change did to a snapshot's files: the lines and the definitions.
//
// It compares views, so a secret is masked in both whole texts before any line is.
package change

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sort"
	"strings"

	"resident/internal/base/diff"
	"resident/internal/base/lines"
	"resident/internal/base/parallel"
	"resident/internal/snapshot"
	"resident/internal/source/git"
	"resident/internal/source/secrets"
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
	// Note tells of a new mode, why it has no hunks, or why they are not in the tree.
	Note string
	// Tree is the resident file that the hunks lie in, or nil.
	Tree *snapshot.Analysed
	// Pending is set for a pasted diff that is not applied, so that Tree is Was and not Now.
	Pending     bool
	Was, Now    Version
	Hunks       []Hunk
	Definitions []Touched

	isPasted   bool
	conversion git.Conversion
}

// A Version is one side of a file's change.
type Version struct {
	// File is nil where there is no such file, or its text is not known. Only that of the tree is in a snapshot.
	File *snapshot.File
	// Lines are the file's, but those of an old one are masked more strictly.
	Lines       lines.Text
	Definitions []segment.Definition
}

// A Hunk replaces some lines with others.
type Hunk = diff.Hunk

// Length returns how many lines a side of a hunk has.
func Length(r lines.Range) int { return diff.Length(r) }

// InTree returns the side of a hunk that the tree has.
func (f *File) InTree(h Hunk) lines.Range {
	if f.Pending {
		return h.Was
	}
	return h.Now
}

// OldPath returns the file's path before the change.
func (f *File) OldPath() string { return cmp.Or(f.From, f.Path) }

// Edits reports whether a line of the tree is one of the change's.
func (c *Change) Edits(path string, line int) bool {
	i, found := slices.BinarySearchFunc(c.Files, path, func(f *File, path string) int {
		return strings.Compare(f.Path, path)
	})
	if !found || c.Files[i].Tree == nil {
		return false
	}
	f := c.Files[i]
	n := sort.Search(len(f.Hunks), func(n int) bool { return f.InTree(f.Hunks[n]).End >= line })
	return n < len(f.Hunks) && f.InTree(f.Hunks[n]).Start <= line
}

// Touches reports whether the change added one of some new lines, or removed any from between them.
func (f *File) Touches(r lines.Range) bool {
	i := sort.Search(len(f.Hunks), func(i int) bool { return f.Hunks[i].Now.End >= r.Start })
	return i < len(f.Hunks) && f.Hunks[i].Now.Start <= r.End
}

// NewLine returns the number that an old line has now, if the change kept it.
func (f *File) NewLine(old int) (int, bool) {
	i := sort.Search(len(f.Hunks), func(i int) bool { return f.Hunks[i].Was.Start > old })
	if i == 0 {
		return old, true
	}
	h := f.Hunks[i-1]
	return old + h.Now.End - h.Was.End, old > h.Was.End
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
	// Was has its old content, or a Skip that says why not. It is nil for an added file.
	Was *snapshot.File
	// Conversion is what git does to its new text, and Note what else changed.
	Conversion git.Conversion
	Note       string
}

// Of makes the change that some edits, in path order, are to a snapshot.
func Of(ctx context.Context, s *snapshot.Snapshot, edits []Edit, unmasked bool) (*Change, error) {
	skipped := map[string]string{}
	for _, f := range s.Skipped {
		skipped[f.Path] = f.Skip
	}
	files := make([]*File, len(edits))
	for i, e := range edits {
		f := &File{Path: e.Path, Status: e.Status, Note: e.Note, conversion: e.Conversion}
		switch tree := s.Find(e.Path); {
		case e.Status != Deleted && tree == nil:
			f.Note = strings.TrimPrefix(e.Note+"; not shown: "+skipped[e.Path], "; ")
		case e.Was != nil && e.Was.Skip != "":
			f.Note = strings.TrimPrefix(e.Note+"; old text not read: "+e.Was.Skip, "; ")
		default:
			f.Tree = tree
			if e.Was != nil {
				f.Was.File, f.Was.Lines = e.Was, e.Was.Lines
			}
		}
		files[i] = f
	}
	files = pairRenames(files)
	return finish(ctx, files, func(f *File) {
		if unmasked || f.Tree == nil {
			return
		}
		was := f.Was.Lines.String()
		if f.From != "" { // what counts as a secret depends on the file's name
			was, _ = secrets.Mask(f.Path, was)
		}
		was, _ = secrets.MaskRemoved(was, f.Tree.Text)
		f.Was.Lines = lines.Of(was)
	})
}

// finish compares the two sides of each file, once prepare has seen to them.
func finish(ctx context.Context, files []*File, prepare func(*File)) (*Change, error) {
	err := parallel.Each(ctx, len(files), nil, func(i int) error {
		prepare(files[i])
		return files[i].compare(ctx)
	})
	if err != nil {
		return nil, err
	}
	return &Change{Files: files}, nil
}

func (f *File) compare(ctx context.Context) error {
	for _, v := range []*Version{&f.Was, &f.Now} {
		if f.Tree != nil && f.Pending == (v == &f.Was) {
			*v = Version{f.Tree.File, f.Tree.Lines, f.Tree.Definitions()}
			continue
		}
		parsed := v.File
		if parsed == nil { // It comes from a pasted diff, and is whole only if that was found in the tree.
			parsed = snapshot.Detached(f.OldPath(), view.View{Text: v.Lines.String(), Readable: true})
		}
		if f.isPasted && f.Tree != nil {
			v.File = parsed
		}
		outline, err := parsed.Parse(ctx)
		if err != nil {
			return err
		}
		v.Definitions = outline.Definitions
	}
	key := func(line string) string { return line }
	if f.isPasted { // Pasting may have changed its line endings.
		key = func(line string) string { return strings.TrimRight(line, "\r\n") }
	}
	was, now := f.Was.Lines.String(), f.Now.Lines.String()
	if f.conversion != (git.Conversion{}) {
		now = string(f.conversion.Apply([]byte(now)))
	}
	var err error
	switch f.Hunks, err = diff.Between(ctx, was, now, key); {
	case err != nil:
		return err
	case f.Note != "" || f.Status != Modified:
	case f.Hunks == nil:
		f.Note = "only in masked secrets, encoding or notebook output"
	case strings.ReplaceAll(was, "\r", "") == strings.ReplaceAll(now, "\r", ""):
		f.Note = "only in line endings"
		return nil
	}
	f.findTouched()
	return nil
}

// Within returns the part of a change that a narrower snapshot covers. It is nil if c is.
func (c *Change) Within(s *snapshot.Snapshot) *Change {
	if c == nil {
		return nil
	}
	narrow := *c
	narrow.Files = slices.DeleteFunc(slices.Clone(c.Files), func(f *File) bool { return !s.Covers(f.Path) })
	return &narrow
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
	files := slices.DeleteFunc(slices.Clone(c.Files), func(f *File) bool {
		return f.Status == Deleted || f.Hunks == nil
	})
	var text strings.Builder
	for i, f := range files {
		end := text.Len() + (limit-text.Len())/(len(files)-i)
		for _, h := range f.Hunks {
			for line := range strings.Lines(f.OldText(h) + "\n" + f.Now.Text(h.Now) + "\n") {
				if text.Len()+len(line) <= end && strings.TrimSpace(line) != "" {
					text.WriteString("\t" + line)
				}
			}
		}
	}
	return text.String()
}

// Text returns some lines, which may be none.
func (v Version) Text(r lines.Range) string {
	if Length(r) == 0 {
		return ""
	}
	return v.Lines.Slice(r.Start, r.End)
}
