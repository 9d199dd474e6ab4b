package provider

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/model/transport"
	"resident/internal/model/usage"
)

// openAI is the dialect of chat completions. It starts out speaking to OpenAI
// itself, since a base URL does not tell a gateway to OpenAI from a local
// server, and records here what it has had to give up.
type openAI struct {
	noCache     bool // nor content parts, which are there to carry breakpoints
	noUsage     bool
	noLimit     bool // max_completion_tokens
	noOldLimit  bool // max_tokens, the only one that Ollama reads
	noReasoning bool
	noTools     bool
	// Ollama ignores the cache fields, but forgets which call a result
	// answers unless the result is a plain string.
	ollama bool
}

var (
	// openAIModel matches the names of OpenAI's own models, which reject max_tokens.
	openAIModel = lazy.Regexp(`(^|/)(gpt-|o)\d`)
	// noRoomForReply is vLLM's overflow when it counts the longest reply as input.
	// Given no limit, it allows what room is left.
	noRoomForReply = lazy.Regexp(`requested [1-9]\d* output tokens|[1-9]\d* in the completion|'max_(completion_)?tokens' is too large`)
	limitRefused   = lazy.Regexp(`max_(completion_)?tokens`)
	toolsRefused   = lazy.Regexp(`(?i)not support tools|unsupported param: tools|enable-auto-tool-choice|--jinja|reasoning_effort`)
	fieldsRefused  = lazy.Regexp(`(?i)prompt_cache|(unknown|unrecognized|unexpected|extra|additional) (\w+ )?(field|param|argument|input|propert|key|name)|content.{0,60}\bstring`)
)

func (*openAI) endpoint() string { return "chat/completions" }

func (*openAI) header(key string) http.Header { return transport.Bearer(key) }

func (o *openAI) downgrade(complaint string) string {
	if noRoomForReply().MatchString(complaint) && (!o.noLimit || !o.noOldLimit) {
		o.noLimit, o.noOldLimit = true, true
		return "has no room for the longest reply; going on with what its window leaves"
	}
	for _, c := range []struct {
		off     *bool
		applies bool
		notice  string
	}{
		{&o.noCache, strings.Contains(complaint, "prompt_cache"), "takes no cache breakpoints; going on without them"},
		{&o.noUsage, strings.Contains(complaint, "stream_options"), "takes no request for usage; its usage may be unknown"},
		{&o.noOldLimit, strings.Contains(complaint, "max_tokens"), "rejects max_tokens; going on without it"},
		{&o.noLimit, limitRefused().MatchString(complaint), "rejects max_completion_tokens; going on without it"},
		{&o.noReasoning, strings.Contains(complaint, "reasoning_effort"), "takes tools only with reasoning off; turning it off"},
		{&o.noTools, toolsRefused().MatchString(complaint), "takes no tools here, so it cannot page originals; it will answer from the residency alone"},
		{&o.noCache, fieldsRefused().MatchString(complaint), "rejects part of the request; going on without cache breakpoints"},
	} {
		if c.applies && !*c.off {
			*c.off = true
			return c.notice
		}
	}
	return ""
}

func (o *openAI) encode(model string, r Request) any {
	messages := []object{{"role": "system", "content": r.System}}
	for _, m := range r.Messages {
		if m.Role == Assistant {
			messages = append(messages, assistantMessage(m.Blocks))
			continue
		}
		var texts []Block
		for _, b := range m.Blocks {
			if b.Kind == Result {
				messages = append(messages, object{"role": "tool", "tool_call_id": b.ID, "content": content([]Block{b}, o.noCache || o.ollama)})
			} else {
				texts = append(texts, b)
			}
		}
		if texts != nil {
			messages = append(messages, object{"role": User, "content": content(texts, o.noCache)})
		}
	}
	body := object{"model": model, "stream": true, "messages": messages}
	if !o.noCache {
		body["prompt_cache_key"] = r.CacheKey
		body["prompt_cache_options"] = object{"mode": "explicit"}
	}
	if !o.noUsage {
		body["stream_options"] = object{"include_usage": true}
	}
	if !o.noLimit {
		body["max_completion_tokens"] = r.MaxTokens
	}
	if !o.noOldLimit {
		body["max_tokens"] = r.MaxTokens
	}
	if !o.noTools && len(r.Tools) > 0 {
		var tools []object
		for _, t := range r.Tools {
			function := object{"name": t.Name, "description": t.Description, "parameters": t.Schema}
			tools = append(tools, object{"type": "function", "function": function})
		}
		body["tools"] = tools
		if o.noReasoning {
			body["reasoning_effort"] = "none"
		}
	}
	return body
}

