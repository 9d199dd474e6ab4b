package plan

import (
	"maps"
	"path"
	"slices"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/base/prose"
	"resident/internal/base/tokens"
	"resident/internal/format"
)

// needsAccount reports whether the files that are not shown must be named or counted.
func (s *Sheet) needsAccount() bool {
	return s.Coverage != claim.CoverEvidence && !s.Held.Accounts(s.Snapshot)
}

// entries returns how many a list of such files may have. They say little, so a small answer spends little on them.
func (s *Sheet) entries() int {
	const most, tokensPerEntry = 16, 4000
	switch {
	case s.Coverage == claim.CoverAtoms:
		return most
	case s.Auto:
		return 1
	}
	return min(most, 1+max(0, s.limit)/tokensPerEntry)
}

// accountForSkipped names the skipped files by reason, folding them by folder when they are many.
func (s *Sheet) accountForSkipped() (skipped claim.Skipped) {
	if !s.needsAccount() {
		return nil
	}
	byReason := map[string][]string{}
	for _, f := range s.Skipped {
		byReason[f.Skip] = append(byReason[f.Skip], f.Path)
	}
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		skipped = append(skipped, claim.Reason{Reason: reason, Entries: Fold(byReason[reason], s.entries(), true)})
	}
	s.Spend(Price(skipped))
	return skipped
}

// summarise picks the summaries of the skipped files that the intent names, as far as they fit.
// The others' follow only where the whole tree was asked for, in a budget that was given.
func (s *Sheet) summarise() (summaries claim.Summaries) {
	const share = 40 // they take one part in so many of the room
	if s.Coverage == claim.CoverEvidence {
		return nil
	}
	var wanted, others claim.Summaries
	for _, f := range s.Skipped {
		switch summary := (claim.Summary{Path: f.Path, Text: f.Summary}); {
		case f.Summary == "":
		case strings.Contains(s.Intent.Text, path.Base(f.Path)):
			wanted = append(wanted, summary)
		case s.Coverage == claim.CoverAtoms && !s.Auto && s.Held == nil:
			others = append(others, summary)
		}
	}
	room := s.Room().AtMost(s.Room().Left() / share)
	for _, summary := range append(wanted, others...) {
		cost := tokens.Count(summary.Text) + tokens.Count(summary.Path) + format.VerbatimTokens
		if cost > room.Left() {
			break
		}
		s.Spend(cost)
		summaries = append(summaries, summary)
	}
	return summaries
}

// accountForResident gives each file its depth, states the coverage, and counts the files that nothing names.
func (s *Sheet) accountForResident(p *Plan) claim.Folders {
	p.Covers = claim.Coverage{Level: s.Coverage, Files: len(s.Files), Skipped: len(s.Skipped)}
	if s.Held != nil {
		p.Covers.Since = s.Held.ID
	}
	if s.Coverage == claim.CoverEvidence {
		return nil
	}
	named := claim.Named(p.Sections())
	var rest []string
	for i := range p.Files {
		switch f := &p.Files[i]; {
		case f.Depth == DepthAtoms:
			p.Covers.Complete++
		case f.Evidence || named[f.Path]:
			f.Depth = DepthName
			p.Covers.Named++
		default:
			f.Depth, rest = DepthFolder, append(rest, f.Path)
		}
	}
	if !s.needsAccount() {
		return nil
	}
	if s.Coverage == claim.CoverGraded {
		s.offerAtoms(p.Spent)
	}
	if s.Auto {
		return nil // the header counts them
	}
	return Fold(rest, s.entries(), false)
}

// offerAtoms says what the full guarantee would cost, and how to ask for it.
func (s *Sheet) offerAtoms(spent int) {
	cost := 0
	for i := range s.Files {
		cost += s.RoughLedgerTokens(i)
	}
	offer := "Coverage `atoms` adds every name, for about " + prose.Number(prose.Round(cost)) + " tokens"
	if cost+spent > s.Budget {
		offer += " and a `budget` to match"
	}
	s.remarks = slices.Insert(s.remarks, 0, offer+".")
}
