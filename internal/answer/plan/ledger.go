package plan

import (
	"context"
	"sync/atomic"

	"resident/internal/base/parallel"
	"resident/internal/format"
	"resident/internal/snapshot"
)

// LedgerTokens estimates the block of file i with nothing shown, and every atom listed that is not held.
func (in *Input) LedgerTokens(i int) int {
	f, h := in.Files[i], in.held(i)
	switch {
	case h.Complete:
		return 0
	case f.Text == "":
		return format.HeadTokens + in.PathTokens(i) + format.EmptyTokens
	}
	atoms := f.Ledger().Tokens()
	if owed := f.Ledger().Owed; len(owed) > 0 {
		atoms = atoms * len(h.Owed(f)) / len(owed)
	}
	return format.HeadTokens + in.PathTokens(i) + format.TombstoneTokens + atoms
}

// Ledger estimates the cost of every atom. It may stop early once past limit,
// which spares a graded build from extracting atoms that it will not show.
func (in *Input) Ledger(ctx context.Context, limit int) (int, error) {
	var total atomic.Int64
	err := parallel.Each(ctx, len(in.Files), nil, func(i int) error {
		if total.Load() <= int64(limit) {
			total.Add(int64(in.LedgerTokens(i)))
		}
		return nil
	})
	return int(total.Load()), err
}

// deepen spends what the evidence has left of a given budget on the atoms of the nearest files.
func (s *Sheet) deepen() {
	const (
		legendTokens = 80 // the header explains tombstones
		// One huge file should not stop it, and nor should it go on to distant tiny ones.
		patience = 3
	)
	s.Spend(legendTokens)
	s.deepened = map[int]bool{}
	misses := 0
	for _, i := range s.Nearest {
		if cost := s.LedgerTokens(i); s.Room().Fits(cost) {
			s.Spend(cost)
			s.deepened[i], misses = true, 0
		} else if misses++; misses == patience {
			return
		}
	}
}

// RoughLedgerTokens is like LedgerTokens, but extracts the atoms of only a few files, however many it is asked about.
func (in *Input) RoughLedgerTokens(i int) int {
	const typicalPath = 9 // tokens
	if in.held(i).Complete {
		return 0
	}
	return format.HeadTokens + typicalPath + format.TombstoneTokens +
		int(in.ledgerShare()*float64(in.Files[i].Tokens()))
}

// sampleLedgerShare estimates what atoms cost for each token of source, from the
// files that hold some evenly spaced tokens.
func (in *Input) sampleLedgerShare() float64 {
	const samples = 24 // files differ by about their mean, so this is mostly within a third
	var sampled []int
	source, before := in.Tokens(), 0
	for i, f := range in.Files {
		before += f.Tokens()
		for len(sampled) < samples && before*samples > len(sampled)*source+source/2 {
			sampled = append(sampled, i)
		}
	}
	sizes := make([]int, len(sampled))
	parallel.Do(len(sampled), func(n int) {
		f := in.Files[sampled[n]]
		// The size is kept apart, or every new process would read the atoms of the largest files.
		sizes[n] = *snapshot.Fact(f.File, "ledger tokens", func() *int { return new(f.Ledger().Tokens()) })
	})
	share := 0.0
	for n, i := range sampled {
		share += float64(sizes[n]) / float64(in.Files[i].Tokens()) / samples
	}
	return share
}
