package bench

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"resident/internal/base/prose"
	"resident/internal/engine"
	"resident/internal/model/verdict"
)

// version is the format of the records that this package writes and reads.
const version = 1

// A Record is one line of the log: one task, at one setting, in one repetition.
// It holds neither source text nor the intent.
type Record struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	Run     Run       `json:"run"`
	Task    TaskID    `json:"task"`
	Setting Setting   `json:"setting"`
	// Repetition counts from 1 under --repeat, and is otherwise 0.
	Repetition int `json:"repetition,omitempty"`

	// Unscored says why the task could not be read. The fields below are then empty.
	Unscored string `json:"unscored,omitempty"`

	SourceTokens int `json:"source_tokens,omitempty"`
	Budget       int `json:"budget,omitempty"`
	Verdicts
	Results []Result `json:"results,omitempty"`
}

// A Run is what records must share to stand in one table.
type Run struct {
	// Of names the task file, clone or folder.
	Of string `json:"of"`
	// Build is the program's version and a hash of its executable.
	Build string `json:"build"`
	Judge string `json:"judge"`
	// Compare is set when all eight strategies and both scorers were asked for.
	Compare bool `json:"compare,omitempty"`
	// Options spells the flags that change results, and Hash covers them and a
	// model's address and prompts too.
	Options string `json:"options,omitempty"`
	Hash    string `json:"hash"`
}

// A TaskID names a task. Hash covers all of its content.
type TaskID struct {
	ID       string `json:"id"`
	Repo     string `json:"repo,omitempty"`
	Commit   string `json:"commit,omitempty"`
	Language string `json:"language,omitempty"`
	// Asked says in which of its ways a feature was asked for. Its Sites are its files.
	Asked string `json:"asked,omitempty"`
	Sites int    `json:"sites,omitempty"`
	Hash  string `json:"hash"`
}

// Verdicts counts what the judge said about a task.
type Verdicts struct {
	// Outcomes counts segments, as Resident was given them.
	Outcomes map[string]int `json:"outcomes,omitempty"`
	// Asked counts those of them that a model was asked about.
	Asked map[string]int `json:"asked,omitempty"`
	// Shortened counts the rulings in which the model saw only a part of the intent.
	Shortened int `json:"intents_shortened,omitempty"`
	// Answers counts a model's answers to the questions of all strategies, three a pack.
	Answers map[string]int `json:"answers,omitempty"`
	// Packs is how many runs of segments a model could be asked about, and Sent how many it was.
	Packs int `json:"packs,omitempty"`
	Sent  int `json:"sent,omitempty"`
}

// A Status says whether a strategy gave an output.
type Status string

// The statuses.
const (
	Answered Status = "answered"
	Refused  Status = "refused"
	Failed   Status = "failed"  // the verifier withheld the residency
	NotRun   Status = "not_run" // the strategy needs a model, and there is none
)

// A Result is the counts behind one strategy's measures.
type Result struct {
	Strategy string `json:"strategy"`
	Status   Status `json:"status"`
	Tokens   int    `json:"tokens,omitempty"`
	// Atoms and Leaves are by the two scorers of fidelity.
	Atoms  Kept `json:"atoms,omitzero"`
	Leaves Kept `json:"leaves,omitzero"`
	// Unfit counts the relevant segments that the budget left out.
	Unfit int `json:"unfit,omitempty"`
	// Found lists the task's sites that are shown, counted from 0.
	Found []int `json:"sites_found,omitempty"`
	// Led lists the other sites that lie in a lead.
	Led []int `json:"sites_in_leads,omitempty"`
}

// Kept is how many of a tree's exact strings an output holds.
type Kept struct {
	Kept int `json:"kept"`
	Of   int `json:"of"`
}

// A key is what must be equal for one record to stand in for another.
type key struct {
	run        Run
	task       TaskID
	setting    Setting
	repetition int
}

func (r *Record) key() key {
	run := r.Run
	run.Of = "" // a task is the same task in any file
	return key{run, r.Task, r.Setting, r.Repetition}
}

// isFinal reports whether measuring again could not be expected to do better:
// the clone was there, and no verdict was lost to an outage.
func (r *Record) isFinal() bool {
	for o := range verdict.Transport + 1 {
		if o.IsOutage() && r.Outcomes[o.String()]+r.Answers[o.String()] > 0 {
			return false
		}
	}
	return r.Unscored == ""
}

// A Setting is a coverage with a budget: Budget tokens, or else Share of each task's source.
type Setting struct {
	Coverage string  `json:"coverage"`
	Budget   int     `json:"budget,omitempty"`
	Share    float64 `json:"budget_share,omitempty"`
	// Auto makes Budget only a ceiling, as [engine.AutoBudget] does.
	Auto bool `json:"auto,omitempty"`
}

// Settings returns every coverage with every budget and every share, each once.
func Settings(coverages []string, budgets []int, shares []float64) []Setting {
	var settings []Setting
	add := func(s Setting) {
		if !slices.Contains(settings, s) {
			settings = append(settings, s)
		}
	}
	for _, coverage := range coverages {
		for _, budget := range budgets {
			add(Setting{Coverage: coverage, Budget: engine.Ceiling(budget), Auto: budget == engine.AutoBudget})
		}
		for _, share := range shares {
			add(Setting{Coverage: coverage, Share: share})
		}
	}
	return settings
}

func (s Setting) budget(sourceTokens int) int {
	return cmp.Or(s.Budget, int(min(max(1, math.Round(s.Share*float64(sourceTokens))), engine.MaxBudget)))
}

func (s Setting) compare(t Setting) int {
	return cmp.Or(cmp.Compare(s.Coverage, t.Coverage), cmp.Compare(s.Share, t.Share), cmp.Compare(s.Budget, t.Budget), cmp.Compare(s.String(), t.String()))
}

// String is the setting as a table names it.
func (s Setting) String() string {
	if s.Auto {
		return s.Coverage + ", auto"
	}
	if s.Budget == 0 {
		return fmt.Sprintf("%s, %.4g%% of the source", s.Coverage, 100*s.Share)
	}
	return s.Coverage + ", " + prose.Count(s.Budget, "token")
}
