package picture

import (
	"resident/internal/answer/plan"
	"resident/internal/engine"
	"resident/internal/format"
)

// spending divides a residency's tokens by what their lines are for.
type spending struct {
	Verbatim   int `json:"verbatim"`
	Compressed int `json:"compressed"`
	// Atoms and Definitions are the tombstones of files at those depths.
	Atoms       int `json:"atoms"`
	Definitions int `json:"definitions"`
	Leads       int `json:"leads"`
	Overview    int `json:"overview"`
	Paths       int `json:"paths"`
	Skipped     int `json:"skipped"`
	// Frame is the header, the fence, and the other notes, such as those on mentions.
	Frame int `json:"frame"`
}

// measure divides the whole. files has the size of each file's block, by path.
func measure(r *engine.Residency) (s spending, files map[string]int) {
	depths := map[string]plan.Depth{}
	for _, f := range r.Plan.Files {
		depths[f.Path] = f.Depth
	}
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
			spend(s.item(item.Form, depths[b.Path]), cost.Items[j])
		}
	}
	return s, files
}

func (s *spending) section(head string) *int {
	switch head {
	case format.LeadsHead:
		return &s.Leads
	case format.GuideHead, format.LayoutHead, format.SignaturesHead:
		return &s.Overview
	case format.NamesHead, format.FoldersHead, format.ExemplarHead:
		return &s.Paths
	case format.SkippedHead, format.SummariesHead:
		return &s.Skipped
	}
	return &s.Frame
}

func (s *spending) item(form format.Form, depth plan.Depth) *int {
	switch {
	case form == format.Verbatim:
		return &s.Verbatim
	case form == format.Counted:
		return &s.Compressed
	case depth == plan.DepthDefinitions:
		return &s.Definitions
	}
	return &s.Atoms
}
