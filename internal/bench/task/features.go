package task

import (
	"context"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
)

// A feature that edits fewer files needs no search, and one that edits more is a rewrite.
const fewestFeatureFiles, mostFeatureFiles = 3, 10

var (
	// commitLabel is the "feat(ui):" of a conventional commit, or a ticket's number before or after the subject.
	commitLabel  = lazy.Regexp(`^(?:\w+(?:\([^)]*\))?!?:|\[[^\]]*\]|#\d+)\s*|\s*\([^()]*#\d+\)`)
	featureLabel = lazy.Regexp(`(?i)^\[?feat`)
	featureVerb  = lazy.Regexp(`(?i)^(?:add|allow|support|implement|introduce|enable|show|display|let|make|new)`)
	importLine   = lazy.Regexp(`^\s*(?:$|import\b|from \S+ import\b|us(?:e|ing)\s|require[ _]|\} from )|= require\(`)
)

// featureSet is the [Task.Set] of a feature, which is scored by its files and not by its sites.
const featureSet = "features"

// IsFeature reports whether the task is to find where a feature goes.
func (t Task) IsFeature() bool { return t.Set == featureSet }

// Goals returns what there is to find: each site, or for a feature each file, which any of its sites finds.
func (t Task) Goals() (goals [][]Site) {
	for _, s := range t.Sites {
		if i := slices.IndexFunc(goals, func(g []Site) bool { return g[0].Path == s.Path }); i >= 0 && t.IsFeature() {
			goals[i] = append(goals[i], s)
		} else {
			goals = append(goals, []Site{s})
		}
	}
	return goals
}

// Overlaps reports whether some lines of a file have any of the site's.
func (s Site) Overlaps(path string, r lines.Range) bool {
	return path == s.Path && s.Start <= r.End && r.Start <= s.End
}

// ways returns a task that has a request as it is asked by a committer, by a product owner and by an agent.
func (t Task) ways() []Task {
	if t.Request == "" {
		return []Task{t}
	}
	way := func(asked, intent, kind string, words []string) Task {
		x := t
		x.ID, x.Asked, x.Intent, x.Kind, x.Words = t.ID+"/"+asked, asked, intent, kind, words
		return x
	}
	return []Task{way("subject", t.Intent, "", nil), way("request", t.Request, "", nil), way("words", t.Request, featureKind, t.Words)}
}

const featureKind = "feature"

// Features makes up to n tasks from the commits that add a feature, going back from newest. The intent is the
// subject, and the sites are the lines that it changed in existing files that isCode accepts, less imports.
func Features(ctx context.Context, repoDir, newest string, n int, isCode func(path string) bool) ([]Task, error) {
	return fromCommits(ctx, repoDir, newest, n, func(message string, patch func() string) Task {
		labelled, _, _ := strings.Cut(message, "\n")
		t := Task{Set: featureSet, Kind: featureKind, Intent: commitLabel().ReplaceAllString(labelled, "")}
		const fewestWords = 4
		isFeature := featureLabel().MatchString(labelled) || featureVerb().MatchString(t.Intent)
		if isFeature && len(strings.Fields(t.Intent)) >= fewestWords && !choreWords().MatchString(t.Intent) {
			t.Sites = featureSites(patch(), isCode)
		}
		return t
	})
}

// featureSites returns nothing for a patch of too few or too many files.
func featureSites(patch string, isCode func(path string) bool) (sites []Site) {
	files, _, err := gitdiff.Parse(strings.NewReader(patch))
	if err != nil {
		return nil
	}
	edited := 0
	for _, f := range files {
		if f.IsNew || f.IsDelete || !isCode(f.OldName) {
			continue
		}
		edits := slices.DeleteFunc(editsOf(f), edit.isImport)
		for _, e := range edits {
			sites = append(sites, e.Site)
		}
		edited += min(1, len(edits))
	}
	if edited < fewestFeatureFiles || edited > mostFeatureFiles {
		return nil
	}
	return sites
}

func (e edit) isImport() bool {
	return !slices.ContainsFunc(strings.Split(e.text, "\n"), func(line string) bool { return !importLine().MatchString(line) })
}
