// Package judge decides which segments bear on an intent.
//
// A judge never sees a budget, so one ruling serves any budget.
package judge

import "context"

// A Judge gives one verdict on every segment of a tree.
// It must be safe for concurrent use.
type Judge interface {
	// Name identifies the judge in errors and reports, and in the header of a
	// residency where a verdict has a Prior or is a failure.
	Name() string
	// Judge returns an error only when the ruling as a whole is worthless.
	// A failure on one segment is that segment's outcome.
	Judge(ctx context.Context, req Request) (Ruling, error)
}

// A Request is one intent and the files to judge against it.
type Request struct {
	Intent string
	// Words are the caller's guesses at what the code calls the things in the intent.
	Words []string
	Files []*File
	// Progress, if set, is told how much of slow work is done.
	// Calls to it do not overlap.
	Progress func(done, total int)
}

// A Ruling answers a [Request].
type Ruling struct {
	// Verdicts[i][j] is the verdict on segment j of file i.
	Verdicts [][]Verdict
	// IntentShortened is set when a model saw only a part of the intent.
	IntentShortened bool
}

// A Verdict is a judge's word on one segment.
type Verdict struct {
	Outcome Outcome
	// Prior is the embedded judge's outcome where a model was asked as well,
	// and zero otherwise. It stands when Outcome is a failure.
	Prior Outcome
	// Score is the segment's worth per token, as a multiple of the tree's
	// average. Higher scores are admitted first. Dropped segments have one too.
	Score float64
	// Passages, if any, divide a long segment into runs of lines with their own
	// scores, so that a tight budget can show the part that matters.
	Passages []Passage
	// Why names the strongest evidence for keeping the segment, in a few words.
	Why string
	// Compressed is a model's shorter form of a kept segment. Neighbours that
	// were sent together share one.
	Compressed *Compressed
}

// A Passage is a run of lines within a segment, scored as a [Verdict] is.
type Passage struct {
	Start, End int
	Score      float64
}

// Compressed is text that a model wrote in place of the lines Start to End.
type Compressed struct {
	Start, End int
	Body       string
}

// Relevant reports whether the segment should be shown if the budget allows.
func (v Verdict) Relevant() bool {
	if v.Outcome.IsFailure() {
		return v.Prior != Dropped
	}
	return v.Outcome != Dropped
}
