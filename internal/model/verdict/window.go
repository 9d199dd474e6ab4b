package verdict

import (
	"fmt"
	"sort"
	"strings"

	"resident/internal/base/tokens"
	"resident/segment"
)

// Sizes here are in o200k_base tokens unless they say otherwise.
const (
	// slack is how many of its own tokens a model may spend on one of ours.
	// Paritok's client allows its model the same.
	slack = 1.15
	// framingTokens covers the chat template, the instruction, the tags and a path.
	framingTokens = 160
	// replyShare is the room kept for a reply, as a share of the content: what
	// Paritok's model aims for at the level that is asked of it.
	replyShare = 0.35
	// minIntentTokens is what an intent is never cut below: a title and a short
	// traceback. The reply's room gives way first.
	minIntentTokens = 256
	// roomyReplyTokens is what a long intent leaves for the reply in any case,
	// since a short content may have to be kept nearly whole.
	roomyReplyTokens = 1024
	// minReplyTokens is the room below which a reply could only be cut off.
	minReplyTokens = 256
	// thinkingTokens is how far a reply may exceed its content, for models that
	// reason before they answer.
	thinkingTokens = 1024
	// maxTokenBytes is more than a token of ordinary text takes. It bounds the
	// part of a huge intent that has to be counted.
	maxTokenBytes = 16

	elision = "\n[…]\n"
)

// A window divides a model's context among the parts of a request.
type window struct {
	// room is what the system prompt and the framing leave.
	room int
}

// newWindow takes size in the model's own tokens.
func newWindow(size, systemTokens int) (window, error) {
	w := window{room: int(float64(size)/slack) - systemTokens - framingTokens}
	// With less than twice the least, most runs of segments could not be packed.
	const least = 2 * MinPackTokens
	if w.maxContent() < least {
		const rounding = 2 // room and maxContent each round down
		need := (float64(systemTokens+framingTokens+minIntentTokens+rounding) + least*(1+replyShare)) * slack
		return w, fmt.Errorf("a window of %d tokens is too small for the prompt, a text and a reply: give the model %d or more, and set --judge-window to match", size, int(need)+1)
	}
	return w, nil
}

func (w window) maxContent() int {
	return min(segment.MaxTokens, int(float64(w.room-minIntentTokens)/(1+replyShare)))
}

// A prompt is a question as it is sent: tidied, escaped and fitted to the window.
type prompt struct {
	intent, kind, content, path string
	intentShortened             bool
	// numbered is set when the content is sent with line numbers.
	numbered bool
	// replyLimit is in the model's own tokens.
	replyLimit int
}

// segment returns the content as it is sent.
func (p prompt) segment() string {
	if p.numbered {
		return numberLines(p.content)
	}
	return p.content
}

type intent struct {
	text   string
	tokens int
}

// A fitter turns questions into prompts. It remembers intents, since most
// questions share one and it may be long.
type fitter struct {
	window  window
	intents map[string]intent
}

// fit reports false if the content is too large for the window.
func (f fitter) fit(q Question, numbered bool) (prompt, bool) {
	whole, ok := f.intents[q.Intent]
	if !ok {
		whole.text = escape(strings.TrimSpace(tidy(q.Intent)))
		whole.tokens = tokens.Count(whole.text)
		f.intents[q.Intent] = whole
	}
	p := prompt{
		intent:   whole.text,
		kind:     q.Kind,
		content:  escape(tidy(q.Content)),
		path:     q.Path,
		numbered: numbered,
	}
	content := tokens.Count(p.segment())
	intentRoom := max(minIntentTokens, f.window.room-content-max(roomyReplyTokens, int(float64(content)*replyShare)))
	replyRoom := f.window.room - content - min(whole.tokens, intentRoom)
	if replyRoom < minReplyTokens {
		return prompt{}, false
	}
	if whole.tokens > intentRoom {
		p.intent, p.intentShortened = shorten(whole.text, intentRoom), true
	}
	p.replyLimit = int(float64(min(replyRoom, content+thinkingTokens)) * slack)
	return p, true
}

// shorten cuts the middle out of a text that exceeds limit. A bug report opens
// with its subject and often closes with the error, so both ends are kept,
// with twice as much of the opening.
func shorten(text string, limit int) string {
	keep := func(bytes int) string {
		tail := bytes / 3
		return strings.ToValidUTF8(text[:bytes-tail]+elision+text[len(text)-tail:], "")
	}
	tooMany := sort.Search(min(len(text), limit*maxTokenBytes), func(bytes int) bool {
		return tokens.Count(keep(bytes)) > limit
	})
	return keep(max(0, tooMany-1))
}
