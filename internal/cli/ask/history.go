package ask

import (
	"slices"

	"resident/internal/base/tokens"
	"resident/internal/model/provider"
	"resident/internal/model/usage"
)

// maxBreakpoints is the most that either provider writes in one request.
const maxBreakpoints = 4

// entry is one part of the conversation: the residency, a question, a whole
// reply, or one tool result.
type entry struct {
	part   usage.Part
	role   provider.Role
	blocks []provider.Block // replaced, never edited: a saved history shares them
	call   provider.Block   // what a recall answers
	ended  bool             // a request ended here, and was cached to here
}

// history is the conversation so far. The residency is its first entry.
type history struct {
	entries []entry
	read    int // how many entries the model has seen
	folded  int // recalls folded since the last request

	// last is the request that the next one extends; zero if there is none.
	last sentRequest
}

type sentRequest struct {
	turn   int
	length int // in entries
	billed usage.Count
}

func sizeOf(blocks []provider.Block) int {
	n := 0
	for _, b := range blocks {
		n += tokens.Count(b.Name + b.Text)
	}
	return n
}

func (h *history) add(part usage.Part, role provider.Role, blocks ...provider.Block) *entry {
	part.Size = sizeOf(blocks)
	h.entries = append(h.entries, entry{part: part, role: role, blocks: blocks})
	return &h.entries[len(h.entries)-1]
}

// say adds an entry that is neither the residency nor a recall.
func (h *history) say(role provider.Role, blocks ...provider.Block) {
	h.add(usage.Part{Kind: usage.History}, role, blocks...)
}

// sizeFrom returns the size of the entries from the i-th on.
func (h *history) sizeFrom(i int) int {
	n := 0
	for _, e := range h.entries[i:] {
		n += e.part.Size
	}
	return n
}

func (h *history) holds(kind provider.BlockKind) bool {
	return slices.ContainsFunc(h.entries, func(e entry) bool {
		return slices.ContainsFunc(e.blocks, func(b provider.Block) bool { return b.Kind == kind })
	})
}

func (h *history) parts(fixed int) []usage.Part {
	parts := []usage.Part{{Kind: usage.Fixed, Size: fixed}}
	for _, e := range h.entries {
		parts = append(parts, e.part)
	}
	return parts
}

// messages lays the history out for a request.
//
// One breakpoint is always at the end of the residency, and the others are at
// the ends of this request and the latest ones before it. Keeping the previous
// end marked matters: Anthropic looks back only 20 blocks from a breakpoint,
// which one turn of parallel calls can exceed. A first request marks only the
// residency, since many a question needs no second turn.
func (h *history) messages() []provider.Message {
	marked := map[int]bool{0: true}
	if h.read > 0 {
		marked[len(h.entries)-1] = true
	}
	for i, e := range slices.Backward(h.entries) {
		if e.ended && len(marked) < maxBreakpoints {
			marked[i] = true
		}
	}
	var messages []provider.Message
	for i, e := range h.entries {
		if i == 0 || e.role != h.entries[i-1].role {
			messages = append(messages, provider.Message{Role: e.role})
		}
		m := &messages[len(messages)-1]
		m.Blocks = append(m.Blocks, e.blocks...)
		if marked[i] {
			m.Blocks[len(m.Blocks)-1].Breakpoint = true
		}
	}
	return messages
}

// markSent records that the whole history went out as the given turn.
func (h *history) markSent(turn int, billed usage.Count) {
	n := len(h.entries)
	h.entries[n-1].ended = h.read > 0
	h.read, h.folded = n, 0
	h.last = sentRequest{turn: turn, length: n, billed: billed}
}
