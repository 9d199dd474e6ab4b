package hook

import (
	"cmp"
	"context"
	"fmt"

	"resident/internal/engine/tools"
)

// onStop returns the report on the working tree's change, if it surely broke
// a line that the agent has not been told of.
func (h Hook) onStop(ctx context.Context, s Server, in Input) (string, error) {
	if in.Continued || in.Loops > 0 || cmp.Or(in.Status, "completed") != "completed" {
		return "", nil
	}
	s.Request.Base = "HEAD"
	preface := "Before you stop: Resident found that the uncommitted change leaves uses behind. " +
		"Update them, or tell the user why they stay." + s.pathAdvice()
	r, err := s.buildWithin(ctx, maxBytes-len(preface)-1)
	if err != nil {
		return "", err
	}
	uses, count := r.LeftBehind()
	isNews := false
	var refs []string
	for _, use := range uses {
		// By its text, since later edits move a line.
		key := fmt.Sprintf("%q", []string{in.Session, in.Conversation, use.Path, use.Text})
		isNews = s.Engine.IsFirstTime(key) || isNews
		refs = append(refs, fmt.Sprintf("%s:%d-%[2]d", use.Path, use.Line))
	}
	if !isNews {
		return "", nil
	}
	// Codex escapes < and > in this hook's text, though not in a prompt's.
	if h.Client.Name == "codex" {
		preface += fmt.Sprintf(" For the report, call %s with base HEAD. These are %d of the %d lines.",
			tools.Build, len(refs), count)
		return withRefs(preface, refs), nil
	}
	s.Engine.HandOver(r)
	return preface + "\n" + r.Text, nil
}
