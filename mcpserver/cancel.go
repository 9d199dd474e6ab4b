package mcpserver

import (
	"encoding/json"
	"io"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// A silencer writes a stdio session's messages, one to each Write, and leaves out
// those for a request that the client has cancelled. The protocol forbids them,
// and mcp-go answers every request. It is safe for concurrent use.
type silencer struct {
	writing sync.Mutex // apart from mu, so that a blocked output does not stop the input
	out     io.Writer

	mu      sync.Mutex
	pending map[string]request // by id
}

// A request is one that has not been answered.
type request struct {
	progressToken string
	cancelled     bool
}

// An envelope is what ties a message to a request.
type envelope struct {
	ID     mcp.RequestId
	Method mcp.MCPMethod
	Params struct {
		RequestID     mcp.RequestId
		ProgressToken mcp.RequestId                         // a string or a number, as an id is
		Meta          struct{ ProgressToken mcp.RequestId } `json:"_meta"`
	}
}

func readEnvelope(message []byte) (e envelope) {
	_ = json.Unmarshal(message, &e) // mcp-go reports what is malformed
	return e
}

// received notes a message from the client, before the server acts on it.
func (s *silencer) received(message []byte) {
	e := readEnvelope(message)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case e.Method == mcp.MethodNotificationCancelled:
		id := e.Params.RequestID.String()
		if r, ok := s.pending[id]; ok {
			r.cancelled = true
			s.pending[id] = r
		}
	case e.Method != "" && !e.ID.IsNil():
		s.pending[e.ID.String()] = request{progressToken: e.Params.Meta.ProgressToken.String()}
	}
}

func (s *silencer) Write(message []byte) (int, error) {
	e := readEnvelope(message)
	s.writing.Lock()
	defer s.writing.Unlock()
	var cancelled bool
	switch e.Method {
	case "":
		cancelled = s.finish(e.ID)
	case progressMethod:
		cancelled = s.isCancelled(e.Params.ProgressToken)
	}
	if cancelled {
		return len(message), nil
	}
	return s.out.Write(message)
}

// finish forgets a request that has its response.
func (s *silencer) finish(id mcp.RequestId) (cancelled bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.pending[id.String()]
	delete(s.pending, id.String())
	return r.cancelled
}

func (s *silencer) isCancelled(progressToken mcp.RequestId) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.pending {
		if r.cancelled && r.progressToken == progressToken.String() {
			return true
		}
	}
	return false
}
