package provider

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"resident/internal/model/provider/providertest"
)

type (
	step    = providertest.Step
	options = providertest.Options
)

var both = []string{Anthropic, OpenAI}

var question = Request{System: "s", MaxTokens: 100, CacheKey: "k", Messages: []Message{{User, []Block{{Text: "tree", Breakpoint: true}, {Text: "why?"}}}}}

// rig is a client of a fake, and what it has passed on.
type rig struct {
	*Client
	t       *testing.T
	fake    *providertest.Server
	text    strings.Builder
	notices []string
}

func newRig(t *testing.T, name string, o options, steps ...step) *rig {
	t.Helper()
	fake := providertest.New(name, o, steps...)
	t.Cleanup(fake.Close)
	c, err := New(Config{Model: "m", Getenv: fake.Getenv})
	if err != nil {
		t.Fatal(err)
	}
	c.backoff = time.Millisecond
	return &rig{Client: c, t: t, fake: fake}
}

func (r *rig) send(request Request) (Reply, error) {
	return r.Stream(r.t.Context(), request, func(s string) { r.text.WriteString(s) }, func(s string) { r.notices = append(r.notices, s) })
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if (err != nil) != (want != "") || !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("error = %v, want %q", err, want)
	}
	if strings.Contains(fmt.Sprint(err), providertest.Key) {
		t.Errorf("the key is in %q", err)
	}
}

func wantJSON(t *testing.T, got any, want string) {
	t.Helper()
	data, err := json.Marshal(got)
	var g, w any
	if err != nil || json.Unmarshal(data, &g) != nil || json.Unmarshal([]byte(want), &w) != nil || !reflect.DeepEqual(g, w) {
		t.Errorf("got  %s (%v)\nwant %s", data, err, want)
	}
}

func TestNew(t *testing.T) {
	const a, o, local = "ANTHROPIC_API_KEY=a", "OPENAI_API_KEY=o", "OPENAI_BASE_URL=http://localhost:1/v1/"
	for _, tc := range []struct {
		name, model string
		env         []string
		want, err   string
	}{
		{env: []string{a}, want: "claude-sonnet-5-5 at https://api.anthropic.com/v1"},
		{env: []string{o}, want: "gpt-6.1-terra at https://api.openai.com/v1"},
		{env: []string{a, o}, want: "claude-sonnet-5-5 at https://api.anthropic.com/v1"},
		{env: []string{a, local}, model: "qwen3", want: "qwen3 at http://localhost:1/v1"},
		{env: []string{a + "\r\n", "ANTHROPIC_BASE_URL=https://u:secret@gateway.test/x/v1?k=secret"}, want: "claude-sonnet-5-5 at https://gateway.test/x/v1"},
		{err: "no model provider is configured; set ANTHROPIC_API_KEY or OPENAI_API_KEY"},
		{name: Anthropic, env: []string{o}, err: "ANTHROPIC_API_KEY is not set"},
		{env: []string{"ANTHROPIC_BASE_URL=http://localhost:1"}, err: "ANTHROPIC_API_KEY is not set"},
		{name: OpenAI, env: []string{a}, err: "OPENAI_API_KEY is not set"},
		{name: "gemini", err: `unknown provider "gemini"`},
		{env: []string{"OPENAI_BASE_URL=localhost:11434"}, err: "OPENAI_BASE_URL is not an http or https address"},
		{env: []string{"OPENAI_API_KEY=" + providertest.Key + "\nmore"}, err: "OPENAI_API_KEY holds a line break"},
	} {
		env := map[string]string{}
		for _, pair := range tc.env {
			name, value, _ := strings.Cut(pair, "=")
			env[name] = value
		}
		c, err := New(Config{Name: tc.name, Model: tc.model, Getenv: func(name string) string { return env[name] }})
		wantError(t, err, tc.err)
		if err == nil && c.String() != tc.want {
			t.Errorf("%q gave %s, want %s", tc.env, c, tc.want)
		}
	}
}

func TestWindow(t *testing.T) {
	for model, want := range map[string]int{"claude-opus-5-5": 1_000_000, "claude-haiku-4-5": 0, "gpt-6.1-terra": 922_000, "qwen3": 0} {
		if got := (&Client{model: model}).Window(); got != want {
			t.Errorf("%s: %d, want %d", model, got, want)
		}
	}
}

