package usage

import "time"

// version is the format of the records that this package writes and reads.
const version = 1

// Record is one line of the log: one turn, which is one call to a model.
type Record struct {
	Version      int       `json:"version"`
	Time         time.Time `json:"time"` // when the request was sent
	Conversation string    `json:"conversation"`
	Turn         int       `json:"turn"` // from 1, across all questions
	Provider     string    `json:"provider"`
	Model        string    `json:"model"`
	MessageID    string    `json:"message_id,omitempty"`
	Stop         string    `json:"stop"`
	Usage        Usage     `json:"usage"`

	// Kept is the provider's count of the output that comes back as input on
	// the next turn. It leaves out reasoning that the provider discards.
	Kept Count `json:"kept,omitzero"`
	// Extends is the turn whose request and reply this request starts with,
	// or zero on a first turn and after a fold.
	Extends int `json:"extends,omitempty"`
	// Folded is the number of recalls folded just before this request.
	Folded int `json:"folded,omitempty"`
	// Parts lays out the request, in order. When it extends another, the first
	// part that it adds is that turn's reply.
	Parts []Part `json:"parts,omitempty"`
}

// Kind says what a part of a request is for.
type Kind string

// The kinds of part.
const (
	Fixed     Kind = "fixed"     // the system prompt and the tool schemas
	Residency Kind = "residency" // the fenced tree
	Recalled  Kind = "recalled"  // what a tool returned
	History   Kind = "history"   // questions, replies and everything else
)

// Part is a stretch of a request.
type Part struct {
	Kind Kind `json:"kind"`
	// Size is in o200k tokens. It serves to divide a billed count among
	// parts, and is never itself priced.
	Size   int    `json:"size"`
	Recall int    `json:"recall,omitempty"` // from 1, within the conversation
	Tool   string `json:"tool,omitempty"`
}
