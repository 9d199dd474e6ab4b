package plan

import (
	"cmp"
	"slices"

	"resident/internal/base/prose"
	"resident/internal/format"
)

const (
	// leastLead is the probability below which even a lead does not pay.
	leastLead = 0.0003
	// LongestLead is about what an agent will page on a guess, in lines.
	LongestLead = 140
)

// Lead sets aside up to so many tokens to point at the likeliest of some candidates that end up not being shown.
// Call it before any room is taken.
func (s *Sheet) Lead(ranked []Candidate, tokens int) {
	// They take at most one part in so many of what is left. Whoever gives a budget wants it spent on code.
	share := 12
	if s.Auto {
		share = 4
	}
	s.ranked, s.leadTokens = ranked, min(tokens, s.Room().Left()/share)
	s.limit -= s.leadTokens
}

// LeadTo replaces the candidates of [Sheet.Lead], for a kind whose leads depend on what is shown.
func (s *Sheet) LeadTo(ranked []Candidate) { s.ranked = ranked }

// chooseLeads lists the likeliest definitions that are not shown, as far as their room
// allows. Those that the agent holds take their room too, but are only counted.
func (s *Sheet) chooseLeads(p *Plan) {
	const considered = 1000 // candidates, which is far more than there is room for
	var rest []Candidate
	for i, c := range s.ranked {
		if s.has(c.File, c.Start, c.End, tombstoneLine) {
			p.Unshown, p.Missed = p.Unshown+1, p.Missed+c.Probability
			if i >= considered {
				continue
			}
			if c = s.unseen(c); c.Start <= c.End {
				rest = append(rest, c)
			}
		}
	}
	room, held, listed := s.leadTokens, 0, map[int]bool{}
	for _, lead := range s.joinLeads(rest) {
		place := s.Place(lead.File, lead.Range)
		room -= format.EntryTokens(place.Entry())
		if !listed[lead.File] {
			room, listed[lead.File] = room-s.PathTokens(lead.File), true
		}
		if room < 0 || lead.Probability < leastLead {
			break
		}
		if slices.Contains(s.held(lead.File).Leads, place.Range) {
			held++
		} else {
			p.Leads = append(p.Leads, place)
		}
	}
	if held > 0 {
		s.Remark("Held already, and still relevant: " + prose.Count(held, "lead") + ".")
	}
}

// unseen takes off a candidate's ends what the agent will have. The result is empty if that is all of it.
func (s *Sheet) unseen(c Candidate) Candidate {
	// Whole definitions are easier to page, so an end that is shorter than this stays on.
	const shortest = 4 // lines
	isSeen := func(line int) bool {
		return !s.has(c.File, line, line, tombstoneLine) || s.held(c.File).Has(line, line) ||
			s.Files[c.File].Lines.IsBlank(line)
	}
	first, last := c.Start, c.End
	for first <= last && isSeen(first) {
		first++
	}
	for first <= last && isSeen(last) {
		last--
	}
	if first > last || first-c.Start >= shortest {
		c.Start = first
	}
	if c.End-last >= shortest {
		c.End = last
	}
	return c
}

// joinLeads makes one lead of the neighbours in a segment, unless it would be long, and puts the likeliest first.
func (s *Sheet) joinLeads(all []Candidate) (leads []Candidate) {
	slices.SortFunc(all, func(a, b Candidate) int { return cmp.Or(a.File-b.File, a.Start-b.Start) })
	for _, c := range all {
		if n := len(leads); n > 0 {
			last, f := &leads[n-1], s.Files[c.File]
			adjoins := last.File == c.File && last.End+1 == c.Start && f.SegmentAt(last.End) == f.SegmentAt(c.Start)
			if adjoins && c.End-last.Start < LongestLead {
				last.End, last.Probability = c.End, last.Probability+c.Probability
				continue
			}
		}
		c.End = min(c.End, c.Start+LongestLead-1)
		leads = append(leads, c)
	}
	slices.SortFunc(leads, func(a, b Candidate) int {
		if a.Probability != b.Probability {
			return cmp.Compare(b.Probability, a.Probability)
		}
		return cmp.Or(a.File-b.File, a.Start-b.Start, a.End-b.End)
	})
	return leads
}
