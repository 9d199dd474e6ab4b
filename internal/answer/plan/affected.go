package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"resident/internal/answer/impact"
	"resident/internal/base/lines"
	"resident/internal/parse/filetype"
	"resident/internal/snapshot/change"
)

// affected is what a planner knows of a change's reach.
type affected struct {
	// broken are the change's, those with the fewest lines first and those with none last.
	broken  []change.Name
	changed []changedSymbol
	sites   []impact.Site
}

// Where the ranked lines stop. Each was chosen by site recall against mean tokens.
const (
	// leastSite is the probability of needing an edit that an automatic budget asks of a line.
	leastSite         = 0.0006
	affectedAllowance = 6500
	// likelySite gets twice the context, since an edit often runs over several lines.
	likelySite = 0.02
	// Tests are a change's evidence rather than its sites, so they have room of their own.
	testsPercent = 8
)

// changeAllowance is for the judge's ranking, once a change has had its room.
func (p *Planner) changeAllowance() allowance {
	switch {
	case p.isReportWithDiff():
		return reportAllowance
	case p.Asks:
		return allowance{3000, 400}
	}
	return allowance{0, 250}
}

// isReportWithDiff reports whether the change is only an aside, such as a fix that a bug report proposes.
func (p *Planner) isReportWithDiff() bool { return p.Change.Base == "" && p.Asks && !p.Intent.Brief }

// hasNoCode reports whether a change is only to docs and config. The ranking expects some, and would reach far for nothing.
func (p *Planner) hasNoCode() bool {
	return !slices.ContainsFunc(p.Change.Files, func(f *change.File) bool {
		role := filetype.RoleOf(f.Path)
		isRead := f.Hunks != nil || f.From != "" // as a lock file is not
		return isRead && role != filetype.Docs && role != filetype.History && role != filetype.Config
	})
}

// findAffected ranks the lines that the change may affect.
func (p *Planner) findAffected(ctx context.Context) error {
	// Beyond the judge's nearest files, only those with a broken name are read.
	const nearFiles = 1000
	if p.Change == nil {
		return nil
	}
	p.absent, p.helpers = nil, nil
	if !p.Asks {
		p.best = nil // the change itself is the best evidence
	}
	p.broken = slices.Clone(p.Change.Broken)
	slices.SortStableFunc(p.broken, func(a, b change.Name) int { return cmp.Compare(uint(len(a.Lines)-1), uint(len(b.Lines)-1)) })
	picked := slices.Clone(p.nearest[:min(len(p.nearest), nearFiles)])
	for _, name := range p.broken {
		for _, l := range name.Lines[:min(len(name.Lines), nearFiles)] {
			picked = append(picked, l.File)
		}
	}
	slices.Sort(picked)
	picked = slices.DeleteFunc(slices.Compact(picked), p.isBuilt)
	total := 0.0
	for _, share := range p.shares {
		total += max(0, share)
	}
	files := make([]impact.File, len(picked))
	for n, i := range picked {
		files[n] = impact.File{Analysed: p.files[i], Share: max(0, p.shares[i]) / cmp.Or(total, 1)}
	}
	var err error
	if p.sites, err = impact.Rank(ctx, p.Change, files); err != nil {
		return err
	}
	for i := range p.sites {
		p.sites[i].File = picked[p.sites[i].File]
	}
	return p.resolveChanged(ctx)
}

// fileOf returns the number of the resident file that a change lies in.
func (p *Planner) fileOf(f *change.File) int {
	i, _ := p.indexOf(f.Tree.Path)
	return i
}

// admitAffected admits the likeliest sites, each with enough around it to make an edit.
func (s *selection) admitAffected(limit int) (whole bool) {
	isTest := func(x impact.Site) bool { return s.files[x.File].Index.Role == filetype.Test }
	whole = s.admitSites(s.spent+(limit-s.spent)*testsPercent/100, isTest)
	return s.admitSites(limit, func(x impact.Site) bool { return !isTest(x) }) && whole
}

func (s *selection) admitSites(limit int, wanted func(impact.Site) bool) (whole bool) {
	const patience = 20 // sites that did not fit, after which the room is as good as full
	misses, spared := 0, s.spared
	for _, x := range s.sites {
		if s.Auto && x.Probability < leastSite || misses == patience {
			break
		}
		if !wanted(x) {
			continue
		}
		start, end := around(s.files[x.File].Lines, withArguments(s.files[x.File].Lines, x.Line))
		if x.Probability >= likelySite {
			start, end = around(s.files[x.File].Lines, lines.Range{Start: start, End: end})
		}
		// What is held counts as if it were sent, or a follow-up would reach for ever less likely lines.
		if !s.admitWithin(x.File, start, end, limit-(s.spared-spared), x.Why) {
			misses++
		}
	}
	return misses == 0
}

// admitWithin shows some lines if they fit under limit, and then the first line of their function.
func (s *selection) admitWithin(file, start, end, limit int, reason string) bool {
	if cost := s.cost(file, start, end); cost > 0 && s.spent+cost > limit {
		return false
	}
	s.show(file, start, end, reason)
	s.admitEnclosing(fileLine{file, start}, limit)
	return true
}

// withArguments returns a line with those that close its parentheses, if they are few.
func withArguments(text lines.Text, line int) lines.Range {
	const longest = 8
	open := 0
	for end := line; end <= min(text.Count(), line+longest-1); end++ {
		if open += strings.Count(text.Line(end), "(") - strings.Count(text.Line(end), ")"); open <= 0 {
			return lines.Range{Start: line, End: end}
		}
	}
	return lines.Range{Start: line, End: line}
}

// around adds to some lines, which may be none, the nearest on each side that is not blank.
func around(text lines.Text, r lines.Range) (start, end int) {
	start, end = max(1, r.Start-1), min(text.Count(), r.End+1)
	for start > 1 && text.IsBlank(start) {
		start--
	}
	for end < text.Count() && text.IsBlank(end) {
		end++
	}
	return start, end
}
