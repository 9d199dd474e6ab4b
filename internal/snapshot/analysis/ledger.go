package analysis

import (
	"sort"

	"resident/internal/format"
	"resident/ledger"
)

// A Ledger is a file's atoms and what they cost. It stands apart from the
// [Analysis], since a build that lists no atom of a file need not extract them.
type Ledger struct {
	// Atoms are all of them. Owed are those that a list must spell out to hold them all.
	Atoms, Owed []ledger.Atom
	// OwedTokens[i] is what the first i of Owed cost.
	OwedTokens []int32
}

// LedgerOf extracts and prices a file's atoms.
func LedgerOf(path, text string, o *Outline) *Ledger {
	atoms := ledger.Extract(ledger.Source{Path: path, Text: text, Definitions: o.Definitions})
	l := &Ledger{Atoms: atoms, Owed: ledger.Compact(atoms)}
	l.OwedTokens = make([]int32, len(l.Owed)+1)
	for i, a := range l.Owed {
		cost := format.EntryTokens(format.Atom(a))
		l.OwedTokens[i+1] = l.OwedTokens[i] + int32(cost)
	}
	return l
}

// Tokens returns what listing every atom costs.
func (l *Ledger) Tokens() int { return int(l.OwedTokens[len(l.Owed)]) }

// TokensOf returns what listing the atoms of some lines costs.
func (l *Ledger) TokensOf(start, end int) int {
	before := func(line int) int32 {
		return l.OwedTokens[sort.Search(len(l.Owed), func(i int) bool { return l.Owed[i].Line >= line })]
	}
	return int(before(end+1) - before(start))
}
