package plan

import (
	"slices"

	"resident/internal/answer/overview"
)

const (
	// OverviewTokens is the most that an overview takes of an automatic budget, besides a ledger.
	OverviewTokens = 6000
	// overviewRoom leaves the rest for the header and the count of files.
	overviewRoom = 5400
	// longOverviewRoom is for a budget that was given. A longer overview would no longer be one.
	longOverviewRoom = 2 * overviewRoom
)

// admitOverview takes the place of the evidence. It reports whether more room would have shown more.
func (s *selection) admitOverview(limit int) (o *overview.Overview, tight bool) {
	most := longOverviewRoom
	if s.Auto {
		most = overviewRoom
	}
	o = s.Survey.Fit(min(most, limit-s.spent))
	tight = limit-s.spent < most
	for _, x := range o.Excerpts {
		s.show(x.File, x.Start, x.End, x.Why)
	}
	s.spent += o.Tokens
	for _, file := range o.Listed {
		s.listed[file] = true
	}
	return o, tight
}

// orderForOverview puts the files in the order in which a newcomer would read them.
func (p *Planner) orderForOverview() {
	v := p.Survey
	copy(p.shares, v.Weights)
	share := slices.Max(v.Weights)
	for _, x := range slices.Backward(slices.Concat(v.About, v.Structure, v.Manifests, v.Commands)) {
		share++
		p.shares[x.File] = share
	}
}
