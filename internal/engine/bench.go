package engine

import (
	"resident/internal/residency/render"
	"resident/judge"
)

// CheckIntent reports what [Engine.Build] would hold against an intent.
func CheckIntent(text string) error { return checkIntent(text) }

// Outcomes counts by the name of their outcome all the segments, and those that
// a model was asked about.
func (j *Judged) Outcomes() (all, asked map[string]int) {
	return byName(j.outcomes), byName(j.facts.Asked)
}

func byName(outcomes render.Outcomes) map[string]int {
	counts := map[string]int{}
	for outcome, n := range outcomes {
		if n > 0 {
			counts[judge.Outcome(outcome).String()] = n
		}
	}
	return counts
}

// IntentShortened reports whether a model saw only a part of the intent.
func (j *Judged) IntentShortened() bool { return j.facts.IntentShortened }

// CompressBest turns off the rule that the best evidence stays verbatim under a model judge.
func (j *Judged) CompressBest() { j.planner.CompressBest() }
