package plan

import (
	"cmp"
	"slices"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/answer/held"
	"resident/internal/base/parallel"
	"resident/internal/format"
	"resident/internal/snapshot"
	"resident/judge"
	"resident/ledger"
	"resident/segment"
)

// longestSpan is the most verbatim lines under one label, so that an agent can cite a line without counting far.
const longestSpan = 60

// layOutFiles turns the admitted lines into each file's spans.
func (s *Sheet) layOutFiles() []File {
	var order []int
	placed := make([]bool, len(s.Files))
	for _, i := range slices.Concat(s.order, s.Nearest) {
		if s.shown[i] != nil && !placed[i] {
			order, placed[i] = append(order, i), true
		}
	}
	evidence := len(order)
	for i := range s.Files {
		if !placed[i] {
			order = append(order, i)
		}
	}
	files := make([]File, len(order))
	parallel.Do(evidence, func(n int) { files[n] = s.layOutFile(order[n]) })
	for n := evidence; n < len(order); n++ {
		files[n] = s.layOutFile(order[n])
	}
	return files
}

func (s *Sheet) layOutFile(i int) File {
	f, h, state := s.Files[i], s.held(i), s.shown[i]
	file := File{Analysed: f, Depth: DepthNone, Evidence: state != nil, ListsAtoms: s.listsAtoms(i)}
	if file.ListsAtoms || h.Complete && s.Coverage != claim.CoverEvidence {
		file.Depth = DepthAtoms
	}
	var owed []ledger.Atom
	if file.ListsAtoms {
		owed = h.Owed(f)
		file.SomeHeld = !slices.Equal(owed, f.Ledger().Owed)
	}
	switch {
	case state != nil:
		state.closeGaps(file, h)
		file.Spans = state.spans(f, owed)
	case file.ListsAtoms && f.Text != "":
		file.Spans = []Span{{Start: 1, End: f.Lines.Count(), Form: Tombstone, Atoms: owed}}
	}
	return file
}

// runs calls visit on each run of lines in one form. Each body is its own run.
func (state *shown) runs(visit func(start, end int, form lineForm)) {
	last := len(state.forms) - 2
	for start := 1; start <= last; {
		form, end := state.forms[start], start
		if form == compressedLine {
			end = state.body(start).End
		}
		for form != compressedLine && end < last && state.forms[end+1] == form {
			end++
		}
		visit(start, end, form)
		start = end + 1
	}
}

func (state *shown) body(start int) *judge.Compressed {
	return state.bodies[slices.IndexFunc(state.bodies, func(b *judge.Compressed) bool { return b.Start == start })]
}

// closeGaps shows the lines that cost less than the labels that would hide them.
func (state *shown) closeGaps(f File, h held.File) {
	state.runs(func(start, end int, form lineForm) {
		before, after := state.forms[start-1] == verbatimLine, state.forms[end+1] == verbatimLine
		if form != tombstoneLine || !before && !after || h.Has(start, end) {
			return
		}
		saved := 0
		if f.ListsAtoms {
			saved += format.TombstoneTokens
		}
		if before && after {
			saved += format.VerbatimTokens
		}
		if saved > 0 && f.TokensOf(start, end) <= saved {
			for line := start; line <= end; line++ {
				state.forms[line] = verbatimLine
			}
		}
	})
}

func (state *shown) spans(f *snapshot.Analysed, owed []ledger.Atom) []Span {
	var spans []Span
	var text strings.Builder
	state.runs(func(start, end int, form lineForm) {
		span := Span{Start: start, End: end, Form: Tombstone}
		switch form {
		case verbatimLine:
			span.Form = Verbatim
			text.WriteString(f.Lines.Slice(start, end))
		case compressedLine:
			span.Form, span.Body = Compressed, state.body(start).Body
			text.WriteString(span.Body + "\n")
		}
		spans = append(spans, span)
	})
	spanAt := func(line int) *Span {
		i, _ := slices.BinarySearchFunc(spans, line, func(s Span, line int) int { return s.End - line })
		return &spans[i]
	}
	for _, w := range state.whys {
		if span := spanAt(w.line); span.Form != Tombstone && !slices.Contains(span.Why, w.text) {
			span.Why = append(span.Why, w.text)
		}
	}
	owed = slices.DeleteFunc(slices.Clone(owed), func(a ledger.Atom) bool {
		return state.forms[a.Line] == verbatimLine
	})
	for _, a := range ledger.Missing(owed, text.String()) {
		span := spanAt(a.Line)
		span.Atoms = append(span.Atoms, a)
	}
	var divided []Span
	for _, span := range spans {
		for span.Form == Verbatim && span.End-span.Start >= longestSpan {
			head := span
			span.Start = nextLabel(f, span.Start)
			head.End = span.Start - 1
			divided = append(divided, head)
		}
		divided = append(divided, span)
	}
	return divided
}

// nextLabel returns the line at which a long verbatim run gets another label:
// the last in reach that starts a definition, or else that follows a blank.
func nextLabel(f *snapshot.Analysed, start int) int {
	first, last := start+longestSpan/3, start+longestSpan // not so early that labels pile up
	at := 0
	for _, d := range f.Definitions() {
		if d.Start >= first && d.Start <= last && (d.Kind != segment.Value || d.Parent == "") {
			at = max(at, d.Start)
		}
	}
	for line := last; at == 0 && line >= first; line-- {
		if f.Lines.IsBlank(line - 1) {
			at = line
		}
	}
	return cmp.Or(at, last)
}
