package grammar

import (
	"bytes"
	"cmp"
	"slices"

	"resident/internal/parse/treesitter"
)

// An Outline is all that splitting needs of a syntax tree. Its elements have a
// fixed size, so that they cross a pipe as they are.
type Outline struct {
	// Cuts are in order, at most one a line.
	Cuts []Cut
	// Definitions are in the order of their names.
	Definitions []Definition
}

// A Cut is a line at which a segment may start.
type Cut struct {
	// Line is counted from 1.
	Line uint32
	// Depth is 0 between declarations. A deeper cut is for use only when the
	// lines between the shallower cuts around it are too many for one segment.
	Depth uint16
	// Firm forbids grouping the two sides of the cut, however small they are.
	Firm bool
}

// A Span is a range of bytes in the text.
type Span struct{ Start, End uint32 }

// Moved returns the span as it lies in a text that has n more bytes before it.
func (s Span) Moved(n uint32) Span { return Span{s.Start + n, s.End + n} }

// A Definition is a name that the text declares.
type Definition struct {
	// Name holds no white space. Parent may be empty.
	Name, Parent Span
	// Line is that of the name; Start and End are those of the whole declaration.
	Line, Start, End uint32
	Kind             Kind
}

// Kind is the sort of thing that a definition declares.
type Kind uint8

// The kinds of definition.
const (
	KindValue Kind = iota
	KindFunction
	KindType
)

// Outline parses text, which it may overwrite. Lines end in "\n" alone.
//
// It ends the process if the tree takes more than limit bytes, and some texts
// crash a grammar: package worker runs it where that does no harm.
func (g *Grammar) Outline(text []byte, limit int) Outline {
	if g.Preprocessed {
		return g.outlineC(text, limit)
	}
	if g.Prepare != nil {
		g.Prepare(text)
	}
	return g.outlineElided(text, limit)
}

func (g *Grammar) outlineElided(text []byte, limit int) Outline {
	if g.Layout == nil {
		return g.outline(text, limit)
	}
	elided, gaps := g.Layout.elideBodies(string(text))
	outline := g.outline(elided, limit)
	for i := range outline.Definitions {
		d := &outline.Definitions[i]
		d.Name, d.Parent = restore(d.Name, gaps), restore(d.Parent, gaps)
	}
	return outline
}

func (g *Grammar) outline(text []byte, limit int) Outline {
	w := &walk{table: g.compiled(), spec: g, text: text, lines: []int{0}, carried: noCut, pendingFirm: noDepth}
	for at := range occurrences(text, "\n") {
		w.lines = append(w.lines, at+1)
	}
	for _, hint := range g.Hints {
		w.hints = slices.AppendSeq(w.hints, occurrences(text, hint))
	}
	slices.Sort(w.hints)
	treesitter.Parse(w.grammar, text, limit, func(root *treesitter.Node) { w.members(root, root.Children(), scope{}) })

	w.SortDefinitions()
	return w.Outline
}

// SortDefinitions puts them in the order of their names, and keeps the first of each.
func (o *Outline) SortDefinitions() {
	slices.SortStableFunc(o.Definitions, func(a, b Definition) int { return cmp.Compare(a.Name.Start, b.Name.Start) })
	o.Definitions = slices.CompactFunc(o.Definitions, func(a, b Definition) bool { return a.Name == b.Name })
}

// occurrences yields the offset of each s in text.
func occurrences(text []byte, s string) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		sought := []byte(s)
		for at := 0; ; at += len(s) {
			i := bytes.Index(text[at:], sought)
			at += i
			if i < 0 || !yield(at) {
				return
			}
		}
	}
}
