package engine

import (
	"context"

	"resident/internal/answer/claim"
	"resident/internal/base/prose"
)

// hugeTokens is the size of tree whose atoms take seconds and hundreds of
// megabytes to count. They would fill about two million tokens.
var hugeTokens = 16_000_000

// refuseHopeless refuses every atom of a huge tree without extracting them all,
// if some of them alone take twice the budget. It returns nil for any other.
func (j *Judged) refuseHopeless(ctx context.Context, req BuildRequest) error {
	source := j.Tokens()
	if source < hugeTokens {
		return nil
	}
	if some, err := j.answer.Ledger(ctx, 2*req.Budget); err != nil || some <= 2*req.Budget {
		return err
	}
	folders, total := j.folderCosts(j.answer.RoughLedgerTokens)
	for i := range folders {
		folders[i].tokens = prose.Round(folders[i].tokens)
	}
	r := &Refusal{
		Coverage: claim.CoverAtoms, Needed: prose.Round(max(total, 2*req.Budget)), Estimated: true,
		Budget: req.Budget, Files: len(j.Resident), SourceTokens: source,
	}
	j.offerNarrowing(ctx, r, req, folders, total, 0)
	return r
}
