package rank

import (
	"iter"
	"slices"

	"resident/internal/rank/terms"
)

// A hit is a term that a file and a table share, by its number in each.
type hit struct{ inTable, inFile int32 }

// A TermSet is a table of terms that are to be found in many files.
type TermSet struct {
	table  *terms.Table
	sorted []terms.Term
	// bits has one set for each term's low half. It is small enough for the
	// processor's nearest cache, and rules out nearly every other term.
	bits [1 << 10]uint64
}

// NewTermSet prepares to find the terms of a table.
func NewTermSet(table *terms.Table) *TermSet {
	s := &TermSet{table: table, sorted: slices.Sorted(slices.Values(table.Terms()))}
	for _, t := range s.sorted {
		s.bits[uint16(t)/64] |= 1 << (t % 64)
	}
	return s
}

// In yields the set's terms that a file holds, by their number in the table, each with its postings.
func (s *TermSet) In(c *Content) iter.Seq2[int, []Posting] {
	return func(yield func(int, []Posting) bool) {
		for _, h := range s.appendHits(make([]hit, 0, 256), c) { // on the stack, as a rule
			if !yield(int(h.inTable), c.postingsOf(int(h.inFile))) {
				return
			}
		}
	}
}

// appendHits appends the set's terms that a file holds, in the order of its Terms.
func (s *TermSet) appendHits(hits []hit, c *Content) []hit {
	const findCost = 16 // finding one term takes as long as passing over this many
	if len(s.sorted)*findCost < len(c.Terms) {
		for _, t := range s.sorted {
			if i := c.find(t); i >= 0 {
				hits = append(hits, hit{int32(s.table.Find(t)), int32(i)})
			}
		}
		return hits
	}
	for i, t := range c.Terms {
		if s.bits[uint16(t)/64]&(1<<(t%64)) == 0 {
			continue
		}
		if n := s.table.Find(t); n >= 0 {
			hits = append(hits, hit{int32(n), int32(i)})
		}
	}
	return hits
}
