// Package plan decides what a residency shows of each file, within a number of tokens.
//
// A kind of answer lays itself out on a [Sheet], which applies the budget, the coverage and what the agent
// holds. The sheet works on estimates: the engine counts the rendered text, and plans again with less or
// more room until the two agree.
package plan

import (
	"slices"

	"resident/internal/answer/claim"
	"resident/internal/snapshot"
	"resident/ledger"
)

// A Goal is what a plan is for.
type Goal struct {
	Coverage claim.Level
	// Budget is the most tokens that the residency may take.
	Budget int
	// Auto stops the evidence where more is unlikely to pay.
	Auto bool
}

// A LayOut puts one answer on a sheet. It is called once for each size that is tried, so it must be quick,
// and must change nothing but the sheet.
type LayOut func(*Sheet)

// A Plan is a residency before it is rendered.
type Plan struct {
	Goal
	// Covers is what the header claims.
	Covers claim.Coverage
	// Remarks are sentences for the header. They advise, and hold no text from the tree.
	Remarks []string
	// Files are the resident files: those with evidence, best first, then the rest by path.
	Files []File
	// The claims stand Before the evidence, After it, and Last, where they account for the rest of the tree.
	Before, After, Last []claim.Claim
	// First are the best few passages, and Leads those that rank next after the evidence.
	First, Leads []claim.Place
	// Weak is set when little ties the evidence to the intent.
	Weak bool

	// Spent is the estimated size, and Evidence the part of it that the kind chose.
	Spent, Evidence int
	// Tight is set when a larger budget would show more evidence.
	Tight bool
	// Unshown counts the ranked candidates that are not shown whole, and Missed adds up their probabilities.
	Unshown int
	Missed  float64
	// Ceiling, if set, is the size that this answer should keep under where its budget is automatic.
	Ceiling int
}

// Sections returns every claim but the files' blocks, in order.
func (p *Plan) Sections() []claim.Claim { return slices.Concat(p.Before, p.After, p.Last) }

// Depth is how much of a file is accounted for, besides its shown lines.
type Depth string

// The depths, from most to least.
const (
	DepthAtoms  Depth = "atoms"
	DepthName   Depth = "name"
	DepthFolder Depth = "folder"
	DepthNone   Depth = "none"
)

// A File is the plan for one resident file.
type File struct {
	*snapshot.Analysed
	Depth Depth
	// Spans cover every line once. They are nil where the file has no block.
	Spans []Span
	// Evidence is set when any span is not a tombstone.
	Evidence bool
	// ListsAtoms is set when its block has tombstones, and SomeHeld when they leave out atoms that the agent holds.
	ListsAtoms, SomeHeld bool
}

// Form is how a span is shown.
type Form string

// The forms.
const (
	Verbatim   Form = "verbatim"
	Compressed Form = "compressed"
	Tombstone  Form = "tombstone"
)

// A Span is a run of lines in one form.
type Span struct {
	Start, End int
	Form       Form
	// Atoms are those that the span lists.
	Atoms []ledger.Atom
	// Body is the text of a compressed span.
	Body string
	// Why says what admitted a span that is not a tombstone.
	Why []string
}

// FollowUpTokens is the ceiling of a follow-up, which should cost no more than a question does.
const FollowUpTokens = 5800

// Plan fills room tokens, less the header. What the coverage requires and the
// best evidence are always included, so a room of 0 gives the smallest plan.
func (in *Input) Plan(goal Goal, room int, layOut LayOut) *Plan {
	s := &Sheet{Input: in, Goal: goal, limit: room, shown: map[int]*shown{}, lineOwners: map[string]int{}}
	if in.Held != nil {
		s.Ceiling = FollowUpTokens
	}
	if goal.Coverage == claim.CoverAtoms {
		for i := range in.Files {
			s.spent += in.LedgerTokens(i)
		}
	}
	skipped, summaries := s.accountForSkipped(), s.summarise()
	before := s.spent
	layOut(s)
	evidence := s.spent - before
	if goal.Coverage == claim.CoverGraded && !goal.Auto && !s.tight && in.Held == nil {
		s.deepen()
	}

	p := &Plan{
		Goal: goal, First: s.first, Weak: s.Weak, Ceiling: s.Ceiling, Tight: s.tight,
		Evidence: evidence, Spent: s.spent - s.spared + room - s.limit,
	}
	s.chooseLeads(p)
	held := s.takeOutHeld()
	p.Files = s.layOutFiles() // which shows a few more lines, so what counts them comes after
	if len(held)+countShown(p.Files) > 1 {
		p.Before = append(p.Before, claim.Places{Head: claim.FirstHead, List: s.first})
	}
	for _, say := range s.before {
		p.Before = append(p.Before, say())
	}
	changed, gone := in.Held.Changes(in.Snapshot)
	p.Before = append(p.Before, claim.Stale{Changed: changed, Gone: gone},
		claim.Places{Head: claim.HeldHead, List: held})
	p.After = slices.Concat(s.after, []claim.Claim{claim.Places{Head: claim.LeadsHead, List: p.Leads}})
	p.Last = []claim.Claim{s.accountForResident(p), skipped, summaries, claim.CaveatsOf(in.Caveats)}
	for _, claims := range []*[]claim.Claim{&p.Before, &p.After, &p.Last} {
		*claims = slices.DeleteFunc(*claims, func(c claim.Claim) bool { return len(c.Write().Items) == 0 })
	}
	p.Remarks = s.remarks
	return p
}

func countShown(files []File) (spans int) {
	for _, f := range files {
		for _, s := range f.Spans {
			if s.Form != Tombstone {
				spans++
			}
		}
	}
	return spans
}
