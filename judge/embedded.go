package judge

import (
	"cmp"
	"context"
	"slices"

	"resident/internal/base/parallel"
	"resident/internal/rank"
	"resident/internal/rank/intent"
)

// Embedded is the default judge. It needs no key, model server or network, and
// gives the same ruling for the same request.
type Embedded struct{}

// Name returns "embedded".
func (Embedded) Name() string { return "embedded" }

// Judge keeps the segments that evidence ties to the intent and drops the rest.
// Without an intent or words it keeps them all, since all were asked for.
func (Embedded) Judge(ctx context.Context, req Request) (Ruling, error) {
	p, err := prepare(ctx, req)
	if err != nil {
		return Ruling{}, err
	}
	ruling := Ruling{Verdicts: make([][]Verdict, len(p.Files))}
	scores, unscored := make([][]rank.Score, len(p.Files)), Verdict{Outcome: Kept, Score: 1}
	if req.Intent != "" || len(req.Words) > 0 {
		scores, unscored = p.Ranker.Rank(p.Intent, p.Files), Verdict{Outcome: Dropped}
	}
	var shared []Verdict
	for i, f := range p.Files {
		n := len(f.Segments)
		// Most files of a very large tree are not scored. Only the engine leaves out a file's
		// segments, and it never changes a verdict, so those files can share theirs.
		if scores[i] == nil && req.Files[i].Segments == nil {
			for len(shared) < n {
				shared = append(shared, unscored)
			}
			ruling.Verdicts[i] = shared[:n:n]
			continue
		}
		ruling.Verdicts[i] = slices.Repeat([]Verdict{unscored}, n)
		for j, s := range scores[i] {
			ruling.Verdicts[i][j] = verdictOf(s)
		}
	}
	return ruling, nil
}

func verdictOf(s rank.Score) Verdict {
	v := Verdict{Outcome: Dropped, Score: s.Worth}
	if s.Why != "" {
		v.Outcome, v.Why = Kept, s.Why
	}
	for _, p := range s.Passages {
		v.Passages = append(v.Passages, Passage(p))
	}
	return v
}

// prepare reads a request's intent and indexes its files, as far as the engine has not.
func prepare(ctx context.Context, req Request) (rank.Prepared, error) {
	p := rank.PreparedIn(ctx)
	if p.Intent == nil || p.Intent.Text != req.Intent || !slices.Equal(p.Intent.Words, req.Words) {
		p.Intent = intent.Parse(req.Intent, req.Words...)
	}
	if files, _ := p.For.([]*File); slices.Equal(files, req.Files) {
		return p, ctx.Err()
	}
	p.Files = make([]rank.File, len(req.Files))
	err := parallel.Each(ctx, len(p.Files), nil, func(i int) error {
		f := req.Files[i]
		p.Files[i] = f.index
		if f.index.Index == nil { // it was not made by NewFile
			p.Files[i] = index(f.Path, f.Segments)
		}
		return nil
	})
	return p, cmp.Or(err, ctx.Err())
}
