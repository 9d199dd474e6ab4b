package cost

import (
	"math"
	"strconv"

	"resident/internal/model/usage"
)

// Money is an amount in US dollars.
type Money float64

// MarshalJSON rounds to a trillionth of a dollar, which is far below any
// token's price and far above the noise of adding floats.
func (m Money) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, math.Round(float64(m)*1e12)/1e12, 'f', -1, 64), nil
}

// addMoney adds two amounts, of which nil is unknown.
func addMoney(a, b *Money) *Money {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return new(*a + *b)
}

// Dollars is a charge, by tier.
type Dollars struct {
	InputFresh Money `json:"input_fresh"`
	CacheWrite Money `json:"cache_write"`
	CacheRead  Money `json:"cache_read"`
	Output     Money `json:"output"`
	Total      Money `json:"total"`
}

// Bill is the usage of some calls and what it cost.
type Bill struct {
	Calls int         `json:"calls"`
	Usage usage.Usage `json:"usage"`
	// Dollars covers the calls that could be priced, and is nil if none could.
	Dollars  *Dollars `json:"dollars"`
	Unpriced int      `json:"unpriced_calls"`
}

func (b *Bill) add(o Bill) {
	b.Calls += o.Calls
	b.Usage = b.Usage.Add(o.Usage)
	b.Unpriced += o.Unpriced
	if o.Dollars == nil {
		return
	}
	if b.Dollars == nil {
		b.Dollars = &Dollars{}
	}
	b.Dollars.InputFresh += o.Dollars.InputFresh
	b.Dollars.CacheWrite += o.Dollars.CacheWrite
	b.Dollars.CacheRead += o.Dollars.CacheRead
	b.Dollars.Output += o.Dollars.Output
	b.Dollars.Total += o.Dollars.Total
}

// inputCost returns what n input tokens cost, starting at the given offset in
// one call's prompt. A cache holds prefixes, so the prompt is billed as a read,
// then a write, then fresh input.
func (b Bill) inputCost(offset, n int64) *Money {
	if b.Dollars == nil {
		return nil
	}
	var sum Money
	start := int64(0)
	for _, tier := range []struct {
		tokens int64
		cost   Money
	}{
		{b.Usage.CacheRead.N, b.Dollars.CacheRead},
		{b.Usage.CacheWrite.N, b.Dollars.CacheWrite},
		{b.Usage.InputFresh.N, b.Dollars.InputFresh},
	} {
		if overlap := min(offset+n, start+tier.tokens) - max(offset, start); overlap > 0 {
			sum += tier.cost * Money(overlap) / Money(tier.tokens)
		}
		start += tier.tokens
	}
	return &sum
}
