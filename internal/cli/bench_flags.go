package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"resident/internal/bench"
	"resident/internal/engine"
)

// The modes of bench, each named after the flag that chooses it.
const (
	intentMode     = "intent"
	gitMode        = "from-git"
	unfinishedMode = "unfinished"
	featuresMode   = "features"
	tasksMode      = "tasks"
	reportMode     = "report"
)

// Limits that only a slip of the keyboard would pass.
const (
	maxRepeat  = 1000
	maxFromGit = 100_000
)

type benchFlags struct {
	buildFlags
	intent, tasks, repos, log string
	// count is that of whichever mode makes tasks from history.
	count, repeat           int
	report, compare, asJSON bool

	budgets   list[int]
	shares    list[float64]
	coverages list[string]
}

// A list is a flag that may be repeated, or hold several values between commas.
type list[T any] struct {
	kind   string
	parse  func(string) (T, error)
	given  []string
	values []T
}

func (l *list[T]) String() string { return strings.Join(l.given, ",") }
func (l *list[T]) Type() string   { return l.kind }

func (l *list[T]) Set(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		value, err := l.parse(strings.TrimSpace(item))
		if err != nil {
			return err
		}
		l.values = append(l.values, value)
	}
	l.given = append(l.given, text)
	return nil
}

func parseBudget(text string) (int, error) {
	if text == "auto" {
		return engine.AutoBudget, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || text[0] == '0' { // the zero catches a separator, as in 32,000
		return 0, usagef("a budget is auto, or a whole number of tokens from 1, without separators")
	}
	return n, nil
}

func parseShare(text string) (float64, error) {
	if share, err := strconv.ParseFloat(text, 64); err == nil && share > 0 && share <= 1 {
		return share, nil
	}
	return 0, usagef("a share is above 0 and at most 1, such as 0.25")
}

func (b *benchFlags) register(cmd *cobra.Command) {
	b.buildFlags.register(cmd)
	b.budgets = list[int]{kind: "ints", parse: parseBudget}
	b.shares = list[float64]{kind: "floats", parse: parseShare}
	b.coverages = list[string]{kind: "strings", parse: func(s string) (string, error) { return s, nil }}
	f := cmd.Flags()
	f.Lookup("budget").Value, f.Lookup("coverage").Value = &b.budgets, &b.coverages
	f.Var(&b.shares, "budget-share", "budget as a share of each task's source, such as 0.25")
	f.StringVarP(&b.intent, intentMode, "i", "", "compare the strategies on this intent; - reads standard input")
	f.IntVar(&b.count, gitMode, 0, "make this many tasks from the clone's newest fix commits")
	f.IntVar(&b.count, unfinishedMode, 0, "make this many half-finished changes from the clone's newest commits, and look for their other half")
	f.IntVar(&b.count, featuresMode, 0, "make this many tasks from the clone's newest commits that add a feature")
	f.StringVar(&b.tasks, tasksMode, "", "a file of tasks, one JSON object a line")
	f.StringVar(&b.repos, "repos", "", "the folder that holds the tasks' clones")
	f.BoolVar(&b.report, reportMode, false, "measure nothing, and print the tables of every run in the log")
	f.BoolVar(&b.compare, "compare", false, "run all eight strategies and both scorers of fidelity on tasks, as -i does")
	f.IntVar(&b.repeat, "repeat", 0, "measure this many times without the verdict cache, for a mean and spread")
	f.StringVar(&b.log, "log", "", "the log of results (default resident/bench.jsonl in the user's cache folder)")
	f.BoolVar(&b.asJSON, "json", false, "print each run as one JSON object")
}

// mode returns the one mode that the command line asks for.
func (b *benchFlags) mode(cmd *cobra.Command, args []string) (string, error) {
	modes := slices.DeleteFunc([]string{intentMode, gitMode, unfinishedMode, featuresMode, tasksMode, reportMode}, func(flag string) bool {
		return !cmd.Flags().Changed(flag) || flag == reportMode && !b.report
	})
	if len(modes) != 1 {
		return "", usagef("give exactly one of -i, --from-git, --unfinished, --features, --tasks and --report")
	}
	mode := modes[0]
	switch needsPath := mode != tasksMode && mode != reportMode; {
	case needsPath && len(args) == 0:
		return "", usagef("--%s needs a PATH, such as .", mode)
	case !needsPath && len(args) > 0:
		return "", usagef("--%s takes no PATH", mode)
	case mode == tasksMode && b.repos == "":
		return "", usagef("--tasks needs --repos, the folder that holds the clones")
	case needsPath && mode != intentMode && (b.count < 1 || b.count > maxFromGit):
		return "", usagef("--%s must be from 1 to %d", mode, maxFromGit)
	case cmd.Flags().Changed("repeat") && (b.repeat < 1 || b.repeat > maxRepeat):
		return "", usagef("--repeat must be from 1 to %d", maxRepeat)
	}
	return mode, nil
}

func (b *benchFlags) config(mode string) (bench.Config, error) {
	budgets, coverages := b.budgets.values, b.coverages.values
	if budgets == nil && b.shares.values == nil {
		budgets = []int{b.budget}
	}
	if coverages == nil {
		coverages = []string{b.coverage}
	}
	config := bench.Config{
		Settings: bench.Settings(coverages, budgets, b.shares.values),
		Include:  b.include, Exclude: b.exclude, Guard: b.guard, Unmasked: b.unmasked,
		Compare: b.compare || mode == intentMode, Repeat: b.repeat,
	}
	if model, ok := b.judge.model(); ok {
		if _, err := b.judge.open(); err != nil {
			return config, err
		}
		config.Model = &model
	}
	for _, s := range config.Settings {
		if s.Coverage == "" {
			return config, usagef("--coverage has an empty item; use atoms, graded or evidence")
		}
		req := engine.BuildRequest{Budget: s.Budget, Coverage: s.Coverage, Include: b.include, Exclude: b.exclude}
		if err := req.Check(); err != nil {
			return config, err
		}
	}
	return config, nil
}
