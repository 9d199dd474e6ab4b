package verdict

import (
	"crypto/sha256"
	"encoding/json"
	"path"
	"slices"
)

const (
	// cacheBytes holds up to 16,000 verdicts: all those on a large repository.
	cacheBytes = 64 << 20
	// verdictFormat is part of every cache key. Change it with [storedVerdict],
	// or when a reply that was a real verdict would no longer be one.
	verdictFormat = 1
)

// key identifies a request. It includes the server, since llama.cpp answers to
// any model's name, and the file's extension, which decides what an atom is.
func (c *Client) key(p prompt) cacheKey {
	return sha256.Sum256(marshal([]any{verdictFormat, c.url.String(), path.Ext(p.path), c.protocol.encode(p)}))
}

type storedVerdict struct {
	Outcome string `json:"outcome"`
	Body    string `json:"body,omitempty"`
}

// recall returns the zero Answer if the cache has none.
func (c *Client) recall(key cacheKey) Answer {
	if c.cache == nil {
		return Answer{}
	}
	var stored storedVerdict
	value, ok := c.cache.get(key)
	if !ok || json.Unmarshal(value, &stored) != nil || !slices.Contains(outcomeNames[:], stored.Outcome) {
		return Answer{}
	}
	return Answer{Outcome: Outcome(slices.Index(outcomeNames[:], stored.Outcome)), Body: stored.Body, Cached: true}
}

func (c *Client) remember(key cacheKey, answer Answer) {
	if c.cache != nil && !answer.Outcome.IsFailure() && !c.holdsKey(answer.Body) {
		// A full disk costs a later request, and should not cost this verdict.
		_ = c.cache.put(key, marshal(storedVerdict{answer.Outcome.String(), answer.Body}))
	}
}
