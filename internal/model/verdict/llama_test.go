package verdict

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"
)

// llamaVariable holds the base URL of a llama-server with a window of 4,096
// tokens and no key. Its model may have random weights, and must have a token
// for each character and none longer, so that long replies run out of room.
// The gguf Python package can write one. Serve it with:
//
//	llama-server -m tiny.gguf -c 4096 -np 1 --chat-template chatml
const llamaVariable = "RESIDENT_TEST_LLAMA_URL"

// steered adds llama.cpp's own fields to each request, to decide what its model says.
type steered struct {
	http.RoundTripper
	fields map[string]any
}

func (s steered) RoundTrip(request *http.Request) (*http.Response, error) {
	body := map[string]any{}
	if err := json.NewDecoder(request.Body).Decode(&body); err != nil {
		return nil, err
	}
	for name, value := range s.fields {
		body[name] = value
	}
	data := marshal(body)
	request = request.Clone(request.Context())
	request.Body, request.ContentLength, request.GetBody = io.NopCloser(bytes.NewReader(data)), int64(len(data)), nil
	return s.RoundTripper.RoundTrip(request)
}

func TestLlamaServer(t *testing.T) {
	url := os.Getenv(llamaVariable)
	if url == "" {
		t.Skip("set " + llamaVariable + " to run against llama-server")
	}
	say := func(text string) map[string]any { return map[string]any{"grammar": "root ::= " + strconv.Quote(text)} }
	endless := map[string]any{"grammar": `root ::= "[SEG id=s1]\n" [a-z ]{1900} [a-z ]{1900} "[/SEG]"`}
	for _, test := range []struct {
		name    string
		content string
		fields  map[string]any
		want    Outcome
	}{
		{"nonsense", source, map[string]any{"grammar": "root ::= [a-z ]{40}"}, Empty},
		{"an unclosed block", source, say("[SEG id=s1]\nclass RetryPolicy:"), CutOff},
		{"the reply's limit", source, endless, CutOff},
		{"the window's end", source + strings.Repeat("1 ", 1150), endless, CutOff},
		{"overflow", strings.Repeat("1 ", 2400), nil, TooLarge},
		{"a drop", source, say("[SEG id=s1][/SEG]"), Dropped},
		{"a keep", source, say("[SEG id=s1]\nclass RetryPolicy:\n[/SEG]"), Kept},
		{"an invention", source, say("[SEG id=s1]\nclass BackoffPolicy:\n[/SEG]"), InventedAtoms},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := newClient(t, Config{Kind: OpenAI, URL: url, Model: "any"})
			c.http.Transport = steered{c.http.Transport, test.fields}
			got := sendOne(t, c, question(test.content))
			if got.Outcome != test.want {
				t.Errorf("outcome = %s, want %s: %s", got.Outcome, test.want, got.why)
			}
		})
	}
}
