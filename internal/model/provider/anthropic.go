package provider

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"resident/internal/model/usage"
)

// anthropicVersion is not the latest, 2026-10-21, but the one that gateways
// and compatible servers know too. Anthropic keeps a version's fields stable.
const anthropicVersion = "2023-06-01"

// object is a JSON object. Its keys are encoded in order, so the same request
// is always the same bytes.
type object = map[string]any

// anthropic is the dialect of the Messages API.
type anthropic struct{}

func (anthropic) endpoint() string        { return "messages" }
func (anthropic) downgrade(string) string { return "" }

func (anthropic) header(key string) http.Header {
	return http.Header{"X-Api-Key": {key}, "Anthropic-Version": {anthropicVersion}}
}

func (anthropic) encode(model string, r Request) any {
	var tools, messages []object
	for _, t := range r.Tools {
		tools = append(tools, object{"name": t.Name, "description": t.Description, "input_schema": t.Schema})
	}
	for _, m := range r.Messages {
		var content []any
		for _, b := range m.Blocks {
			content = append(content, anthropicBlock(b))
		}
		messages = append(messages, object{"role": m.Role, "content": content})
	}
	body := object{
		"model": model, "max_tokens": r.MaxTokens, "stream": true,
		"system": []object{{"type": "text", "text": r.System}}, "messages": messages,
	}
	if tools != nil {
		body["tools"] = tools
	}
	return body
}

func anthropicBlock(b Block) any {
	var block object
	switch b.Kind {
	case Thinking:
		return b.raw
	case Call:
		args, _ := b.Arguments()
		block = object{"type": "tool_use", "id": b.ID, "name": b.Name, "input": args}
	case Result:
		block = object{"type": "tool_result", "tool_use_id": b.ID, "content": b.Text, "is_error": b.IsError}
	default:
		block = object{"type": "text", "text": b.Text}
	}
	if b.Breakpoint {
		block["cache_control"] = object{"type": "ephemeral"}
	}
	return block
}

func (anthropic) decoder(text func(string)) decoder { return &anthropicDecoder{text: text} }

type anthropicUsage struct {
	Input    usage.Count `json:"input_tokens"`
	Write    usage.Count `json:"cache_creation_input_tokens"`
	Read     usage.Count `json:"cache_read_input_tokens"`
	Output   usage.Count `json:"output_tokens"`
	Creation struct {
		Hour usage.Count `json:"ephemeral_1h_input_tokens"`
	} `json:"cache_creation"`
}

// update overwrites the counts that next has. Each is a running total.
func (u *anthropicUsage) update(next anthropicUsage) {
	u.Input = cmp.Or(next.Input, u.Input)
	u.Write = cmp.Or(next.Write, u.Write)
	u.Read = cmp.Or(next.Read, u.Read)
	u.Output = cmp.Or(next.Output, u.Output)
	u.Creation.Hour = cmp.Or(next.Creation.Hour, u.Creation.Hour)
}

type anthropicEvent struct {
	Type    string `json:"type"`
	Index   int    `json:"index"`
	Message struct {
		ID    string         `json:"id"`
		Model string         `json:"model"`
		Usage anthropicUsage `json:"usage"`
	} `json:"message"`
	Block json.RawMessage `json:"content_block"`
	Delta struct {
		Text        string `json:"text"`
		JSON        string `json:"partial_json"`
		Thinking    string `json:"thinking"`
		Signature   string `json:"signature"`
		StopReason  string `json:"stop_reason"`
		StopDetails struct {
			Category    string `json:"category"`
			Explanation string `json:"explanation"`
		} `json:"stop_details"`
	} `json:"delta"`
	Usage anthropicUsage `json:"usage"`
}

// openBlock is a content block and the deltas that it has had.
type openBlock struct {
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	Text      string          `json:"text"`
	Thinking  string          `json:"thinking"`
	Signature string          `json:"signature"`

	start json.RawMessage
	body  strings.Builder
}

type anthropicDecoder struct {
	text    func(string)
	partial Reply
	blocks  []*openBlock
	usage   anthropicUsage
	final   bool // the usage is the whole message's
}

