package engine

import (
	"cmp"
	"context"
	"math"
	"sync"

	"resident/internal/answer/claim"
	"resident/internal/answer/held"
	"resident/internal/answer/plan"
	"resident/internal/answer/render"
	"resident/internal/answer/verify"
	"resident/internal/format"
)

// Assemble plans, renders and verifies a residency within the request's budget, or refuses.
func (j *Judged) Assemble(ctx context.Context, req BuildRequest) (*Residency, error) {
	if err := req.Check(); err != nil {
		return nil, err
	}
	goal := plan.Goal{Coverage: claim.Level(req.Coverage), Budget: Ceiling(req.Budget), Auto: req.Budget == AutoBudget}
	req.Budget = goal.Budget
	r, err := j.deepest(ctx, goal)
	if err == nil && r == nil {
		r, err = j.leastOrRefusal(ctx, req, goal)
	}
	if err != nil {
		return nil, err
	}
	found, err := verify.Residency(ctx, r.Text, claim.Tree{
		Snapshot: j.Snapshot, Change: j.Change, Held: j.Held, Caveats: j.Caveats, Resolver: j.answer.Resolver,
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		e := failure(Failed, "The residency failed verification and was withheld. This is a fault in Resident: "+
			"please report it, and meanwhile exclude the file that it names.")
		e.Document.Blocks = []format.Block{{Items: []format.Item{{Label: format.Path(shorten(err.Error()))}}}}
		return nil, e
	}
	r.Shown = found.Shown
	r.Hold = sync.OnceValue(func() *held.Context {
		c := verify.Hold(found)
		c.ID, c.Root = r.ID, r.Root
		return c
	})
	return r, nil
}

// deepest returns the residency with the most coverage that the goal allows, or nil if none fits.
func (j *Judged) deepest(ctx context.Context, goal plan.Goal) (*Residency, error) {
	var r *Residency
	if goal.Coverage != claim.CoverAtoms {
		r = j.fitCeiling(goal)
	}
	if goal.Coverage == claim.CoverEvidence {
		return r, nil
	}
	most := goal.Budget * 6 / 5 // estimates are within a few percent
	if r != nil && goal.Auto {
		most = cheapLedger(r)
	}
	ledger, err := j.answer.Ledger(ctx, most)
	if err != nil || ledger > most {
		return r, err
	}
	goal.Coverage = claim.CoverAtoms
	full := j.fitCeiling(goal)
	// The last tenth of the probability often costs as much as all the rest.
	const negligible = 0.1
	if r == nil || full != nil && (!full.Plan.Tight || full.Plan.Missed <= negligible || ledger <= goal.Budget/2) {
		return full, nil
	}
	return r, nil
}

// cheapLedger returns the most that every atom may add to an automatic answer that did not ask for them:
// what its evidence costs, or less than a second call would.
func cheapLedger(r *Residency) int {
	const anyCall = 1000 // tokens
	most := max(r.Plan.Evidence, anyCall)
	if r.Plan.Ceiling > 0 {
		return min(most, max(0, r.Plan.Ceiling-r.Tokens))
	}
	return most
}

// leastOrRefusal is for when no plan seemed to fit. Unless it is hopeless, only a count may refuse, never an estimate.
func (j *Judged) leastOrRefusal(ctx context.Context, req BuildRequest, goal plan.Goal) (*Residency, error) {
	if goal.Coverage == claim.CoverAtoms {
		if err := j.refuseHopeless(ctx, req); err != nil {
			return nil, err
		}
		if _, err := j.answer.Ledger(ctx, math.MaxInt); err != nil { // on every core
			return nil, err
		}
	}
	least := j.render(goal, 0)
	if least.Tokens <= goal.Budget {
		return least, nil
	}
	return nil, j.refuse(ctx, req, least.Tokens)
}

func (j *Judged) render(goal plan.Goal, room int) *Residency {
	p := j.answer.Plan(goal, room)
	return &Residency{Residency: render.Whole(p, j.Facts), Facts: j.Facts, Plan: p, Answered: j.answer.Name}
}

// fitCeiling fits the budget, and under an automatic one the answer's own ceiling too, if its coverage allows.
func (j *Judged) fitCeiling(goal plan.Goal) *Residency {
	r := j.fit(goal, goal.Budget)
	if r != nil && goal.Auto && r.Plan.Ceiling > 0 && r.Tokens > r.Plan.Ceiling {
		return cmp.Or(j.fit(goal, r.Plan.Ceiling), r)
	}
	return r
}

// fit returns the fullest residency that it finds within the budget, or nil if
// even the smallest is over. Each round corrects the room by the last one's error.
func (j *Judged) fit(goal plan.Goal, budget int) *Residency {
	const rounds = 6
	slack := budget / 50 // not worth another round
	var best *Residency
	room := budget - format.HeaderTokens
	for round := range rounds {
		r := j.render(goal, room)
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
	if r := j.render(goal, 0); r.Tokens <= budget {
		return r
	}
	return nil
}
