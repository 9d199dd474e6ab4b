package picture

import (
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/engine"
	"resident/internal/format"
)

// A changed file need not be resident, or exist any more.
type changed struct {
	Path   string `json:"path"`
	Status string `json:"status"`
	// Details is what follows the status in the list of changed files.
	Details string `json:"details"`
	// Named is set unless that list only counts the file.
	Named bool `json:"named"`
	// Lines are those that were added or rewritten, whether or not they are shown.
	Lines []place `json:"lines,omitempty"`
	// Diff is those of its patches that the residency has, and Hidden counts the changed lines that they lack.
	Diff   string `json:"diff,omitempty"`
	Hidden int    `json:"hidden"`
}

// changes returns every file of a residency's change, if it has one.
func changes(r *engine.Residency) (all []changed) {
	if r.Change == nil {
		return nil
	}
	var summaries []string
	for _, c := range claim.All[claim.Change](r.Plan.Sections()) {
		summaries = c.Summaries
	}
	diffs, shown := map[string][]string{}, map[string]int{}
	for _, d := range claim.All[claim.Diff](r.Plan.Sections()) {
		for _, p := range d.Among(r.Change.Patches()) {
			diffs[p.Path] = append(diffs[p.Path], p.Text)
			shown[p.Path] += p.Added + p.Removed
		}
	}
	for i, f := range r.Change.Files {
		added, removed := f.Counts()
		c := changed{
			Path: f.Path, Status: string(f.Status), Details: f.Summary(0), Named: i < len(summaries),
			Diff: strings.Join(diffs[f.Path], ""), Hidden: added + removed - shown[f.Path],
		}
		if c.Named {
			c.Details = summaries[i]
		}
		c.Details = strings.TrimLeft(strings.TrimPrefix(c.Details, format.Path(f.Path)+" "+c.Status), "; ")
		for _, h := range f.Hunks {
			if at := f.InTree(h); f.Tree != nil && at.End >= at.Start {
				c.Lines = append(c.Lines, placeOf(r, f.Tree.Path, at, ""))
			}
		}
		all = append(all, c)
	}
	return all
}
