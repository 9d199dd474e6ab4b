package plan

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"resident/internal/answer/analogy"
	"resident/internal/answer/held"
	"resident/internal/answer/overview"
	"resident/internal/base/lines"
	"resident/internal/base/parallel"
	"resident/internal/format"
	"resident/internal/rank"
	"resident/internal/rank/intent"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
)

// Input is what there is to plan from.
type Input struct {
	Snapshot *snapshot.Snapshot
	Intent   *intent.Intent
	// Rulings are on Snapshot.Resident.
	Rulings []Ruling
	// Held is what need not be sent again. It may be nil.
	Held *held.Context
	// Change is part of the intent, or nil. Asks is then set if the intent has a question of its own too.
	Change *change.Change
	Asks   bool
	// Helpers adds the constants and short functions that the best evidence uses, even if they were dropped.
	Helpers bool
	// Guard keeps whole every segment that shares an atom with the intent.
	Guard bool
	// Survey, if set, is what to make an overview of, in place of evidence.
	Survey *overview.Survey
}

// A Ruling is the judge's word on the segments of one file.
type Ruling struct {
	// Scores is nil for a file that was too far from the intent to be scored.
	Scores []rank.Score
	// Bodies holds, by segment, what a model wrote in its place.
	Bodies map[int]Body
}

// A Body is a model's shorter form of a pack: neighbouring segments that were sent to it together.
type Body struct {
	lines.Range
	Text string
	// Incidental is set for a segment that was sent only because its neighbour was.
	Incidental bool
}

// Share returns the file's part of the answer, in no particular unit.
func (r Ruling) Share(f *snapshot.Analysed) float64 {
	share := 0.0
	for i, s := range r.Scores {
		share += s.Worth * float64(f.Index.Segments[i].Bytes)
	}
	return share
}

func (r Ruling) score(segment int) rank.Score {
	if r.Scores == nil {
		return rank.Score{}
	}
	return r.Scores[segment]
}

// A Planner makes plans of any size from one ruling.
type Planner struct {
	Input
	files []*snapshot.Analysed
	// candidates are all the relevant evidence, in the order of admission, and
	// best are the few that a residency cannot do without.
	candidates, best []candidate
	// named are the definitions that a question asks about, and helpers those that the best evidence uses.
	named, helpers []candidate
	lookup         intent.Lookup
	// absent are those of wordsAsked words that the tree lacks.
	absent     []string
	wordsAsked int
	// heldFiles is by file, and nil if nothing is held.
	heldFiles  []held.File
	mentions   []mention
	symbols    []resolved
	unsearched int
	exemplars  []analogy.Exemplar
	affected
	// shares is each file's part of the answer, and nearest orders the files by it.
	shares  []float64
	nearest []int
	// pathCosts caches pathTokens.
	pathCosts []int32
}

// New prepares to plan.
func New(ctx context.Context, in Input) (*Planner, error) {
	p := &Planner{Input: in, files: in.Snapshot.Resident}
	p.pathCosts = make([]int32, len(p.files))
	p.shares, p.nearest = make([]float64, len(p.files)), make([]int, len(p.files))
	for i, f := range p.files {
		p.nearest[i], p.shares[i] = i, in.Rulings[i].Share(f)
	}
	if in.Survey != nil {
		p.orderForOverview()
	}
	slices.SortFunc(p.nearest, func(a, b int) int { return cmp.Or(cmp.Compare(p.shares[b], p.shares[a]), a-b) })
	if err := p.collectCandidates(ctx); err != nil {
		return nil, err
	}
	if in.Held != nil {
		p.heldFiles = make([]held.File, len(p.files))
		for i, f := range p.files {
			p.heldFiles[i] = in.Held.Of(f)
		}
	}
	if in.Survey != nil {
		return p, nil
	}
	if in.Intent.Lookup == intent.NoLookup {
		p.absent, p.wordsAsked = rank.Absent(in.Intent, in.Snapshot.Indexed())
	}
	if in.Helpers {
		p.findHelpers()
	}
	if err := p.findMentions(ctx); err != nil {
		return nil, err
	}
	if err := p.findSymbols(ctx); err != nil {
		return nil, err
	}
	p.showQuoted()
	p.settleLookup()
	if err := p.findAffected(ctx); err != nil {
		return nil, err
	}
	var err error
	p.exemplars, err = analogy.Find(ctx, in.Snapshot, in.Intent)
	// "On no line" would deny a model that the tree spells in other ways.
	p.mentions = slices.DeleteFunc(p.mentions, func(m mention) bool {
		return len(m.lines)+m.inSkipped == 0 && slices.ContainsFunc(p.exemplars, func(e analogy.Exemplar) bool {
			return e.Name == m.name && len(e.Holders) > 0
		})
	})
	return p, err
}

func (p *Planner) held(file int) held.File {
	if p.heldFiles == nil {
		return held.File{}
	}
	return p.heldFiles[file]
}

func (p *Planner) size(x candidate) int { return p.files[x.file].TokensOf(x.start, x.end) }

