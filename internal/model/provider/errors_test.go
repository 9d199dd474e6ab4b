package provider

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"resident/internal/model/provider/providertest"
)

func TestRejections(t *testing.T) {
	after := func(value string) map[string]string { return map[string]string{"Retry-After": value} }
	for label, tc := range map[string]struct {
		name     string
		step     step
		attempts int
		err      string
	}{
		"spend cap": {Anthropic, step{Status: 429, Body: `{"type":"error","error":{"type":"rate_limit_error","message":"Paused.","details":{"error_code":"enforced_spend_limit_reached"}}}`},
			1, "spend cap or has no credit (HTTP 429: Paused.)"},
		"untimed 429":     {Anthropic, step{Status: 429}, 1, "rate limit with no time to retry"},
		"own spend limit": {Anthropic, step{Status: 400, Body: `{"error":{"message":"You have reached your specified API usage limits."}}`}, 1, "spend cap"},
		"no quota":        {OpenAI, step{Status: 429, Body: `{"error":{"message":"Over.","code":"insufficient_quota"}}`}, 1, "retrying will not help"},
		"rate limit":      {Anthropic, step{Status: 429, Header: after("0")}, 4, "rate limit was reached (HTTP 429); try again later"},
		"untimed limit":   {OpenAI, step{Status: 429}, 4, "rate limit was reached"},
		"long wait":       {OpenAI, step{Status: 429, Header: after("3600")}, 1, "try again in 1h0m0s"},
		"wait for a date": {OpenAI, step{Status: 503, Header: after("Fri, 01 Jan 2100 00:00:00 GMT")}, 1, "try again later"},
		"overloaded":      {Anthropic, step{Status: 529, Body: `{"error":{"message":"Overloaded"}}`}, 4, "overloaded or failing (HTTP 529: Overloaded)"},
		"conflict":        {Anthropic, step{Status: 409}, 4, "HTTP 409"},
		"told not to":     {OpenAI, step{Status: 500, Header: map[string]string{"X-Should-Retry": "false"}}, 1, "HTTP 500"},
		"too long":        {Anthropic, step{Status: 400, Body: `{"error":{"message":"prompt is too long: 9 tokens > 8 maximum"}}`}, 1, "too long for the model m"},
		"llama.cpp":       {OpenAI, step{Status: 400, Body: `{"error":{"message":"No room.","type":"exceed_context_size_error"}}`}, 1, "lower --budget"},
		"too large":       {Anthropic, step{Status: 413}, 1, "too long for the model"},
		"Ollama's model":  {OpenAI, step{Status: 404, Body: `{"error":"model 'm' not found"}`}, 1, `unknown model "m"`},
		"wrong path":      {OpenAI, step{Status: 404, Body: "404 page not found"}, 1, "OPENAI_BASE_URL looks like https://api.openai.com/v1"},
		"masked key":      {OpenAI, step{Status: 401, Body: `{"error":{"message":"Wrong key: sk-ab***yz"}}`}, 1, "Wrong key: [key])"},
		"echo":            {OpenAI, step{Status: 400, Body: "\x1b[2J\n" + providertest.Key + strings.Repeat("x", 9000)}, 1, "HTTP 400: \ufffd[2J [key]xx"},
	} {
		t.Run(label, func(t *testing.T) {
			r := newRig(t, tc.name, options{}, slices.Repeat([]step{tc.step}, 5)...)
			reply, err := r.send(question)
			wantError(t, err, tc.err)
			if n := len(r.fake.Requests()); n != tc.attempts || len(r.notices) != n-1 || reply.Billable || len(err.Error()) > 600 {
				t.Errorf("%d attempts, notices %q, billable %t, %d bytes", n, r.notices, reply.Billable, len(err.Error()))
			}
		})
	}
}

func TestRetrySendsTheSameBytes(t *testing.T) {
	for _, name := range both {
		r := newRig(t, name, options{}, step{Status: 429, Header: map[string]string{"Retry-After-Ms": "7"}}, step{Status: 500}, step{Text: "ok"})
		_, err := r.send(question)
		wantError(t, err, "")
		want := []string{name + ": rate limit (HTTP 429); retry 1 of 3 in 7ms", name + ": HTTP 500; retry 2 of 3 in 2ms"}
		if sent := r.fake.Requests(); !slices.Equal(r.notices, want) || sent[0].Body != sent[2].Body || r.text.String() != "ok" {
			t.Errorf("notices %q, text %q", r.notices, r.text.String())
		}
	}
}

func TestRedirectIsNotFollowed(t *testing.T) {
	for _, name := range both {
		elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
		r := newRig(t, name, options{}, step{Status: 307, Header: map[string]string{"Location": elsewhere.URL + "?token=x"}})
		_, err := r.send(question)
		wantError(t, err, "redirects to "+elsewhere.URL+", and")
		elsewhere.Close()
	}
}

// answerWith points r at a server of its own.
func (r *rig) answerWith(handle http.HandlerFunc) {
	server := httptest.NewServer(handle)
	r.t.Cleanup(server.Close)
	r.base.Host = server.Listener.Addr().String()
}

