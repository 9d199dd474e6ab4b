// Package verdict asks a model which texts bear on an intent, and for a
// shorter form of those that do.
//
// It speaks to Paritok's hosted endpoint and to OpenAI-compatible servers.
// Every reply is parsed once, here, into an [Answer]; no caller sees a raw one,
// and no error quotes a reply, a source text or a key.
package verdict

import (
	"fmt"
)

// KindFileRead is the kind of a text that was read from a file.
const KindFileRead = "file_read"

// A Question asks whether one text bears on an intent.
type Question struct {
	Intent string
	// Kind is one of Paritok's kinds of text, such as [KindFileRead] or
	// "log_output". If it is empty the hosted endpoint chooses; a chat request
	// must name one, and names KindFileRead.
	Kind    string
	Content string
	// Path, if set, is the file that Content comes from. It tells which
	// language's atoms to look for, and only an instruct model is shown it.
	Path string
	// Line, if set, is the line of that file at which Content starts.
	Line int
}

// An Answer is what came of a [Question].
type Answer struct {
	Outcome Outcome
	// Body is the model's form of the content, with "\n" between lines and none
	// at the end. Only Kept, NoGain and InventedAtoms have one.
	Body string
	// IntentShortened is set when the model saw only a part of the intent.
	IntentShortened bool
	// Cached is set when the answer came from the cache.
	Cached bool

	// why gives a failure's cause and the next step, in this package's own words.
	why string
	// timedOut is set when the server let the whole time-out pass.
	timedOut bool
}

func failure(outcome Outcome, why string) Answer {
	return Answer{Outcome: outcome, why: why}
}

// An Outcome classes a reply. Package judge publishes the values and says what
// each means. Reports and the cache hold the names.
type Outcome uint8

// The outcomes.
const (
	Failed Outcome = iota
	Kept
	Dropped
	NoGain
	PassedThrough
	CutOff
	Empty
	InventedAtoms
	TooLarge
	Unauthorised
	RateLimited
	Transport
)

var outcomeNames = [...]string{
	Failed:        "failed",
	Kept:          "kept",
	Dropped:       "dropped",
	NoGain:        "no_gain",
	PassedThrough: "passed_through",
	CutOff:        "cut_off",
	Empty:         "empty",
	InventedAtoms: "invented_atoms",
	TooLarge:      "too_large",
	Unauthorised:  "unauthorised",
	RateLimited:   "rate_limited",
	Transport:     "transport_failure",
}

// String returns the name that reports use, such as "cut_off".
func (o Outcome) String() string {
	if int(o) < len(outcomeNames) {
		return outcomeNames[o]
	}
	return fmt.Sprintf("outcome(%d)", uint8(o))
}

// IsFailure reports whether the outcome says nothing about the content.
func (o Outcome) IsFailure() bool {
	return o != Kept && o != Dropped && o != NoGain
}

// IsOutage reports whether the outcome is the server's fault, whatever it was asked.
func (o Outcome) IsOutage() bool {
	return o == Transport || o == PassedThrough || o == RateLimited
}
