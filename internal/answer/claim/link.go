package claim

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"resident/internal/format"
	"resident/internal/project/graph"
	"resident/internal/snapshot"
)

// LinksHead goes on with a title, which holds no text from the tree.
const LinksHead = "## Links: "

// Links are call paths, as an outline: each link hangs from the nearest one above it that is indented less.
// What is checked is that each line reads as it is said to.
//
//	PATH:LINE sure|possible FROM -> TO [(NOTE)] | TEXT
type Links struct {
	Title string
	List  []Link
}

// A Link is a line by which From leads to To. Each of those is a definition, a route or "top level".
type Link struct {
	Path        string
	Line, Depth int
	From, To    string
	Sure        bool
	// Note says that From is a command or a job, where To is defined, or that a limit cut the path here.
	Note string
	Text string
}

// LinksOf returns the claim for the steps of a walk. outward says that they go from callers to callees.
func LinksOf(title string, steps []graph.Step, outward bool) Links {
	return Links{title, each(steps, func(s graph.Step) Link {
		l := Link{Path: s.From.File.Path, Line: s.Line, Depth: s.Depth, From: s.From.Name(), To: s.To.Name(), Sure: s.Sure}
		if l.Text = lineText(s.From.File, s.Line); l.From == l.Path {
			l.From = "top level"
		}
		var notes []string
		if d := s.To.Definition; outward {
			notes = append(notes, fmt.Sprintf("%s:%d-%d", s.To.File.Path, d.Start, d.End))
		} else if entry := s.From.Entry(); entry != "" {
			notes = append(notes, entry)
		}
		if s.Cut != "" {
			notes = append(notes, "cut: "+s.Cut+" limit")
		}
		l.Note = strings.Join(notes, "; ")
		return l
	})}
}

func lineText(f *snapshot.File, line int) string {
	const longest = 140 // bytes
	text := strings.TrimSpace(f.Lines.Line(line))
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + format.Ellipsis
	}
	return text
}

func (c Links) paths() []string { return nil }

// Write implements [Claim].
func (c Links) Write() format.Block {
	b := format.Block{Head: LinksHead + c.Title}
	for _, l := range c.List {
		entries := []string{"possible", word(l.From), "->", word(l.To)}
		if l.Sure {
			entries[0] = "sure"
		}
		if l.Note != "" {
			entries = append(entries, word("("+l.Note+")"))
		}
		labelled(&b, strings.Repeat(" ", l.Depth)+place(l.Path, l.Line), append(entries, "| "+l.Text))
	}
	return b
}

// place writes "PATH:LINE" as one word.
func place(path string, line int) string { return word(path + ":" + strconv.Itoa(line)) }

func (l *line) place() (path string, line int) {
	text := l.word()
	colon := strings.LastIndex(text, ":")
	return text[:max(0, colon)], number(text[colon+1:])
}

func readLinks(head string, b *body) Claim {
	c := Links{Title: strings.TrimPrefix(head, LinksHead)}
	for l := range b.lines() {
		var link Link
		for l.skip(" ") {
			link.Depth++
		}
		link.Path, link.Line = l.place()
		link.Sure, link.From = l.word() == "sure", l.word()
		l.skip("-> ")
		if link.To = l.word(); !l.skip("| ") {
			link.Note = strings.TrimSuffix(strings.TrimPrefix(l.word(), "("), ")")
			l.skip("| ")
		}
		link.Text = l.rest
		c.List = append(c.List, link)
	}
	return c
}

// Check implements [Claim].
func (c Links) Check(_ context.Context, a *Answer) error {
	depth := 0
	for _, l := range c.List {
		f := a.file(l.Path)
		if f == nil || l.Line < 1 || l.Line > f.Lines.Count() || lineText(f, l.Line) != l.Text {
			return fmt.Errorf("%s: line %d does not read as its link says", l.Path, l.Line)
		}
		if l.Depth < 1 || l.Depth > depth+1 {
			return fmt.Errorf("%s: the link of line %d hangs from none", l.Path, l.Line)
		}
		depth = l.Depth
	}
	return nil
}
