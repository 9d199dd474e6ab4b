// Package providertest runs loopback fakes of both model providers.
//
// A fake plays back a script, one [Step] for each request that it accepts. It
// rejects what the real service is documented to reject, keeps a prompt cache,
// and bills one token for every four bytes unless a step says otherwise.
package providertest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Key is the only key that a fake accepts.
const Key = "made-up-key-for-tests"

// Step is the response to one request.
type Step struct {
	Thinking string
	Text     string
	Calls    []Call
	Stop     string // in the provider's own words; empty for the natural one
	ID       string // empty for a new one

	Usage   *Usage // nil to bill by size
	NoUsage bool
	Break   Break

	// A step with a Status is sent as it stands, with no reply built around it.
	Status int
	Header map[string]string
	Body   string
}

// Call is a tool call. Args need not be valid JSON.
type Call struct{ Name, Args string }

// Usage is a bill, in tokens.
type Usage struct{ Fresh, Write, Read, Output int }

// Break is a way for a stream to go wrong once its text is out.
type Break int

// The ways to go wrong.
const (
	Drop       Break = iota + 1 // the connection closes
	ErrorEvent                  // the server reports that it is overloaded
	Hang                        // nothing more comes until the client leaves
)

// Options makes a fake less obliging.
type Options struct {
	Keyless bool     // it wants no key, like a local server
	Models  []string // the models that it has; empty for any
	Window  int      // in its own tokens; zero for no limit
	// Reject maps a string to the complaint that a request holding it gets.
	Reject map[string]string
}

// Request is a request for a reply, as a fake received it.
type Request struct {
	Header http.Header
	Body   string
	// Prompt is what a cache would compare: the tools, the system prompt and
	// each block, in order and without their breakpoints.
	Prompt      []string
	Breakpoints []int // indexes into Prompt
	Billed      Usage // zero if the request was rejected
}

// wire is one provider's format.
type wire interface {
	parse(r *Request) (model string, err error)
	failure(kind, message string) object
	stream(send func(event string, data any), s Step, model string, r Request, interrupt func())
}

type object = map[string]any

// Server is a running fake.
type Server struct {
	*httptest.Server
	name    string
	wire    wire
	options Options

	mu       sync.Mutex
	steps    []Step
	requests []Request
	cache    map[string]bool
}

// New starts a fake of "anthropic" or "openai". The caller closes it.
func New(name string, options Options, steps ...Step) *Server {
	s := &Server{name: name, wire: openAI{}, options: options, steps: steps, cache: map[string]bool{}}
	path := "/v1/chat/completions"
	if name == "anthropic" {
		s.wire, path = anthropic{}, "/v1/messages"
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+path, s.authorized(s.reply))
	mux.HandleFunc("GET /v1/models", s.authorized(s.listModels))
	mux.HandleFunc("GET /v1/models/{model}", s.authorized(s.getModel))
	s.Server = httptest.NewServer(mux)
	return s
}

// Env returns the variables that point Resident at the fake, as NAME=value.
func (s *Server) Env() []string {
	prefix, url := strings.ToUpper(s.name), s.URL
	if s.name != "anthropic" {
		url += "/v1"
	}
	if s.options.Keyless {
		return []string{prefix + "_BASE_URL=" + url}
	}
	return []string{prefix + "_BASE_URL=" + url, prefix + "_API_KEY=" + Key}
}

// Getenv looks a variable up in Env.
func (s *Server) Getenv(name string) string {
	for _, pair := range s.Env() {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// Requests returns the requests for replies so far, rejected ones included.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) authorized(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		key := cmp.Or(r.Header.Get("X-Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
		if key != Key && !s.options.Keyless {
			write(w, s.failure(http.StatusUnauthorized, "authentication_error", "Incorrect API key provided: "+key))
			return
		}
		next(w, r)
	}
}

