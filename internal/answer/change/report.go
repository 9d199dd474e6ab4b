// Package change answers a request that has a base or a pasted diff. Its report says what the change is,
// what it left behind and which tests to run. With an intent, the code that it may affect follows.
package change

import (
	"context"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/base/prose"
	"resident/internal/project/leftover"
	"resident/internal/snapshot/change"
)

// reportTokens keeps a report cheap enough to ask for after every edit.
const reportTokens = 2500

// What an automatic budget allows each part, in tokens. The diff has the rest: an agent has its own change in mind.
const (
	leftBehindAllowance = 900
	summariesAllowance  = 600
)

// A report is what is known of a change, whatever the budget.
type report struct {
	*plan.Input
	left    *leftover.Report
	patches []change.Patch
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
	r = &report{Input: in, patches: in.Change.Patches()}
	r.left, err = leftover.Find(ctx, in.Snapshot, in.Change, in.Resolver())
	return r, err
}

// layOut fills a room, of whose remainder the diff may take a share.
func (r *report) layOut(s *plan.Sheet, room plan.Room, diffPercent int) {
	// The list of files is all that a large change gets, so it comes first.
	const summariesPercent, leftBehindPercent = 50, 70
	if n := r.Change.Uncompared; n > 0 {
		s.Remark("Not compared: " + prose.Count(n, "path") + ", such as submodules and files over 8 MiB.")
	}
	files := r.listFiles(room.Share(summariesPercent).Allow(summariesAllowance))
	s.Spend(plan.Price(files))
	left := r.leftBehind(room.Share(leftBehindPercent).Allow(leftBehindAllowance), s.Auto)
	s.Spend(plan.Price(left))
	diff := r.diff(s, room.Share(diffPercent), &files)
	for _, c := range []claim.Claim{files, left, diff} {
		s.Say(func() claim.Claim { return c })
	}
}
