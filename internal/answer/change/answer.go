// Package change answers a request that has a base or a pasted diff: what the change is, and what it affects.
package change

import (
	"context"

	"resident/internal/answer/plan"
	"resident/internal/answer/question"
)

// Recognise reports whether a change is part of the intent.
func Recognise(req plan.Request) bool { return req.Change != nil }

// Gather finds the lines that the change may affect, and the evidence on the intent's own question.
func Gather(ctx context.Context, in *plan.Input) (plan.LayOut, error) {
	e, err := question.Find(ctx, in)
	if err != nil {
		return nil, err
	}
	if e.Helpers = nil; !in.Asks {
		e.Best = nil // the change itself is the best evidence
	}
	a := &affected{Input: in}
	if err := a.find(ctx, e); err != nil {
		return nil, err
	}
	return func(s *plan.Sheet) {
		s.Lead(e.Ranked, a.allowance().Leads)
		(&report{Sheet: s, affected: a}).admit()
		e.Admit(s, a.allowance().Evidence)
	}, nil
}
