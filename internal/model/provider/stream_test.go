package provider

import (
	"encoding/json"
	"strings"
	"testing"

	"resident/internal/model/provider/providertest"
	"resident/internal/model/usage"
)

// events is a step that sends each line of text as an event.
func events(text string) step {
	var body strings.Builder
	for line := range strings.Lines(text) {
		body.WriteString(": comment\r\ndata: " + strings.TrimSpace(line) + "\r\n\r\n")
	}
	return step{Status: 200, Header: map[string]string{"Content-Type": "text/event-stream"}, Body: body.String()}
}

const (
	unknownUsage = `{"input_total":null,"input_fresh":null,"cache_write":null,"cache_read":null,"output":null,"incomplete_calls":1}`

	anthropicStream = `{"type":"message_start","message":{"id":"msg_1","model":"m-20261001","usage":{"input_tokens":10,"cache_creation_input_tokens":200,"cache_read_input_tokens":3000,"output_tokens":1,"cache_creation":{"ephemeral_1h_input_tokens":50}}}}
		{"type":"something_new"}
		{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":"","later_field":true}}
		{"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"c2ln"}}
		{"type":"content_block_start","index":1,"content_block":{"type":"redacted_thinking","data":"b3BhcXVl"}}
		{"type":"content_block_start","index":2,"content_block":{"type":"text","text":""}}
		{"type":"content_block_start","index":3,"content_block":{"type":"tool_use","id":"a","name":"page","input":{}}}
		{"type":"content_block_start","index":4,"content_block":{"type":"tool_use","id":"b","name":"list","input":{}}}
		{"type":"content_block_delta","index":3,"delta":{"type":"input_json_delta","partial_json":"{\"n\":"}}
		{"type":"content_block_delta","index":4,"delta":{"type":"input_json_delta","partial_json":""}}
		{"type":"content_block_delta","index":3,"delta":{"type":"input_json_delta","partial_json":"1}"}}
		{"type":"message_delta","delta":{"stop_reason":null},"usage":{"output_tokens":20}}
		{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"input_tokens":12,"cache_read_input_tokens":null,"output_tokens":45}}
		{"type":"message_stop"}`

	openAIStream = `{"id":"","choices":[],"prompt_filter_results":[]}
		{"id":"c1","model":"m-20261001","choices":[{"delta":{"role":"assistant","content":null,"tool_calls":[{"index":0,"id":"a","function":{"name":"page","arguments":""},"extra_content":{"sig":"x"}}]}}],"error":null}
		{"id":"c1","choices":[{"delta":{"tool_calls":[{"index":1,"id":"b","function":{"name":"list"}},{"index":0,"function":{"arguments":"{\"n\":"}}]}}],"usage":{"prompt_tokens":3212,"completion_tokens":20}}
		{"id":"c1","choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"1}"}}]},"finish_reason":"stop"}],"usage":null}
		{"id":"c1","choices":[],"usage":{"prompt_tokens":3212,"completion_tokens":45,"prompt_tokens_details":{"cached_tokens":3000,"cache_write_tokens":200},"completion_tokens_details":{"reasoning_tokens":15}}}
		[DONE]`
)

func TestRepliesGoBackAsTheyCame(t *testing.T) {
	for name, want := range map[string]struct {
		stream, usage, message string
		kept                   int64
	}{
		Anthropic: {anthropicStream, `{"input_total":3212,"input_fresh":12,"cache_write":200,"cache_write_1h":50,"cache_read":3000,"output":45}`,
			`{"role":"assistant","content":[{"type":"thinking","thinking":"","signature":"c2ln","later_field":true},{"type":"redacted_thinking","data":"b3BhcXVl"},
			{"type":"tool_use","id":"a","name":"page","input":{"n":1}},{"type":"tool_use","id":"b","name":"list","input":{}}]}`, 45},
		OpenAI: {openAIStream, `{"input_total":3212,"input_fresh":12,"cache_write":200,"cache_read":3000,"output":45}`,
			`{"role":"assistant","content":"","tool_calls":[{"id":"a","type":"function","function":{"name":"page","arguments":"{\"n\":1}"},"extra_content":{"sig":"x"}},
			{"id":"b","type":"function","function":{"name":"list","arguments":"{}"}}]}`, 30},
	} {
		r := newRig(t, name, options{}, events(want.stream))
		reply, err := r.send(question)
		wantError(t, err, "")
		wantJSON(t, reply.Usage, want.usage)
		if reply.Stop != ToolCalls || reply.Model != "m-20261001" || reply.Kept != usage.Of(want.kept) {
			t.Errorf("%s: %+v", name, reply)
		}
		messages := r.dialect.encode("m", Request{Messages: []Message{{Assistant, reply.Blocks}}}).(object)["messages"].([]object)
		wantJSON(t, messages[len(messages)-1], want.message)
	}
}

