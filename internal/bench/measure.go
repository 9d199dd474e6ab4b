package bench

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"resident/internal/answer/claim"
	"resident/internal/base/lines"
	"resident/internal/bench/strategy"
	"resident/internal/bench/task"
	"resident/internal/engine"
	"resident/internal/snapshot"
	"resident/ledger"
)

// measure fills in records, with one ruling for each repetition, and logs each
// repetition as it ends.
func (b *Bench) measure(ctx context.Context, log *Log, s engine.Input, t task.Task, req engine.BuildRequest, todo []*Record) error {
	sheet, err := b.scorer.prepare(ctx, s.Snapshot, t, b.Compare)
	if err != nil {
		return err
	}
	for len(todo) > 0 {
		n := slices.IndexFunc(todo, func(r *Record) bool { return r.Repetition != todo[0].Repetition })
		if n < 0 {
			n = len(todo)
		}
		round, err := b.rule(ctx, s, req, sheet)
		if err != nil {
			return err
		}
		for _, r := range todo[:n] {
			r.Time, r.SourceTokens, r.Verdicts = time.Now().UTC(), s.Tokens(), round.counts
			r.Budget = r.Setting.budget(r.SourceTokens)
			req.Budget, req.Coverage = r.Budget, r.Setting.Coverage
			if r.Setting.Auto {
				req.Budget = engine.AutoBudget
			}
			if r.Results, err = round.results(ctx, req); err != nil {
				return err
			}
		}
		if err := log.append(todo[:n]); err != nil {
			return err
		}
		todo = todo[n:]
	}
	return nil
}

// A round is one ruling on one task, which serves every setting.
type round struct {
	*sheet
	judged *engine.Judged
	counts Verdicts
	// planned are the forms of Resident. unplanned are the results of the other
	// strategies, which have no budget and are the same at every setting.
	planned   []strategy.Strategy
	unplanned []Result
}

func (b *Bench) rule(ctx context.Context, s engine.Input, req engine.BuildRequest, sheet *sheet) (*round, error) {
	r := &round{sheet: sheet}
	config := engine.Config{Judge: b.judge, Ranker: b.Ranker, Guard: b.Guard}
	var verdicts *strategy.Verdicts
	var err error
	if b.Compare && b.Model != nil {
		verdicts, err = strategy.Ask(ctx, b.judge, s, func(done, total int) {
			if req.Progress != nil {
				req.Progress("asking the judge", done, total)
			}
		})
		if err != nil {
			return nil, err
		}
		config.Judge, r.counts = verdicts, Verdicts{Answers: verdicts.Answers, Packs: verdicts.Packs, Sent: verdicts.Sent}
	}
	e, err := engine.New(config) // without roots, so there is nothing to close
	if err != nil {
		return nil, err
	}
	if r.judged, err = e.Judge(ctx, s, req.Progress); err != nil {
		return nil, err
	}
	r.counts.Outcomes, r.counts.Asked = r.judged.Outcomes.ByName(), r.judged.Asked.ByName()
	if r.judged.IntentShortened {
		r.counts.Shortened = 1
	}
	if !b.Compare {
		r.planned = strategy.All()[:1]
		return r, nil
	}
	for _, st := range strategy.All() {
		switch {
		case st.Plans:
			r.planned = append(r.planned, st)
		case verdicts == nil:
			r.unplanned = append(r.unplanned, Result{Strategy: st.Name, Status: NotRun})
		default:
			r.unplanned = append(r.unplanned, r.score(st.Name, st.Output(nil, verdicts)))
		}
	}
	return r, nil
}

func (r *round) results(ctx context.Context, req engine.BuildRequest) ([]Result, error) {
	residency, err := r.judged.Assemble(ctx, req)
	status, limit := Failed, engine.Ceiling(req.Budget)
	switch failure, isFailure := errors.AsType[*engine.Error](err); {
	case err == nil:
		status, limit = Answered, residency.Tokens
	case !isFailure || failure.Kind == engine.Usage:
		return nil, err
	case failure.Kind == engine.Refused:
		status = Refused
	}
	var results []Result
	for _, st := range r.planned {
		result := Result{Strategy: st.Name, Status: status}
		if status == Answered {
			result = r.score(st.Name, st.Output(residency, nil))
			result.Unfit = residency.Plan.Unshown
		}
		results = append(results, result)
	}
	results = append(append(results, r.unplanned...), r.score(r.ranking.Name, r.ranking.Top(limit)))
	return results, ctx.Err()
}

// A scorer carries what it derives from files from one task to the next.
type scorer struct {
	index   strategy.Index
	windows strategy.WindowIndex
	atoms   strategy.Memo[[]ledger.Atom]
	leaves  strategy.Memo[[]string]
}

// A sheet scores any number of outputs for one task.
type sheet struct {
	tree    *snapshot.Snapshot
	task    task.Task
	ranking *strategy.Ranking
	atoms   [][]ledger.Atom
	leaves  [][]string
}

// prepare finds leaves only on request, since that parses every file again, and whole.
func (c *scorer) prepare(ctx context.Context, s *snapshot.Snapshot, t task.Task, withLeaves bool) (*sheet, error) {
	sh := &sheet{tree: s, task: t, leaves: make([][]string, len(s.Resident))}
	var err error
	if t.IsFeature() {
		sh.ranking, err = c.windows.Rank(ctx, s, t.Intent+" "+strings.Join(t.Words, " "))
	} else {
		sh.ranking, err = c.index.Rank(ctx, s, t.Intent+t.Patch)
	}
	if err != nil {
		return nil, err
	}
	sh.atoms, err = c.atoms.Of(ctx, s, func(f *snapshot.Analysed) ([]ledger.Atom, error) { return f.Ledger().Atoms, nil })
	if err == nil && withLeaves {
		sh.leaves, err = c.leaves.Of(ctx, s, func(f *snapshot.Analysed) ([]string, error) { return leavesOf(ctx, f) })
	}
	return sh, err
}

func (s *sheet) score(name string, out *strategy.Output) Result {
	r := Result{Strategy: name, Status: Answered, Tokens: out.Tokens}
	for i, f := range s.tree.Resident {
		r.Atoms.Of += len(s.atoms[i])
		r.Leaves.Of += len(s.leaves[i])
		if text := out.Text[f.Path]; text != "" {
			r.Atoms.Kept += len(s.atoms[i]) - len(ledger.Missing(s.atoms[i], text))
			r.Leaves.Kept += countLeaves(s.leaves[i], text)
		}
	}
	isShown := func(site task.Site) bool {
		shown, f := out.Shown[site.Path], s.tree.Find(site.Path)
		if s.task.IsFeature() {
			return slices.ContainsFunc(shown, func(r lines.Range) bool { return site.Overlaps(site.Path, r) })
		}
		return f != nil && site.IsShown(shown, f.Lines)
	}
	isLed := func(site task.Site) bool {
		return slices.ContainsFunc(out.Leads, func(l claim.Place) bool { return s.task.IsIn(site, l.Path, l.Range) })
	}
	for i, sites := range s.task.Goals() {
		if slices.ContainsFunc(sites, isShown) {
			r.Found = append(r.Found, i)
		} else if slices.ContainsFunc(sites, isLed) {
			r.Led = append(r.Led, i)
		}
	}
	return r
}