func (d *anthropicDecoder) event(data []byte) (bool, error) {
	var e anthropicEvent
	if err := json.Unmarshal(data, &e); err != nil {
		return false, fmt.Errorf("malformed event: %w", err)
	}
	switch e.Type { // new types may appear at any time, and are to be ignored
	case "error":
		return false, errors.New(errorMessage(data))
	case "message_start":
		d.partial.ID, d.partial.Model = e.Message.ID, e.Message.Model
		d.usage.update(e.Message.Usage)
	case "content_block_start":
		b := &openBlock{start: e.Block}
		if json.Unmarshal(e.Block, b) != nil || e.Index != len(d.blocks) {
			return false, fmt.Errorf("malformed start of block %d", e.Index)
		}
		d.blocks = append(d.blocks, b)
		d.appendText(b, b.Text+b.Thinking)
	case "content_block_delta":
		if e.Index < 0 || e.Index >= len(d.blocks) {
			return false, fmt.Errorf("a delta for block %d, which never started", e.Index)
		}
		b := d.blocks[e.Index]
		b.Signature += e.Delta.Signature
		d.appendText(b, e.Delta.Text+e.Delta.JSON+e.Delta.Thinking)
	case "message_delta":
		d.usage.update(e.Usage)
		if e.Delta.StopReason != "" {
			d.final = e.Usage.Output.Known
			d.partial.Stop, d.partial.Reason = anthropicStop(e.Delta.StopReason)
			if d.partial.Stop == Refusal {
				d.partial.Reason = cmp.Or(e.Delta.StopDetails.Explanation, e.Delta.StopDetails.Category)
			}
		}
	case "message_stop":
		return true, nil
	}
	return false, nil
}

func (d *anthropicDecoder) appendText(b *openBlock, piece string) {
	b.body.WriteString(piece)
	if b.Type == "text" && piece != "" {
		d.text(piece)
	}
}

func (d *anthropicDecoder) reply() Reply {
	r := d.partial
	for _, b := range d.blocks {
		body := b.body.String()
		switch b.Type {
		case "text":
			if strings.TrimSpace(body) != "" { // the API will not take a blank one back
				r.Blocks = append(r.Blocks, Block{Text: body})
			}
		case "tool_use":
			r.Blocks = append(r.Blocks, Block{Kind: Call, ID: b.ID, Name: b.Name, Text: cmp.Or(body, string(b.Input))})
		case "thinking":
			// Neither step can fail: the start has been decoded once already.
			var fields object
			_ = json.Unmarshal(b.start, &fields)
			fields["thinking"], fields["signature"] = body, b.Signature
			raw, _ := json.Marshal(fields)
			r.Blocks = append(r.Blocks, Block{Kind: Thinking, Text: body, raw: raw})
		case "redacted_thinking":
			r.Blocks = append(r.Blocks, Block{Kind: Thinking, raw: b.start})
		}
	}
	u := d.usage
	r.Usage.Output = u.Output
	if u.Input.Known { // a cache tier that is left out was not billed
		r.Usage.InputFresh, r.Usage.CacheWrite, r.Usage.CacheRead = u.Input, usage.Of(u.Write.N), usage.Of(u.Read.N)
		r.Usage.InputTotal = usage.Of(u.Input.N + u.Write.N + u.Read.N)
		r.Usage.CacheWriteHour = min(u.Creation.Hour.N, u.Write.N)
	}
	if d.final && u.Input.Known {
		r.Kept = u.Output
	} else {
		r.Usage.Incomplete = 1
	}
	return r
}

// anthropicStop translates a stop_reason. The API keeps gaining reasons for stopping
// early, such as pause_turn, so it is the proper ends that are listed.
func anthropicStop(given string) (stop Stop, reason string) {
	switch given {
	case "end_turn", "stop_sequence", "tool_use":
		return Done, ""
	case "max_tokens", "model_context_window_exceeded":
		return CutOff, ""
	case "refusal":
		return Refusal, ""
	}
	return CutOff, given
}
