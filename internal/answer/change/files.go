package change

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/base/tokens"
	"resident/internal/format"
	"resident/internal/snapshot/change"
)

// listFiles accounts for every changed file, in the most detail that fits.
func (r *report) listFiles(room plan.Room) claim.Change {
	c := claim.Change{Files: len(r.Change.Files), From: claim.Pasted}
	if r.Change.Base != "" {
		c.From = fmt.Sprintf("since commit %.10s", r.Change.Base)
	}
	if r.Change.IsMergeBase {
		c.From += ", the merge base"
	}
	for _, f := range r.Change.Files {
		added, removed := f.Counts()
		c.Added, c.Removed = c.Added+added, c.Removed+removed
	}
	// list names the first files that fit, each with so many of its definitions, and returns the others.
	list := func(definitions, reserved int) []*change.File {
		c.Summaries = nil
		for _, f := range r.Change.Files {
			line := f.Summary(definitions)
			if reserved += tokens.Count(line) + 1; !room.Fits(reserved) {
				break
			}
			c.Summaries = append(c.Summaries, line)
		}
		return r.Change.Files[len(c.Summaries):]
	}
	for _, definitions := range []int{math.MaxInt, 30, 8, 2, 0} {
		if len(list(definitions, 0)) == 0 {
			return c
		}
	}
	const foldersPercent = 25
	folders := max(1, room.Share(foldersPercent).Left()/format.FolderTokens)
	var rest []string
	for _, f := range list(0, folders*format.FolderTokens) {
		rest = append(rest, f.Path)
	}
	c.Folders = plan.Fold(rest, folders, false)
	return c
}

// diff picks whole patches, and counts their lines and those of the held ones as shown. Edits come before new
// files, source before the rest, and the smallest first, so that one large patch does not crowd out the others.
func (r *report) diff(s *plan.Sheet, room plan.Room, files *claim.Change) claim.Diff {
	isNew := map[change.Status]int{change.Added: 1}
	order := make([]int, len(r.patches))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := r.patches[i], r.patches[j]
		return cmp.Or(isNew[a.Status]-isNew[b.Status], cmp.Compare(a.Tree.Index.Role, b.Tree.Index.Role),
			len(a.Text)-len(b.Text))
	})
	const mostBytesPerToken = 16 // which spares counting a patch that cannot fit
	var picked []int
	hasHeader := map[*change.File]bool{}
	for _, i := range order {
		p := r.patches[i]
		if !s.Held.Has(claim.PatchKey(p)) {
			if !room.Fits(len(p.Text) / mostBytesPerToken) {
				continue
			}
			cost := tokens.Count(p.Text)
			if !hasHeader[p.File] {
				cost += tokens.Count(p.Header())
			}
			if !room.Fits(cost) {
				continue
			}
			s.Spend(cost)
			picked, hasHeader[p.File] = append(picked, i), true
		}
		files.NewShown, files.OldShown = files.NewShown+p.Added, files.OldShown+p.Removed
	}
	var shown []change.Patch
	for _, i := range slices.Sorted(slices.Values(picked)) {
		shown = append(shown, r.patches[i])
	}
	return claim.DiffOf(shown)
}
