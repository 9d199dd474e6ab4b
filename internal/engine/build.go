package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"resident/internal/base/prose"
	"resident/internal/rank/intent"
	"resident/internal/residency/plan"
	"resident/internal/residency/render"
	"resident/internal/residency/verify"
	"resident/internal/snapshot"
	"resident/judge"
)

// Progress is told how far a stage of a call has come. Calls to it do not overlap.
type Progress func(stage string, done, total int)

func (p Progress) stage(name string) func(done, total int) {
	if p == nil {
		return nil
	}
	return func(done, total int) { p(name, done, total) }
}

// A BuildRequest asks for a residency. Only Intent is required.
type BuildRequest struct {
	Intent           string
	Path             string
	Budget           int
	Coverage         string
	Include, Exclude []string
	Progress         Progress
	// CommandLine makes a refusal suggest flags instead of tool arguments.
	CommandLine bool
}

// A Residency is a verified build. Callers share it and must not change it.
type Residency struct {
	render.Residency
	Plan     *plan.Plan
	Snapshot *snapshot.Snapshot
	Outcomes render.Outcomes
	// Shown is what the verifier found to be verbatim.
	Shown verify.Shown
}

// Check fills in the defaults, and reports what is wrong with a request's options.
func (r *BuildRequest) Check() error {
	r.Budget, r.Coverage = cmp.Or(r.Budget, DefaultBudget), cmp.Or(r.Coverage, string(plan.CoverAtoms))
	switch {
	case r.Budget < 0 || r.Budget > MaxBudget:
		return failure(Usage, fmt.Sprintf("The budget must be from 1 to %s tokens. Leave it out for %s.",
			prose.Number(MaxBudget), prose.Number(DefaultBudget)))
	case !slices.Contains([]plan.Coverage{plan.CoverAtoms, plan.CoverGraded, plan.CoverEvidence}, plan.Coverage(r.Coverage)):
		return failure(Usage, "Unknown coverage. Use atoms, graded or evidence.")
	}
	_, err := newFilter(".", r.Include, r.Exclude)
	return err
}

func checkIntent(text string) error {
	if len(text) > MaxIntentBytes {
		return overLimit("bytes in the intent", len(text), MaxIntentBytes, "Keep the title, the symptoms and one stack trace.")
	}
	if strings.TrimSpace(text) == "" {
		return failure(Usage, "The intent is empty. Say what you are trying to do: a question, or a whole bug report.")
	}
	return nil
}

func newFilter(folder string, include, exclude []string) (snapshot.Filter, error) {
	globs := slices.Concat(include, exclude)
	if len(globs) > MaxGlobs {
		return snapshot.Filter{}, overLimit("globs", len(globs), MaxGlobs, "Name folders instead of files.")
	}
	// Each pair of braces multiplies the work of matching.
	const maxBraces, maxBytes = 6, 4096
	if slices.ContainsFunc(globs, func(g string) bool { return len(g) > maxBytes || strings.Count(g, "{") > maxBraces }) {
		return snapshot.Filter{}, failure(Usage, fmt.Sprintf("A glob is over the limit of %d bytes or %d pairs of braces. Give several simple ones.", maxBytes, maxBraces))
	}
	filter, err := snapshot.NewFilter(folder, include, exclude)
	if err != nil {
		return filter, failure(Usage, fmt.Sprintf("Bad include or exclude: %v. Use globs such as src/**/*.go.", err))
	}
	return filter, nil
}

// Build makes a residency, or refuses.
func (e *Engine) Build(ctx context.Context, req BuildRequest) (*Residency, error) {
	if err := cmp.Or(checkIntent(req.Intent), req.Check()); err != nil {
		return nil, err
	}
	s, err := e.Snapshot(ctx, req)
	if err != nil {
		return nil, err
	}
	// Builds are joined only once each has read the tree, so none is stale.
	key := fmt.Sprintf("%x %d %s %t %q %q %q %q", s.Fingerprint(), req.Budget, req.Coverage, req.CommandLine,
		req.Path, req.Include, req.Exclude, req.Intent)
	return e.join(ctx, key, func() (*Residency, error) {
		j, err := e.Judge(ctx, s, req)
		if err != nil {
			return nil, err
		}
		return j.Assemble(ctx, req)
	})
}

