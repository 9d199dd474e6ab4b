package engine

import (
	"cmp"
	"context"
	"math"

	"resident/internal/format"
	"resident/internal/residency/plan"
	"resident/internal/residency/render"
	"resident/internal/residency/verify"
)

// A graded build gives the full guarantee when that leaves room for the
// evidence that matters, or at least this much of the budget.
const fullEvidencePercent = 50

// Assemble plans, renders and verifies a residency within the request's budget, or refuses.
func (j *Judged) Assemble(ctx context.Context, req BuildRequest) (*Residency, error) {
	if err := req.Check(); err != nil {
		return nil, err
	}
	req.Budget = Ceiling(req.Budget)
	r, err := j.choose(ctx, req)
	if err != nil {
		return nil, err
	}
	r.Shown, err = verify.Residency(ctx, r.Text, r.Snapshot)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		e := failure(Failed, "The residency failed verification and was withheld. This is a fault in Resident: "+
			"please report it, and meanwhile exclude the file that it names.")
		e.Document.Blocks = []format.Block{{Items: []format.Item{{Label: format.Path(shorten(err.Error()))}}}}
		return nil, e
	}
	return r, nil
}

// choose returns the residency that the request's coverage allows, or the refusal.
func (j *Judged) choose(ctx context.Context, req BuildRequest) (*Residency, error) {
	coverage := plan.Coverage(req.Coverage)
	var full *Residency
	if coverage != plan.CoverEvidence {
		// Estimates are within a few percent, so one that is a fifth over is not worth fitting.
		limit := req.Budget * 6 / 5
		ledger, err := j.planner.Ledger(ctx, limit)
		if err != nil {
			return nil, err
		}
		if ledger <= limit {
			full = j.fit(plan.CoverAtoms, req.Budget)
		}
		roomy := ledger <= req.Budget-format.HeaderTokens-min(j.planner.Evidence(), req.Budget*fullEvidencePercent/100)
		if full != nil && (coverage == plan.CoverAtoms || roomy || !full.Plan.Tight) {
			return full, nil
		}
	}
	if coverage == plan.CoverAtoms {
		if _, err := j.planner.Ledger(ctx, math.MaxInt); err != nil { // on every core
			return nil, err
		}
	} else if r := cmp.Or(j.fit(coverage, req.Budget), full); r != nil {
		return r, nil
	}
	// Only a count may refuse, never an estimate.
	least := j.render(coverage, 0)
	if least.Tokens <= req.Budget {
		return least, nil
	}
	return nil, j.refuse(ctx, req, least.Tokens)
}

func (j *Judged) render(coverage plan.Coverage, room int) *Residency {
	p := j.planner.Plan(coverage, room)
	return &Residency{Residency: render.Whole(p, j.Facts), Plan: p, Facts: j.Facts}
}

// fit returns the fullest residency that it finds within the budget, or nil if
// even the smallest is over. Each round corrects the room by the last one's error.
func (j *Judged) fit(coverage plan.Coverage, budget int) *Residency {
	const rounds = 6
	slack := budget / 50 // not worth another round
	var best *Residency
	room := budget - format.HeaderTokens
	for round := range rounds {
		r := j.render(coverage, room)
		spare := budget - r.Tokens
		if spare >= 0 {
			if best != nil || !r.Plan.Tight || spare <= slack {
				return r
			}
			best = r
			room += spare - slack/2 // aim for the middle of the slack
			continue
		}
		if best != nil {
			return best
		}
		// Give up the excess, and enough more to drop at least one label. The step
		// doubles each round, since a plan shrinks by whole passages and may not move at all.
		excess := -spare + slack/4 + format.VerbatimTokens
		room = min(room, r.Plan.Spent) - excess<<round
	}
	if best != nil {
		return best
	}
	if r := j.render(coverage, 0); r.Tokens <= budget {
		return r
	}
	return nil
}