func TestCheck(t *testing.T) {
	for _, tc := range []struct{ name, has, key, err string }{
		{name: Anthropic, has: "m"},
		{name: OpenAI, has: "m"},
		{name: OpenAI, has: "m:latest"},
		{name: Anthropic, has: "other", err: `unknown model "m"`},
		{name: OpenAI, has: "other", err: `does not list the model "m"; choose one with --model (it has [other])`},
		{name: Anthropic, has: "m", key: "a-wrong-key", err: "provided: [key]); check ANTHROPIC_API_KEY"},
		{name: OpenAI, has: "m", key: "a-wrong-key", err: "provided: [key]); check OPENAI_API_KEY"},
	} {
		r := newRig(t, tc.name, options{Models: []string{tc.has}})
		if tc.key != "" {
			r.key = tc.key
		}
		wantError(t, r.Check(t.Context()), tc.err)
		if len(r.fake.Requests()) > 0 {
			t.Error("the check asked for a reply, which is billed")
		}
	}
	wantError(t, newRig(t, OpenAI, options{}).findModel([]byte("<html>")), "does not answer like the openai API")
}

// The expected bodies follow the parameter types of anthropic-sdk-go v2.19.0
// and openai-go v3.105.0.
func TestRequestBodies(t *testing.T) {
	request := question
	request.Tools = []Tool{{"page", "Pages.", json.RawMessage(`{"type":"object"}`)}}
	request.Messages = []Message{
		question.Messages[0],
		{Assistant, []Block{{Text: "Looking."}, {Kind: Call, ID: "1", Name: "page", Text: `{"a":1}`}, {Kind: Call, ID: "2", Name: "page", Text: `{"a`}}},
		{User, []Block{{Kind: Result, ID: "1", Text: "code"}, {Kind: Result, ID: "2", Text: "bad", IsError: true, Breakpoint: true}}},
	}
	for name, want := range map[string]struct{ header, value, body string }{
		Anthropic: {"X-Api-Key", providertest.Key, `{"model":"m","max_tokens":100,"stream":true,"system":[{"type":"text","text":"s"}],
			"tools":[{"name":"page","description":"Pages.","input_schema":{"type":"object"}}],
			"messages":[
			{"role":"user","content":[{"type":"text","text":"tree","cache_control":{"type":"ephemeral"}},{"type":"text","text":"why?"}]},
			{"role":"assistant","content":[{"type":"text","text":"Looking."},
				{"type":"tool_use","id":"1","name":"page","input":{"a":1}},{"type":"tool_use","id":"2","name":"page","input":{}}]},
			{"role":"user","content":[{"type":"tool_result","tool_use_id":"1","content":"code","is_error":false},
				{"type":"tool_result","tool_use_id":"2","content":"bad","is_error":true,"cache_control":{"type":"ephemeral"}}]}]}`},
		OpenAI: {"Authorization", "Bearer " + providertest.Key, `{"model":"m","max_completion_tokens":100,"max_tokens":100,"stream":true,"stream_options":{"include_usage":true},
			"prompt_cache_key":"k","prompt_cache_options":{"mode":"explicit"},
			"tools":[{"type":"function","function":{"name":"page","description":"Pages.","parameters":{"type":"object"}}}],
			"messages":[{"role":"system","content":"s"},
			{"role":"user","content":[{"type":"text","text":"tree","prompt_cache_breakpoint":{"mode":"explicit"}},{"type":"text","text":"why?"}]},
			{"role":"assistant","content":"Looking.","tool_calls":[
				{"id":"1","type":"function","function":{"name":"page","arguments":"{\"a\":1}"}},
				{"id":"2","type":"function","function":{"name":"page","arguments":"{}"}}]},
			{"role":"tool","tool_call_id":"1","content":[{"type":"text","text":"code"}]},
			{"role":"tool","tool_call_id":"2","content":[{"type":"text","text":"bad","prompt_cache_breakpoint":{"mode":"explicit"}}]}]}`},
	} {
		r := newRig(t, name, options{}, step{Text: "ok"})
		_, err := r.send(request)
		wantError(t, err, "")
		got := r.fake.Requests()[0]
		wantJSON(t, json.RawMessage(got.Body), want.body)
		if got.Header.Get(want.header) != want.value {
			t.Errorf("%s: %s = %q", name, want.header, got.Header.Get(want.header))
		}
	}
}

func TestPrintable(t *testing.T) {
	got := Printable("a\x1b]0;title\x07b\u009b2J\r\n\tπ\u202e\x7f\xff")
	if want := "a\ufffd]0;title\ufffdb\ufffd2J\n\tπ\ufffd\ufffd\ufffd"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAKeyNeedsHTTPSBeyondLoopback(t *testing.T) {
	env := map[string]string{"ANTHROPIC_API_KEY": "made-up", "ANTHROPIC_BASE_URL": "http://model.invalid"}
	for _, allowed := range []bool{false, true} {
		_, err := New(Config{Getenv: func(name string) string { return env[name] }, AllowHTTPKey: allowed})
		if (err == nil) != allowed {
			t.Errorf("allowed is %t, and the error is %v", allowed, err)
		}
	}
}
