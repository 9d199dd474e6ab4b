package plan

import (
	"cmp"
	"context"
	"slices"

	"resident/internal/base/parallel"
	"resident/internal/base/search"
	"resident/ledger"
	"resident/segment"
)

// A candidate is a run of lines that is admitted whole or not at all.
type candidate struct {
	file, segment int
	start, end    int
	score         float64
	probability   float64
	why           string
	guarded       bool
	body          *Body
}

// bestCandidates is how many candidates count as the best evidence. They stay
// verbatim under a model judge, since the agent will edit from them.
const bestCandidates = 3

func (p *Planner) collectCandidates(ctx context.Context) error {
	guarded, err := p.guarded(ctx)
	if err != nil {
		return err
	}
	for i, f := range p.files {
		if p.Rulings[i].Scores == nil && guarded[i] == nil {
			continue
		}
		for j, s := range f.Segments {
			v := p.Rulings[i].score(j)
			whole := candidate{file: i, segment: j, start: s.Start, end: s.End, score: v.Worth, why: v.Why}
			if body, ok := p.Rulings[i].Bodies[j]; ok {
				whole.body = new(body)
			}
			switch {
			case guarded[i] != nil && guarded[i][j]:
				whole.guarded, whole.body, whole.why = true, nil, "it shares an atom with the intent"
				p.candidates = append(p.candidates, whole)
			case v.Why == "":
			case len(v.Passages) == 0:
				p.candidates = append(p.candidates, whole)
			default:
				for _, passage := range v.Passages {
					whole.start, whole.end, whole.score = passage.Start, passage.End, passage.Score
					p.candidates = append(p.candidates, whole)
				}
			}
		}
	}
	for i := range p.candidates {
		x := &p.candidates[i]
		if x.body == nil && !x.guarded {
			*x = p.withoutLicence(*x)
		}
		if p.isBuilt(x.file) {
			x.score *= builtDiscount
		}
	}
	p.candidates = slices.DeleteFunc(p.candidates, func(x candidate) bool { return x.start > x.end })
	slices.SortFunc(p.candidates, func(a, b candidate) int {
		if a.guarded != b.guarded {
			if a.guarded {
				return -1
			}
			return 1
		}
		return cmp.Or(cmp.Compare(b.score, a.score), a.file-b.file, a.start-b.start)
	})
	p.weigh()
	p.pickBest()
	p.dropIncidental()
	return nil
}

// pickBest goes by share of the answer, not by score, which favours the small.
func (p *Planner) pickBest() {
	share := func(x candidate) float64 { return x.score * float64(p.size(x)) }
	for i, x := range p.candidates {
		if p.size(x) > segment.MaxTokens {
			continue // one enormous line must not force a refusal
		}
		if len(p.best) == bestCandidates && max(0, share(x)) <= share(p.best[bestCandidates-1]) {
			continue // without its imports it would only be less
		}
		if rest := p.withoutImports(x); rest.start <= rest.end {
			x = rest
		} else if len(p.best) > 0 || i < len(p.candidates)-1 {
			continue
		}
		x.body = nil
		p.best = append(p.best, x)
		slices.SortStableFunc(p.best, func(a, b candidate) int { return cmp.Compare(share(b), share(a)) })
		p.best = p.best[:min(len(p.best), bestCandidates)]
	}
}

// dropIncidental deals with a body that covers some of the best evidence. That
// evidence stays verbatim, so the body cannot be used and its other segments
// would be shown in full. The incidental ones are not worth that.
func (p *Planner) dropIncidental() {
	p.candidates = slices.DeleteFunc(p.candidates, func(x candidate) bool {
		return x.body != nil && x.body.Incidental && slices.ContainsFunc(p.best, func(b candidate) bool {
			return b.file == x.file && x.body.Start <= b.start && b.end <= x.body.End
		})
	})
}

// guarded marks the segments that hold an atom of the intent.
func (p *Planner) guarded(ctx context.Context) ([][]bool, error) {
	marks := make([][]bool, len(p.files))
	if !p.Guard {
		return marks, nil
	}
	var queries []search.Query
	for _, a := range ledger.Extract(ledger.Source{Path: "intent.txt", Text: p.Intent.Text}) {
		queries = append(queries, search.Word(a.Text))
	}
	return marks, parallel.Each(ctx, len(p.files), nil, func(i int) error {
		f := p.files[i]
		marks[i] = make([]bool, len(f.Segments))
		for _, q := range queries {
			for _, line := range f.Matches(q) {
				marks[i][f.SegmentAt(line)] = true
			}
		}
		return nil
	})
}
