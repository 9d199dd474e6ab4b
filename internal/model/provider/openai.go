package provider

import (
	"net/http"
	"regexp"
	"strings"

	"resident/internal/model/transport"
)

// openAI is the dialect of chat completions. It starts out speaking to OpenAI
// itself, since a base URL does not tell a gateway to OpenAI from a local
// server, and records here what it has had to give up.
type openAI struct {
	noCache     bool // nor content parts, which are there to carry breakpoints
	noUsage     bool
	noLimit     bool
	noReasoning bool
	noTools     bool
	// Ollama ignores the cache fields, but forgets which call a result
	// answers unless the result is a plain string.
	ollama bool
}

var (
	limitRefused  = regexp.MustCompile(`max_(completion_)?tokens`)
	toolsRefused  = regexp.MustCompile(`(?i)not support tools|enable-auto-tool-choice|--jinja|reasoning_effort`)
	fieldsRefused = regexp.MustCompile(`(?i)prompt_cache|(unknown|unrecognized|unexpected|extra|additional) (\w+ )?(field|param|argument|input|propert|key|name)|content.{0,60}\bstring`)
)

func (*openAI) endpoint() string { return "chat/completions" }

func (*openAI) header(key string) http.Header { return transport.Bearer(key) }

func (o *openAI) downgrade(complaint string) string {
	for _, c := range []struct {
		off     *bool
		applies bool
		notice  string
	}{
		{&o.noCache, strings.Contains(complaint, "prompt_cache"), "takes no cache breakpoints; going on without them"},
		{&o.noUsage, strings.Contains(complaint, "stream_options"), "takes no request for usage; its usage may be unknown"},
		{&o.noLimit, limitRefused.MatchString(complaint), "rejects the output limit; going on with the server's own"},
		{&o.noReasoning, strings.Contains(complaint, "reasoning_effort"), "takes tools only with reasoning off; turning it off"},
		{&o.noTools, toolsRefused.MatchString(complaint), "takes no tools here, so it cannot page originals; it will answer from the residency alone"},
		{&o.noCache, fieldsRefused.MatchString(complaint), "rejects part of the request; going on without cache breakpoints"},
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
