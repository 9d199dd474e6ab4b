package transport

import (
	"fmt"
	"net/http"
	"time"

	"resident/internal/base/lazy"
)

// overflow matches how Anthropic, OpenAI, llama.cpp, vLLM and Ollama report a
// prompt that exceeds the window. They agree on no code for it.
var overflow = lazy.Regexp(`(?i)prompt is too long|context[_ ](length|size|window|limit)|maximum model length|is too long and exceeds limit|requested \d+ output tokens|` +
	`input (length exceeds|tokens exceed)|(exceeds|longer than) the (available |model's )?context`)

// unsupported matches llama-server's objections to a request, which it sends as 500s.
var unsupported = lazy.Regexp(`requires --jinja|Unsupported param`)

// A Rejection is a response whose status is not 200.
type Rejection struct {
	Status int
	Header http.Header
	Body   []byte // may echo the key
}

func (r *Rejection) Error() string { return fmt.Sprintf("HTTP %d", r.Status) }

// Overflow reports whether the prompt was too long for the model.
func (r *Rejection) Overflow() bool {
	return r.Status == http.StatusRequestEntityTooLarge || overflow().Match(r.Body)
}

// Unauthorised reports whether the key was refused.
func (r *Rejection) Unauthorised() bool {
	return r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden
}

// Invalid reports whether the server objects to something in the request.
func (r *Rejection) Invalid() bool {
	return r.Status == http.StatusBadRequest || r.Status == http.StatusUnprocessableEntity ||
		r.Status == http.StatusInternalServerError && unsupported().Match(r.Body)
}

// Busy reports whether the status tells of a state of the server that may pass.
func (r *Rejection) Busy() bool {
	return r.Status == http.StatusRequestTimeout || r.Status == http.StatusTooManyRequests ||
		r.Status >= http.StatusInternalServerError && !r.Invalid()
}

// RetryAfter returns the wait that the server asks for.
func (r *Rejection) RetryAfter() (time.Duration, bool) {
	for _, text := range []string{r.Header.Get("Retry-After-Ms") + "ms", r.Header.Get("Retry-After") + "s"} {
		if d, err := time.ParseDuration(text); err == nil && d >= 0 {
			return d, true
		}
	}
	if t, err := http.ParseTime(r.Header.Get("Retry-After")); err == nil {
		return max(time.Until(t), 0), true
	}
	return 0, false
}
