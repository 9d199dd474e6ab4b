package plan

import (
	"cmp"
	"math"
	"slices"

	"resident/internal/answer/held"
	"resident/internal/base/lines"
	"resident/internal/base/tokens"
	"resident/internal/format"
	"resident/internal/snapshot/change"
	"resident/segment"
)

// A Change is what a plan says of the change that it is about.
type Change struct {
	*change.Change
	// Summaries has a line for each of the first files, and Folders counts the others.
	Summaries []string
	Folders   []Entry
	// Old are the removed lines that are shown.
	Old []OldLines
	// NewShown and OldShown count the added and the removed lines that are shown or held.
	NewShown, OldShown int
	// Uses reports on the broken names, less Unreported others.
	Uses       []Mention
	Unreported int
	// Unedited has, by path, the lines of the rarer broken names that are outside the change.
	Unedited map[string][]int
}

// OldLines are what a hunk removed, before a line of the tree.
type OldLines struct {
	Path   string
	Before int
	Text   string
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

// admitChange lists the change, and admits its lines and what it affects. It is nil without one.
func (s *selection) admitChange(limit int) (c *Change, tight bool) {
	if s.Change == nil {
		return nil, false
	}
	c = &Change{Change: s.Change, Unedited: map[string][]int{}}
	s.spent += changeHeaderTokens
	if s.Coverage == CoverAtoms {
		limit = max(limit, s.spent+leastChangeTokens)
	}
	share := func(percent, allowance int) int {
		room := max(0, limit-s.spent) * percent / 100
		if s.Auto {
			room = min(room, allowance)
		}
		return s.spent + room
	}
	whole := s.summariseChange(c, share(summariesPercent, math.MaxInt))
	whole = s.admitBroken(c, share(brokenPercent, brokenAllowance)) && whole
	whole = s.admitHunks(c, share(hunksPercent, min(hunksAllowance+hunksPerFile*(len(c.Files)-1), mostHunksAllowance))) && whole
	s.admitTouched(share(15, touchedAllowance))
	var affected int
	switch { // what is left is for the intent's own question
	case s.hasNoCode():
		affected = share(15, affectedAllowance/8)
	case s.isReportWithDiff():
		affected = share(15, affectedAllowance/4)
	case s.Asks:
		affected = share(60, affectedAllowance)
	default:
		affected = share(100, affectedAllowance)
	}
	whole = s.admitAffected(affected) && whole
	return c, !whole && !s.Auto
}

// summariseChange lists every file in the most detail that fits under limit.
func (s *selection) summariseChange(c *Change, limit int) (whole bool) {
	details := []struct {
		definitions int
		withLines   bool
	}{{math.MaxInt, true}, {math.MaxInt, false}, {30, false}, {8, false}, {2, false}, {0, false}}
	// Beyond this the numbers of the changed lines cost more than they tell.
	const longestWithLines = 2000
	for i, detail := range details {
		room, folders := limit-s.spent, 0
		if detail.withLines {
			room = min(room, longestWithLines)
		}
		if i == len(details)-1 {
			folders = max(1, room/4/format.FolderTokens)
		}
		cost := folders * format.FolderTokens
		c.Summaries = nil
		for _, f := range c.Files {
			line := f.Summary(detail.definitions, detail.withLines)
			if n := tokens.Count(line) + 1; cost+n <= room {
				cost, c.Summaries = cost+n, append(c.Summaries, line)
			} else {
				break
			}
		}
		if len(c.Summaries) < len(c.Files) && folders == 0 {
			continue
		}
		var rest []string
		for _, f := range c.Files[len(c.Summaries):] {
			rest = append(rest, f.Path)
		}
		c.Folders, s.spent = fold(rest, max(1, folders), false), s.spent+cost
		return i <= 1
	}
	return false
}

// admitHunks shows whole hunks, old side and new, those of the source
// first, and the smallest first so that one large hunk does not crowd out the rest.
func (s *selection) admitHunks(c *Change, limit int) (whole bool) {
	type piece struct {
		file, start, end int
		old              OldLines
		oldTokens        int
	}
	var pieces []piece
	for _, f := range c.Files {
		for _, h := range f.Hunks {
			old := ""
			if c.Base != "" { // an agent has the diff that it pasted
				old = f.OldText(h)
			}
			// Held lines count whether or not their hunk is shown again.
			if old != "" && s.Held.HasOld(held.OldKey(f.Path, old)) {
				c.OldShown += lines.Of(old).Count()
				old = ""
			}
			if f.Tree == nil {
				continue
			}
			at := f.InTree(h)
			x := piece{file: s.fileOf(f), old: OldLines{Path: f.Path, Before: at.Start, Text: old}}
			x.start, x.end = around(f.Tree.Lines, at)
			if old != "" {
				x.oldTokens = tokens.Count(x.old.Text) + s.pathTokens(x.file) + format.VerbatimTokens
			}
			pieces = append(pieces, x)
		}
	}
	size := func(x piece) int { return x.oldTokens + s.files[x.file].TokensOf(x.start, max(x.start-1, x.end)) }
	order := make([]int, len(pieces))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(s.files[pieces[a].file].Index.Role, s.files[pieces[b].file].Index.Role), size(pieces[a])-size(pieces[b]))
	})
	admitted := make([]bool, len(pieces))
	for _, i := range order {
		x := pieces[i]
		admitted[i] = s.spent+x.oldTokens <= limit && (x.end < x.start || s.admitWithin(x.file, x.start, x.end, limit-x.oldTokens, "the change is here"))
		if admitted[i] {
			s.spent += x.oldTokens
		}
	}
	for i, x := range pieces {
		if admitted[i] && x.old.Text != "" {
			c.OldShown += lines.Of(x.old.Text).Count()
			c.Old = append(c.Old, x.old)
		}
	}
	return !slices.Contains(admitted, false)
}

// admitTouched shows the changed definitions whole, shortest first, and of the others their signatures.
func (s *selection) admitTouched(limit int) {
	const reason = "the change touches it"
	var touched []candidate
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
				touched = append(touched, candidate{file: s.fileOf(f), start: d.Line, end: d.End})
			}
		}
	}
	slices.SortStableFunc(touched, func(a, b candidate) int { return s.size(a) - s.size(b) })
	for _, x := range touched {
		s.admitWithin(x.file, x.start, x.start, limit, reason)
	}
	for _, x := range touched {
		s.admitWithin(x.file, x.start, x.end, limit, reason)
	}
}

// reportChange counts what is shown. It comes after laying out, which shows a few more lines.
func (s *selection) reportChange(c *Change) {
	if c == nil {
		return
	}
	isHidden := func(file, line int) bool { return !s.isVerbatim(file, line, line) && !s.held(file).Has(line, line) }
	for _, f := range c.Files {
		for _, h := range f.Hunks {
			for line := h.Now.Start; line <= h.Now.End && f.Tree != nil && !f.Pending; line++ {
				if !isHidden(s.fileOf(f), line) {
					c.NewShown++
				}
			}
		}
	}
	for _, name := range s.broken[:len(s.broken)-c.Unreported] {
		m := Mention{Name: name.Text, Lines: len(name.Lines) + name.InSkipped, Hidden: name.InSkipped, InSkipped: name.InSkipped}
		for _, l := range name.Lines {
			if isHidden(l.File, l.Number) {
				m.Hidden++
			}
		}
		c.Uses = append(c.Uses, m)
	}
}
