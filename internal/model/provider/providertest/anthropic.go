package providertest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

type anthropic struct{}

func (anthropic) failure(kind, message string) object {
	return object{"type": "error", "error": object{"type": kind, "message": message}}
}

// signature binds a thinking block to the prompt that it answered.
func signature(prompt []string, thinking any) string {
	return digest([]string{digest(prompt), fmt.Sprint(thinking)})
}

func (anthropic) parse(r *Request) (string, error) {
	var body struct {
		Model     string
		MaxTokens int `json:"max_tokens"`
		Stream    bool
		Tools     []object
		System    []object
		Messages  []struct {
			Role    string
			Content []object
		}
	}
	dec := json.NewDecoder(strings.NewReader(r.Body))
	dec.DisallowUnknownFields()
	if err := dec.Decode(&body); err != nil {
		return "", err
	}
	if r.Header.Get("Anthropic-Version") == "" || body.MaxTokens < 1 {
		return "", errors.New("anthropic-version and max_tokens are required")
	}
	for _, block := range append(body.Tools, body.System...) {
		r.add("system", block, "cache_control")
	}
	var open calls
	for _, m := range body.Messages {
		if len(m.Content) == 0 {
			return "", errors.New("a message is empty")
		}
		before := r.Prompt
		for _, block := range m.Content {
			var err error
			text, _ := block["text"].(string)
			_, isObject := block["input"].(object)
			switch kind := block["type"]; {
			case kind == "text" && strings.TrimSpace(text) == "":
				err = errors.New("text blocks must not be blank")
			case kind == "text" && m.Role == "user" && len(open) > 0:
				err = errors.New("results must come first in their message")
			case kind == "thinking" && block["signature"] != signature(before, block["thinking"]):
				err = errors.New("invalid signature in a thinking block: it is bound to a different conversation")
			case kind == "tool_use" && !isObject:
				err = errors.New("a call's input must be an object")
			case kind == "tool_use":
				open = append(open, block["id"])
			case kind == "tool_result":
				err = open.answer(block["tool_use_id"])
			}
			if err != nil {
				return "", err
			}
			r.add(m.Role, block, "cache_control")
		}
	}
	return body.Model, r.finish(open, body.Stream)
}

func (anthropic) stream(send func(string, any), s Step, model string, r Request, interrupt func()) {
	event := func(kind string, fields object) {
		fields["type"] = kind
		send(kind, fields)
	}
	withUsage := func(fields object, output int) object {
		if !s.NoUsage {
			fields["usage"] = object{
				"input_tokens": r.Billed.Fresh, "cache_creation_input_tokens": r.Billed.Write,
				"cache_read_input_tokens": r.Billed.Read, "output_tokens": output,
			}
		}
		return fields
	}
	index := 0
	block := func(start object, kind, field, text string, last ...object) {
		event("content_block_start", object{"index": index, "content_block": start})
		for _, piece := range pieces(text) {
			event("content_block_delta", object{"index": index, "delta": object{"type": kind, field: piece}})
		}
		for _, delta := range last {
			event("content_block_delta", object{"index": index, "delta": delta})
		}
		event("content_block_stop", object{"index": index})
		index++
	}

	message := object{"id": s.ID, "type": "message", "role": "assistant", "model": model, "content": []any{}, "stop_reason": nil}
	event("message_start", object{"message": withUsage(message, 1)})
	event("ping", object{})
	if s.Thinking != "" {
		block(object{"type": "thinking", "thinking": "", "signature": ""}, "thinking_delta", "thinking", s.Thinking,
			object{"type": "signature_delta", "signature": signature(r.Prompt, s.Thinking)})
	}
	if s.Text != "" {
		block(object{"type": "text", "text": ""}, "text_delta", "text", s.Text)
	}
	interrupt()
	stop := "end_turn"
	for i, call := range s.Calls {
		stop = "tool_use"
		id := fmt.Sprintf("toolu_%d_%d", len(r.Prompt), i)
		block(object{"type": "tool_use", "id": id, "name": call.Name, "input": object{}}, "input_json_delta", "partial_json", call.Args)
	}
	event("message_delta", withUsage(object{"delta": object{"stop_reason": cmp.Or(s.Stop, stop), "stop_sequence": nil}}, r.Billed.Output))
	event("message_stop", object{})
}
