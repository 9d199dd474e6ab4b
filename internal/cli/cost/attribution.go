package cost

import (
	"math"
	"slices"

	"resident/internal/model/usage"
)

// Split says what input was spent on. Its shares add up to the billed input.
type Split struct {
	Fixed     Share `json:"fixed"` // the system prompt and the tool schemas
	Residency Share `json:"residency"`
	Recalled  Share `json:"recalled"`
	History   Share `json:"history"`
}

func (s *Split) of(kind usage.Kind) *Share {
	switch kind {
	case usage.Fixed:
		return &s.Fixed
	case usage.Residency:
		return &s.Residency
	case usage.Recalled:
		return &s.Recalled
	}
	return &s.History
}

// Share is a part of the billed input.
type Share struct {
	Tokens  usage.Count `json:"tokens"`
	Dollars *Money      `json:"dollars"`
	// Estimated means that the provider's counts did not settle the share, so
	// it was worked out in proportion to sizes.
	Estimated bool `json:"estimated"`
}

func (s *Share) add(o Share) {
	*s = Share{s.Tokens.Add(o.Tokens), addMoney(s.Dollars, o.Dollars), s.Estimated || o.Estimated}
}

// Cache says how a turn fared with the provider's cache.
type Cache string

// The ways that a turn can fare.
const (
	Cold       Cache = "cold" // nothing was read, and nothing had been sent before
	Hit        Cache = "hit"
	Partial    Cache = "partial" // less was read than had been cached
	Miss       Cache = "miss"
	Unreported Cache = "unknown"
)

// cacheGrain is the step in which automatic caches hold a prefix, so a read
// that falls short by less is still a hit.
const cacheGrain = 128

// prefixParts is how many parts come before the first breakpoint: the fixed
// prompt and the residency.
const prefixParts = 2

// span is a part of a request with its share of the billed input.
type span struct {
	usage.Part
	tokens    int64
	estimated bool // it was divided by size from parts of another kind
	shared    bool // it was divided by size from parts of its own kind
}

// measured is a turn whose input is known.
type measured struct {
	usage.Record
	spans []span
}

// attribution follows one conversation, turn by turn.
type attribution struct {
	turns []measured
}

// extended returns the turn that r starts with, if its input is known.
func (a *attribution) extended(r usage.Record) (measured, bool) {
	i := slices.IndexFunc(a.turns, func(m measured) bool { return m.Turn == r.Extends })
	if i < 0 {
		return measured{}, false
	}
	return a.turns[i], true
}

func (a *attribution) cache(r usage.Record) Cache {
	read := r.Usage.CacheRead
	base, extends := a.extended(r)
	switch {
	case !read.Known:
		return Unreported
	case read.N == 0 && len(a.turns) == 0 && r.Extends == 0:
		return Cold
	case read.N == 0:
		return Miss
	case r.Folded > 0 || (extends && read.N+cacheGrain <= base.Usage.CacheRead.N+base.Usage.CacheWrite.N):
		return Partial
	}
	return Hit
}

// divide shares r's billed input among its parts, by the differences between
// turns wherever there are any to go by.
func (a *attribution) divide(r usage.Record) []span {
	if !r.Usage.InputTotal.Known {
		return nil
	}
	parts := r.Parts
	if len(parts) == 0 {
		parts = []usage.Part{{Kind: usage.History}}
	}
	spans := a.settled(r)
	left := r.Usage.InputTotal.N - total(spans)
	if left < 0 || len(spans) >= len(parts) { // the counts disagree, as after a truncation
		spans, left = nil, r.Usage.InputTotal.N
	}
	rest := bySize(left, parts[len(spans):])
	// After a fold the rest is the total less a prefix that no count of this turn confirms.
	if _, extends := a.extended(r); !extends && len(a.turns) > 0 && len(spans) > 0 {
		for i := range rest {
			rest[i].estimated = true
		}
	}
	spans = append(spans, rest...)
	a.turns = append(a.turns, measured{r, spans})
	return spans
}

// settled returns the spans at the start of r that other counts give.
func (a *attribution) settled(r usage.Record) []span {
	base, extends := a.extended(r)
	growth := r.Usage.InputTotal.N - base.Usage.InputTotal.N
	switch {
	case len(r.Parts) <= prefixParts:
		return nil
	case extends && growth >= 0 && len(base.spans) < len(r.Parts):
		spans := slices.Clone(base.spans)
		// The growth is the last reply, whose length was billed as output, and
		// then the results or the question that followed it.
		if base.Kept.Known && base.Kept.N < growth && len(spans)+1 < len(r.Parts) {
			spans = append(spans, span{Part: r.Parts[len(spans)], tokens: base.Kept.N})
		}
		return spans
	case len(a.turns) > 0 && len(a.turns[0].spans) > prefixParts:
		return slices.Clone(a.turns[0].spans[:prefixParts])
	case r.Turn == 1 && r.Usage.CacheWrite.N > 0 && r.Usage.InputFresh.N > 0:
		// A first request's only breakpoint is at the end of the residency.
		return bySize(r.Usage.CacheRead.N+r.Usage.CacheWrite.N, r.Parts[:prefixParts])
	}
	return nil
}

func total(spans []span) int64 {
	var n int64
	for _, s := range spans {
		n += s.tokens
	}
	return n
}

// bySize divides tokens among parts in proportion to their sizes. It rounds
// the running total, so that the shares add up exactly.
func bySize(tokens int64, parts []usage.Part) []span {
	weight := func(p usage.Part) float64 { return float64(max(p.Size, 1)) }
	var whole, sum float64
	mixed := false
	for _, p := range parts {
		whole += weight(p)
		mixed = mixed || p.Kind != parts[0].Kind
	}
	spans := make([]span, len(parts))
	var given int64
	for i, p := range parts {
		sum += weight(p)
		due := int64(math.Round(float64(tokens) * (sum / whole)))
		spans[i] = span{Part: p, tokens: due - given, estimated: mixed, shared: len(parts) > 1}
		given = due
	}
	return spans
}
