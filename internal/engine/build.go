package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	kinds "resident/internal/answer"
	"resident/internal/answer/claim"
	"resident/internal/answer/held"
	"resident/internal/answer/plan"
	"resident/internal/answer/render"
	"resident/internal/base/prose"
	"resident/internal/base/tokens"
	"resident/internal/rank"
	"resident/internal/rank/intent"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
)

// Progress is told how far a stage of a call has come. Calls to it do not overlap.
type Progress func(stage string, done, total int)

func (p Progress) stage(name string) func(done, total int) {
	if p == nil {
		return nil
	}
	return func(done, total int) { p(name, done, total) }
}

// DefaultCoverage gives every atom where that is cheap, and never refuses for want of them.
const DefaultCoverage = string(claim.CoverGraded)

// A BuildRequest asks for a residency. It needs an Intent, a Base or the Kind "overview", and nothing else.
type BuildRequest struct {
	Intent string
	// Words are guesses at what the code calls the things in the intent.
	Words []string
	// Kind is one of [answer.Names]. Without it, the wording decides.
	Kind string
	// Base is a git revision. The change from there to the working tree is part of the intent.
	Base string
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
	// Answered is the kind that did.
	Answered string
	// Shown is what the verifier found to be verbatim.
	Shown claim.Shown
	// Hold returns what an agent holds once it has the whole residency.
	Hold func() *held.Context
}

// Check fills in the defaults, and reports what is wrong with a request's options.
func (r *BuildRequest) Check() error {
	r.Budget, r.Coverage = cmp.Or(r.Budget, AutoBudget), cmp.Or(r.Coverage, DefaultCoverage)
	switch {
	case r.Budget < 0 && r.Budget != AutoBudget || r.Budget > MaxBudget:
		return failure(Usage,
			fmt.Sprintf("The budget must be from 1 to %s tokens. Leave it out for what the intent needs.",
				prose.Number(MaxBudget)))
	case len(r.Base) > MaxQueryBytes:
		return overLimit("bytes in the base", len(r.Base), MaxQueryBytes,
			"Give a revision, and paste a diff into the intent.")
	case len(r.Words) > MaxWords:
		return overLimit("words", len(r.Words), MaxWords, "Give the ten or so likeliest.")
	case len(strings.Join(r.Words, "")) > MaxQueryBytes:
		return overLimit("bytes in the words", len(strings.Join(r.Words, "")), MaxQueryBytes,
			"Give single words, and put longer text in the intent.")
	case r.Kind != "" && !slices.Contains(kinds.Names(), r.Kind):
		return failure(Usage, "Unknown kind. Use one of "+strings.Join(kinds.Names(), ", ")+", or leave it out.")
	case !slices.Contains([]claim.Level{claim.CoverAtoms, claim.CoverGraded, claim.CoverEvidence},
		claim.Level(r.Coverage)):
		return failure(Usage, "Unknown coverage. Use atoms, graded or evidence.")
	}
	_, err := newFilter(".", r.Include, r.Exclude)
	return err
}

// Ceiling returns the most tokens that a budget allows.
func Ceiling(budget int) int {
	if budget == 0 || budget == AutoBudget {
		return AutoCeiling
	}
	return budget
}

// CheckIntent reports what [Engine.Build] would hold against an intent.
func CheckIntent(text string) error {
	if len(text) > MaxIntentBytes {
		return overLimit("bytes in the intent", len(text), MaxIntentBytes,
			"Keep the title, the symptoms and one stack trace.")
	}
	if strings.TrimSpace(text) == "" {
		return failure(Usage, "The intent is empty. Say what you are trying to do: a question, or a whole bug report.")
	}
	return nil
}

// IntentOrDefault returns the intent, or what stands in for none where another argument says what is wanted.
func (r *BuildRequest) IntentOrDefault() string {
	switch {
	case strings.TrimSpace(r.Intent) != "":
	case r.Base != "":
		return reportIntent
	case r.Kind == kinds.Overview:
		return "give me an overview"
	}
	return r.Intent
}

func (e *Engine) build(ctx context.Context, req BuildRequest) (*Residency, error) {
	req.Intent = req.IntentOrDefault()
	if err := cmp.Or(CheckIntent(req.Intent), req.Check()); err != nil {
		return nil, err
	}
	in, err := e.Read(ctx, req)
	if err != nil {
		return nil, err
	}
	// Builds are joined only once each has read the tree, so none is stale.
	key := fmt.Sprintf("%q %x %v %t %q %d %s %q %q %q %q %q %q",
		in.Change.Fingerprint(), in.Fingerprint(), in.Caveats, in.Held != nil, req.Since,
		req.Budget, req.Coverage, req.Path, req.Include, req.Exclude, req.Intent, req.Words, req.Kind)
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
	plan.Request
	// Root is the number of the root.
	Root int
}

// Read reads and analyses the files that a request is about.
func (e *Engine) Read(ctx context.Context, req BuildRequest) (Input, error) {
	at, err := e.locate(req.Path)
	if err != nil {
		return Input{}, err
	}
	req.Path = at.folder
	in, err := e.ReadTree(ctx, at.tree(), req)
	if err == nil && req.Base != "" {
		err = e.readChange(ctx, at, req.Base, &in)
	}
	if err != nil {
		return in, err
	}
	in.Root, in.Caveats = slices.Index(e.roots, at.root), e.residencyCaveats(at, in.Snapshot)
	if req.Held != nil && req.Held.Root == in.Root {
		in.Held = req.Held
	}
	return in, nil
}

// ReadTree is like Read for any tree, such as a commit.
func (e *Engine) ReadTree(ctx context.Context, tree snapshot.Tree, req BuildRequest) (Input, error) {
	go func() { // meanwhile, since reading neither counts nor ranks
		tokens.Load()
		rank.Load()
	}()
	in := Input{Request: plan.Request{Intent: intent.Parse(req.Intent, req.Words...), Kind: req.Kind}}
	diff := change.ParseDiff(req.Intent)
	files, err := e.list(ctx, tree, req.Include, req.Exclude, snapshot.Options{
		Folder: cmp.Or(req.Path, "."), Intent: req.Intent, Progress: req.Progress.stage(readingStage),
		// "Every line that holds X" must count those in generated and vendored files too.
		ReadSkipped: len(in.Intent.Names)+len(in.Intent.Exemplars) > 0 || req.Base != "" || diff != nil,
	})
	if err == nil {
		in.Snapshot, err = files.Analyse(ctx, req.Progress.stage(parsingStage))
	}
	if err == nil && diff != nil && req.Base == "" {
		err = in.readDiff(ctx, diff)
	}
	return in, err
}

// Warm analyses the first root, so that the first call finds the work done.
func (e *Engine) Warm(ctx context.Context, include, exclude []string) error {
	return e.run(func() error {
		_, err := e.Read(ctx, BuildRequest{Include: include, Exclude: exclude})
		return err
	})
}
