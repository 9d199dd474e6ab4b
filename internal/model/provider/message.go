package provider

import (
	"encoding/json"
	"strings"

	"resident/internal/model/usage"
)

// Request is one call to a model.
type Request struct {
	System    string
	Tools     []Tool
	Messages  []Message
	MaxTokens int    // the longest reply, reasoning included
	CacheKey  string // equal for requests that share a prefix
}

// Tool describes a function that the model may call.
type Tool struct {
	Name        string
	Description string
	Schema      json.RawMessage
}

// Role says who wrote a message.
type Role string

// The roles. Tool results belong to the user.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one side's contribution to a conversation. Results come before
// any text.
type Message struct {
	Role   Role
	Blocks []Block
}

// BlockKind says what a block holds.
type BlockKind int

// The kinds of block.
const (
	Text   BlockKind = iota
	Call             // a tool call; Text is its arguments as the model wrote them
	Result           // a tool's result
	// Thinking is sent back as it came. It is signed together with all that
	// precedes it, so it must be left out once any of that changes.
	Thinking
	// Reasoning is the unsigned thinking of some OpenAI-compatible servers,
	// which want it back whatever has changed.
	Reasoning
)

// Block is a piece of a message.
type Block struct {
	Kind    BlockKind
	Text    string
	ID      string // pairs a Result with its Call
	Name    string // a Call's tool
	IsError bool   // a Result that reports a failure

	// Breakpoint asks for the request to be cached up to the end of this
	// block, which must be the user's. A request may have four.
	Breakpoint bool

	raw json.RawMessage // what the server needs back unchanged
}

// Arguments returns a Call's arguments. If they are not a JSON object it
// returns an empty one and false: servers reject anything else in a history.
func (b Block) Arguments() (args json.RawMessage, ok bool) {
	text := strings.TrimSpace(b.Text)
	if strings.HasPrefix(text, "{") && json.Valid([]byte(text)) {
		return json.RawMessage(text), true
	}
	return json.RawMessage("{}"), text == ""
}

// Stop says why a reply ended.
type Stop string

// The reasons that a reply ends.
const (
	Done      Stop = "done"
	ToolCalls Stop = "tool_calls"
	CutOff    Stop = "cut_off" // by the output limit or the window, or for the reply's Reason
	Refusal   Stop = "refusal"
	Failed    Stop = "failed"
	Canceled  Stop = "canceled"
)

// Reply is what a model sent, which after an error may be only a beginning.
type Reply struct {
	ID     string
	Model  string // as the server names it
	Blocks []Block
	Stop   Stop
	Reason string // for a Refusal, if one was given, and for a CutOff that no limit caused

	// Billable is false when the provider never got the request or turned it
	// away. Otherwise the call belongs in the log, even if Usage is unknown.
	Billable bool
	Usage    usage.Usage
	Kept     usage.Count // see [usage.Record]
}
