package hook

import (
	"cmp"
	"context"
	"fmt"
)

// onStop returns the report on the working tree's change, if it surely broke a line that the agent has not been told of.
func onStop(ctx context.Context, s Server, in Input) (string, error) {
	if in.Continued || in.Loops > 0 || cmp.Or(in.Status, "completed") != "completed" {
		return "", nil
	}
	s.Request.Base = "HEAD"
	preface := "Before you stop: Resident found that the uncommitted change leaves uses behind. " +
		"Update them, or tell the user why they stay." + s.pathAdvice() + "\n"
	r, err := s.buildWithin(ctx, maxBytes-len(preface))
	if err != nil {
		return "", err
	}
	uses, _ := r.LeftBehind()
	isNews := false
	for _, use := range uses {
		// By its text, since later edits move a line.
		isNews = s.Engine.IsFirstTime(fmt.Sprintf("%q", []string{in.Session, in.Conversation, use.Path, use.Text})) || isNews
	}
	if !isNews {
		return "", nil
	}
	s.Engine.HandOver(r)
	return preface + r.Text, nil
}
