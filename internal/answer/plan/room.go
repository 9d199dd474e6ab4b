package plan

import (
	"math"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/base/tokens"
	"resident/internal/format"
	"resident/judge"
	"resident/segment"
)

// A Candidate is a run of a resident file's lines that is admitted whole or not at all.
type Candidate struct {
	File int
	lines.Range
	// Probability is its chance of holding the answer. Those of one ranking add up to about 1.
	Probability float64
	// Why is for reports, and is not sent.
	Why string
	// Body, if set, is a model's shorter form of it and its neighbours.
	Body *judge.Compressed
}

// A Line is one of a resident file.
type Line struct{ File, Number int }

// A Room is the part of a sheet that one step may fill. Whatever the sheet spends, by any means, makes it smaller.
//
//	room := sheet.Room().Share(70).Allow(2000) // 70% of what is left, and of an automatic budget 2,000 tokens
type Room struct {
	sheet *Sheet
	// end is what the sheet will have spent when the room is full.
	end int
	// capped is set if a larger budget would not make the room larger.
	capped bool
}

// Room returns all that is left of the sheet.
func (s *Sheet) Room() Room { return Room{sheet: s, end: s.limit} }

// Unbounded returns a room for what an answer cannot do without. If that is over the budget, the call is refused.
func (s *Sheet) Unbounded() Room { return Room{sheet: s, end: math.MaxInt / 100, capped: true} }

// Left returns the tokens that the room still has.
func (r Room) Left() int { return max(0, r.end-r.sheet.spent) }

// Share returns a percentage of what is left.
func (r Room) Share(percent int) Room {
	return Room{r.sheet, r.sheet.spent + r.Left()*percent/100, r.capped || r.sheet.Auto}
}

// AtMost returns so many tokens of the room, or all of it if it has no more.
func (r Room) AtMost(tokens int) Room {
	if tokens >= r.Left() {
		return r
	}
	return Room{r.sheet, r.sheet.spent + tokens, true}
}

// Allow is AtMost under an automatic budget. A budget that was given is to be filled, so it leaves the room as it is.
func (r Room) Allow(tokens int) Room {
	if !r.sheet.Auto {
		return r
	}
	return r.AtMost(tokens)
}

// Plus returns the room with so many more tokens, as far as the sheet has them.
func (r Room) Plus(tokens int) Room {
	if r.end <= r.sheet.limit && r.end+tokens >= r.sheet.limit {
		return r.sheet.Room()
	}
	r.end += tokens
	return r
}

// Fits reports whether the room has so many tokens. If a larger budget would have had them, the plan is Tight.
func (r Room) Fits(tokens int) bool {
	fits := tokens <= r.Left()
	r.sheet.tight = r.sheet.tight || !fits && !r.capped
	return fits
}

// Show shows some lines if they fit.
func (r Room) Show(file, start, end int, why string) bool {
	fits := r.Fits(r.sheet.Cost(file, start, end))
	if fits {
		r.sheet.Show(file, start, end, why)
	}
	return fits
}

// ShowAll shows all of some lines, which are in order, or none if they do not fit.
func (r Room) ShowAll(all []Line, why string) bool {
	s, cost, file := r.sheet, 0, -1
	for _, l := range all {
		cost += s.Cost(l.File, l.Number, l.Number)
		if l.File == file && !s.held(file).Has(l.Number, l.Number) {
			cost -= s.BlockTokens(file) // the file's head is paid once
		}
		if file = l.File; !r.Fits(cost) {
			return false
		}
	}
	for _, l := range all {
		s.Show(l.File, l.Number, l.Number, why)
	}
	return true
}

// ShowEnclosing shows the first line of the function that a line is in, if it fits.
func (r Room) ShowEnclosing(l Line) {
	if at, ok := r.sheet.signature(l); ok {
		r.Show(l.File, at.Start, at.Start, signatureReason)
	}
}

// Admit shows a candidate if it fits: verbatim, under the signature of the function that it starts in, or else
// as its body.
func (r Room) Admit(c Candidate) bool {
	s := r.sheet
	if s.has(c.File, c.Start, c.End, compressedLine) {
		return true
	}
	// A body stands for all its lines, so it is of no use once some of them are shown.
	b := c.Body
	if b != nil && !s.has(c.File, b.Start, b.End, verbatimLine) && !s.has(c.File, b.Start, b.End, compressedLine) {
		return r.admitBody(c)
	}
	cost := s.Cost(c.File, c.Start, c.End)
	signature, isInside := s.signature(Line{c.File, c.Start})
	if isInside {
		cost += s.Cost(c.File, signature.Start, signature.End)
	}
	if !r.Fits(cost) {
		return false
	}
	s.Show(c.File, c.Start, c.End, c.Why)
	if isInside {
		s.Show(c.File, signature.Start, signature.End, signatureReason)
	}
	if s.Auto {
		for _, line := range s.tellingLines(c) {
			s.lineOwners[line] = c.File
		}
	}
	return true
}

func (r Room) admitBody(c Candidate) bool {
	const labels = 3 // its own, its list of lost atoms, and the tombstone that it cuts in two
	s := r.sheet
	cost := s.BlockTokens(c.File) + tokens.Count(c.Body.Body) + labels*format.TombstoneTokens
	if !r.Fits(cost) {
		return false
	}
	s.Spend(cost)
	s.mark(c.File, c.Body.Start, c.Body.End, compressedLine, c.Why)
	s.shown[c.File].bodies = append(s.shown[c.File].bodies, c.Body)
	return true
}

// Fill admits candidates in order, as far as they fit. wanted, if set, may narrow each or turn it down.
func (r Room) Fill(ranked []Candidate, wanted func(*Candidate) bool) {
	// Once this many have been passed over, the rest are too large or too unlikely to matter.
	const patience = 50
	misses := 0
	for _, c := range ranked {
		if (wanted == nil || wanted(&c)) && r.Admit(c) {
			continue
		}
		if misses++; misses == patience {
			return
		}
	}
}

const signatureReason = "it is the signature of the lines below"

// signature returns the opening lines of the function that a line is inside.
func (s *Sheet) signature(l Line) (at lines.Range, ok bool) {
	const mostLines, mostTokens = 30, segment.MaxTokens / 10
	f := s.Files[l.File]
	for _, d := range f.Definitions() {
		if d.Line >= l.Number {
			break
		}
		if d.Kind != segment.Function || d.End < l.Number {
			continue
		}
		at = lines.Range{Start: d.Line, End: d.Line}
		for open := 0; at.End < min(l.Number-1, d.Line+mostLines-1); at.End++ {
			open += strings.Count(f.Lines.Line(at.End), "(") - strings.Count(f.Lines.Line(at.End), ")")
			if open <= 0 {
				break
			}
		}
		return at, f.TokensOf(at.Start, at.End) < mostTokens && !s.has(l.File, at.Start, at.End, compressedLine)
	}
	return at, false
}

// Around adds to some lines, which may be none, the nearest on each side that is not blank.
func Around(text lines.Text, r lines.Range) lines.Range {
	r = lines.Range{Start: max(1, r.Start-1), End: min(text.Count(), r.End+1)}
	for r.Start > 1 && text.IsBlank(r.Start) {
		r.Start--
	}
	for r.End < text.Count() && text.IsBlank(r.End) {
		r.End++
	}
	return r
}
