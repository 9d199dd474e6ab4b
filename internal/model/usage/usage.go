// Package usage keeps the log of what providers billed.
//
// The log is JSON Lines, one [Record] for each call to a model. It holds
// counts and ids, and never source, questions, answers or keys.
package usage

import (
	"encoding/json"
	"fmt"

	"resident/internal/base/prose"
)

// Count is a number of tokens that a provider may not have reported. The zero
// value is unknown, which is null in JSON.
type Count struct {
	N     int64
	Known bool
}

// Of returns the known count n.
func Of(n int64) Count { return Count{N: n, Known: true} }

// Add sums what is known. The sum is unknown only if both counts are.
func (c Count) Add(o Count) Count {
	return Count{N: c.N + o.N, Known: c.Known || o.Known}
}

// String returns the number with its thousands set apart, or "unknown".
func (c Count) String() string {
	if !c.Known {
		return "unknown"
	}
	return prose.Number(c.N)
}

// MarshalJSON writes the number, or null.
func (c Count) MarshalJSON() ([]byte, error) {
	if !c.Known {
		return []byte("null"), nil
	}
	return json.Marshal(c.N)
}

// UnmarshalJSON reads a number. Null is unknown, and so is a negative number,
// which no provider can have billed.
func (c *Count) UnmarshalJSON(data []byte) error {
	n := int64(-1)
	if err := json.Unmarshal(data, &n); err != nil {
		return fmt.Errorf("token count: %w", err)
	}
	*c = Count{}
	if n >= 0 {
		*c = Of(n)
	}
	return nil
}

// Usage is what one call, or a sum of calls, was billed for. InputTotal is the
// sum of InputFresh, CacheWrite and CacheRead.
type Usage struct {
	InputTotal Count `json:"input_total"`
	InputFresh Count `json:"input_fresh"`
	CacheWrite Count `json:"cache_write"`
	CacheRead  Count `json:"cache_read"`
	Output     Count `json:"output"`

	// CacheWriteHour is the part of CacheWrite billed at the one-hour rate.
	CacheWriteHour int64 `json:"cache_write_1h,omitempty"`
	// Incomplete counts the calls whose final usage never arrived. Unless it
	// is zero, the other figures are lower bounds.
	Incomplete int `json:"incomplete_calls,omitempty"`
}

// Add returns the sum of u and o.
func (u Usage) Add(o Usage) Usage {
	return Usage{
		InputTotal:     u.InputTotal.Add(o.InputTotal),
		InputFresh:     u.InputFresh.Add(o.InputFresh),
		CacheWrite:     u.CacheWrite.Add(o.CacheWrite),
		CacheRead:      u.CacheRead.Add(o.CacheRead),
		Output:         u.Output.Add(o.Output),
		CacheWriteHour: u.CacheWriteHour + o.CacheWriteHour,
		Incomplete:     u.Incomplete + o.Incomplete,
	}
}

// String summarizes u on one line.
func (u Usage) String() string {
	if !u.InputTotal.Known && !u.Output.Known {
		return "usage unknown"
	}
	s := fmt.Sprintf("%s input tokens (%s fresh, %s cache write, %s cache read), %s output",
		u.InputTotal, u.InputFresh, u.CacheWrite, u.CacheRead, u.Output)
	if u.Incomplete > 0 {
		return "at least " + s
	}
	return s
}
