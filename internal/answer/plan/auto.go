package plan

import (
	"math"

	"resident/internal/format"
	"resident/internal/rank/intent"
)

// Where an automatic budget stops. Each was chosen by site recall against mean tokens.
const (
	// leastGain is the probability of holding the answer that 1,000 more tokens must add.
	leastGain = 0.02
	// leastEvidence is shown whatever its gain, since it is cheaper than the call that it may spare.
	leastEvidence = 1200
)

// An allowance is the most tokens that an automatic budget gives to ranked evidence, and to leads.
type allowance struct{ evidence, leads int }

var (
	// With its header, a lookup stays under 1,500 tokens, and a question under FollowUpTokens.
	lookupAllowance   = allowance{1000, 80}
	questionAllowance = allowance{4400, 800}
	// Good guesses put the answer near the top, or nowhere.
	guessedAllowance = allowance{3700, 700}
	// The exemplar comes on top, and is most of the answer.
	analogyAllowance = allowance{2000, 400}
	// A report's cause is often in several places, and missing one costs the agent turns.
	reportAllowance = allowance{6200, 1150}
)

// FollowUpTokens is the size that an automatic follow-up keeps under, unless its coverage or its mentions need more.
const FollowUpTokens = 5800

// weigh gives each candidate its probability of holding the answer, whatever scale the judge scores on.
func (p *Planner) weigh() {
	total := 0.0
	for i := range p.candidates {
		x := &p.candidates[i]
		bytes := len(p.files[x.file].Lines.Slice(x.start, x.end))
		x.probability = max(0, x.score) * float64(bytes)
		total += x.probability
	}
	for i := range p.candidates {
		p.candidates[i].probability /= max(total, math.SmallestNonzeroFloat64)
	}
}

func (p *Planner) allowance() allowance {
	switch {
	case p.Change != nil:
		return p.changeAllowance()
	case p.lookup != intent.NoLookup:
		return lookupAllowance
	case p.exemplars != nil:
		return analogyAllowance
	case p.Intent.Brief && len(p.Intent.Words) > 0:
		return guessedAllowance
	case p.Intent.Brief || p.Held != nil:
		return questionAllowance
	}
	return reportAllowance
}

// pays reports whether a candidate is likely enough to be worth its tokens, when so many are spent.
func (p *Planner) pays(x candidate, spent int) bool {
	size := p.files[x.file].TokensOf(x.start, x.end) + format.VerbatimTokens
	return x.guarded || spent < leastEvidence || 1000*x.probability >= leastGain*float64(size)
}

// isWeak reports whether the evidence deserves a warning: much of the question
// is foreign to the tree, or no few passages stand out.
func (p *Planner) isWeak() bool {
	const few, standingOut = 10, 0.22 // below this, fewer than half of the answers were in the evidence
	if p.exemplars != nil || len(p.named) > 0 || p.Change != nil {
		return false
	}
	if len(p.Intent.Words) == 0 && len(p.absent) > 0 && p.Intent.Brief && 3*len(p.absent) >= p.wordsAsked {
		return true
	}
	best := 0.0
	for _, x := range p.candidates[:min(few, len(p.candidates))] {
		best += x.probability
	}
	return len(p.candidates) > 0 && best < standingOut
}