func TestEndings(t *testing.T) {
	const (
		whole   = `{"input_total":60,"input_fresh":10,"cache_write":20,"cache_read":30,"output":7}`
		started = `{"input_total":60,"input_fresh":10,"cache_write":20,"cache_read":30,"output":1,"incomplete_calls":1}`
		text    = `{"choices":[{"delta":{"content":"héllo, wörld"}}]}` + "\n"
	)
	for label, tc := range map[string]struct {
		name       string
		step       step
		stop       Stop
		usage, err string
	}{
		"anthropic done":     {Anthropic, step{}, Done, whole, ""},
		"openai done":        {OpenAI, step{}, Done, whole, ""},
		"max_tokens":         {Anthropic, step{Stop: "max_tokens"}, CutOff, whole, ""},
		"window":             {Anthropic, step{Stop: "model_context_window_exceeded"}, CutOff, whole, ""},
		"length":             {OpenAI, step{Stop: "length", Calls: []providertest.Call{{Name: "page", Args: "{"}}}, CutOff, whole, ""},
		"refusal":            {Anthropic, step{Stop: "refusal"}, Refusal, whole, ""},
		"filter":             {OpenAI, step{Stop: "content_filter"}, Refusal, whole, ""},
		"refusal text":       {OpenAI, events(text + `{"choices":[{"delta":{"refusal":"No."},"finish_reason":"stop"}]}`), Refusal, unknownUsage, ""},
		"anthropic no usage": {Anthropic, step{NoUsage: true}, Done, unknownUsage, ""},
		"openai no usage":    {OpenAI, step{NoUsage: true}, Done, unknownUsage, ""},
		"zeros":              {OpenAI, events(text + `{"usage":{"prompt_tokens":0,"completion_tokens":0}}` + "\n[DONE]"), Done, unknownUsage, ""},
		"no cache tiers": {OpenAI, events(text + `{"usage":{"prompt_tokens":9,"completion_tokens":2}}` + "\n[DONE]"), Done,
			`{"input_total":9,"input_fresh":9,"cache_write":0,"cache_read":0,"output":2}`, ""},
		"anthropic drop":  {Anthropic, step{Break: providertest.Drop}, Failed, started, "failed part-way (unexpected EOF)"},
		"openai drop":     {OpenAI, step{Break: providertest.Drop}, Failed, unknownUsage, "failed part-way (unexpected EOF)"},
		"anthropic error": {Anthropic, step{Break: providertest.ErrorEvent}, Failed, started, "failed part-way (Overloaded)"},
		"openai error":    {OpenAI, step{Break: providertest.ErrorEvent}, Failed, unknownUsage, "failed part-way (Overloaded)"},
		"clean early end": {OpenAI, events(text), Failed, unknownUsage, "failed part-way"},
		"garbage":         {OpenAI, events(text + "{oops"), Failed, unknownUsage, "malformed chunk"},
		"key in an error": {OpenAI, events(text + `{"error":"` + providertest.Key + `"}`), Failed, unknownUsage, "([key])"},
	} {
		t.Run(label, func(t *testing.T) {
			tc.step.Text, tc.step.Usage = "héllo, wörld", &providertest.Usage{Fresh: 10, Write: 20, Read: 30, Output: 7}
			r := newRig(t, tc.name, options{}, tc.step)
			reply, err := r.send(question)
			wantError(t, err, tc.err)
			wantJSON(t, reply.Usage, tc.usage)
			if reply.Stop != tc.stop || !reply.Billable || r.text.String() != tc.step.Text || len(r.fake.Requests()) != 1 {
				t.Errorf("%+v after the text %q", reply, r.text.String())
			}
		})
	}
}

func TestNotAStream(t *testing.T) {
	_, err := newRig(t, OpenAI, options{}, step{Status: 200, Header: map[string]string{"Content-Type": "text/html"}, Body: "<p>Sign in"}).send(question)
	wantError(t, err, `sent "text/html" and not an event stream`)
}

func TestParallelCallsWithOneIndexAndNoIDs(t *testing.T) {
	const call = `{"system_fingerprint":"fp_ollama","choices":[{"delta":{"tool_calls":[{"index":0,"function":{"name":"page","arguments":"{}"}}]}}]}` + "\n"
	r := newRig(t, OpenAI, options{}, events(call+call+"[DONE]"), step{Text: "ok"})
	reply, err := r.send(question)
	if b := reply.Blocks; err != nil || len(b) != 2 || b[0].ID == "" || b[0].ID == b[1].ID || b[1].Text != "{}" {
		t.Fatalf("%+v, %v", reply, err)
	}
	next := question
	next.Messages = []Message{question.Messages[0], {Assistant, reply.Blocks[:1]}, {User, []Block{{Kind: Result, ID: reply.Blocks[0].ID, Text: "code"}}}}
	_, err = r.send(next)
	if body := r.fake.Requests()[1].Body; err != nil || !strings.Contains(body, `{"content":"code","role":"tool"`) {
		t.Errorf("Ollama's result is not a plain string in %s (%v)", body, err)
	}
}

// Whatever a server sends, the tiers add up and the reply can be sent back.
func FuzzDecoders(f *testing.F) {
	f.Add(anthropicStream)
	f.Add(openAIStream)
	f.Add(`{"usage":{"prompt_tokens":5,"prompt_tokens_details":{"cached_tokens":9,"cache_write_tokens":9}}}`)
	f.Fuzz(func(t *testing.T, stream string) {
		for _, dialect := range []dialect{anthropic{}, &openAI{}} {
			d := dialect.decoder(func(string) {})
			for line := range strings.Lines(stream) {
				if last, err := d.event([]byte(strings.TrimSpace(line))); last || err != nil {
					break
				}
			}
			reply := d.reply()
			if u := reply.Usage; u.InputFresh.N < 0 || u.InputFresh.N+u.CacheWrite.N+u.CacheRead.N != u.InputTotal.N {
				t.Errorf("usage %+v", u)
			}
			if _, err := json.Marshal(dialect.encode("m", Request{Messages: []Message{{Assistant, reply.Blocks}}})); err != nil {
				t.Error(err)
			}
		}
	})
}
