package strategy

import (
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/format"
	"resident/internal/model/verdict"
	"resident/ledger"
)

// fromAnswers replaces each pack by what came back. Lines in no pack are too few
// to send and stay as they are, as they do in Paritok's own pipeline.
func (s Strategy) fromAnswers(v *Verdicts) *Output {
	d := &format.Document{}
	for i, f := range v.files {
		b := block{file: f}
		segments, next := f.Segments, 1
		for _, p := range v.packs[i] {
			start, end := segments[p.First].Start, segments[p.Last].End
			if next < start {
				b.verbatim(next, start-1)
			}
			next = end + 1
			shown := s.form(v, p)
			if s.restores && losesFact(p.Text, said(shown)) {
				b.verbatim(start, end)
				continue
			}
			for _, item := range shown {
				b.add(item)
			}
		}
		if next <= f.Lines.Count() {
			b.verbatim(next, f.Lines.Count())
		}
		if s.atoms == allAtoms {
			if lost := ledger.Missing(f.Ledger().Owed, said(b.items)); lost != nil {
				b.add(format.Lost(lost))
			}
		}
		b.appendTo(d)
	}
	return measure(d)
}

// form returns what stands for a pack, which is nothing if it was dropped.
func (s Strategy) form(v *Verdicts, p askedPack) []format.Item {
	b := block{file: v.files[p.File]}
	segments := b.file.Segments
	if p.answers == nil {
		for j := p.First; j <= p.Last; j++ {
			if v.ruling.Verdicts[p.File][j].Relevant() {
				b.verbatim(segments[j].Start, segments[j].End)
			}
		}
		return b.items
	}
	switch answer := p.answers[s.question]; {
	case answer.Outcome == verdict.Dropped:
	case answer.Body == "" || strings.TrimSpace(answer.Body) == strings.TrimSpace(p.Text):
		b.verbatim(segments[p.First].Start, segments[p.Last].End) // a failure or an echo
	default:
		b.add(format.Item{Text: answer.Body})
	}
	return b.items
}

// fact matches the sorts of string that nutsheLLM protects. They are fewer than
// atoms, so it restores less than a check by the ledger would.
var fact = lazy.Regexp(strings.Join([]string{
	`https?://[^\s"'<>()]+`,                        // a URL
	`"[^"\n]{4,120}"|'[^'\n]{4,120}'`,              // a quoted string
	`\b(?:def|class) +\w+(?:\([^()\n]*\))?`,        // a signature
	`(?:\B|\b(?:src|lib|app|tests?))(?:/[\w.-]+)+`, // a path
	`\b[A-Z]\w*(?:Error|Exception|Failure|Warning)\b`,
	`\b\d{4}-\d\d-\d\d[ T]\d\d:\d\d`,                      // a time
	`\b\d+(?:\.\d+)? ?(?:m?s|[KMG]i?B)\b`,                 // a measurement
	`\b(?:[1-5]\d\d|[A-Z]\w\w+_\d+)\b`,                    // a status or error code
	`\b[a-z][a-z\d]*(?:(?:_[a-z\d]+){2,}|[A-Z][^\W_]*)\b`, // a long snake_case name, or a camelCase one
}, "|"))

func losesFact(source, shown string) bool {
	return slices.ContainsFunc(fact().FindAllString(source, -1), func(f string) bool { return !strings.Contains(shown, f) })
}
