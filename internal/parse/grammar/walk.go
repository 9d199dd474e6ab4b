package grammar

import (
	"bytes"
	"slices"

	"resident/internal/parse/treesitter"
)

const (
	// smallCode is the size up to which code needs no cuts inside it. Only dense
	// data has under two bytes a token, and that splits well as plain text.
	smallCode = 6000
	// longComment is the size from which comments that a blank line parts from
	// the next declaration are a text of their own, not a heading for it.
	longComment = 300
	// maxNesting bounds recursion. Only generated code nests this deeply.
	maxNesting = 400
	// maxDepth bounds how often splitting measures the same lines.
	maxDepth = 48

	noCut   = -1
	noDepth = maxDepth + 1
)

// A walk visits a tree in file order and gathers its outline.
type walk struct {
	Outline
	*table
	spec    *Grammar
	text    []byte
	lines   []int // the offset of each line
	hints   []int // the offset of each of the language's hints
	nesting int

	lead lead
	// carried is the cut of a line such as "#if" or "public:", which the next
	// member at carriedDepth takes for its own.
	carried, carriedDepth int
	// pendingFirm is the depth at which the next cut must be firm, because a
	// function has just ended. It is noDepth otherwise.
	pendingFirm int
}

// A lead is the run of comments and attributes last seen, as offsets.
type lead struct {
	start int
	// attached is the start of the part that no blank line interrupts.
	attached int
	end      int // 0 if there is none
}

// A scope is where a node stands.
type scope struct {
	// firm is the depth of cuts around functions, and soft of all others.
	firm, soft int
	parent     Span
	// local says that variables here are not definitions.
	local bool
	// code says that this is inside a function or an expression.
	code bool
	// data says that this is inside an object literal.
	data bool
}

// together returns a scope whose members stay in one segment, functions apart.
func (in scope) together() scope {
	in.soft++
	return in
}

// inside returns the scope of the code within a member.
func (in scope) inside() scope {
	return scope{firm: in.soft + 1, soft: in.soft + 1, parent: in.parent, local: true, code: true}
}

// under returns the scope with name, if there is one, as its parent.
func (in scope) under(name Span) scope {
	if name != (Span{}) {
		in.parent = name
	}
	return in
}

// An item is one member of a list, with what leads it.
type item struct {
	start, end int // lines, comments included
	first      int // the line of the member proper
	cut        int // an index into Cuts, or noCut if the member starts within a line
}

func (it item) multiline() bool { return it.end > it.first }

// tall reports whether the item is more than one wrapped line.
func (it item) tall() bool { return it.end > it.first+1 }

// members visits the children of n, each as an item.
func (w *walk) members(n *treesitter.Node, children []treesitter.Node, in scope) {
	failed := n.Symbol() == treesitter.ErrorSymbol
	for i := range children {
		child := &children[i]
		if failed && w.recoverName(child, in) {
			continue
		}
		w.member(child, in)
		if failed {
			w.recoverNameWithin(child, in, 0)
		}
	}
}

func (w *walk) member(n *treesitter.Node, in scope) {
	switch w.typeOf(n).role {
	case Ignored:
	case Leading:
		w.noteLead(n)
	case Body:
		w.visit(n, item{cut: noCut}, in)
	default:
		start, end := w.bounds(n)
		w.visit(n, w.begin(start, end, in), in)
	}
}

// visit reads n, which is the item or a part of it.
func (w *walk) visit(n *treesitter.Node, it item, in scope) {
	t := w.typeOf(n)
	// The hint that led to these may stand outside them, as "new" and "type" do.
	declares := t.role == Body || t.role == Function || t.role == Class
	if w.nesting >= maxNesting || in.code && !declares && !w.worthEntering(n) {
		return
	}
	w.nesting++
	if t.special == nil || !t.special(w, n, it, in) {
		w.read(n, t, it, in)
	}
	w.nesting--
}

func (w *walk) read(n *treesitter.Node, t *nodeType, it item, in scope) {
	switch t.role {
	case Ignored, Leading:
	case Opaque:
		w.enter(n, in)
	case Label:
		w.carried, w.carriedDepth = it.cut, in.firm
	case Body:
		w.members(n, n.Children(), in)
	case Region:
		w.open(n, it, in)
	case Branch:
		w.open(n, it, in.together())
	case Wrapper, Parens:
		w.parts(n.Children(), it, in)
	case Group:
		w.group(n, it, in)
	case Function, Prototype, Macro, Lambda:
		w.function(n, t, it, in)
	case Class, Module:
		w.class(n, t, it, in)
	case Variable:
		w.variable(n, t, it, in)
	case Record:
		w.record(n, in)
	case Call:
		w.call(n, t, it, in)
	}
}

