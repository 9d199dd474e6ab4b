//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

const anyPort = "127.0.0.1:0"

// A judgeStandIn speaks Paritok's protocol and OpenAI's. It drops the file
// named unrelated, makes the dense one no shorter, and shortens the rest.
type judgeStandIn struct {
	*httptest.Server
	asked atomic.Int32
}

func startJudge(t *testing.T, address string) *judgeStandIn {
	t.Helper()
	var listener net.Listener
	// Another run of the tests may hold a fixed port for a moment.
	eventually(t, address+" is free", func() bool {
		var err error
		listener, err = net.Listen("tcp", address)
		return err == nil
	})
	j := &judgeStandIn{}
	j.Server = &httptest.Server{Listener: listener, Config: &http.Server{Handler: j}}
	j.Start()
	t.Cleanup(j.Close)
	return j
}

func (j *judgeStandIn) flags() []string {
	return []string{"--judge", "paritok", "--judge-url", j.URL, "--judge-limit", "0"}
}

func (j *judgeStandIn) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	j.asked.Add(1)
	var request struct {
		Content  string
		Messages []struct{ Content string }
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	body, tag := request.Content, ""
	if n := len(request.Messages); n > 0 {
		message := request.Messages[n-1].Content
		tag, body, _ = strings.Cut(message[strings.LastIndex(message, "[SEG "):], "\n")
		body, _, _ = strings.Cut(body, "\n[/SEG]")
	}
	switch lines := strings.Split(body, "\n"); {
	case strings.Contains(body, "weigh_unrelated"):
		body = ""
	case !strings.Contains(body, "weigh_dense"):
		body = strings.Join(lines[:min(3, len(lines))], "\n")
	}
	reply := args{"compressed": body, "gpu_available": true}
	if tag != "" {
		reply = args{"choices": []args{{"finish_reason": "stop", "message": args{"content": tag + "\n" + body + "\n[/SEG]"}}}}
	} else if body == "" {
		reply["compressed"] = "(irrelevant to the current task)"
	}
	_ = json.NewEncoder(w).Encode(reply) // the client may have left
}

// startProvider answers each request with the next reply, and returns the
// variables that name it. A reply is a stream, or else an error's body.
func startProvider(t *testing.T, replies ...string) (env []string) {
	var turn atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		reply := replies[min(int(turn.Add(1)), len(replies))-1]
		if strings.HasPrefix(reply, "{") {
			w.WriteHeader(http.StatusBadRequest)
		} else {
			w.Header().Set("Content-Type", "text/event-stream")
		}
		fmt.Fprint(w, reply)
	}))
	t.Cleanup(server.Close)
	return []string{"ANTHROPIC_BASE_URL=" + server.URL, "ANTHROPIC_API_KEY=made-up-key", "OPENAI_BASE_URL=" + server.URL, "OPENAI_API_KEY=made-up-key"}
}

func anthropicEvent(kind, fields string) string {
	return fmt.Sprintf("event: %s\ndata: {\"type\":%[1]q%s}\n\n", kind, fields)
}

func anthropicStart(turn int) string {
	return anthropicEvent("message_start", fmt.Sprintf(`,"message":{"id":"msg_%d","model":"made-up","usage":{"input_tokens":20,"output_tokens":1,`+
		`"cache_read_input_tokens":%d,"cache_creation_input_tokens":9000,"cache_creation":{"ephemeral_1h_input_tokens":1000}}}`, turn, (turn-1)*9000))
}

func anthropicTurn(turn int, block, delta, stop string) string {
	return anthropicStart(turn) +
		anthropicEvent("content_block_start", `,"index":0,"content_block":`+block) +
		anthropicEvent("content_block_delta", `,"index":0,"delta":`+delta) +
		anthropicEvent("content_block_stop", `,"index":0`) +
		anthropicEvent("message_delta", `,"delta":{"stop_reason":"`+stop+`"},"usage":{"output_tokens":50}`) +
		anthropicEvent("message_stop", "")
}

func anthropicRecall(turn int) string {
	return anthropicTurn(turn, fmt.Sprintf(`{"type":"tool_use","id":"call_%d","name":"page_original","input":{}}`, turn),
		`{"type":"input_json_delta","partial_json":"{\"refs\":[\"steps/alpha.py\"]}"}`, "tool_use")
}

// askEveryWay holds conversations that between them fill every field of an
// answer and of the usage log in home. It returns the answers.
func askEveryWay(t *testing.T, home string) (answers []string) {
	root := shopTree(t)
	for _, c := range []struct {
		provider string
		status   int
		replies  []string
	}{
		// Two recalls, a fold, and a citation of no file.
		{"anthropic", 0, []string{
			anthropicRecall(1), anthropicRecall(2),
			`{"type":"error","error":{"type":"invalid_request_error","message":"prompt is too long"}}`,
			anthropicTurn(3, `{"type":"text","text":""}`, `{"type":"text_delta","text":"See steps/missing.py:3."}`, "end_turn"),
		}},
		// A stream that breaks.
		{"anthropic", 1, []string{anthropicStart(1)}},
		// So few tokens that the prompt must have been cut.
		{"openai", 0, []string{`data: {"id":"chat_1","choices":[{"delta":{"content":"It is not."},"finish_reason":"stop"}],` +
			`"usage":{"prompt_tokens":10,"completion_tokens":4}}` + "\n\ndata: [DONE]\n\n"}},
	} {
		ask := command(t, "ask", root, shopIntent, "--json", "--provider", c.provider, "--model", "made-up", "--max-turns", "5", "--window", "200000")
		answers = append(answers, ask.with(startProvider(t, c.replies...)...).with("HOME="+home).output(c.status))
	}
	return answers
}
