package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	kinds "resident/internal/answer"
	"resident/internal/answer/plan"
	"resident/internal/answer/render"
	"resident/internal/base/lines"
	"resident/internal/rank"
	"resident/internal/rank/intent"
	"resident/internal/snapshot"
	"resident/judge"
)

// Judged is an input with its verdicts. It can be assembled at any budget,
// but by one goroutine at a time.
type Judged struct {
	render.Facts
	engine *Engine
	answer *kinds.Answer
}

// Judge rules on every resident segment of an input, and gathers its answer.
func (e *Engine) Judge(ctx context.Context, in Input, progress Progress) (*Judged, error) {
	in.Guard = e.guard
	by, about := e.judgeFor(in.Request)
	ruling, err := e.rule(ctx, by, in.Snapshot, about, progress)
	if err != nil {
		return nil, err
	}
	j := &Judged{engine: e, Facts: render.Facts{
		Request: in.Request, Root: in.Root, Judge: by.Name(), IntentShortened: ruling.IntentShortened,
	}}
	for _, verdicts := range ruling.Verdicts {
		for i := range verdicts {
			v := &verdicts[i]
			j.Outcomes[v.Outcome]++
			if v.Prior != judge.Failed || v.Outcome.IsFailure() {
				j.Asked[v.Outcome]++
			}
		}
	}
	j.answer, err = kinds.Gather(ctx, plan.NewInput(in.Request, ruling.Verdicts))
	return j, err
}

// judgeFor returns who rules on a request, and on what. No model is paid to rule on no intent.
func (e *Engine) judgeFor(req plan.Request) (judge.Judge, *intent.Intent) {
	if kinds.IsRanked(req) {
		return e.judge, req.Intent
	}
	return judge.Embedded{}, &intent.Intent{}
}

// rule puts a snapshot to a judge. Every verdict of every call comes from here.
func (e *Engine) rule(
	ctx context.Context, by judge.Judge, s *snapshot.Snapshot, about *intent.Intent, progress Progress,
) (judge.Ruling, error) {
	// The embedded judge reads the index alone, which spares a copy of the whole tree's text.
	files := filesFor(s, by != judge.Embedded{})
	prepared := rank.Prepared{For: slices.Clone(files), Files: s.Indexed(), Intent: about, Ranker: e.ranker}
	ruling, err := by.Judge(prepared.In(ctx), judge.Request{
		Intent: about.Text, Words: about.Words, Files: files, Progress: progress.stage("asking the judge"),
	})
	if ctx.Err() != nil {
		return judge.Ruling{}, ctx.Err()
	}
	if err == nil {
		err = checkRuling(ruling, s)
	}
	if err != nil {
		return judge.Ruling{}, failure(Failed, fmt.Sprintf("The judge failed: %v", err))
	}
	return ruling, nil
}

// ForJudge returns the resident files as a [judge.Judge] takes them.
func (in Input) ForJudge() []*judge.File { return filesFor(in.Snapshot, true) }

func filesFor(s *snapshot.Snapshot, withText bool) []*judge.File {
	files := make([]*judge.File, len(s.Resident))
	for i, f := range s.Resident {
		if files[i] = (&judge.File{Path: f.Path}); withText {
			files[i].Segments = f.WithText(lines.Of(strings.Clone(f.Text))) // a judge may keep it
		}
	}
	return files
}

// checkRuling guards the planner against a judge from outside this module.
func checkRuling(r judge.Ruling, s *snapshot.Snapshot) error {
	if len(r.Verdicts) != len(s.Resident) {
		return errors.New("it did not rule on every file")
	}
	for i, f := range s.Resident {
		if len(r.Verdicts[i]) != len(f.Segments) {
			return errors.New("it did not give one verdict on every segment")
		}
		for j, at := range f.Segments {
			v := &r.Verdicts[i][j]
			outside := func(p judge.Passage) bool { return p.Start < at.Start || p.End > at.End || p.End < p.Start }
			c := v.Compressed
			if v.Outcome > judge.Transport || slices.ContainsFunc(v.Passages, outside) ||
				c != nil && (c.Start < 1 || c.Start > at.Start || c.End < at.End || c.End > f.Lines.Count()) {
				return errors.New("a verdict has an unknown outcome, or lines that are not its segment's")
			}
		}
	}
	return nil
}
