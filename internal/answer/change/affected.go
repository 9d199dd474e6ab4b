package change

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"resident/internal/answer/impact"
	"resident/internal/answer/plan"
	"resident/internal/answer/question"
	"resident/internal/base/lines"
	"resident/internal/parse/filetype"
	"resident/internal/snapshot/change"
)

// affected is what is known of a change's reach.
type affected struct {
	*plan.Input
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

// allowance is for the judge's ranking, once a change has had its room.
func (p *affected) allowance() question.Allowance {
	switch {
	case p.isReportWithDiff():
		return question.ReportAllowance
	case p.Asks:
		return question.Allowance{Evidence: 3000, Leads: 400}
	}
	return question.Allowance{Evidence: 0, Leads: 250}
}

// isReportWithDiff reports whether the change is only an aside, such as a fix that a bug report proposes.
func (p *affected) isReportWithDiff() bool { return p.Change.Base == "" && p.Asks && !p.Intent.Brief }

// hasNoCode reports whether a change is only to docs and config. The ranking expects some, and would reach far for nothing.
func (p *affected) hasNoCode() bool {
	return !slices.ContainsFunc(p.Change.Files, func(f *change.File) bool {
		role := filetype.RoleOf(f.Path)
		isRead := f.Hunks != nil || f.From != "" // as a lock file is not
		return isRead && role != filetype.Docs && role != filetype.History && role != filetype.Config
	})
}

// find ranks the lines that the change may affect.
func (p *affected) find(ctx context.Context, e *question.Evidence) error {
	// Beyond the judge's nearest files, only those with a broken name are read.
	const nearFiles = 1000
	p.broken = slices.Clone(p.Change.Broken)
	slices.SortStableFunc(p.broken, func(a, b change.Name) int { return cmp.Compare(uint(len(a.Lines)-1), uint(len(b.Lines)-1)) })
	picked := slices.Clone(p.Nearest[:min(len(p.Nearest), nearFiles)])
	for _, name := range p.broken {
		for _, l := range name.Lines[:min(len(name.Lines), nearFiles)] {
			picked = append(picked, l.File)
		}
	}
	slices.Sort(picked)
	picked = slices.DeleteFunc(slices.Compact(picked), e.IsBuilt)
	total := 0.0
	for _, share := range p.Shares {
		total += max(0, share)
	}
	files := make([]impact.File, len(picked))
	for n, i := range picked {
		files[n] = impact.File{Analysed: p.Files[i], Share: max(0, p.Shares[i]) / cmp.Or(total, 1)}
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
func (p *report) fileOf(f *change.File) int {
	i, _ := p.IndexOf(f.Tree.Path)
	return i
}

// admitAffected admits the likeliest sites, each with enough around it to make an edit.
func (s *report) admitAffected(room plan.Room) {
	isTest := func(x impact.Site) bool { return s.Files[x.File].Index.Role == filetype.Test }
	s.admitSites(room.Share(testsPercent), isTest)
	s.admitSites(room, func(x impact.Site) bool { return !isTest(x) })
}

func (s *report) admitSites(room plan.Room, wanted func(impact.Site) bool) {
	const patience = 20 // sites that did not fit, after which the room is as good as full
	misses := 0
	for _, x := range s.affected.sites {
		if s.Auto && x.Probability < leastSite || misses == patience {
			break
		}
		if !wanted(x) {
			continue
		}
		text := s.Files[x.File].Lines
		r := plan.Around(text, withArguments(text, x.Line))
		if x.Probability >= likelySite {
			r = plan.Around(text, r)
		}
		if !admitWithin(room, x.File, r.Start, r.End, x.Why) {
			misses++
		}
	}
}

// admitWithin shows some lines if they fit, and then the first line of their function.
func admitWithin(room plan.Room, file, start, end int, reason string) bool {
	fits := room.Show(file, start, end, reason)
	if fits {
		room.ShowEnclosing(plan.Line{File: file, Number: start})
	}
	return fits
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
