// Package hook answers the hooks that setup gives a client. A hook needs no
// choice by the model, and saves it a turn.
//
// A hook only ever adds text. Whatever goes wrong, it prints nothing.
package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"resident/internal/cli/setup"
	"resident/internal/engine"
	"resident/internal/engine/tools"
)

// Patience is how long a hook may work. With the start and end of its process, it takes under two seconds.
const Patience = 1800 * time.Millisecond

// maxInputBytes is far above the longest intent.
const maxInputBytes = 8 << 20

// An Input is what any client tells a hook, as far as Resident needs it.
type Input struct {
	Folder  string `json:"cwd"`
	Session string `json:"session_id"`
	Prompt  string `json:"prompt"`
	// Continued is set when the agent is running because a hook kept it from stopping.
	Continued bool `json:"stop_hook_active"`

	// These are Cursor's.
	Workspaces   []string `json:"workspace_roots"`
	Conversation string   `json:"conversation_id"`
	Loops        int      `json:"loop_count"`
	Status       string   `json:"status"`
}

// A Server is what the client's own server reads.
type Server struct {
	Engine *engine.Engine
	Roots  []string
	// Request has the server's filters.
	Request engine.BuildRequest
}

// A Hook is one run.
type Hook struct {
	Client setup.Client
	Event  setup.Event
	// Open returns the server that the client has for a folder.
	Open func(folder string) (Server, error)
}

// Run reads the client's input and returns what to print, or nil. Once ctx is done it
// returns at once and leaves its work running, so the process should then end.
func (h Hook) Run(ctx context.Context, stdin io.Reader) any {
	done := make(chan string, 1)
	go func() {
		text, _ := h.text(ctx, stdin) // doctor is the place to learn of a fault
		done <- text
	}()
	select {
	case text := <-done:
		return h.reply(text)
	case <-ctx.Done():
		return nil
	}
}

func (h Hook) text(ctx context.Context, stdin io.Reader) (string, error) {
	var in Input
	if err := json.NewDecoder(io.LimitReader(stdin, maxInputBytes)).Decode(&in); err != nil {
		return "", err
	}
	if in.Folder == "" && len(in.Workspaces) > 0 {
		in.Folder = in.Workspaces[0]
	}
	s, err := h.Open(in.Folder)
	if err != nil {
		return "", err
	}
	defer s.Engine.Close() //nolint:errcheck // nothing was written
	s.Request.Path = s.Engine.WorktreeOf(in.Folder)
	switch h.Event {
	case setup.Subagent:
		return tools.InstructionsFor(s.Roots) + s.pathAdvice(), nil
	case setup.Prompt:
		return h.onPrompt(ctx, s, in.Prompt)
	}
	return h.onStop(ctx, s, in)
}

// pathAdvice tells an agent in a worktree how to reach its own files.
func (s Server) pathAdvice() string {
	if s.Request.Path == "" {
		return ""
	}
	return fmt.Sprintf(" You work in a worktree, so give every Resident call `path`: %q.", s.Request.Path)
}

// reply puts a text in the form that the client passes to its model.
func (h Hook) reply(text string) any {
	type object = map[string]any
	switch {
	case text == "":
		return nil
	case h.Event != setup.Stop:
		output := object{"hookEventName": h.Client.EventName(h.Event), "additionalContext": text}
		return object{"hookSpecificOutput": output}
	case h.Client.Name == "cursor":
		return object{"followup_message": text}
	case h.Client.Name == "gemini":
		return object{"decision": "deny", "reason": text}
	}
	return object{"decision": "block", "reason": text}
}