// parts visits nodes that all belong to one item.
func (w *walk) parts(nodes []treesitter.Node, it item, in scope) {
	for i := range nodes {
		w.visit(&nodes[i], it, in)
	}
}

// open visits members whose first shares a segment with the line that opens them.
func (w *walk) open(n *treesitter.Node, it item, in scope) {
	w.carried, w.carriedDepth = it.cut, in.firm
	w.members(n, n.Children(), in)
	w.carried = noCut
}

// enter searches code for nested definitions and for places to cut it.
func (w *walk) enter(n *treesitter.Node, in scope) {
	if w.worthEntering(n) {
		w.members(n, n.Children(), in.inside())
	}
}

func (w *walk) worthEntering(n *treesitter.Node) bool {
	return n.End()-n.Start() > smallCode || w.hinted(n.Start(), n.End())
}

func (w *walk) hinted(start, end int) bool {
	i, _ := slices.BinarySearch(w.hints, start)
	return i < len(w.hints) && w.hints[i] < end
}

func (w *walk) noteLead(n *treesitter.Node) {
	start, end := w.bounds(n)
	switch gap := w.linesFromLead(start); {
	case gap > 1:
		w.lead.attached, w.lead.end = start, end
	case gap >= 0:
		w.lead.end = end
	case w.startsLine(start):
		w.lead = lead{start, start, end}
	}
}

// linesFromLead counts the line breaks from the lead to offset. It is negative
// unless only white space lies between them.
func (w *walk) linesFromLead(offset int) int {
	if w.lead.end == 0 || w.lead.end > offset {
		return -1
	}
	gap := w.text[w.lead.end:offset]
	if len(bytes.TrimSpace(gap)) > 0 {
		return -1
	}
	return bytes.Count(gap, []byte{'\n'})
}

// begin makes an item of the text from start to end and of its lead.
func (w *walk) begin(start, end int, in scope) item {
	from, attached := start, start
	if gap := w.linesFromLead(start); gap >= 0 {
		from = w.lead.start
		if gap <= 1 {
			attached = w.lead.attached
		}
	}
	w.lead = lead{}
	it := item{start: w.line(attached), first: w.line(start), end: w.line(max(start, end-1)), cut: noCut}
	if attached-from >= longComment {
		w.cut(from, in)
		from = attached
	}
	// In an error node even a closer can start a member.
	if w.startsLine(from) && from < end && w.text[from] != '}' && w.text[from] != ')' {
		it.cut = w.cut(from, in)
	}
	return it
}

// cut allows a cut at the line of offset and returns its index.
func (w *walk) cut(offset int, in scope) int {
	if carried := w.carried; carried != noCut && w.carriedDepth == in.firm {
		if w.line(offset) > int(w.Cuts[carried].Line) {
			w.carried = noCut
		}
		return carried
	}
	line, last := uint32(w.line(offset)), len(w.Cuts)-1
	switch {
	case last >= 0 && w.Cuts[last].Line == line:
		return last
	case last >= 0 && w.Cuts[last].Line > line, in.soft > maxDepth:
		return noCut
	}
	w.Cuts = append(w.Cuts, Cut{Line: line, Depth: uint16(in.soft)})
	w.makeFirm(last+1, w.pendingFirm)
	w.pendingFirm = noDepth
	return last + 1
}

// makeFirm makes a cut firm at depth, unless it is already shallower.
func (w *walk) makeFirm(cut, depth int) {
	if cut != noCut && depth <= int(w.Cuts[cut].Depth) {
		w.Cuts[cut].Depth, w.Cuts[cut].Firm = uint16(depth), true
	}
}

// isolate parts an item, already visited, from what is before and after it.
func (w *walk) isolate(it item, in scope) {
	w.makeFirm(it.cut, in.firm)
	w.pendingFirm = min(w.pendingFirm, in.firm)
}

// bounds returns n's offsets without the white space that some grammars include.
func (w *walk) bounds(n *treesitter.Node) (start, end int) {
	start, end = n.Start(), n.End()
	for start < end && w.text[start] <= ' ' {
		start++
	}
	for start < end && w.text[end-1] <= ' ' {
		end--
	}
	return start, end
}

func (w *walk) line(offset int) int {
	line, _ := slices.BinarySearch(w.lines, offset+1)
	return line
}

// startsLine reports whether only indentation precedes offset on its line.
func (w *walk) startsLine(offset int) bool {
	for offset > 0 && w.text[offset-1] <= ' ' && w.text[offset-1] != '\n' {
		offset--
	}
	return offset == 0 || w.text[offset-1] == '\n'
}
