package picture

import (
	"slices"
	"strings"

	"resident/internal/answer/claim"
)

// An account is a section of the residency that no tile stands for.
type account struct {
	Title string   `json:"title"`
	Lines []string `json:"lines"`
}

func accounts(sections []claim.Claim) (all []account) {
	drawn := []string{
		claim.FirstHead, claim.LeadsHead, claim.MentionsHead, claim.AbsentHead, claim.SignaturesHead,
		claim.FoldersHead, claim.SkippedHead,
	}
	for _, c := range sections {
		b := c.Write()
		if slices.Contains(drawn, b.Head) {
			continue
		}
		a := account{Title: strings.TrimPrefix(b.Head, "## ")}
		for _, item := range b.Items {
			a.Lines = append(a.Lines, strings.TrimSuffix(item.String(), "\n"))
		}
		all = append(all, a)
	}
	return all
}
