package verdict

import "fmt"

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
