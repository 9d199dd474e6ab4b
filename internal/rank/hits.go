package rank

import (
	"slices"

	"resident/internal/rank/terms"
)

// A hit is a term that a file and a table share, by its number in each.
type hit struct{ inTable, inFile int32 }

// A termSet is a table of terms that are to be found in many files.
type termSet struct {
	table  *terms.Table
	sorted []terms.Term
	// bits has one set for each term's low half. It is small enough for the
	// processor's nearest cache, and rules out nearly every other term.
	bits [1 << 10]uint64
}

func newTermSet(table *terms.Table) *termSet {
	s := &termSet{table: table, sorted: slices.Sorted(slices.Values(table.Terms()))}
	for _, t := range s.sorted {
		s.bits[uint16(t)/64] |= 1 << (t % 64)
	}
	return s
}

// appendHits appends the set's terms that a file holds, in the order of its Terms.
func (s *termSet) appendHits(hits []hit, c *Content) []hit {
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
