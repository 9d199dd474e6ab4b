package change

import (
	"context"
	"slices"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/answer/impact"
	"resident/internal/answer/plan"
	"resident/internal/answer/question"
	"resident/internal/base/lines"
	"resident/internal/parse/filetype"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
)

// Where the ranked lines stop. Each was chosen by site recall against mean tokens.
const (
	// leastSite is the probability of needing an edit that an automatic budget asks of a line.
	leastSite      = 0.0006
	sitesAllowance = 6500
	// likelySite gets more context, since an edit often runs over several lines.
	likelySite = 0.02
	// Tests are a change's evidence rather than its sites, so they have room of their own.
	testsPercent = 4
)

// A division is how an answer shares its room between a change and the intent's own question.
type division struct {
	// These are percentages of what is left at each step.
	report, testsAndDiff, sites int
	sitesAllowance              int
	question                    question.Allowance
}

func divide(in *plan.Input) division {
	hasCode := slices.ContainsFunc(in.Change.Files, func(f *change.File) bool {
		isRead := f.Hunks != nil || f.From != "" // as a lock file is not
		role := filetype.RoleOf(f.Path)
		return isRead && !role.IsProse() && role != filetype.Config
	})
	d := division{
		report: 40, testsAndDiff: 10, sites: 100, sitesAllowance: sitesAllowance,
		question: question.Allowance{Leads: 150},
	}
	switch {
	case in.Asks && in.Change.Base == "" && !in.Intent.Brief: // The diff is an aside, such as a bug report's own fix.
		d.sites, d.sitesAllowance, d.question = 15, sitesAllowance/4, question.ReportAllowance
	case in.Asks: // The question is likely to be about the change itself.
		d.report, d.testsAndDiff, d.sites, d.question = 50, 100, 60, question.Allowance{Evidence: 3000, Leads: 400}
	}
	if !hasCode { // The ranking expects some, and would reach far for nothing.
		d.testsAndDiff, d.sites, d.sitesAllowance = 100, 15, sitesAllowance/8
	}
	return d
}

// Recognise reports whether a change is part of the intent.
func Recognise(req plan.Request) bool { return req.Change != nil }

// Gather answers with the report, the lines that the change may affect, and the evidence on the intent's own question.
func Gather(ctx context.Context, in *plan.Input) (plan.LayOut, error) {
	e, err := question.Find(ctx, in)
	if err != nil {
		return nil, err
	}
	if e.Helpers = nil; !in.Asks {
		e.Best = nil // the change itself is the best evidence
	}
	r, err := newReport(ctx, in)
	if err != nil {
		return nil, err
	}
	sites, err := r.rankSites(ctx, e)
	d := divide(in)
	return func(s *plan.Sheet) {
		s.Lead(e.Ranked, d.question.Leads)
		s.Remark("The code after the report is what the change may affect: it is ranked, and not complete.")
		// The ledger is refused rather than leave a change less.
		const leastTokens = 1500
		room := s.Room()
		if s.Coverage == claim.CoverAtoms && room.Left() < leastTokens {
			room = s.Unbounded().AtMost(leastTokens)
		}
		r.layOut(s, room.Share(d.report).Allow(reportTokens), d.testsAndDiff)
		r.showPasted(room.Share(d.report).Allow(reportTokens))
		room = room.Share(d.sites).Allow(d.sitesAllowance)
		isTest := func(x impact.Site) bool { return s.Files[x.File].Index.Role == filetype.Test }
		showSites(s, room.Share(testsPercent), sites, isTest)
		showSites(s, room, sites, func(x impact.Site) bool { return !isTest(x) })
		e.Admit(s, d.question.Evidence)
	}, err
}

// rankSites returns the lines that the change may affect, likeliest first: those that it surely broke, then a ranking.
func (r *report) rankSites(ctx context.Context, e *question.Evidence) (sites []impact.Site, _ error) {
	const nearFiles = 1000 // of the judge's, which bounds the work in a large tree
	for _, f := range r.left.Findings {
		for _, l := range f.Sure {
			i, _ := r.IndexOf(l.File.Path) // a sure line is a resident file's
			sites = append(sites, impact.Site{File: i, Line: l.Number, Probability: 1,
				Why: "the change left it behind"})
		}
	}
	picked := slices.DeleteFunc(slices.Sorted(slices.Values(r.Nearest[:min(len(r.Nearest), nearFiles)])), e.IsBuilt)
	files := make([]*snapshot.Analysed, len(picked))
	for n, i := range picked {
		files[n] = r.Files[i]
	}
	ranked, err := impact.Rank(ctx, r.Change, files, r.past)
	for _, x := range ranked {
		x.File = picked[x.File]
		sites = append(sites, x)
	}
	return sites, err
}

// showPasted shows where a pasted diff lies in the tree.
func (r *report) showPasted(room plan.Room) {
	for _, f := range r.Change.Files {
		if f.Tree == nil || r.Change.Base != "" {
			continue
		}
		file, _ := r.IndexOf(f.Tree.Path)
		for _, h := range f.Hunks {
			showWithin(room, file, plan.Around(f.Tree.Lines, f.InTree(h)), "the change is here")
		}
	}
}

// showSites shows the likeliest sites, each with enough around it to make an edit.
func showSites(s *plan.Sheet, room plan.Room, sites []impact.Site, wanted func(impact.Site) bool) {
	const patience = 20 // sites that did not fit, after which the room is as good as full
	misses := 0
	for _, x := range sites {
		if s.Auto && x.Probability < leastSite || misses == patience {
			break
		}
		if !wanted(x) {
			continue
		}
		if !showWithin(room, x.File, excerptAt(s, x), x.Why) {
			misses++
		}
	}
}

// excerptAt returns enough around a site to read and to edit from. It joins what is shown nearby,
// rather than leave a gap.
func excerptAt(s *plan.Sheet, x impact.Site) lines.Range {
	const longestGap = 4
	text := s.Files[x.File].Lines
	r := plan.Around(text, plan.Around(text, withArguments(text, x.Line)))
	if x.Probability >= likelySite {
		r = plan.Around(text, r)
	}
	joined := r
	for gap := 1; gap <= longestGap; gap++ {
		if above := r.Start - gap - 1; above >= 1 && s.IsVerbatim(x.File, above, above) {
			joined.Start = above
		}
		if below := r.End + gap + 1; below <= text.Count() && s.IsVerbatim(x.File, below, below) {
			joined.End = below
		}
	}
	return joined
}

// showWithin shows some lines if they fit, and then the first line of their function.
func showWithin(room plan.Room, file int, r lines.Range, why string) bool {
	fits := r.Start <= r.End && room.Show(file, r.Start, r.End, why)
	if fits {
		room.ShowEnclosing(plan.Line{File: file, Number: r.Start})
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
