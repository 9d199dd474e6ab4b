package plan

import (
	"cmp"
	"context"
	"slices"

	"resident/internal/base/parallel"
	"resident/judge"
	"resident/ledger"
	"resident/segment"
)

// A piece is a run of lines that is admitted whole or not at all.
type piece struct {
	file, segment int
	start, end    int
	score         float64
	why           string
	guarded       bool
	compressed    *judge.Compressed
}

// bestPieces is how many pieces count as the best evidence. They stay
// verbatim under a model judge, since the agent will edit from them.
const bestPieces = 3

func (p *Planner) collectPieces(ctx context.Context) error {
	guarded, err := p.guarded(ctx)
	if err != nil {
		return err
	}
	for i, f := range p.files {
		for j, s := range f.Split().Segments {
			v := p.Verdicts[i][j]
			whole := piece{file: i, segment: j, start: s.Start, end: s.End, score: v.Score, why: v.Why}
			if v.Outcome == judge.Kept {
				whole.compressed = v.Compressed
			}
			if whole.why == "" {
				whole.why = "the judge kept it"
			}
			switch {
			case guarded[i] != nil && guarded[i][j]:
				whole.guarded, whole.compressed, whole.why = true, nil, "it shares an atom with the intent"
				p.pieces = append(p.pieces, whole)
			case !v.Relevant():
			case len(v.Passages) == 0:
				p.pieces = append(p.pieces, whole)
			default:
				for _, passage := range v.Passages {
					whole.start, whole.end, whole.score = passage.Start, passage.End, passage.Score
					p.pieces = append(p.pieces, whole)
				}
			}
		}
	}
	slices.SortFunc(p.pieces, func(a, b piece) int {
		if a.guarded != b.guarded {
			if a.guarded {
				return -1
			}
			return 1
		}
		return cmp.Or(cmp.Compare(b.score, a.score), a.file-b.file, a.start-b.start)
	})
	p.pickBest()
	p.dropPassengers()
	return nil
}

// pickBest goes by share of the answer, not by score, which favours the small.
func (p *Planner) pickBest() {
	size := func(x piece) int { return p.files[x.file].TokensOf(x.start, x.end) }
	for _, x := range p.pieces {
		if size(x) > segment.MaxTokens {
			continue // one enormous line must not force a refusal
		}
		x.compressed = nil
		p.best = append(p.best, x)
		slices.SortStableFunc(p.best, func(a, b piece) int {
			return cmp.Compare(b.score*float64(size(b)), a.score*float64(size(a)))
		})
		p.best = p.best[:min(len(p.best), bestPieces)]
	}
}

// dropPassengers is for the packs that hold a best piece, whose bodies cannot be
// used. Their other segments would stand verbatim, which is too much for those
// that were kept only for being sent along.
func (p *Planner) dropPassengers() {
	p.pieces = slices.DeleteFunc(p.pieces, func(x piece) bool {
		return x.compressed != nil && p.Verdicts[x.file][x.segment].Prior == judge.Dropped &&
			slices.ContainsFunc(p.best, func(b piece) bool { return p.Verdicts[b.file][b.segment].Compressed == x.compressed })
	})
}

// guarded marks the segments that hold an atom of the intent.
func (p *Planner) guarded(ctx context.Context) ([][]bool, error) {
	marks := make([][]bool, len(p.files))
	if !p.Guard {
		return marks, nil
	}
	var names []string
	for _, a := range ledger.Extract(ledger.Source{Path: "intent.txt", Text: p.Intent}) {
		names = append(names, a.Text)
	}
	queries := wordQueries(names)
	return marks, parallel.Each(ctx, len(p.files), nil, func(i int) error {
		f := p.files[i]
		segments := f.Split().Segments
		marks[i] = make([]bool, len(segments))
		for _, q := range queries {
			for _, line := range f.Matches(q) {
				j, _ := slices.BinarySearchFunc(segments, line, func(s segment.Segment, line int) int { return s.End - line })
				marks[i][j] = true
			}
		}
		return nil
	})
}
