package change

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"resident/internal/answer/claim"
	"resident/internal/answer/held"
	"resident/internal/answer/plan"
	"resident/internal/base/lines"
	"resident/internal/base/prose"
	"resident/internal/base/tokens"
	"resident/internal/format"
	"resident/internal/snapshot/change"
	"resident/segment"
)

// A report is a change as it is put on one sheet.
type report struct {
	*plan.Sheet
	affected *affected
	said     claim.Change
	removed  claim.Removed
	unedited claim.Unedited
}

// How a change divides its room, in percent of what is left at each step.
const (
	// The list is all that a large change gets, so it comes first.
	summariesPercent = 60
	// The lines that still use a broken name are the likeliest faults.
	brokenPercent = 50
	// An agent has its own change in mind, and what that affects is news.
	hunksPercent = 50
)

// What an automatic budget gives to each part of a change, in tokens.
const (
	brokenAllowance = 6000
	hunksAllowance  = 2000
	// Each further file adds this much for its hunks, so that a branch of a few files is still shown whole.
	hunksPerFile = 500
	// Past this a change is better read in parts, by its list.
	mostHunksAllowance = 10_000
	touchedAllowance   = 500
)

// leastChangeTokens is a change's best evidence: the ledger is refused rather than leave it less.
const leastChangeTokens = 1500

// changeHeaderTokens is the header's sentences on a change, and the heads of its sections.
const changeHeaderTokens = 130

// admit lists the change, and admits its lines and what it affects.
func (s *report) admit() {
	s.unedited = claim.Unedited{}
	s.Spend(changeHeaderTokens)
	room := s.Room()
	if s.Coverage == claim.CoverAtoms && room.Left() < leastChangeTokens {
		room = s.Unbounded().AtMost(leastChangeTokens)
	}
	s.Remark(completeness(s.Change))
	s.Say(s.count)
	s.Say(func() claim.Claim { return s.removed })
	s.summariseChange(room.Share(summariesPercent))
	s.admitBroken(room.Share(brokenPercent).Allow(brokenAllowance))
	s.admitHunks(room.Share(hunksPercent).Allow(min(hunksAllowance+hunksPerFile*(len(s.Change.Files)-1), mostHunksAllowance)))
	s.admitTouched(room.Share(15).Allow(touchedAllowance))
	switch { // what is left is for the intent's own question
	case s.affected.hasNoCode():
		room = room.Share(15).Allow(affectedAllowance / 8)
	case s.affected.isReportWithDiff():
		room = room.Share(15).Allow(affectedAllowance / 4)
	case s.Asks:
		room = room.Share(60).Allow(affectedAllowance)
	default:
		room = room.Allow(affectedAllowance)
	}
	s.admitAffected(room)
}

func completeness(c *change.Change) string {
	text := "Complete: the change's files, each named or only counted by folder. Ranked, and not complete: what it may affect."
	if c.Uncompared > 0 {
		text += " Not compared: " + prose.Count(c.Uncompared, "path") + ", such as symlinks, submodules and files over 8 MiB."
	}
	return text
}

// summariseChange lists every file in the most detail that fits under limit.
func (s *report) summariseChange(all plan.Room) {
	c := &s.said
	details := []struct {
		definitions int
		withLines   bool
	}{{math.MaxInt, true}, {math.MaxInt, false}, {30, false}, {8, false}, {2, false}, {0, false}}
	// Beyond this the numbers of the changed lines cost more than they tell.
	const longestWithLines = 2000
	for i, detail := range details {
		room, folders := all.Left(), 0
		if detail.withLines {
			room = min(room, longestWithLines)
		}
		if i == len(details)-1 {
			folders = max(1, room/4/format.FolderTokens)
		}
		cost := folders * format.FolderTokens
		c.Summaries = nil
		for _, f := range s.Change.Files {
			line := f.Summary(detail.definitions, detail.withLines)
			if n := tokens.Count(line) + 1; cost+n <= room {
				cost, c.Summaries = cost+n, append(c.Summaries, line)
			} else {
				break
			}
		}
		if len(c.Summaries) < len(s.Change.Files) && folders == 0 {
			continue
		}
		var rest []string
		for _, f := range s.Change.Files[len(c.Summaries):] {
			rest = append(rest, f.Path)
		}
		c.Folders = plan.Fold(rest, max(1, folders), false)
		s.Spend(cost)
		return
	}
}

