package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"resident/internal/answer/overview"
	"resident/internal/answer/plan"
	"resident/internal/answer/render"
	"resident/internal/base/lines"
	"resident/internal/rank"
	"resident/judge"
)

// Judged is an input with its verdicts. It can be assembled at any budget,
// but by one goroutine at a time.
type Judged struct {
	render.Facts
	engine  *Engine
	planner *plan.Planner
}

// Judge rules on every resident segment of an input.
func (e *Engine) Judge(ctx context.Context, in Input, progress Progress) (*Judged, error) {
	j := &Judged{engine: e, Facts: render.Facts{Snapshot: in.Snapshot, Root: in.Root, Caveats: in.Caveats, Guessed: len(in.Intent.Words) > 0}}
	if in.Held != nil {
		j.Since = in.Held.ID
	}
	var rulings []plan.Ruling
	var err error
	var survey *overview.Survey
	switch folder, isOverview := overview.Scope(in.Snapshot, in.Intent); {
	case isOverview: // no judge has anything to go by
		survey, rulings = overview.New(in.Snapshot, folder), make([]plan.Ruling, len(in.Resident))
		j.countRanked(rulings)
	case e.judge == nil:
		rulings = e.rank(in)
		j.countRanked(rulings)
	default:
		rulings, err = j.ask(ctx, in, progress)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, failure(Failed, fmt.Sprintf("The judge failed: %v", err))
	}
	j.planner, err = plan.New(ctx, plan.Input{
		Snapshot: in.Snapshot, Intent: in.Intent, Rulings: rulings, Held: in.Held, Guard: e.guard, Survey: survey,
		Change: in.Change, Asks: in.Asks,
		Helpers: e.judge == nil, // another judge's drop stands
	})
	return j, err
}

// rank is the embedded judge, on the index that the snapshot holds already.
func (e *Engine) rank(in Input) []plan.Ruling {
	rulings := make([]plan.Ruling, len(in.Resident))
	for i, scores := range e.ranker.Rank(in.Intent, in.Indexed()) {
		rulings[i].Scores = scores
	}
	return rulings
}

func (j *Judged) countRanked(rulings []plan.Ruling) {
	for i, r := range rulings {
		kept := 0
		for n := range r.Scores {
			if r.Scores[n].Why != "" {
				kept++
			}
		}
		j.Outcomes[judge.Kept] += kept
		j.Outcomes[judge.Dropped] += len(j.Snapshot.Resident[i].Segments) - kept
	}
}

// ask puts the input to a model judge, or to one from outside this module.
func (j *Judged) ask(ctx context.Context, in Input, progress Progress) ([]plan.Ruling, error) {
	files := in.ForJudge()
	ruling, err := j.engine.judge.Judge(ctx, judge.Request{Intent: in.Intent.Text, Words: in.Intent.Words, Files: files, Progress: progress.stage("asking the judge")})
	if err == nil {
		err = checkRuling(ruling, files)
	}
	if err != nil {
		return nil, err
	}
	j.Judge, j.IntentShortened = j.engine.judge.Name(), ruling.IntentShortened
	rulings := make([]plan.Ruling, len(files))
	for i, verdicts := range ruling.Verdicts {
		rulings[i] = rulingOf(verdicts)
		for _, v := range verdicts {
			j.Outcomes[v.Outcome]++
			if v.Prior != judge.Failed || v.Outcome.IsFailure() {
				j.Asked[v.Outcome]++
			}
		}
	}
	return rulings, nil
}

// ForJudge returns the resident files as a [judge.Judge] takes them.
func (in Input) ForJudge() []*judge.File {
	files := make([]*judge.File, len(in.Resident))
	for i, f := range in.Resident {
		files[i] = &judge.File{Path: f.Path, Segments: f.WithText(lines.Of(strings.Clone(f.Text)))} // a judge may keep it
	}
	return files
}

func rulingOf(verdicts []judge.Verdict) plan.Ruling {
	r := plan.Ruling{Scores: make([]rank.Score, len(verdicts)), Bodies: map[int]plan.Body{}}
	for i, v := range verdicts {
		s := &r.Scores[i]
		s.Worth = v.Score
		if v.Relevant() {
			s.Why = cmp.Or(v.Why, "the judge kept it")
		}
		for _, p := range v.Passages {
			s.Passages = append(s.Passages, rank.Passage(p))
		}
		if c := v.Compressed; c != nil && v.Outcome == judge.Kept {
			r.Bodies[i] = plan.Body{Range: lines.Range{Start: c.Start, End: c.End}, Text: c.Body, Incidental: v.Prior == judge.Dropped}
		}
	}
	return r
}

// checkRuling guards the planner against a judge from outside this module.
func checkRuling(r judge.Ruling, files []*judge.File) error {
	if len(r.Verdicts) != len(files) {
		return errors.New("it did not rule on every file")
	}
	for i, f := range files {
		if len(r.Verdicts[i]) != len(f.Segments) {
			return errors.New("it did not give one verdict on every segment")
		}
		for j, v := range r.Verdicts[i] {
			s, c := f.Segments[j], v.Compressed
			outside := func(p judge.Passage) bool { return p.Start < s.Start || p.End > s.End || p.End < p.Start }
			if v.Outcome > judge.Transport || slices.ContainsFunc(v.Passages, outside) ||
				c != nil && (c.Start < 1 || c.Start > s.Start || c.End < s.End || c.End > f.Segments[len(f.Segments)-1].End) {
				return errors.New("a verdict has an unknown outcome, or lines that are not its segment's")
			}
		}
	}
	return nil
}