// Snapshot reads and analyses the files that a request is about.
func (e *Engine) Snapshot(ctx context.Context, req BuildRequest) (*snapshot.Snapshot, error) {
	at, err := e.locate(req.Path)
	if err != nil {
		return nil, err
	}
	req.Path = at.folder
	return e.SnapshotOf(ctx, at.tree(), req)
}

// SnapshotOf is like Snapshot for a tree that is not a root, such as a commit.
func (e *Engine) SnapshotOf(ctx context.Context, tree snapshot.Tree, req BuildRequest) (*snapshot.Snapshot, error) {
	// "Every line that holds X" must count those in generated and vendored files too.
	mentions := len(intent.Parse(req.Intent).Names()) > 0
	return e.take(ctx, tree, req.Include, req.Exclude, snapshot.Options{
		Folder: cmp.Or(req.Path, "."), Analyse: true, ReadSkipped: mentions, Progress: req.Progress.stage("reading files"),
	})
}

func (e *Engine) take(ctx context.Context, tree snapshot.Tree, include, exclude []string, o snapshot.Options) (*snapshot.Snapshot, error) {
	var err error
	if o.Filter, err = newFilter(o.Folder, include, exclude); err != nil {
		return nil, err
	}
	s, err := e.cache.Take(ctx, tree, o)
	switch {
	case err != nil:
		return nil, pathError(err, o.Folder)
	case len(s.Resident)+len(s.Skipped) > 0:
		return s, nil
	case s.Filtered > 0:
		return nil, failure(Failed, fmt.Sprintf("The include and exclude globs match none of the %s here. "+
			"Globs are relative to the root, as in src/**/*.go; widen them or leave them out.", prose.Count(s.Filtered, "file")),
			slices.Concat(include, exclude)...)
	}
	return nil, failure(Failed, "This folder has no files, or git ignores them all. Give another `path`.", o.Folder)
}

// Warm analyses the first root, so that the first call finds the work done.
func (e *Engine) Warm(ctx context.Context, include, exclude []string) error {
	_, err := e.Snapshot(ctx, BuildRequest{Include: include, Exclude: exclude})
	return err
}

// Judged is a snapshot with its verdicts. It can be assembled at any budget,
// but by one goroutine at a time.
type Judged struct {
	engine   *Engine
	planner  *plan.Planner
	facts    render.Facts
	outcomes render.Outcomes
}

// Judge asks the judge about every resident segment of a snapshot.
func (e *Engine) Judge(ctx context.Context, s *snapshot.Snapshot, req BuildRequest) (*Judged, error) {
	files := s.Judged()
	ruling, err := e.judge.Judge(ctx, judge.Request{Intent: req.Intent, Files: files, Progress: req.Progress.stage("asking the judge")})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err == nil {
		err = checkRuling(ruling, files)
	}
	if err != nil {
		return nil, failure(Failed, fmt.Sprintf("The judge failed: %v", err))
	}
	j := &Judged{engine: e, facts: render.Facts{Snapshot: s, Judge: e.judge.Name(), IntentShortened: ruling.IntentShortened}}
	for _, verdicts := range ruling.Verdicts {
		for _, v := range verdicts {
			j.outcomes[v.Outcome]++
			if v.Prior != judge.Failed || v.Outcome.IsFailure() {
				j.facts.Asked[v.Outcome]++
			}
		}
	}
	j.planner, err = plan.New(ctx, plan.Input{Snapshot: s, Intent: req.Intent, Verdicts: ruling.Verdicts, Guard: e.guard})
	return j, err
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