func (p *Planner) pathTokens(file int) int {
	if p.pathCosts[file] == 0 {
		p.pathCosts[file] = int32(format.EntryTokens(p.files[file].Path))
	}
	return int(p.pathCosts[file])
}

// LedgerTokens estimates the block of file i with nothing shown, and every atom listed that is not held.
func (p *Planner) LedgerTokens(i int) int {
	f, h := p.files[i], p.held(i)
	switch {
	case h.Complete:
		return 0
	case f.Text == "":
		return format.HeadTokens + p.pathTokens(i) + format.EmptyTokens
	}
	atoms := f.Ledger().Tokens()
	if owed := f.Ledger().Owed; len(owed) > 0 {
		atoms = atoms * len(h.Lacking(owed, f.Lines)) / len(owed)
	}
	return format.HeadTokens + p.pathTokens(i) + format.TombstoneTokens + atoms
}

// Share returns file i's part of the answer, in no particular unit.
func (p *Planner) Share(i int) float64 { return p.shares[i] }

// Ledger estimates the cost of every atom. It may stop early once past limit,
// which spares a graded build from extracting atoms that it will not show.
func (p *Planner) Ledger(ctx context.Context, limit int) (int, error) {
	var total atomic.Int64
	err := parallel.Each(ctx, len(p.files), nil, func(i int) error {
		if total.Load() <= int64(limit) {
			total.Add(int64(p.LedgerTokens(p.nearest[i])))
		}
		return nil
	})
	return int(total.Load()), err
}

// Evidence estimates the cost of the evidence that matters: the best candidates
// that hold nine tenths of the relevant ones' share. The last tenth often costs
// as much as all the rest.
func (p *Planner) Evidence() int {
	size := func(x candidate) int { return p.size(x) + format.VerbatimTokens }
	share := 0.0
	for _, x := range p.candidates {
		share += x.score * float64(size(x))
	}
	total, tail := 0, share/10
	for _, x := range p.candidates {
		if share < tail && !x.guarded {
			break
		}
		total, share = total+size(x), share-x.score*float64(size(x))
	}
	return total
}

// A graded residency gives its evidence at most this much of the room. The
// rest maps the tree, which is what tells the agent where else to look.
const gradedEvidencePercent = 85

// Plan fills room tokens, less the header. What the coverage requires and the
// best evidence are always included, so a room of 0 gives the smallest plan.
func (p *Planner) Plan(goal Goal, room int) *Plan {
	plan := &Plan{Goal: goal, Absent: p.absent, Weak: p.isWeak()}
	plan.Changed, plan.Gone = p.Held.Changes(p.Snapshot)
	s := &selection{Planner: p, Goal: goal, shown: map[int]*shown{}, lineOwners: map[string]int{}, listed: map[int]bool{}}
	// Leads take the place of the list of what did not fit, and of the map.
	withLeads, accounted := goal.Auto || p.Held != nil, p.Held.Accounts(p.Snapshot)
	if goal.Coverage != CoverEvidence && !accounted {
		s.spent += p.accountForSkipped(plan, room)
	}
	if goal.Coverage == CoverAtoms {
		for i := range p.files {
			s.spent += p.LedgerTokens(i)
		}
	}
	unfitLimit := unfitEntries(room - s.spent)
	next := unfitLimit * format.UnfitTokens
	if withLeads {
		next = min(p.allowance().leads, max(0, room-s.spent)/4)
	}
	notes := next + len(p.mentions)*format.MentionTokens
	limit := room - notes
	if goal.Coverage == CoverGraded && !withLeads {
		limit = s.spent + (limit-s.spent)*gradedEvidencePercent/100
	}
	if goal.Coverage != CoverEvidence {
		s.spent += p.summarise(plan, (limit-s.spent)/summaryShare, goal.Coverage == CoverAtoms && !withLeads)
	}
	before := s.spent
	if p.Survey != nil {
		plan.Overview, plan.Tight = s.admitOverview(limit)
	} else {
		plan.Change, plan.Tight = s.admitChange(limit)
		plan.Tight = s.admitEvidence(limit) || plan.Tight
	}
	plan.Evidence = s.spent - before + s.spared

	var depths []Depth
	switch {
	case goal.Coverage == CoverAtoms:
		depths = slices.Repeat([]Depth{DepthAtoms}, len(p.files))
	case goal.Coverage == CoverEvidence:
		depths = slices.Repeat([]Depth{DepthNone}, len(p.files))
	case !withLeads:
		depths, plan.Folders = s.grade(room - notes - s.spent)
	}
	if withLeads {
		plan.Leads, plan.HeldLeads = s.leads(next)
		plan.Held = s.takeOutHeld()
	} else {
		plan.Unfit, plan.UnfitCount = s.unfit(unfitLimit)
	}
	if depths == nil {
		depths, plan.Folders = s.countByFolder(accounted)
	}
	plan.Files, plan.First, plan.Spent = s.layOut(depths), s.first, s.spent+notes
	plan.Mentions, plan.Unsearched = s.reportMentions() // last, since laying out shows a few more lines
	plan.Symbols, plan.Possible = s.reportSymbols()
	plan.Analogies = s.reportExemplars()
	s.reportChange(plan.Change)
	return plan
}
