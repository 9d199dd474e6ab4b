package providertest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

type openAI struct{}

func (openAI) failure(kind, message string) object {
	return object{"error": object{"message": message, "type": "invalid_request_error", "param": nil, "code": kind}}
}

func (openAI) parse(r *Request) (string, error) {
	var body struct {
		Model    string
		Stream   bool
		Tools    []object
		Messages []object
	}
	if err := json.Unmarshal([]byte(r.Body), &body); err != nil {
		return "", err
	}
	const marker = "prompt_cache_breakpoint"
	for _, tool := range body.Tools {
		r.add("system", tool, marker)
	}
	var open calls
	for _, m := range body.Messages {
		if m["role"] == "tool" {
			if err := open.answer(m["tool_call_id"]); err != nil {
				return "", err
			}
		} else if len(open) > 0 {
			return "", errors.New("results must directly follow their calls")
		}
		made, _ := m["tool_calls"].([]any)
		for _, item := range made {
			call, _ := item.(object)
			function, _ := call["function"].(object)
			if args, _ := function["arguments"].(string); !json.Valid([]byte(args)) {
				return "", errors.New("invalid tool call arguments")
			}
			open = append(open, call["id"])
		}
		parts, isParts := m["content"].([]any)
		if !isParts {
			r.add(m["role"], m, marker)
		}
		for _, item := range parts {
			part, _ := item.(object)
			r.add(m["role"], part, marker)
		}
	}
	return body.Model, r.finish(open, body.Stream)
}

func (openAI) stream(send func(string, any), s Step, model string, r Request, interrupt func()) {
	chunk := func(choices []object, usage object) {
		send("", object{"id": s.ID, "object": "chat.completion.chunk", "created": 1, "model": model, "choices": choices, "usage": usage})
	}
	delta := func(delta object, finish any) {
		chunk([]object{{"index": 0, "delta": delta, "finish_reason": finish}}, nil)
	}

	delta(object{"role": "assistant", "content": ""}, nil)
	for _, piece := range pieces(s.Thinking) {
		delta(object{"reasoning_content": piece}, nil)
	}
	for _, piece := range pieces(s.Text) {
		delta(object{"content": piece}, nil)
	}
	interrupt()
	stop := "stop"
	for i, call := range s.Calls {
		stop = "tool_calls"
		id := fmt.Sprintf("call_%d_%d", len(r.Prompt), i)
		delta(object{"tool_calls": []object{{"index": i, "id": id, "type": "function", "function": object{"name": call.Name, "arguments": ""}}}}, nil)
		for _, piece := range pieces(call.Args) {
			delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}, nil)
		}
	}
	delta(object{}, cmp.Or(s.Stop, stop))
	if u := r.Billed; !s.NoUsage && strings.Contains(r.Body, `"include_usage":true`) {
		prompt := u.Fresh + u.Write + u.Read
		chunk([]object{}, object{
			"prompt_tokens": prompt, "completion_tokens": u.Output, "total_tokens": prompt + u.Output,
			"prompt_tokens_details": object{"cached_tokens": u.Read, "cache_write_tokens": u.Write},
		})
	}
	send("", "[DONE]")
}
