// Package question answers a question or a bug report with the passages that the judge ranks best, and the lines
// of the names that it mentions. Other kinds call [Find] for the same evidence.
package question

import (
	"context"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/format"
	"resident/internal/rank"
	"resident/internal/rank/intent"
)

// An Allowance is the most tokens that an automatic budget gives to ranked evidence, and to leads.
type Allowance struct{ Evidence, Leads int }

// Each allowance was chosen by site recall against mean tokens.
var (
	// With its header, a question stays under [plan.FollowUpTokens].
	questionAllowance = Allowance{4700, 800}
	// Good guesses put the answer near the top, or nowhere.
	guessedAllowance = Allowance{3700, 700}
	// ReportAllowance is larger, since a report's cause is often in several places and missing one costs turns.
	ReportAllowance = Allowance{7000, 1300}
)

// Evidence is what the tree has on an intent, before any budget.
type Evidence struct {
	*plan.Input
	// Ranked are all the relevant passages, in the order of admission, and Best the few that an answer cannot
	// do without. Helpers are the short definitions that the very best uses.
	Ranked, Best, Helpers []plan.Candidate
	// Mentions are the names of the intent, cheapest first.
	Mentions []Mention

	// guarded counts the first of Ranked, which are shown however unlikely they are.
	guarded int
	// named are the definitions and the quoted lines that a question asks about.
	named      []plan.Candidate
	symbols    []resolved
	unsearched int
}

// Find gathers the evidence on an intent.
func Find(ctx context.Context, in *plan.Input) (*Evidence, error) {
	e := &Evidence{Input: in}
	for _, step := range []func(context.Context) error{e.rank, e.findMentions, e.findSymbols} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	e.findHelpers()
	e.findQuoted()
	return e, nil
}

// Gather answers any intent from its evidence.
func Gather(ctx context.Context, in *plan.Input) (plan.LayOut, error) {
	e, err := Find(ctx, in)
	if err != nil {
		return nil, err
	}
	var absent claim.Absent
	asked := 0
	if in.Intent.Lookup == intent.NoLookup {
		absent, asked = rank.Absent(in.Intent, in.Indexed())
	}
	weak := e.isWeak(len(absent), asked)
	return func(s *plan.Sheet) {
		allowance := e.allowance()
		s.Lead(e.Ranked, allowance.Leads)
		e.Admit(s, allowance.Evidence)
		s.Say(func() claim.Claim { return absent })
		if s.IsEmpty() && len(in.Files) > 0 {
			s.Remark("Nothing bears on the intent, so no code is shown: " +
				"ask again with `words`, your guesses at the code's own.")
		} else {
			s.Weak = weak
		}
		if in.Kind == "" && in.Intent.MayNotBeEnglish(len(absent), asked) {
			s.Remark("Only English wording is read: for an overview or a feature, give `kind` or ask in English.")
		}
	}, nil
}

func (e *Evidence) allowance() Allowance {
	switch {
	case e.Intent.Brief && len(e.Intent.Words) > 0:
		return guessedAllowance
	case e.Intent.Brief || e.Held != nil:
		return questionAllowance
	}
	return ReportAllowance
}

// isWeak reports whether the evidence deserves a warning: the tree lacks a third of the
// question's words, or no few passages stand out.
func (e *Evidence) isWeak(absent, asked int) bool {
	// In cross-validation this warns of a tenth of the good answers, and of four in ten that have no site.
	const few, standingOut = 20, 0.33
	if len(e.named) > 0 {
		return false
	}
	if len(e.Intent.Words) == 0 && absent > 0 && e.Intent.Brief && 3*absent >= asked {
		return true
	}
	best := 0.0
	for _, c := range e.Ranked[:min(few, len(e.Ranked))] {
		best += c.Probability
	}
	return len(e.Ranked) > 0 && best < standingOut
}

// Admit puts the evidence on a sheet: the best passages, the mentions, and then whatever else fits. An automatic
// budget gives it so many tokens, and the lines that the intent asks for come on top.
func (e *Evidence) Admit(s *plan.Sheet, allowance int) {
	e.report(s)
	start, room := s.Spent(), s.Room().Allow(allowance)
	for i, c := range e.Best {
		switch {
		case i > 0 && s.Auto && e.isNoise(s, c):
		case i == 0 || s.Coverage == claim.CoverAtoms:
			admitBest(s, s.Unbounded(), c, e.Best[0])
		default:
			admitBest(s, room, c, e.Best[0])
		}
	}
	_, asked := e.admitMentions(s, e.mentionRooms(s, room))
	room = room.Plus(asked)
	for _, c := range e.named {
		room.Admit(c)
	}
	const mostForHelpers, helpersShare = 500, 12 // tokens, and one part in so many of the evidence
	room.AtMost(min(mostForHelpers, (s.Spent()-start+room.Left())/helpersShare)).Fill(e.Helpers, nil)
	room.Fill(e.Ranked[:e.guarded], nil)
	room.Fill(e.Ranked[e.guarded:], func(c *plan.Candidate) bool {
		if !s.Auto {
			return true
		}
		pays := e.pays(*c, s.Spent()-start)
		*c = e.withoutImports(*c)
		return pays && !e.isNoise(s, *c)
	})
}

// admitBest admits one of the best passages, and points at it unless the first is far likelier.
func admitBest(s *plan.Sheet, room plan.Room, c, first plan.Candidate) {
	const likelier = 4
	if room.Admit(c) && c.Probability >= first.Probability/likelier {
		s.ReadFirst(c)
	}
}

// pays reports whether a candidate is likely enough to be worth its tokens, when so many are spent.
func (e *Evidence) pays(c plan.Candidate, spent int) bool {
	const (
		// leastGain is the probability of holding the answer that 1,000 more tokens must add.
		leastGain = 0.02
		// leastEvidence is shown whatever its gain, since it is cheaper than the call that it may spare.
		leastEvidence = 1200
	)
	return spent < leastEvidence || 1000*c.Probability >= leastGain*float64(e.Size(c)+format.VerbatimTokens)
}