// content encodes blocks as one string, or as parts with their breakpoints.
func content(blocks []Block, plain bool) any {
	var texts []string
	var parts []object
	for _, b := range blocks {
		part := object{"type": "text", "text": b.Text}
		if b.Breakpoint {
			part["prompt_cache_breakpoint"] = object{"mode": "explicit"}
		}
		texts, parts = append(texts, b.Text), append(parts, part)
	}
	if plain {
		return strings.Join(texts, "\n\n")
	}
	return parts
}

func assistantMessage(blocks []Block) object {
	message := object{"role": Assistant, "content": ""}
	var calls []object
	for _, b := range blocks {
		switch b.Kind {
		case Reasoning:
			message["reasoning_content"] = b.Text
		case Call:
			args, _ := b.Arguments()
			call := object{"id": b.ID, "type": "function", "function": object{"name": b.Name, "arguments": string(args)}}
			if b.raw != nil {
				call["extra_content"] = b.raw
			}
			calls = append(calls, call)
		default:
			message["content"] = b.Text
		}
	}
	if calls != nil {
		message["tool_calls"] = calls
	}
	return message
}

type openAIUsage struct {
	Prompt     usage.Count `json:"prompt_tokens"`
	Completion usage.Count `json:"completion_tokens"`
	Input      struct {
		Read  usage.Count `json:"cached_tokens"`
		Write usage.Count `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	Output struct {
		Reasoning usage.Count `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
}

type callDelta struct {
	Index    int    `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	Extra json.RawMessage `json:"extra_content"` // Gemini's thought signature
}

type openAIChunk struct {
	ID          string `json:"id"`
	Model       string `json:"model"`
	Fingerprint string `json:"system_fingerprint"`
	Choices     []struct {
		Delta struct {
			Content          string      `json:"content"`
			Refusal          string      `json:"refusal"`
			Reasoning        string      `json:"reasoning"`
			ReasoningContent string      `json:"reasoning_content"`
			Calls            []callDelta `json:"tool_calls"`
		} `json:"delta"`
		Finish string `json:"finish_reason"`
	} `json:"choices"`
	Usage *openAIUsage `json:"usage"`
	Error any          `json:"error"`
}

// openCall is a tool call and the arguments that it has had.
type openCall struct {
	callDelta
	args strings.Builder
}

type openAIDecoder struct {
	dialect                     *openAI
	text                        func(string)
	partial                     Reply
	content, refusal, reasoning strings.Builder
	reasoned                    bool
	calls                       []*openCall
	usage                       openAIUsage
	final                       bool // the usage is the whole message's
}

func (o *openAI) decoder(text func(string)) decoder { return &openAIDecoder{dialect: o, text: text} }

func (d *openAIDecoder) event(data []byte) (bool, error) {
	if string(data) == "[DONE]" {
		d.partial.Stop = cmp.Or(d.partial.Stop, Done) // Ollama's finish_reason can be null
		d.final = true
		return true, nil
	}
	var c openAIChunk
	if err := json.Unmarshal(data, &c); err != nil {
		return false, fmt.Errorf("malformed chunk: %w", err)
	}
	d.partial.ID, d.partial.Model = cmp.Or(d.partial.ID, c.ID), cmp.Or(d.partial.Model, c.Model)
	d.dialect.ollama = d.dialect.ollama || c.Fingerprint == "fp_ollama"
	for _, choice := range c.Choices {
		delta := choice.Delta
		if delta.Content != "" {
			d.content.WriteString(delta.Content)
			d.text(delta.Content)
		}
		d.refusal.WriteString(delta.Refusal)
		d.reasoning.WriteString(delta.ReasoningContent)
		d.reasoned = d.reasoned || delta.Reasoning != "" || delta.ReasoningContent != ""
		for _, call := range delta.Calls {
			d.appendCall(call)
		}
		if choice.Finish != "" {
			d.partial.Stop, d.partial.Reason = openAIStop(choice.Finish)
		}
	}
	// A running total, where a server sends more than one. No prompt is empty,
	// so zero is a server's way of not counting.
	if c.Usage != nil && c.Usage.Prompt != usage.Of(0) {
		d.usage, d.final = *c.Usage, d.partial.Stop != ""
	}
	if c.Error != nil {
		return false, errors.New(errorMessage(data))
	}
	return false, nil
}

// openAIStop translates a finish_reason. Compatible servers have many words for
// a proper end, so it is the others that are listed.
func openAIStop(finish string) (stop Stop, reason string) {
	switch finish {
	case "length", "max_tokens", "model_length", "model_context_window_exceeded":
		return CutOff, ""
	case "content_filter", "refusal":
		return Refusal, ""
	case "abort", "error", "pause_turn", "insufficient_system_resource":
		return CutOff, finish
	}
	return Done, ""
}

// appendCall adds a delta to its call. Some servers give parallel calls the same
// index, so a new id, or a name after whole arguments, also starts a call.
func (d *openAIDecoder) appendCall(delta callDelta) {
	for _, call := range slices.Backward(d.calls) {
		if call.Index != delta.Index {
			continue
		}
		newID := delta.ID != "" && call.ID != "" && delta.ID != call.ID
		again := delta.Function.Name != "" && delta.Function.Arguments != "" && json.Valid([]byte(call.args.String()))
		if newID || again {
			break
		}
		call.ID = cmp.Or(call.ID, delta.ID)
		call.Function.Name = cmp.Or(call.Function.Name, delta.Function.Name)
		if delta.Extra != nil {
			call.Extra = delta.Extra
		}
		call.args.WriteString(delta.Function.Arguments)
		return
	}
	call := &openCall{callDelta: delta}
	call.args.WriteString(delta.Function.Arguments)
	d.calls = append(d.calls, call)
}

func (d *openAIDecoder) reply() Reply {
	r := d.partial
	if d.reasoning.Len() > 0 {
		r.Blocks = append(r.Blocks, Block{Kind: Reasoning, Text: d.reasoning.String()})
	}
	if text := d.content.String(); strings.TrimSpace(text) != "" {
		r.Blocks = append(r.Blocks, Block{Text: text})
	}
	taken := map[string]bool{"": true}
	for _, call := range d.calls {
		if taken[call.ID] { // a result needs an id of its own to answer to
			call.ID = "call_" + rand.Text()
		}
		taken[call.ID] = true
		r.Blocks = append(r.Blocks, Block{Kind: Call, ID: call.ID, Name: call.Function.Name, Text: call.args.String(), raw: call.Extra})
	}
	if d.refusal.Len() > 0 {
		r.Stop, r.Reason = Refusal, d.refusal.String()
	}

	u := d.usage
	r.Usage.Output = u.Completion
	if u.Prompt.Known { // it includes both cache tiers; one that is left out was not billed
		read := min(u.Input.Read.N, u.Prompt.N)
		write := min(u.Input.Write.N, u.Prompt.N-read)
		r.Usage.InputTotal, r.Usage.InputFresh = u.Prompt, usage.Of(u.Prompt.N-read-write)
		r.Usage.CacheWrite, r.Usage.CacheRead = usage.Of(write), usage.Of(read)
	}
	switch {
	case !d.final || !u.Prompt.Known || !u.Completion.Known:
		r.Usage.Incomplete = 1
	case !d.reasoned: // whether streamed reasoning returns as input is up to the server
		r.Kept = usage.Of(max(u.Completion.N-u.Output.Reasoning.N, 0))
	}
	return r
}
