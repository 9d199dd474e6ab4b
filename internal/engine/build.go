package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"resident/internal/base/prose"
	"resident/internal/base/tokens"
	"resident/internal/rank/intent"
	"resident/internal/residency/held"
	"resident/internal/residency/plan"
	"resident/internal/residency/render"
	"resident/internal/residency/verify"
	"resident/internal/snapshot"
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
	Intent string
	// Words are guesses at what the code calls the things in the intent.
	Words []string
	// Since is the id of an earlier residency, and Held what it stands for, if that is known.
	Since            string
	Held             *held.Context
	Path             string
	Budget           int
	Coverage         string
	Include, Exclude []string
	Progress         Progress
}

// A Residency is a verified build. Callers share it and must not change it.
type Residency struct {
	render.Residency
	Plan *plan.Plan
	render.Facts
	// Shown is what the verifier found to be verbatim.
	Shown verify.Shown
	// Held returns what an agent holds once it has the whole residency.
	Held func() *held.Context
}

// Check fills in the defaults, and reports what is wrong with a request's options.
func (r *BuildRequest) Check() error {
	r.Budget, r.Coverage = cmp.Or(r.Budget, DefaultBudget), cmp.Or(r.Coverage, string(plan.CoverAtoms))
	switch {
	case r.Budget < 0 && r.Budget != AutoBudget || r.Budget > MaxBudget:
		return failure(Usage, fmt.Sprintf("The budget must be from 1 to %s tokens. Leave it out for %s.",
			prose.Number(MaxBudget), prose.Number(DefaultBudget)))
	case len(r.Words) > MaxWords:
		return overLimit("words", len(r.Words), MaxWords, "Give the ten or so likeliest.")
	case len(strings.Join(r.Words, "")) > MaxQueryBytes:
		return overLimit("bytes in the words", len(strings.Join(r.Words, "")), MaxQueryBytes, "Give single words, and put longer text in the intent.")
	case !slices.Contains([]plan.Coverage{plan.CoverAtoms, plan.CoverGraded, plan.CoverEvidence}, plan.Coverage(r.Coverage)):
		return failure(Usage, "Unknown coverage. Use atoms, graded or evidence.")
	}
	_, err := newFilter(".", r.Include, r.Exclude)
	return err
}

// Ceiling returns the most tokens that a budget allows.
func Ceiling(budget int) int {
	if budget == 0 || budget == AutoBudget {
		return DefaultBudget
	}
	return budget
}

// CheckIntent reports what [Engine.Build] would hold against an intent.
func CheckIntent(text string) error {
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

func (e *Engine) build(ctx context.Context, req BuildRequest) (*Residency, error) {
	if err := cmp.Or(CheckIntent(req.Intent), req.Check()); err != nil {
		return nil, err
	}
	in, err := e.Read(ctx, req)
	if err != nil {
		return nil, err
	}
	// Builds are joined only once each has read the tree, so none is stale.
	key := fmt.Sprintf("%x %t %q %d %s %q %q %q %q %q", in.Fingerprint(), in.Held != nil, req.Since,
		req.Budget, req.Coverage, req.Path, req.Include, req.Exclude, req.Intent, req.Words)
	return e.join(ctx, key, func() (*Residency, error) {
		j, err := e.Judge(ctx, in, req.Progress)
		if err != nil {
			return nil, err
		}
		j.SinceUnknown = req.Since != "" && in.Held == nil
		return j.Assemble(ctx, req)
	})
}

// An Input is what a build works from: the files, and the intent as it was read.
type Input struct {
	*snapshot.Snapshot
	Intent *intent.Intent
	// Root is the number of the root, and Held what the agent has of it already.
	Root int
	Held *held.Context
}

// Read reads and analyses the files that a request is about.
func (e *Engine) Read(ctx context.Context, req BuildRequest) (Input, error) {
	at, err := e.locate(req.Path)
	if err != nil {
		return Input{}, err
	}
	req.Path = at.folder
	in, err := e.ReadTree(ctx, at.tree(), req)
	in.Root = slices.Index(e.roots, at.root)
	if req.Held != nil && req.Held.Root == in.Root {
		in.Held = req.Held
	}
	return in, err
}

// ReadTree is like Read for any tree, such as a commit.
func (e *Engine) ReadTree(ctx context.Context, tree snapshot.Tree, req BuildRequest) (Input, error) {
	go tokens.Load() // meanwhile, since reading counts nothing
	in := Input{Intent: intent.Parse(req.Intent, req.Words...)}
	files, err := e.list(ctx, tree, req.Include, req.Exclude, snapshot.Options{
		Folder: cmp.Or(req.Path, "."), Progress: req.Progress.stage("reading files"),
		// "Every line that holds X" must count those in generated and vendored files too.
		ReadSkipped: len(in.Intent.Names) > 0,
	})
	if err == nil {
		in.Snapshot, err = files.Analyse(ctx, req.Progress.stage("parsing files"))
	}
	return in, err
}

func (e *Engine) list(ctx context.Context, tree snapshot.Tree, include, exclude []string, o snapshot.Options) (*snapshot.Listing, error) {
	var err error
	if o.Filter, err = newFilter(o.Folder, include, exclude); err != nil {
		return nil, err
	}
	s, err := e.cache.Read(ctx, tree, o)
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
	return e.run(func() error {
		_, err := e.Read(ctx, BuildRequest{Include: include, Exclude: exclude})
		return err
	})
}
