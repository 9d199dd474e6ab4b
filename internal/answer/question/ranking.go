package question

import (
	"cmp"
	"context"
	"math"
	"slices"

	"resident/internal/answer/plan"
	"resident/internal/base/lines"
	"resident/internal/base/parallel"
	"resident/internal/base/search"
	"resident/judge"
	"resident/ledger"
	"resident/segment"
)

// A passage is a candidate with the judge's word on it.
type passage struct {
	plan.Candidate
	// score is its worth for each byte.
	score   float64
	guarded bool
	// incidental is set if a model was sent it only because its neighbour was.
	incidental bool
}

// rank turns the verdicts into the candidates, best first.
func (e *Evidence) rank(ctx context.Context) error {
	guarded, err := e.guardedSegments(ctx)
	if err != nil {
		return err
	}
	var all []passage
	for i := range e.Files {
		for j := range e.Verdicts[i] {
			all = e.appendPassages(all, i, j, guarded[i][j])
		}
	}
	slices.SortFunc(all, func(a, b passage) int {
		if a.guarded != b.guarded {
			if a.guarded {
				return -1
			}
			return 1
		}
		return cmp.Or(cmp.Compare(b.score, a.score), a.File-b.File, a.Start-b.Start)
	})
	// Probabilities add up to 1, whatever scale the judge scores on.
	total := math.SmallestNonzeroFloat64
	for i, p := range all {
		all[i].Probability = max(0, p.score) * float64(len(e.Files[p.File].Lines.Slice(p.Start, p.End)))
		total += all[i].Probability
	}
	for i := range all {
		all[i].Probability /= total
	}
	e.Best = e.pickBest(all)
	for _, p := range all {
		// The best stay verbatim, so a body that covers one of them cannot be used, and its other segments
		// would be shown in full. The incidental ones are not worth that.
		covers := func(b plan.Candidate) bool {
			return b.File == p.File && p.Body.Start <= b.Start && b.End <= p.Body.End
		}
		if p.incidental && slices.ContainsFunc(e.Best, covers) {
			continue
		}
		if e.Ranked = append(e.Ranked, p.Candidate); p.guarded {
			e.guarded++
		}
	}
	return nil
}

// appendPassages adds the passages of one segment, if it is relevant.
func (e *Evidence) appendPassages(all []passage, file, segment int, guarded bool) []passage {
	v := &e.Verdicts[file][segment]
	if !guarded && !v.Relevant() {
		return all
	}
	whole, parts := e.Files[file].Segments[segment], v.Passages
	p := passage{Candidate: plan.Candidate{File: file, Why: cmp.Or(v.Why, "the judge kept it")}, guarded: guarded}
	if guarded {
		p.Why, parts = "it shares an atom with the intent", nil
	} else if v.Outcome == judge.Kept && v.Compressed != nil {
		p.Body, p.incidental = v.Compressed, v.Prior == judge.Dropped
	}
	if len(parts) == 0 {
		parts = []judge.Passage{{Start: whole.Start, End: whole.End, Score: v.Score}}
	}
	for _, part := range parts {
		p.Range, p.score = lines.Range{Start: part.Start, End: part.End}, part.Score
		if p.Body == nil && !guarded {
			p.Candidate = WithoutLicence(e.Input, p.Candidate)
		}
		if e.IsBuilt(file) {
			p.score *= builtDiscount
		}
		if p.Start <= p.End {
			all = append(all, p)
		}
	}
	return all
}

// pickBest returns the few passages with the largest part of the answer. The score would favour the small.
// They stay verbatim under a model judge, since the agent will edit from them.
func (e *Evidence) pickBest(all []passage) (best []plan.Candidate) {
	const most = 3
	share := func(p passage) float64 { return p.score * float64(len(e.Files[p.File].Lines.Slice(p.Start, p.End))) }
	var picked []passage
	for i, p := range all {
		if e.Size(p.Candidate) > segment.MaxTokens {
			continue // one enormous line must not force a refusal
		}
		if len(picked) == most && max(0, share(p)) <= share(picked[most-1]) {
			continue // and it would only lose by having its imports taken off
		}
		if rest := e.withoutImports(p.Candidate); rest.Start <= rest.End {
			p.Candidate = rest
		} else if len(picked) > 0 || i < len(all)-1 {
			continue // it is only imports, and is not the last hope
		}
		picked = append(picked, p)
		slices.SortStableFunc(picked, func(a, b passage) int { return cmp.Compare(share(b), share(a)) })
		picked = picked[:min(len(picked), most)]
	}
	for _, p := range picked {
		p.Body = nil
		best = append(best, p.Candidate)
	}
	return best
}

// guardedSegments has, for each file, the segments that hold an atom of the intent, if the request guards those.
func (e *Evidence) guardedSegments(ctx context.Context) ([]map[int]bool, error) {
	marks := make([]map[int]bool, len(e.Files))
	if !e.Guard {
		return marks, nil
	}
	var queries []search.Query
	for _, a := range ledger.Extract(ledger.Source{Path: "intent.txt", Text: e.Intent.Text}) {
		queries = append(queries, search.Word(a.Text))
	}
	return marks, parallel.Each(ctx, len(e.Files), nil, func(i int) error {
		marks[i] = map[int]bool{}
		for _, q := range queries {
			for _, line := range e.Files[i].Matches(q) {
				marks[i][e.Files[i].SegmentAt(line)] = true
			}
		}
		return nil
	})
}
