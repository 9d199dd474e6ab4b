package plan

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"resident/internal/base/parallel"
	"resident/internal/base/tokens"
	"resident/internal/rank/intent"
	"resident/internal/snapshot"
	"resident/judge"
)

// What labels cost, in tokens.
const (
	headerTokens    = 3  // "# " and the line's end, around a path
	verbatimTokens  = 8  // "[10-40] verbatim"
	tombstoneTokens = 11 // "[10-40@123456789012]"
	depthTokens     = 4  // "(definitions)"
	emptyTokens     = 1  // "(empty)"
)

// Input is what there is to plan from.
type Input struct {
	Snapshot *snapshot.Snapshot
	Intent   string
	// Verdicts are on Snapshot.Resident.
	Verdicts [][]judge.Verdict
	// Guard keeps whole every segment that shares an atom with the intent.
	Guard bool
}

// A Planner makes plans of any size from one ruling.
type Planner struct {
	Input
	files  []*snapshot.File
	intent intent.Intent
	// pieces are all the relevant evidence, in the order of admission, and
	// best are the few that a residency cannot do without.
	pieces, best []piece
	mentions     []mention
	unsearched   int
	// shares is each file's part of the answer, and nearest orders the files by it.
	shares  []float64
	nearest []int
	// pathCosts caches pathTokens.
	pathCosts []int32
}

// New prepares to plan.
func New(ctx context.Context, in Input) (*Planner, error) {
	p := &Planner{Input: in, files: in.Snapshot.Resident, intent: intent.Parse(in.Intent)}
	p.pathCosts = make([]int32, len(p.files))
	p.shares, p.nearest = make([]float64, len(p.files)), make([]int, len(p.files))
	for i, f := range p.files {
		p.nearest[i], p.shares[i] = i, f.Share(in.Verdicts[i])
	}
	slices.SortFunc(p.nearest, func(a, b int) int { return cmp.Or(cmp.Compare(p.shares[b], p.shares[a]), a-b) })
	if err := p.collectPieces(ctx); err != nil {
		return nil, err
	}
	return p, p.findMentions(ctx)
}

func (p *Planner) pathTokens(file int) int {
	if p.pathCosts[file] == 0 {
		p.pathCosts[file] = int32(tokens.Count(" " + p.files[file].Path))
	}
	return int(p.pathCosts[file])
}

// LedgerTokens estimates the block of file i with nothing shown and every atom listed.
func (p *Planner) LedgerTokens(i int) int {
	if p.files[i].Text == "" {
		return headerTokens + p.pathTokens(i) + emptyTokens
	}
	l := p.files[i].Ledger()
	return headerTokens + p.pathTokens(i) + tombstoneTokens + int(l.Tokens[len(l.Owed)])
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

// Evidence estimates the cost of the evidence that matters: the best pieces
// that hold nine tenths of the relevant ones' share. The last tenth often costs
// as much as all the rest.
func (p *Planner) Evidence() int {
	size := func(x piece) int { return p.files[x.file].TokensOf(x.start, x.end) + verbatimTokens }
	share := 0.0
	for _, x := range p.pieces {
		share += x.score * float64(size(x))
	}
	total, tail := 0, share/10
	for _, x := range p.pieces {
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
// best evidence are always included, so Plan(coverage, 0) is the smallest plan.
func (p *Planner) Plan(coverage Coverage, room int) *Plan {
	plan := &Plan{Coverage: coverage}
	s := &selection{Planner: p, coverage: coverage, shown: map[int]*shown{}}
	if coverage != CoverEvidence {
		s.spent += p.accountForSkipped(plan, room)
	}
	if coverage == CoverAtoms {
		for i := range p.files {
			s.spent += p.LedgerTokens(i)
		}
	}
	unfitLimit := unfitEntries(room - s.spent)
	notes := unfitLimit*unfitTokens + len(p.mentions)*mentionTokens
	limit := room - notes
	if coverage == CoverGraded {
		limit = s.spent + (limit-s.spent)*gradedEvidencePercent/100
	}
	if coverage != CoverEvidence {
		s.spent += p.summarise(plan, (limit-s.spent)/summaryShare)
	}
	plan.Tight = s.admitEvidence(limit)

	depths := make([]Depth, len(p.files))
	switch coverage {
	case CoverAtoms:
		fill(depths, DepthAtoms)
	case CoverEvidence:
		fill(depths, DepthNone)
	case CoverGraded:
		plan.Folders = s.grade(depths, room-notes-s.spent)
	}
	plan.Files = s.layOut(depths)
	plan.Mentions, plan.Unsearched = s.reportMentions(), p.unsearched
	plan.Unfit, plan.UnfitCount = s.unfit(unfitLimit)
	plan.Spent = s.spent + notes
	return plan
}

func fill(depths []Depth, depth Depth) {
	for i := range depths {
		depths[i] = depth
	}
}
