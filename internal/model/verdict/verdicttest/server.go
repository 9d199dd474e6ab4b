// Package verdicttest stands in for a model in tests. Its server speaks both
// Paritok's hosted protocol and OpenAI's chat protocol, on loopback.
package verdicttest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"resident/internal/base/lazy"
)

// A Request is a question as the server read it.
type Request struct {
	// Chat is true for /chat/completions and false for /compress.
	Chat bool
	// Key is the bearer token.
	Key                          string
	Model, Intent, Kind, Content string
	// System is a chat request's system prompt.
	System string
	Header http.Header
	// Body is the request as it was sent.
	Body []byte
	// Gone is closed when the client stops waiting.
	Gone <-chan struct{}
}

// A Server answers every request with a [Reply].
type Server struct {
	// URL serves as the base URL of either protocol.
	URL string

	mu       sync.Mutex
	requests []Request
}

// Start runs a server until the test ends. It may call reply concurrently.
func Start(t testing.TB, reply Reply) *Server {
	t.Helper()
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, ok := read(r)
		if !ok {
			http.Error(w, "not a request of either protocol", http.StatusBadRequest)
			return
		}
		s.mu.Lock()
		s.requests = append(s.requests, request)
		s.mu.Unlock()
		reply(w, request)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL
	return s
}

// Requests returns the requests so far, in the order of their arrival.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// userMessage ends the content at the first closing tag, as a model would.
var userMessage = lazy.Regexp(`(?s)^USER INTENT:\n(.*?)\n\n(?:The segment is from [^\n]*\n)?Compress the [^\n]*\n\n` +
	`\[SEG id=s1 kind=(\w+) level=L\d\]\n(.*?)\n?\[/SEG\]`)

func read(r *http.Request) (Request, bool) {
	var fields struct {
		Model, Query, Kind, Content string
		Messages                    []struct{ Content string }
	}
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method != http.MethodPost || json.Unmarshal(body, &fields) != nil {
		return Request{}, false
	}
	request := Request{
		Key:   strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "),
		Model: fields.Model, Intent: fields.Query, Kind: fields.Kind, Content: fields.Content,
		Header: r.Header, Body: body, Gone: r.Context().Done(),
	}
	if strings.HasSuffix(r.URL.Path, "/compress") {
		return request, true
	}
	if !strings.HasSuffix(r.URL.Path, "/chat/completions") || len(fields.Messages) != 2 {
		return Request{}, false
	}
	parts := userMessage().FindStringSubmatch(fields.Messages[1].Content)
	if parts == nil {
		return Request{}, false
	}
	request.Chat, request.System = true, fields.Messages[0].Content
	request.Intent, request.Kind, request.Content = parts[1], parts[2], parts[3]
	return request, true
}
