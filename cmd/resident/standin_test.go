//go:build unix

package main

import (
	"encoding/json"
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
