package claim

import (
	"context"
	"fmt"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/format"
)

// LinksHead goes on with a title, which says how the lines are linked and holds no text from the tree.
const LinksHead = "## Links: "

// Links point at lines that refer to something. What is checked is that each line spells it.
//
//	PATH:A-A NAME sure|possible [NOTE]
type Links struct {
	Title string
	List  []Link
}

// A Link is a line that holds Name: a definition's name, say, or a part of a URL.
type Link struct {
	Path string
	Line int
	Name string
	// Sure is set if the line is known to refer to it, and does not only share its name.
	Sure bool
	// Note says more, such as what the line is within.
	Note string
}

func (c Links) paths() []string { return each(c.List, func(l Link) string { return l.Path }) }

// Write implements [Claim].
func (c Links) Write() format.Block {
	b := format.Block{Head: LinksHead + c.Title}
	for _, l := range c.List {
		entries := []string{word(l.Name), "possible"}
		if l.Sure {
			entries[1] = "sure"
		}
		if l.Note != "" {
			entries = append(entries, word(l.Note))
		}
		labelled(&b, ref(l.Path, lines.Range{Start: l.Line, End: l.Line}), entries)
	}
	return b
}

func readLinks(head string, b *body) Claim {
	c := Links{Title: strings.TrimPrefix(head, LinksHead)}
	for l := range b.lines() {
		path, at := l.ref()
		c.List = append(c.List, Link{Path: path, Line: at.Start, Name: l.word(), Sure: l.word() == "sure", Note: l.word()})
	}
	return c
}

// Check implements [Claim].
func (c Links) Check(_ context.Context, a *Answer) error {
	for _, l := range c.List {
		f := a.file(l.Path)
		if f == nil || l.Line < 1 || l.Line > f.Lines.Count() || !strings.Contains(f.Lines.Line(l.Line), l.Name) {
			return fmt.Errorf("%s: line %d is said to refer to %s, but does not hold it", l.Path, l.Line, l.Name)
		}
	}
	return nil
}
