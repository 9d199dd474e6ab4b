// Package feature answers "add one more like X" with every file that holds the name of X, the exemplar.
package feature

import (
	"context"
	"slices"

	"resident/internal/answer/plan"
	"resident/internal/answer/question"
)

// The exemplar comes on top, and is most of the answer.
var allowance = question.Allowance{Evidence: 2000, Leads: 400}

// Recognise reports whether an intent names something that a new thing is to be like.
func Recognise(req plan.Request) bool { return req.Intent.Exemplars != nil }

// Gather finds the exemplars. It declines if the tree has none of them.
func Gather(ctx context.Context, in *plan.Input) (plan.LayOut, error) {
	exemplars, err := findExemplars(ctx, in.Snapshot, in.Intent)
	if err != nil || exemplars == nil {
		return nil, err
	}
	e, err := question.Find(ctx, in)
	if err != nil {
		return nil, err
	}
	// The answer must not say that RabbitMQ is on no line, where the tree spells it rabbitmq.
	e.Mentions = slices.DeleteFunc(e.Mentions, func(m question.Mention) bool {
		return len(m.Lines)+m.InSkipped == 0 && slices.ContainsFunc(exemplars, func(x exemplar) bool {
			return x.Name == m.Name && len(x.Holders) > 0
		})
	})
	return func(s *plan.Sheet) {
		s.Lead(e.Ranked, allowance.Leads)
		admitExemplars(s, exemplars)
		e.Admit(s, allowance.Evidence)
	}, nil
}
