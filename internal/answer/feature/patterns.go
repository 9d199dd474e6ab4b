package feature

import (
	"cmp"
	"slices"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/base/lazy"
	"resident/internal/base/lines"
	"resident/internal/parse/filetype"
	"resident/internal/project/history"
)

// patternsPercent of the room is the most that pointing at one sort of pattern may take.
const patternsPercent = 10

// findPatterns points at what a feature needs beside its code, and is best copied from what is there.
func (a *answer) findPatterns() (claims []claim.Claim) {
	const mostTests = 2
	isTest := func(path string) bool {
		return filetype.RoleOf(path) == filetype.Test && filetype.ByPath(path).Kind == filetype.Code &&
			filetype.LayerOf(path) != filetype.Migration
	}
	isLocale := func(path string) bool { return filetype.LayerOf(path) == filetype.SourceLocale }
	add := func(title string, places []claim.Place) {
		if places != nil {
			claims = append(claims, claim.Places{Head: claim.SeeHead + title, List: places})
		}
	}
	add("the newest migration", a.newestMigration())
	add("messages", a.nearest(1, isLocale))
	add("tests to copy", a.nearest(mostTests, isTest))
	return claims
}

// nearest returns a place in each of the first few files of a sort: those with a traced name, and then those that
// the judge ranks best.
func (a *answer) nearest(most int, isWanted func(path string) bool) (places []claim.Place) {
	const reach, considered = 10, 300 // lines around a name, and ranked passages
	var all []plan.Candidate
	for _, m := range a.traced {
		for _, l := range m.Lines {
			r := lines.Range{Start: max(1, l.Number-reach), End: min(l.Number+reach, a.Files[l.File].Lines.Count())}
			all = append(all, plan.Candidate{File: l.File, Range: r})
		}
	}
	seen := map[int]bool{}
	for _, c := range append(all, a.Ranked[:min(considered, len(a.Ranked))]...) {
		if !seen[c.File] && len(places) < most && isWanted(a.Files[c.File].Path) {
			places = append(places, a.Place(c.File, c.Range))
		}
		seen[c.File] = true
	}
	return places
}

var digits = lazy.Regexp(`\d+`)

// newestMigration returns the last one to be added, or else the last by number. An application of several parts
// has a series for each, so the one that is nearest to the likeliest file goes first.
func (a *answer) newestMigration() []claim.Place {
	type migration struct {
		file, shared, age int
		order             string
	}
	if len(a.first) == 0 {
		return nil
	}
	likeliest := strings.ToLower(a.Request.Files[a.first[0].File].Path)
	var all []migration
	for i, f := range a.Files {
		if f.Text == "" || filetype.LayerOf(f.Path) != filetype.Migration ||
			f.Index.Role == filetype.Test || strings.Contains(f.Path, "down.") {
			continue
		}
		m := migration{file: i, age: len(a.history.Commits)}
		part, _, _ := strings.Cut(strings.ToLower(f.Path), "migrat")
		if strings.HasPrefix(likeliest, part) {
			m.shared = strings.Count(part, "/")
		}
		if commits := a.history.Touching(f.Path); commits != nil {
			if oldest := commits[len(commits)-1]; a.added(oldest, f.Path) {
				m.age = oldest
			}
		}
		// With its length before each number, V10 sorts after V9.
		m.order = digits().ReplaceAllStringFunc(f.Path, func(n string) string { return string(rune('A'+len(n))) + n })
		all = append(all, m)
	}
	if all == nil {
		return nil
	}
	newest := slices.MaxFunc(all, func(x, y migration) int {
		return cmp.Or(x.shared-y.shared, y.age-x.age, strings.Compare(x.order, y.order))
	})
	whole := lines.Range{Start: 1, End: min(plan.LongestLead, a.Files[newest.file].Lines.Count())}
	return []claim.Place{a.Place(newest.file, whole)}
}

func (a *answer) added(commit int, path string) bool {
	return slices.Contains(a.history.Commits[commit].Files, history.File{Path: path, Added: true})
}
