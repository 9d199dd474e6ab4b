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
func (Embedded) Judge(ctx context.Context, req Request) (Ruling, error) {
	files := make([]rank.File, len(req.Files))
	err := parallel.Each(ctx, len(files), nil, func(i int) error {
		f := req.Files[i]
		files[i] = f.index
		if f.index.Index == nil { // it was not made by NewFile
			files[i] = index(f.Path, f.Segments)
		}
		return nil
	})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return Ruling{}, err
	}
	ruling := Ruling{Verdicts: make([][]Verdict, len(files))}
	for i, scores := range (rank.Ranker{}).Rank(intent.Parse(req.Intent, req.Words...), files) {
		ruling.Verdicts[i] = slices.Repeat([]Verdict{{Outcome: Dropped}}, len(files[i].Segments))
		for j, s := range scores {
			v := Verdict{Outcome: Dropped, Score: s.Worth}
			if s.Why != "" {
				v.Outcome, v.Why = Kept, s.Why
			}
			for _, p := range s.Passages {
				v.Passages = append(v.Passages, Passage(p))
			}
			ruling.Verdicts[i][j] = v
		}
	}
	return ruling, nil
}
