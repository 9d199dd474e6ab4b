package change

import (
	"cmp"
	"slices"
	"sort"

	"resident/internal/base/diff"
	"resident/internal/format"
	"resident/segment"
)

// contextLines is one fewer than git gives, since a patch's head names its definition.
const contextLines = 2

// A Patch is neighbouring hunks in the form of a unified diff, from their "@@" line on.
type Patch struct {
	*File
	Text           string
	Added, Removed int
}

// Patches returns those that may be shown, in order. A pasted diff has none, since the agent has it.
func (c *Change) Patches() (all []Patch) {
	for _, f := range c.Files {
		if f.Tree == nil || f.isPasted {
			continue
		}
		for _, group := range diff.Group(f.Hunks, contextLines) {
			if slices.ContainsFunc(group, func(h Hunk) bool { return Length(h.Was) > 0 && f.OldText(h) == "" }) {
				continue
			}
			head, body := diff.Unified(f.Was.Lines, f.Now.Lines, group, contextLines)
			if d, ok := f.Now.above(group[0].Now.Start); ok {
				head += " " + format.Path(Qualified(d))
			}
			p := Patch{File: f, Text: head + "\n" + body}
			p.Added, p.Removed = (&File{Hunks: group}).Counts()
			all = append(all, p)
		}
	}
	return all
}

// above returns the definition that a line is in, if that is the last one to start before it.
func (v Version) above(line int) (segment.Definition, bool) {
	i := sort.Search(len(v.Definitions), func(i int) bool { return v.Definitions[i].Line >= line })
	if i == 0 || v.Definitions[i-1].End < line {
		return segment.Definition{}, false
	}
	return v.Definitions[i-1], true
}

// Header returns the two lines that stand before a file's patches.
func (f *File) Header() string {
	var from string
	if f.Status != Added {
		from = format.Path("a/" + f.OldPath())
	}
	return "--- " + cmp.Or(from, "/dev/null") + "\n+++ " + format.Path("b/"+f.Path) + "\n"
}
