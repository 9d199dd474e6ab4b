package verdict

import (
	"encoding/json"
	"strings"
)

const (
	// level asks Paritok's model to keep at most 35%. It is the default of
	// Paritok's clients, and the level of its published results.
	level = "L1"
	// dropPlaceholder is the hosted endpoint's whole body for a drop.
	dropPlaceholder = "(irrelevant to the current task)"
	// hostedSystemTokens is the larger of the two prompts that the service adds.
	hostedSystemTokens = 2900
)

// hosted is the protocol of Paritok's hosted endpoint, as its client
// paritok/strategies/gpu_server.py speaks it.
type hosted struct {
	model string
}

type hostedRequest struct {
	Model   string  `json:"model"`
	Content string  `json:"content"`
	Query   string  `json:"query"`
	Level   string  `json:"level"`
	Kind    *string `json:"kind"`
}

func (h hosted) encode(p prompt) any {
	request := hostedRequest{Model: h.model, Content: p.segment(), Query: p.intent, Level: level}
	if p.kind != "" {
		request.Kind = &p.kind
	}
	return request
}

func (hosted) decode(p prompt, response []byte) Answer {
	var reply struct {
		Compressed   string `json:"compressed"`
		GPUAvailable *bool  `json:"gpu_available"`
	}
	if json.Unmarshal(response, &reply) != nil {
		return notTheAPI
	}
	// A blank body once meant either a drop or a failure, so it is never a drop.
	blank := failure(Empty, "the service returned nothing: try again later, or set --judge embedded")
	body := strings.TrimSpace(reply.Compressed)
	switch {
	case reply.GPUAvailable == nil && body == "":
		return blank
	case reply.GPUAvailable == nil || !*reply.GPUAvailable:
		return failure(PassedThrough, "the service's GPU is down, so it returned the text as it came: try again later, or set --judge embedded")
	case body == "":
		return blank
	case body == dropPlaceholder:
		return Answer{Outcome: Dropped}
	case !strings.HasPrefix(body, "[SEG") && !hasStrayTag(p, body):
		return Answer{Outcome: Kept, Body: reply.Compressed}
	}
	// The service takes the tags off a whole block, and leaves those of a torn one.
	switch answer := parseBlock(p, body); answer.Outcome {
	case Kept:
		return answer
	case Dropped:
		return blank
	}
	return failure(CutOff, "the reply stopped before its end: try again, or set --judge embedded")
}