func (s *Server) listModels(w http.ResponseWriter, _ *http.Request) {
	data := []object{}
	for _, model := range s.options.Models {
		data = append(data, object{"id": model, "object": "model"})
	}
	write(w, Step{Status: http.StatusOK, Body: encode(object{"object": "list", "data": data})})
}

func (s *Server) getModel(w http.ResponseWriter, r *http.Request) {
	step, missing := s.lacks(r.PathValue("model"))
	if !missing {
		step = Step{Status: http.StatusOK, Body: encode(object{"id": r.PathValue("model"), "type": "model"})}
	}
	write(w, step)
}

func (s *Server) lacks(model string) (Step, bool) {
	missing := len(s.options.Models) > 0 && !slices.Contains(s.options.Models, model)
	if s.name == "anthropic" {
		return s.failure(http.StatusNotFound, "not_found_error", "model: "+model), missing
	}
	return s.failure(http.StatusNotFound, "model_not_found", "The model `"+model+"` does not exist"), missing
}

func (s *Server) reply(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short body fails to parse
	request := Request{Header: r.Header, Body: string(body)}
	s.mu.Lock()
	model, step := s.next(&request)
	s.requests = append(s.requests, request)
	s.mu.Unlock()
	if step.Status != 0 {
		write(w, step)
		return
	}

	w.Header().Set("Content-Type", "text/event-stream")
	over := false
	send := func(event string, data any) {
		if over {
			return
		}
		if event != "" {
			fmt.Fprintf(w, "event: %s\n", event)
		}
		text, bare := data.(string)
		if !bare {
			text = encode(data)
		}
		fmt.Fprintf(w, "data: %s\n\n", text)
		_ = http.NewResponseController(w).Flush() // the client may have left
	}
	s.wire.stream(send, step, model, request, func() {
		switch step.Break {
		case Drop:
			panic(http.ErrAbortHandler)
		case ErrorEvent:
			send("error", s.wire.failure("overloaded_error", "Overloaded"))
		case Hang:
			<-r.Context().Done()
		}
		over = step.Break != 0
	})
}

// next checks a request, and bills it if it is to get a reply.
func (s *Server) next(r *Request) (model string, step Step) {
	invalid := func(message string) Step { return s.failure(http.StatusBadRequest, "invalid_request_error", message) }
	model, err := s.wire.parse(r)
	if err != nil {
		return model, invalid(err.Error())
	}
	if step, missing := s.lacks(model); missing {
		return model, step
	}
	for _, text := range slices.Sorted(maps.Keys(s.options.Reject)) {
		if strings.Contains(r.Body, text) {
			return model, invalid(s.options.Reject[text])
		}
	}
	n, window := count(r.Prompt...), s.options.Window
	switch {
	case window > 0 && n > window && s.name == "anthropic":
		return model, invalid(fmt.Sprintf("prompt is too long: %d tokens > %d maximum", n, window))
	case window > 0 && n > window:
		return model, s.failure(http.StatusBadRequest, "context_length_exceeded", "Your messages resulted in too many tokens.")
	case len(s.steps) == 0:
		return model, invalid("the script has no more steps")
	}
	step, s.steps = s.steps[0], s.steps[1:]
	step.ID = cmp.Or(step.ID, fmt.Sprintf("msg_%d", len(s.requests)+1))
	if step.Status == 0 {
		r.Billed = s.bill(*r, step)
	}
	return model, step
}

func (s *Server) failure(status int, kind, message string) Step {
	return Step{Status: status, Body: encode(s.wire.failure(kind, message))}
}

func write(w http.ResponseWriter, s Step) {
	w.Header().Set("Content-Type", "application/json")
	for name, value := range s.Header {
		w.Header().Set(name, value)
	}
	w.WriteHeader(s.Status)
	fmt.Fprint(w, s.Body)
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// pieces cuts text into deltas of a few characters each.
func pieces(text string) []string {
	var all []string
	for runes := range slices.Chunk([]rune(text), 5) {
		all = append(all, string(runes))
	}
	return all
}
