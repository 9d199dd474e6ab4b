// Package render writes any plan as a residency.
package render

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/base/prose"
	"resident/internal/base/tokens"
	"resident/internal/format"
	"resident/pager"
)

// A Residency is a rendered plan.
type Residency struct {
	// ID is what a follow-up names it by.
	ID       string
	Document *format.Document
	// Text is the document as one part, and Tokens its exact size.
	Text   string
	Tokens int
}

// Whole renders a plan with its header.
func Whole(p *plan.Plan, facts Facts) Residency {
	d := &format.Document{Blocks: Body(p)}
	fenced, header := d.Fenced(), strings.Join(sentences(p, facts), " ")
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %q %s", facts.Root, header, fenced))
	id := hex.EncodeToString(sum[:8])
	d.Title = "Residency " + id
	d.Header = header
	opening := d.Opening()
	// Counts add up here because the header ends in a newline and the fence starts with "<".
	size := format.Tokens(fenced)
	total := size + tokens.Count(opening)
	// The guarantee states what it came to, and that number is part of it.
	for stated := 0; p.Coverage == claim.CoverAtoms && stated != total; total = size + tokens.Count(opening) {
		stated = total
		d.Header = header + "\n" + prose.Number(facts.Tokens()) + " tokens of source in " + prose.Number(stated) + "."
		opening = d.Opening()
	}
	return Residency{id, d, opening + fenced, total}
}

// Body renders the fenced part of a residency.
func Body(p *plan.Plan) (blocks []format.Block) {
	say := func(claims ...claim.Claim) {
		for _, c := range claims {
			blocks = append(blocks, c.Write())
		}
	}
	say(p.Before...)
	rest := p.Files
	for ; len(rest) > 0 && rest[0].Evidence; rest = rest[1:] {
		say(excerpt(rest[0]))
	}
	say(p.After...)
	for _, f := range rest {
		if f.ListsAtoms {
			say(excerpt(f))
		}
	}
	say(p.Last...)
	return blocks
}

func excerpt(f plan.File) claim.Excerpt {
	e := claim.Excerpt{Path: f.Path, Altered: f.Altered}
	switch {
	case !f.ListsAtoms:
		e.Notes = append(e.Notes, claim.ExcerptsNote)
	case f.Text == "":
		e.Notes = append(e.Notes, "empty")
	case f.SomeHeld:
		e.Notes = append(e.Notes, claim.NewAtomsNote)
	}
	if f.Fallback != "" {
		e.Notes = append(e.Notes, "split as plain text: "+f.Fallback)
	}
	for _, s := range f.Spans {
		switch {
		case s.Form == plan.Verbatim:
			e.Spans = append(e.Spans,
				claim.Span{Ref: pager.Ref{Start: s.Start, End: s.End}, Text: f.Lines.Slice(s.Start, s.End)})
		case s.Form == plan.Compressed || f.ListsAtoms:
			e.Spans = append(e.Spans, claim.Span{
				Ref: f.Pager().Mint(s.Start, s.End), Text: s.Body, Compressed: s.Form == plan.Compressed,
				Atoms: format.Atoms(s.Atoms),
			})
		}
	}
	return e
}