func TestConnectionFailure(t *testing.T) {
	r := newRig(t, OpenAI, options{})
	r.answerWith(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	r.base.RawQuery = "key=" + providertest.Key
	_, err := r.send(question)
	wantError(t, err, "check OPENAI_BASE_URL and that the server is running")
	if len(r.notices) != 3 {
		t.Errorf("notices %q", r.notices)
	}
}

func TestCancelBeforeAnyReply(t *testing.T) {
	r := newRig(t, OpenAI, options{})
	ctx, cancel := context.WithCancel(t.Context())
	r.answerWith(func(_ http.ResponseWriter, req *http.Request) {
		_, _ = io.Copy(io.Discard, req.Body)
		cancel()
		<-req.Context().Done()
	})
	// The first request reaches the server; the second never leaves.
	for _, billable := range []bool{true, false} {
		reply, err := r.Stream(ctx, question, nil, nil)
		if !errors.Is(err, context.Canceled) || reply.Billable != billable || reply.Stop != Canceled || reply.Usage.InputTotal.Known {
			t.Errorf("%+v, %v; want billable %t", reply, err, billable)
		}
	}
}

func TestSilentServer(t *testing.T) {
	r := newRig(t, Anthropic, options{}, step{Text: "half", Break: providertest.Hang})
	r.silence = 50 * time.Millisecond
	_, err := r.send(question)
	wantError(t, err, "silent for 50ms")
}

func TestCompatibleServersThatRejectFields(t *testing.T) {
	const effort = "Function tools with reasoning_effort are not supported for m in /v1/chat/completions."
	request := question
	request.Tools = []Tool{{"page", "Pages.", json.RawMessage(`{}`)}}
	for label, tc := range map[string]struct {
		reject  map[string]string
		notices int
		has     string
	}{
		"cache fields":   {map[string]string{"prompt_cache": "Unrecognized request argument supplied: prompt_cache_options"}, 1, `"content":"tree\n\nwhy?"`},
		"unnamed fields": {map[string]string{"prompt_cache": "Extra inputs are not permitted"}, 1, "include_usage"},
		"content parts":  {map[string]string{`"content":[`: "messages.1.content must be a string"}, 1, `"tools"`},
		"all of them":    {map[string]string{"prompt_cache": "prompt_cache_key?", "stream_options": "stream_options?", "max_completion_tokens": "max_completion_tokens?"}, 3, `"tools"`},
		"no tools":       {map[string]string{`"tools"`: "m does not support tools"}, 1, "prompt_cache_key"},
		"reasoning":      {map[string]string{`"prompt_cache_options":{"mode":"explicit"},"stream"`: effort}, 1, `"reasoning_effort":"none"`},
		"always reasons": {map[string]string{`"tools"`: effort}, 2, "prompt_cache_key"},
	} {
		t.Run(label, func(t *testing.T) {
			r := newRig(t, OpenAI, options{Keyless: true, Reject: tc.reject}, step{Text: "a"}, step{Text: "b"})
			for range 2 { // the second time, nothing is rejected
				_, err := r.send(request)
				wantError(t, err, "")
			}
			sent := r.fake.Requests()
			last := sent[len(sent)-1]
			if len(r.notices) != tc.notices || len(sent) != tc.notices+2 || !strings.Contains(last.Body, tc.has) || last.Header["Authorization"] != nil {
				t.Errorf("notices %q after %d requests, the last %s", r.notices, len(sent), last.Body)
			}
		})
	}
}

func TestComplaintsThatADifferentRequestMeets(t *testing.T) {
	request := question
	request.Tools = []Tool{{"page", "Pages.", json.RawMessage(`{}`)}}
	for _, tc := range []struct {
		status     int
		said, gone string
	}{
		{500, "tools param requires --jinja flag", `"tools"`},
		{500, "Unsupported param: tools", `"tools"`},
		{400, "This model's maximum context length is 8192 tokens. However, you requested 16000 output tokens and your prompt contains at least 193 input tokens", `"max_`},
		{400, "You passed 1193 input tokens and requested 7000 output tokens. However, the model's context length is only 8192 tokens", `"max_`},
		{400, "This model's maximum context length is 8192 tokens. However, you requested 16100 tokens (100 in the messages, 16000 in the completion).", `"max_`},
		{400, "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", `"max_tokens"`},
	} {
		r := newRig(t, OpenAI, options{}, step{Status: tc.status, Body: `{"error":{"message":"` + tc.said + `"}}`}, step{Text: "ok"})
		_, err := r.send(request)
		wantError(t, err, "")
		if sent := r.fake.Requests(); len(sent) != 2 || !strings.Contains(sent[0].Body, tc.gone) || strings.Contains(sent[1].Body, tc.gone) {
			t.Errorf("%s: notices %q, last request %s", tc.said, r.notices, sent[len(sent)-1].Body)
		}
	}
}

func TestOnlyOpenAIsModelsGoWithoutMaxTokens(t *testing.T) {
	for model, want := range map[string]bool{"qwen3:8b": true, "gpt-oss:20b": true, "olmo2": true, "gpt-6.1-terra": false, "openai/o3": false} {
		c, err := New(Config{Name: OpenAI, Model: model, Getenv: func(name string) string { return map[string]string{"OPENAI_API_KEY": "made-up"}[name] }})
		wantError(t, err, "")
		body := c.dialect.encode(model, Request{MaxTokens: 7}).(object)
		if (body["max_tokens"] == 7) != want || body["max_completion_tokens"] != 7 {
			t.Errorf("%s: %v", model, body)
		}
	}
}
