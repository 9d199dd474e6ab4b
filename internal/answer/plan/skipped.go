package plan

import (
	"maps"
	"path"
	"slices"
	"strings"

	"resident/internal/base/tokens"
	"resident/internal/format"
	"resident/internal/snapshot"
)

// summaryShare is the part of the room, one in this many, that summaries may take.
const summaryShare = 40

// accountForSkipped names the skipped files by reason, folding them by folder
// when they are many, and returns the cost.
func (p *Planner) accountForSkipped(plan *Plan, room int) int {
	const mostEntries, tokensPerEntry = 16, 4000
	limit := mostEntries
	switch {
	case plan.Coverage == CoverGraded && plan.Auto:
		limit = 1
	case plan.Coverage == CoverGraded:
		limit = min(mostEntries, 2+max(0, room)/tokensPerEntry)
	}
	byReason := map[string][]string{}
	for _, f := range p.Snapshot.Skipped {
		byReason[f.Skip] = append(byReason[f.Skip], f.Path)
	}
	cost := 0
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		entries := fold(byReason[reason], limit, true)
		plan.Skipped = append(plan.Skipped, Reason{reason, entries})
		for _, e := range entries {
			cost += tokens.Count(e.Path) + 2
		}
	}
	return cost
}

// summarise picks the summaries that fit, first of the files that the intent
// names and then with all set of the others, and returns the cost.
func (p *Planner) summarise(plan *Plan, room int, all bool) int {
	var named, others []*snapshot.File
	for _, f := range p.Snapshot.Skipped {
		switch {
		case f.Summary == "":
		case strings.Contains(p.Intent.Text, path.Base(f.Path)):
			named = append(named, f)
		default:
			others = append(others, f)
		}
	}
	if all {
		named = append(named, others...)
	}
	spent := 0
	for _, f := range named {
		cost := tokens.Count(f.Summary) + strings.Count(f.Summary, "\n") + tokens.Count(f.Path) + format.HeadTokens + format.DepthTokens
		if spent+cost > room {
			break
		}
		spent += cost
		plan.Summaries = append(plan.Summaries, f)
	}
	return spent
}
