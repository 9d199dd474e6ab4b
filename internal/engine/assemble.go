package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"resident/internal/answer/held"
	"resident/internal/answer/plan"
	"resident/internal/answer/render"
	"resident/internal/answer/verify"
	"resident/internal/format"
	"resident/internal/rank/intent"
)

// A graded build gives the full guarantee when that leaves room for the
// evidence that matters, or at least this much of the budget.
const fullEvidencePercent = 50

// Assemble plans, renders and verifies a residency within the request's budget, or refuses.
func (j *Judged) Assemble(ctx context.Context, req BuildRequest) (*Residency, error) {
	if err := req.Check(); err != nil {
		return nil, err
	}
	goal := plan.Goal{Coverage: plan.Coverage(req.Coverage), Auto: req.Budget == AutoBudget}
	req.Budget = Ceiling(req.Budget)
	if goal.Auto && goal.Coverage != plan.CoverAtoms && j.planner.Survey != nil {
		req.Budget = plan.OverviewTokens
	}
	r, err := j.choose(ctx, req, goal)
	if err != nil {
		return nil, err
	}
	if goal.Auto && j.Since != "" {
		r = j.shrinkFollowUp(ctx, req, goal, r)
	}
	found, err := verify.Residency(ctx, r.Text, r.Snapshot, j.planner.Held)
	if err == nil {
		err = found.Change(r.Snapshot, j.planner.Change)
	}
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
	r.Held = sync.OnceValue(func() *held.Context {
		c := found.Held()
		c.ID, c.Root = r.ID, r.Root
		return c
	})
	return r, nil
}

// shrinkFollowUp plans an automatic follow-up again if a change or an analogy has made it too
// large. It stays as it is if it shows the uses that were asked for, or its coverage needs the room.
func (j *Judged) shrinkFollowUp(ctx context.Context, req BuildRequest, goal plan.Goal, r *Residency) *Residency {
	isAsked := func(n intent.Name) bool { return n.Emphasis == intent.Asked }
	if r.Tokens <= plan.FollowUpTokens || slices.ContainsFunc(j.planner.Intent.Names, isAsked) {
		return r
	}
	req.Budget = plan.FollowUpTokens
	smaller, _ := j.choose(ctx, req, goal) // a refusal leaves r, and the caller sees a cancellation
	return cmp.Or(smaller, r)
}

// choose returns the residency that the request's coverage allows, or the refusal.
func (j *Judged) choose(ctx context.Context, req BuildRequest, goal plan.Goal) (*Residency, error) {
	var r *Residency
	var err error
	switch {
	case goal.Coverage == plan.CoverEvidence:
		r = j.fit(goal, req.Budget)
	case goal.Coverage == plan.CoverAtoms:
		r, err = j.fitAtoms(ctx, goal, req.Budget)
	case goal.Auto:
		r, err = j.fitGradedAuto(ctx, goal, req.Budget)
	default:
		r, err = j.fitGraded(ctx, goal, req.Budget)
	}
	if r != nil || err != nil {
		return r, err
	}
	if goal.Coverage == plan.CoverAtoms {
		if err := j.refuseHopeless(ctx, req); err != nil {
			return nil, err
		}
		if _, err := j.planner.Ledger(ctx, math.MaxInt); err != nil { // on every core
			return nil, err
		}
	}
	// Unless it is hopeless, only a count may refuse, never an estimate.
	least := j.render(goal, 0)
	if least.Tokens <= req.Budget {
		return least, nil
	}
	return nil, j.refuse(ctx, req, least.Tokens)
}

// fitAtoms fits the full guarantee, unless the ledger is clearly over the budget.
func (j *Judged) fitAtoms(ctx context.Context, goal plan.Goal, budget int) (*Residency, error) {
	limit := budget * 6 / 5 // estimates are within a few percent
	if ledger, err := j.planner.Ledger(ctx, limit); err != nil || ledger > limit {
		return nil, err
	}
	goal.Coverage = plan.CoverAtoms
	return j.fit(goal, budget), nil
}

// fitGraded gives the full guarantee where that leaves enough room for evidence.
func (j *Judged) fitGraded(ctx context.Context, goal plan.Goal, budget int) (*Residency, error) {
	full, err := j.fitAtoms(ctx, goal, budget)
	if full == nil {
		return j.fit(goal, budget), err
	}
	ledger, err := j.planner.Ledger(ctx, math.MaxInt)
	roomy := ledger <= budget-format.HeaderTokens-min(j.planner.Evidence(), budget*fullEvidencePercent/100)
	if roomy || !full.Plan.Tight {
		return full, err
	}
	return cmp.Or(j.fit(goal, budget), full), err
}

// fitGradedAuto gives the full guarantee only where it adds little, or no more than the evidence costs.
func (j *Judged) fitGradedAuto(ctx context.Context, goal plan.Goal, budget int) (*Residency, error) {
	r := j.fit(goal, budget)
	if r == nil {
		return nil, nil
	}
	const cheap = 1000 // tokens, which is less than a second call would cost
	most := max(r.Plan.Evidence, cheap)
	if j.Since != "" || r.Plan.Overview != nil {
		most = min(most, max(0, plan.FollowUpTokens-r.Tokens))
	}
	if ledger, err := j.planner.Ledger(ctx, most); err != nil || ledger > most {
		return r, err
	}
	goal.Coverage = plan.CoverAtoms
	return cmp.Or(j.fit(goal, budget), r), nil
}

func (j *Judged) render(goal plan.Goal, room int) *Residency {
	p := j.planner.Plan(goal, room)
	return &Residency{Residency: render.Whole(p, j.Facts), Plan: p, Facts: j.Facts, Intent: j.planner.Intent}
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
