package picture

import (
	"resident/internal/answer/claim"
	"resident/internal/engine"
	"resident/internal/format"
)

// spending divides a residency's tokens by what their lines are for.
type spending struct {
	Verbatim   int `json:"verbatim"`
	Compressed int `json:"compressed"`
	// Atoms are the tombstones.
	Atoms    int `json:"atoms"`
	Leads    int `json:"leads"`
	Overview int `json:"overview"`
	Paths    int `json:"paths"`
	Skipped  int `json:"skipped"`
	Diff     int `json:"diff"`
	// Other is every other section, and Frame the header and the fence.
	Other int `json:"other"`
	Frame int `json:"frame"`
}

// measure divides the whole. files has the size of each file's block, by path.
func measure(r *engine.Residency) (s spending, files map[string]int) {
	files, s.Frame = map[string]int{}, r.Tokens
	for i, cost := range r.Document.Costs() {
		b := r.Document.Blocks[i]
		spend := func(purpose *int, tokens int) {
			s.Frame -= tokens
			*purpose += tokens
			files[b.Path] += tokens
		}
		if b.Path == "" {
			for _, tokens := range append(cost.Items, cost.Head) {
				spend(s.section(b.Head), tokens)
			}
			continue
		}
		spend(&s.Paths, cost.Head)
		for j, item := range b.Items {
			spend(s.item(item.Form), cost.Items[j])
		}
	}
	return s, files
}

func (s *spending) section(head string) *int {
	switch head {
	case claim.LeadsHead:
		return &s.Leads
	case claim.GuideHead, claim.LayoutHead, claim.SignaturesHead:
		return &s.Overview
	case claim.FoldersHead, claim.HoldersHead:
		return &s.Paths
	case claim.SkippedHead, claim.SummariesHead:
		return &s.Skipped
	case claim.DiffHead:
		return &s.Diff
	}
	return &s.Other
}

func (s *spending) item(form format.Form) *int {
	switch form {
	case format.Verbatim:
		return &s.Verbatim
	case format.Counted:
		return &s.Compressed
	default:
		return &s.Atoms
	}
}
