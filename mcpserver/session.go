package mcpserver

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
)

// deletedSessions is how many are remembered: hours of a large team's, in 128 KB.
// An older one is served like any that this replica does not know.
const deletedSessions = 4096

// sessions gives the statuses that revisions before 2026-07-28 ask for: 404 once the
// client has deleted its session, and 400 if it names none. mcp-go's own tracking
// would also turn away sessions that are idle, or that another replica opened.
type sessions struct {
	next http.Handler

	mu      sync.Mutex
	deleted [][sha256.Size]byte // oldest first; hashed, since the client chooses the length
}

func (s *sessions) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id := r.Header.Get(server.HeaderKeySessionID)
	switch {
	case mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion)):
		s.next.ServeHTTP(w, r)
	case id == "" && r.Method == http.MethodPost:
		s.serveWithoutID(w, r)
	case id == "" && r.Method == http.MethodDelete:
		http.Error(w, noSession, http.StatusBadRequest)
	case s.isDeleted(id):
		http.Error(w, "Not found: this session was deleted. Send initialize to open another.", http.StatusNotFound)
	default:
		if r.Method == http.MethodDelete {
			s.delete(id)
		}
		s.next.ServeHTTP(w, r)
	}
}

const noSession = "Bad request: send the Mcp-Session-Id header that initialize returned."

// serveWithoutID refuses a message that needs a session, and leaves every other fault to mcp-go.
func (s *sessions) serveWithoutID(w http.ResponseWriter, r *http.Request) {
	var message struct {
		Method mcp.MCPMethod
		Params struct {
			Meta *mcp.Meta `json:"_meta"`
		}
	}
	var read bytes.Buffer
	err := json.NewDecoder(io.TeeReader(io.LimitReader(r.Body, maxRequestBytes), &read)).Decode(&message)
	if err == nil && message.Method != mcp.MethodInitialize && !mcp.IsModernProtocol(message.Params.Meta.ProtocolVersion()) {
		http.Error(w, noSession, http.StatusBadRequest)
		return
	}
	again := r.Clone(r.Context())
	again.Body = io.NopCloser(io.MultiReader(&read, r.Body))
	s.next.ServeHTTP(w, again)
}

func (s *sessions) isDeleted(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.deleted, sha256.Sum256([]byte(id)))
}

func (s *sessions) delete(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.deleted) == deletedSessions {
		s.deleted = s.deleted[1:]
	}
	s.deleted = append(s.deleted, sha256.Sum256([]byte(id)))
}
