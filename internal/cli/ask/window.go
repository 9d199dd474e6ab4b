package ask

import (
	"fmt"
	"slices"
	"strings"

	"resident/internal/base/prose"
	"resident/internal/base/tokens"
	"resident/internal/model/provider"
	"resident/internal/model/usage"
)

const (
	// longestReply has room for thinking as well as for a long answer.
	longestReply = 16_000
	// A server that counts fewer than this many tokens for each of o200k's has
	// not read them all: no tokenizer is that much terser on code.
	tersestRatio = 0.7
	// Claude, the wordiest known, counts about 1.5. A ratio far beyond that is
	// the server's fixed overhead showing in a small prompt.
	wordiestRatio = 2.5
	// longestCall bounds a call's arguments in a notice or a folded result.
	longestCall = 300
)

// replyRoom returns how much of a window is set aside for the reply: a quarter
// at most, so that a small window is left mostly to the residency.
func replyRoom(window int) int {
	if window == 0 {
		return longestReply
	}
	return min(longestReply, max(window/4, 1))
}

// estimate returns the next request's length in the model's tokens: what the
// last one was billed for, and a guess at only what is new.
func (c *Conversation) estimate() int {
	h := &c.history
	whole := c.fixed + h.sizeFrom(0)
	if !h.last.billed.Known {
		return int(c.ratio * float64(whole))
	}
	return max(whole, int(h.last.billed.N)+int(c.ratio*float64(h.sizeFrom(h.last.length))))
}

// measure learns the model's ratio from a request just billed, and warns if
// the bill is too small for it. Ollama cuts a prompt to fit its window and
// reports success.
func (c *Conversation) measure(billed usage.Count, a *Answer) {
	if !billed.Known {
		return
	}
	sent := c.fixed + c.history.sizeFrom(0)
	ratio := float64(billed.N) / float64(sent)
	c.ratio = min(max(ratio, 1), wordiestRatio)
	// A prompt may rightly shrink when the server leaves out old reasoning.
	shrank := billed.N < c.history.last.billed.N && !c.history.holds(provider.Reasoning)
	if a.Provider == provider.OpenAI && !a.Truncated && (ratio < tersestRatio || shrank) {
		a.Truncated = true
		c.notice(fmt.Sprintf("the server counted %s tokens in a prompt of about %s, so it has probably truncated the prompt and the answer may not rest on the residency; "+
			"raise its context window (for Ollama, OLLAMA_CONTEXT_LENGTH) or lower --budget", billed, prose.Number(sent)))
	}
}

// fit makes room for the next request if the window is about to fill.
func (c *Conversation) fit() error {
	room := c.cfg.Window - c.request.MaxTokens
	for c.cfg.Window > 0 && c.estimate() > room {
		if c.shrink() {
			continue
		}
		if c.estimate() < c.cfg.Window {
			return nil // a short answer may still fit
		}
		return fmt.Errorf("%w: about %s tokens for a window of %s; lower --budget, raise --window if the model has more, or start a new conversation",
			provider.ErrTooLong, prose.Number(c.estimate()), prose.Number(c.cfg.Window))
	}
	return nil
}

// shrink shortens the conversation, and reports whether it could. It folds
// every recall that the model has read in one go, because each fold costs a
// cache miss however little it frees. Failing that, it withholds the largest
// recall that the model has yet to read.
func (c *Conversation) shrink() bool {
	h := &c.history
	folded, largest := 0, -1
	for i, e := range h.entries {
		switch {
		case e.part.Kind != usage.Recalled:
		case i < h.read:
			stub := "Folded to make room. To read it again, call " + describe(e.call)
			if tokens.Count(stub) < e.part.Size {
				h.replace(i, stub, false)
				folded++
			}
		case largest < 0 || e.part.Size > h.entries[largest].part.Size:
			largest = i
		}
	}
	switch {
	case folded > 0:
		h.folded += folded
		c.notice(fmt.Sprintf("the window is nearly full: folded %s back to refs, which the model can page again", prose.PlainCount(folded, "earlier recall")))
	case largest >= 0:
		c.notice("no room in the window for the result of " + describe(h.entries[largest].call))
		h.replace(largest, "This result is too large for the context window. Ask for fewer lines.", true)
	}
	return folded > 0 || largest >= 0
}

// replace puts text in place of the i-th entry, a recall. If the model has
// read that, what was cached or signed after it is void.
func (h *history) replace(i int, text string, isError bool) {
	e := &h.entries[i]
	e.blocks = []provider.Block{{Kind: provider.Result, ID: e.call.ID, Text: text, IsError: isError}}
	e.part = usage.Part{Kind: usage.History, Size: tokens.Count(text)}
	if i >= h.read {
		return
	}
	h.last = sentRequest{}
	isThinking := func(b provider.Block) bool { return b.Kind == provider.Thinking }
	for j := i; j < len(h.entries); j++ {
		later := &h.entries[j]
		later.ended = false
		if slices.ContainsFunc(later.blocks, isThinking) {
			later.blocks = slices.DeleteFunc(slices.Clone(later.blocks), isThinking)
			later.part.Size = sizeOf(later.blocks)
		}
	}
}

// describe gives a call on one short line.
func describe(call provider.Block) string {
	args := []rune(strings.Join(strings.Fields(call.Text), " "))
	if len(args) > longestCall {
		args = append(args[:longestCall], '…')
	}
	return call.Name + " " + string(args)
}