// admitHunks shows whole hunks, old side and new, those of the source
// first, and the smallest first so that one large hunk does not crowd out the rest.
func (s *report) admitHunks(room plan.Room) {
	type piece struct {
		file, start, end int
		old              claim.OldLines
		oldTokens        int
	}
	var pieces []piece
	for _, f := range s.Change.Files {
		for _, h := range f.Hunks {
			old := ""
			if s.Change.Base != "" { // an agent has the diff that it pasted
				old = f.OldText(h)
			}
			// Held lines count whether or not their hunk is shown again.
			if old != "" && s.Held.Has(held.Key(f.Path, old)) {
				s.said.OldShown += lines.Of(old).Count()
				old = ""
			}
			if f.Tree == nil {
				continue
			}
			at := f.InTree(h)
			x := piece{file: s.fileOf(f), old: claim.OldLines{Path: f.Path, Before: at.Start, Text: old}}
			around := plan.Around(f.Tree.Lines, at)
			x.start, x.end = around.Start, around.End
			if old != "" {
				x.oldTokens = tokens.Count(x.old.Text) + s.PathTokens(x.file) + format.VerbatimTokens
			}
			pieces = append(pieces, x)
		}
	}
	size := func(x piece) int { return x.oldTokens + s.Files[x.file].TokensOf(x.start, max(x.start-1, x.end)) }
	order := make([]int, len(pieces))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(s.Files[pieces[a].file].Index.Role, s.Files[pieces[b].file].Index.Role), size(pieces[a])-size(pieces[b]))
	})
	admitted := make([]bool, len(pieces))
	for _, i := range order {
		x := pieces[i]
		admitted[i] = room.Fits(x.oldTokens) && (x.end < x.start || admitWithin(room.Plus(-x.oldTokens), x.file, x.start, x.end, "the change is here"))
		if admitted[i] {
			s.Spend(x.oldTokens)
		}
	}
	for i, x := range pieces {
		if admitted[i] && x.old.Text != "" {
			s.said.OldShown += lines.Of(x.old.Text).Count()
			s.removed = append(s.removed, x.old)
		}
	}
}

// admitTouched shows the changed definitions whole, shortest first, and of the others their signatures.
func (s *report) admitTouched(room plan.Room) {
	const reason = "the change touches it"
	var touched []plan.Candidate
	for _, f := range s.Change.Files {
		for _, t := range f.Definitions {
			if f.Tree == nil || t.Touch == change.Removed || t.Inner {
				continue
			}
			// Its lines in the tree are others if the diff is not applied.
			if i := slices.IndexFunc(f.Tree.Definitions(), func(d segment.Definition) bool {
				return d == t.Definition || f.Pending && change.Qualified(d) == change.Qualified(t.Definition)
			}); i >= 0 {
				d := f.Tree.Definitions()[i]
				touched = append(touched, plan.Candidate{File: s.fileOf(f), Range: lines.Range{Start: d.Line, End: d.End}})
			}
		}
	}
	slices.SortStableFunc(touched, func(a, b plan.Candidate) int { return s.Size(a) - s.Size(b) })
	for _, x := range touched {
		admitWithin(room, x.File, x.Start, x.Start, reason)
	}
	for _, x := range touched {
		admitWithin(room, x.File, x.Start, x.End, reason)
	}
}

// count completes the claim on the change with what is shown of it.
func (s *report) count() claim.Claim {
	c := s.said
	c.Files, c.From = len(s.Change.Files), "in the pasted diff"
	if s.Change.Base != "" {
		c.From = fmt.Sprintf("since commit %.10s", s.Change.Base)
	}
	if s.Change.IsMergeBase {
		c.From += ", the merge base"
	}
	for _, f := range s.Change.Files {
		added, removed := f.Counts()
		c.Added, c.Removed = c.Added+added, c.Removed+removed
		for _, h := range f.Hunks {
			for line := h.Now.Start; line <= h.Now.End && f.Tree != nil && !f.Pending; line++ {
				if s.InView(plan.Line{File: s.fileOf(f), Number: line}) {
					c.NewShown++
				}
			}
		}
	}
	return c
}
