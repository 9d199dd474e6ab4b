package judge

import "resident/internal/model/verdict"

// An Outcome is what came of judging a segment. The set is closed.
type Outcome uint8

// The outcomes. Kept, Dropped and NoGain are real verdicts; the rest are
// failures, and a failure is never a drop.
const (
	Failed        = Outcome(verdict.Failed)        // no verdict was given
	Kept          = Outcome(verdict.Kept)          // the segment bears on the intent
	Dropped       = Outcome(verdict.Dropped)       // it does not
	NoGain        = Outcome(verdict.NoGain)        // a model kept it but made it no shorter
	PassedThrough = Outcome(verdict.PassedThrough) // the model's backend was down and echoed the input
	CutOff        = Outcome(verdict.CutOff)        // the reply stopped before its end
	Empty         = Outcome(verdict.Empty)         // the reply held nothing usable
	InventedAtoms = Outcome(verdict.InventedAtoms) // the reply held atoms that the source does not
	TooLarge      = Outcome(verdict.TooLarge)      // the request did not fit the model's window
	Unauthorised  = Outcome(verdict.Unauthorised)  // the key was refused; the judges of NewModel then fail as a whole
	RateLimited   = Outcome(verdict.RateLimited)   // the service was still busy after every retry
	Transport     = Outcome(verdict.Transport)     // the connection or the server failed
)

// String returns the name that reports use, such as "cut_off".
func (o Outcome) String() string { return verdict.Outcome(o).String() }

// IsFailure reports whether the outcome says nothing about the segment.
func (o Outcome) IsFailure() bool { return verdict.Outcome(o).IsFailure() }
