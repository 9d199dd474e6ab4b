package plan

import (
	"slices"
	"strings"

	"resident/internal/base/parallel"
	"resident/internal/format"
	"resident/internal/snapshot"
	"resident/ledger"
)

// layOut turns the selection into each file's spans.
func (s *selection) layOut(depths []Depth) []File {
	evidence := slices.DeleteFunc(slices.Clone(s.nearest), func(i int) bool { return s.shown[i] == nil })
	files := make([]File, len(evidence), len(s.files))
	parallel.Do(len(evidence), func(n int) {
		i := evidence[n]
		s.shown[i].closeGaps(s.files[i], depths[i])
		files[n] = File{Analysed: s.files[i], Depth: depths[i], Spans: s.shown[i].spans(s.files[i], depths[i]), Evidence: true}
	})
	for i, f := range s.files {
		if s.shown[i] != nil {
			continue
		}
		file := File{Analysed: f, Depth: depths[i]}
		if whole := (Span{Start: 1, End: f.Lines.Count(), Form: Tombstone}); whole.End > 0 {
			switch depths[i] {
			case DepthAtoms:
				whole.Atoms = f.Ledger().Owed
				file.Spans = []Span{whole}
			case DepthDefinitions:
				whole.Atoms = slices.DeleteFunc(slices.Clone(f.Ledger().Owed), func(a ledger.Atom) bool { return !a.Defined })
				file.Spans = []Span{whole}
			}
		}
		files = append(files, file)
	}
	return files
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

func (state *shown) body(start int) *Body {
	return state.bodies[slices.IndexFunc(state.bodies, func(b *Body) bool { return b.Start == start })]
}

// closeGaps shows the lines that cost less than the labels that would hide them.
func (state *shown) closeGaps(f *snapshot.Analysed, depth Depth) {
	state.runs(func(start, end int, form lineForm) {
		before, after := state.forms[start-1] == verbatimLine, state.forms[end+1] == verbatimLine
		if form != tombstoneLine || !before && !after {
			return
		}
		saved := 0
		if depth == DepthAtoms || depth == DepthDefinitions {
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

func (state *shown) spans(f *snapshot.Analysed, depth Depth) []Span {
	var spans []Span
	var text strings.Builder
	state.runs(func(start, end int, form lineForm) {
		span := Span{Start: start, End: end, Form: Tombstone}
		switch form {
		case verbatimLine:
			span.Form = Verbatim
			text.WriteString(f.Lines.Slice(start, end))
		case compressedLine:
			span.Form, span.Body = Compressed, state.body(start).Text
			text.WriteString(span.Body + "\n")
		}
		spans = append(spans, span)
	})
	spanAt := func(line int) *Span {
		i, _ := slices.BinarySearchFunc(spans, line, func(s Span, line int) int { return s.End - line })
		return &spans[i]
	}
	for _, w := range state.whys {
		if span := spanAt(w.line); !slices.Contains(span.Why, w.text) {
			span.Why = append(span.Why, w.text)
		}
	}
	if depth != DepthAtoms && depth != DepthDefinitions {
		return spans
	}
	var owed []ledger.Atom
	for _, a := range f.Ledger().Owed {
		if state.forms[a.Line] != verbatimLine && (a.Defined || depth == DepthAtoms) {
			owed = append(owed, a)
		}
	}
	for _, a := range ledger.Missing(owed, text.String()) {
		span := spanAt(a.Line)
		span.Atoms = append(span.Atoms, a)
	}
	return spans
}
