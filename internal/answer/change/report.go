// Package change answers a request that has a base or a pasted diff. Its report says what the change is,
// what it left behind and which tests to run. With an intent, the code that it may affect follows.
package change

import (
	"context"
	"slices"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/base/prose"
	"resident/internal/parse/filetype"
	"resident/internal/project/graph"
	"resident/internal/project/history"
	"resident/internal/project/leftover"
	"resident/internal/snapshot/change"
)

// reportTokens keeps a report cheap enough to ask for after every edit.
const reportTokens = 2500

// What an automatic budget allows each part, in tokens. The diff has the rest: an agent has its own change in mind.
const (
	leftBehindAllowance = 1200
	summariesAllowance  = 600
)

// A report is what is known of a change, whatever the budget.
type report struct {
	*plan.Input
	left    *leftover.Report
	tests   graph.Tests
	patches []change.Patch
	past    *history.History
}

// IsReport reports whether a request has a change and nothing else.
func IsReport(req plan.Request) bool { return req.Change != nil && req.OnlyReport }

// GatherReport answers with the report alone.
func GatherReport(ctx context.Context, in *plan.Input) (plan.LayOut, error) {
	r, err := newReport(ctx, in)
	return func(s *plan.Sheet) {
		s.Ceiling = reportTokens
		r.layOut(s, s.Room().Allow(reportTokens-headerTokens), 100)
	}, err
}

// headerTokens is about what the header and the accounts of the other files take.
const headerTokens = 250

func newReport(ctx context.Context, in *plan.Input) (r *report, err error) {
	r = &report{Input: in, patches: in.Change.Patches(), past: history.Of(ctx, in.Snapshot)}
	// The history of prose would bring any test.
	hasNoTests := func(s graph.Subject) bool { return filetype.RoleOf(s.Path).IsProse() }
	subjects := slices.DeleteFunc(graph.Changed(in.Change), hasNoTests)
	if r.left, err = leftover.Find(ctx, in.Snapshot, in.Change, in.Resolver()); err == nil {
		r.tests, err = graph.New(in.Snapshot.Files(), in.Resolver(), r.past).Tests(ctx, subjects)
	}
	return r, err
}

// layOut fills a room. The tests and then the diff may each take a share of what is left for them.
func (r *report) layOut(s *plan.Sheet, room plan.Room, percent int) {
	// The list of files is all that a large change gets, so it comes first.
	const summariesPercent, leftBehindPercent = 50, 60
	if n := r.Change.Uncompared; n > 0 {
		s.Remark("Not compared: " + prose.Count(n, "path") + ", such as submodules and files over 8 MiB.")
	}
	files := r.listFiles(room.Share(summariesPercent).Allow(summariesAllowance))
	s.Spend(plan.Price(files))
	left := r.leftBehind(room.Share(leftBehindPercent).Allow(leftBehindAllowance), s.Auto)
	s.Spend(plan.Price(left))
	tests := claim.Tests(r.tests.List)
	for forTests := room.Share(percent); !forTests.Fits(plan.Price(tests)); {
		tests = tests[:len(tests)-1]
	}
	if s.Spend(plan.Price(tests)); len(tests) < len(r.tests.List) {
		s.Remark("No room for " + prose.Count(len(r.tests.List)-len(tests), "more test") +
			`: list_atoms gives them with match "tests".`)
	} else if len(tests) == 0 && len(r.Change.Files) > 0 {
		s.Remark(r.tests.Summary())
	}
	diff := r.diff(s, room.Share(percent), &files)
	for _, c := range []claim.Claim{files, left, tests, diff} {
		s.Say(func() claim.Claim { return c })
	}
}
