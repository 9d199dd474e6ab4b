// Package feature answers "add this" with the places that the new thing goes, in every layer.
//
// Package sites ranks those places. What they have in common is a sibling: an existing thing of the same sort.
// It is found from the ranking, or the intent gives it as an exemplar, as in "like the RabbitMQ one".
package feature

import (
	"context"
	"slices"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/answer/question"
	"resident/internal/base/lines"
	"resident/internal/format"
	"resident/internal/rank/sites"
)

// What an automatic budget gives, in tokens. With its header, an answer comes to about 6,400.
const (
	evidenceTokens = 5630
	leadTokens     = 560
	// Beside an exemplar, whose own lines are most of the answer, the ranking finds what all of its sort share.
	besideExemplarTokens = 2500
)

const (
	// leastGain is the share of a feature's files that 1,000 more tokens must be expected to add.
	leastGain = 0.008
	// leastGainOfBudget is lower, since a budget that was given is to be filled.
	leastGainOfBudget = leastGain / 20
	// weakGain is the expected share below which most of the answers that show no site fall.
	weakGain = 0.2
	// signedFiles are the first few, whose excerpts get the signature of their function.
	signedFiles = 5
)

// Recognise reports whether an intent asks for something new.
func Recognise(req plan.Request) bool { return req.Intent.Exemplars != nil || req.Intent.AsksFeature() }

// An answer is all that is gathered on a feature.
type answer struct {
	// Evidence is the judge's, which covers the tests, docs and settings that the ranking of sites leaves out.
	*question.Evidence
	*Code
	ranking *sites.Ranking
	// first are the excerpts of an automatic budget, best first.
	first     []sites.Excerpt
	exemplars []exemplar
	traced    []plan.Mention
	patterns  []claim.Claim
}

// Gather ranks the sites. It declines if the code has no word of the request, since history alone would guess.
func Gather(ctx context.Context, in *plan.Input) (plan.LayOut, error) {
	a := &answer{Code: CodeOf(ctx, in.Snapshot, in.Intent)}
	var err error
	if a.ranking, err = sites.Rank(ctx, a.Request, sites.Trained()); err != nil {
		return nil, err
	}
	if a.exemplars, err = findExemplars(ctx, in.Snapshot, in.Intent); err != nil {
		return nil, err
	}
	isAsked := in.Kind != "" || in.Intent.AsksFeature()
	if a.exemplars == nil && (!isAsked || a.ranking.Known == 0 || a.ranking.Files == nil) {
		return nil, nil
	}
	if a.Evidence, err = question.Find(ctx, in); err != nil {
		return nil, err
	}
	a.first = a.excerpts(evidenceTokens, leastGain)
	if a.traced, err = a.trace(ctx); err != nil {
		return nil, err
	}
	a.patterns = a.findPatterns()
	return a.layOut, nil
}

// excerpts returns the best, as far as they pay and about fill so many tokens.
func (a *answer) excerpts(tokens int, leastGain float32) (all []sites.Excerpt) {
	prices := sites.Prices{
		Lines: func(file int, r lines.Range) int { return a.Files[a.numbers[file]].TokensOf(r.Start, r.End) },
		Path:  func(file int) int { return format.HeadTokens + format.DepthTokens + a.PathTokens(a.numbers[file]) },
		Label: format.VerbatimTokens,
	}
	for e := range a.ranking.Excerpts(prices) {
		if tokens < 0 || all != nil && 1000*e.Gain < leastGain*float32(e.Tokens) {
			break
		}
		all, tokens = append(all, e), tokens-e.Tokens
	}
	return all
}

func (a *answer) layOut(s *plan.Sheet) {
	s.Lead(nil, leadTokens)
	s.Weak = a.isWeak()
	allowance := evidenceTokens
	if a.exemplars != nil {
		admitExemplars(s, a.exemplars)
		allowance = besideExemplarTokens
	}
	if a.Guard {
		a.Admit(s, allowance)
	}
	s.Count(claim.TracedHead, a.traced...)
	for _, c := range a.patterns {
		if s.Room().Share(patternsPercent).Fits(plan.Price(c)) {
			s.Add(c)
		}
	}
	room, excerpts := s.Room().Allow(allowance), a.first
	if !s.Auto {
		excerpts = a.excerpts(room.Left(), leastGainOfBudget)
	}
	// The last lines of the traced names are worth more than the last excerpts, but only those show what is left.
	rest := a.admit(s, room.Share(100-tracePercent), excerpts)
	a.closeTraces(s, room)
	a.admit(s, room, rest)
	if !s.Auto {
		room.Fill(a.Ranked, nil)
	}
	s.LeadTo(a.leads(s))
}

// admit shows excerpts until one does not fit, and returns those that are left.
func (a *answer) admit(s *plan.Sheet, room plan.Room, excerpts []sites.Excerpt) []sites.Excerpt {
	signed := a.ranking.Files[:min(signedFiles, len(a.ranking.Files))]
	for i, e := range excerpts {
		file := a.numbers[e.File]
		if !room.Show(file, e.Start, e.End, "the feature is likely to edit it") {
			return excerpts[i:]
		}
		if s.Order(file); slices.ContainsFunc(signed, func(f sites.Ranked) bool { return f.File == e.File }) {
			room.ShowEnclosing(plan.Line{File: file, Number: (e.Start + e.End) / 2})
		}
	}
	return nil
}

func (a *answer) leads(s *plan.Sheet) (leads []plan.Candidate) {
	isShown := func(file int, r lines.Range) bool { return s.IsVerbatim(a.numbers[file], r.Start, r.End) }
	for _, e := range a.ranking.Leads(a.Request.Files, plan.LongestLead, isShown) {
		leads = append(leads, plan.Candidate{File: a.numbers[e.File], Range: e.Range, Probability: float64(e.Gain)})
	}
	return leads
}

// isWeak reports whether the tree lacks most of the request's words, or no few places stand out.
func (a *answer) isWeak() bool {
	var gain float32
	for _, e := range a.first {
		gain += e.Gain
	}
	hasHolders := slices.ContainsFunc(a.exemplars, func(e exemplar) bool { return e.Holders != nil })
	return !hasHolders && (gain < weakGain || a.ranking.Known < 0.5)
}
