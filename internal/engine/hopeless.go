package engine

import (
	"context"
	"math"

	"resident/internal/answer/plan"
	"resident/internal/base/parallel"
)

// hugeTokens is the size of tree whose atoms take seconds and hundreds of
// megabytes to count. They would fill about two million tokens.
var hugeTokens = 16_000_000

// refuseHopeless refuses every atom of a huge tree without extracting them all,
// if some of them alone take twice the budget. It returns nil for any other.
func (j *Judged) refuseHopeless(ctx context.Context, req BuildRequest) error {
	source := j.Snapshot.Tokens()
	if source < hugeTokens {
		return nil
	}
	if some, err := j.planner.Ledger(ctx, 2*req.Budget); err != nil || some <= 2*req.Budget {
		return err
	}
	share := j.sampleLedgerShare(source)
	folders, total := j.folderCosts(func(i int) int { return int(share * float64(j.Snapshot.Resident[i].Tokens())) })
	for i := range folders {
		folders[i].tokens = roughly(folders[i].tokens)
	}
	r := &Refusal{
		Coverage: plan.CoverAtoms, Needed: roughly(max(total, 2*req.Budget)), Estimated: true,
		Budget: req.Budget, Files: len(j.Snapshot.Resident), SourceTokens: source,
	}
	j.offerNarrowing(ctx, r, req, folders, total, 0)
	return r
}

// sampleLedgerShare estimates what atoms cost for each token of source, from the
// files that hold some evenly spaced tokens.
func (j *Judged) sampleLedgerShare(source int) float64 {
	const samples = 48 // files differ by about their mean, so this is within a third or so
	var sampled []int
	before := 0
	for i, f := range j.Snapshot.Resident {
		before += f.Tokens()
		for len(sampled) < samples && before*samples > len(sampled)*source+source/2 {
			sampled = append(sampled, i)
		}
	}
	// The planner's prices are not for concurrent use on one file, but its ledger is.
	parallel.Do(len(sampled), func(n int) { j.Snapshot.Resident[sampled[n]].Ledger() })
	share := 0.0
	for _, i := range sampled {
		share += float64(j.planner.LedgerTokens(i)) / float64(j.Snapshot.Resident[i].Tokens()) / samples
	}
	return share
}

// roughly keeps two digits of a number.
func roughly(n int) int {
	unit := int(math.Pow10(max(0, int(math.Log10(float64(max(1, n))))-1)))
	return (n + unit/2) / unit * unit
}
