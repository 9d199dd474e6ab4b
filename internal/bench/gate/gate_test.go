// Package gate has no code. Its test measures site recall on modules that
// go.sum pins, and holds it to testdata/scores.txt, so that a change to the
// ranking or the planner shows its gains and its losses as a diff.
//
// The tasks in testdata/tasks.jsonl are model-written and model-labelled, from
// the modules' code. The reports are invented, not taken from any tracker.
// They are there to notice change: do not train or tune on them.
//
//	report    a bug report, and the lines that a fix would change
//	question  a short question in the code's own words, and the lines that answer it
//	plain     the same in other words; "words" guesses at the code's
//	lookup    a name's definition, its calls outside tests, or all its lines in Go files
package gate

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"resident/internal/base/lines"
	"resident/internal/bench/task"
	"resident/internal/engine"
)

var update = flag.Bool("update", false, "rewrite the scores")

// Files with build constraints set these.
var raceDetector, exactFloats = false, true

const (
	tasksFile  = "testdata/tasks.jsonl"
	scoresFile = "testdata/scores.txt"
	howToMend  = "run `go test ./internal/bench/gate -update` and commit the scores"
)

var sets = []string{"report", "question", "plain", "lookup"}

// In a tight budget the order of the ranking decides what is shown. In one that
// holds the whole module, only the floors on relevance do.
var settings = []struct {
	coverage string
	budget   int
}{
	{"graded", engine.AutoBudget},
	{"graded", 4_000},
	{"graded", 16_000},
	{"atoms", 1_000_000},
}

// A score is how one task did in one setting, or the mean of several.
type score struct{ recall, tokens float64 }

func TestRecall(t *testing.T) {
	if raceDetector {
		t.Skip("the race detector makes this take minutes, and changes no score")
	}
	tasks, err := task.Read(tasksFile)
	if err != nil {
		t.Fatal(err)
	}
	// Reading go.mod here stops go test from reusing a pass after a version has changed.
	if _, err := os.ReadFile("../../../go.mod"); err != nil {
		t.Fatal(err)
	}
	withoutGlobalIgnores(t)
	modules := map[string]*module{}
	scores := make([][]score, len(tasks))
	for i, tk := range tasks {
		key := tk.Repo + "@" + tk.Commit
		if modules[key] == nil {
			modules[key] = open(t, tk.Repo, tk.Commit)
		}
		scores[i] = modules[key].measure(t, tk)
	}
	got := table(t, tasks, scores)
	if *update {
		if err := os.WriteFile(scoresFile, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	committed, err := os.ReadFile(scoresFile)
	if err != nil {
		t.Fatalf("%v: %s", err, howToMend)
	}
	want := strings.ReplaceAll(string(committed), "\r\n", "\n")
	if got != want && (exactFloats || !totalsAreNear(got, want)) {
		t.Errorf("The scores changed. If the gains are worth the losses, %s.\n%s",
			howToMend, diff.Diff(scoresFile, []byte(want), "now", []byte(got)))
	}
}

// withoutGlobalIgnores keeps the user's own git settings from hiding files.
func withoutGlobalIgnores(t *testing.T) {
	t.Helper()
	config := filepath.Join(t.TempDir(), "gitconfig")
	if err := os.WriteFile(config, []byte("[core]\nexcludesFile = no-such-file\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", config)
}

// A module is a dependency's source in the module cache.
type module struct {
	dir    string
	engine *engine.Engine
}

func open(t *testing.T, path, version string) *module {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-m", "-json", path)
	var stderr bytes.Buffer
	list.Env, list.Stderr = append(os.Environ(), "GOPROXY=off"), &stderr
	out, err := list.Output()
	if err != nil {
		t.Fatalf("Cannot find %s: %v: %s\nIf it is no longer a dependency, write its tasks anew on one that is.", path, err, &stderr)
	}
	var found struct{ Version, Dir string }
	if err := json.Unmarshal(out, &found); err != nil {
		t.Fatal(err)
	}
	if found.Version != version {
		t.Fatalf("go.mod has %s %s, but its tasks were written for %s. In %s, move their sites to where those lines are now "+
			"and set their commit. Then %s, with no other change.", path, found.Version, version, tasksFile, howToMend)
	}
	if found.Dir == "" {
		t.Fatalf("%s is not in the module cache: run `go mod download`.", path)
	}
	// A copy, since the cache may lie inside a repository whose ignore rules would hide it.
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(found.Dir)); err != nil {
		t.Fatal(err)
	}
	e, err := engine.New(engine.Config{Roots: []string{dir}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	return &module{dir, e}
}

// measure returns a task's score in each setting.
func (m *module) measure(t *testing.T, tk task.Task) []score {
	t.Helper()
	texts := map[string]lines.Text{}
	for _, site := range tk.Sites {
		data, err := os.ReadFile(filepath.Join(m.dir, site.Path))
		if texts[site.Path] = lines.Of(string(data)); err != nil || site.End > texts[site.Path].Count() {
			t.Fatalf("%s: the site %v is not in the module (%v)", tk.ID, site, err)
		}
	}
	var scores []score
	for _, s := range settings {
		r, err := m.engine.Build(t.Context(), engine.BuildRequest{Intent: tk.Intent, Words: tk.Words, Coverage: s.coverage, Budget: s.budget})
		if err != nil {
			t.Fatalf("%s, %s in %d tokens: %v", tk.ID, s.coverage, s.budget, err)
		}
		found := 0.0
		for _, site := range tk.Sites {
			if site.IsShown(r.Shown[site.Path], texts[site.Path]) {
				found++
			}
		}
		recall := found / float64(len(tk.Sites))
		scores = append(scores, score{recall, float64(r.Tokens)})
	}
	return scores
}

// table writes the means by set, and then every task.
func table(t *testing.T, tasks []task.Task, scores [][]score) string {
	t.Helper()
	var b strings.Builder
	row := func(name string, scores []score) {
		fmt.Fprintf(&b, "%-22s", name)
		for _, s := range scores {
			fmt.Fprintf(&b, " %9.1f %7.0f", 100*s.recall, s.tokens)
		}
		b.WriteByte('\n')
	}
	mean := func(name string, holds func(task.Task) bool) {
		sums, n := make([]score, len(settings)), 0.0
		for i, tk := range tasks {
			if holds(tk) {
				n++
				for j, s := range scores[i] {
					sums[j] = score{sums[j].recall + s.recall, sums[j].tokens + s.tokens}
				}
			}
		}
		if n == 0 {
			t.Fatalf("no task is in the set %s", name)
		}
		for j, sum := range sums {
			sums[j] = score{sum.recall / n, sum.tokens / n}
		}
		row(fmt.Sprintf("%s %s (%.0f)", meanMark, name, n), sums)
	}

	fmt.Fprintf(&b, "Site recall in percent, and tokens. The tasks are model-written and model-labelled.\n\n%22s", "")
	for _, s := range settings {
		fmt.Fprintf(&b, " %17s", s.coverage+" "+strings.Replace(strconv.Itoa(s.budget), strconv.Itoa(engine.AutoBudget), "auto", 1))
	}
	b.WriteByte('\n')
	mean("all", func(task.Task) bool { return true })
	for _, set := range sets {
		mean(set, func(tk task.Task) bool { return tk.Set == set })
	}
	b.WriteByte('\n')
	for i, tk := range tasks {
		row(tk.ID, scores[i])
	}
	return b.String()
}

const meanMark = "mean"

// totalsAreNear compares the means of two tables, allowing each set one task
// that flips and a fiftieth of its tokens.
func totalsAreNear(got, want string) bool {
	a, b := means(got), means(want)
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if len(a[i]) != len(b[i]) || a[i][0] != b[i][0] {
			return false
		}
		const rounding = 0.1
		oneTask := 100/b[i][0] + rounding
		for j := 1; j+1 < len(a[i]); j += 2 {
			if math.Abs(a[i][j]-b[i][j]) > oneTask || math.Abs(a[i][j+1]-b[i][j+1]) > b[i][j+1]/50 {
				return false
			}
		}
	}
	return true
}

// means returns the numbers of each row of means: its tasks, then recall and tokens by turns.
func means(table string) (rows [][]float64) {
	for line := range strings.Lines(table) {
		if !strings.HasPrefix(line, meanMark+" ") {
			continue
		}
		var row []float64
		for field := range strings.FieldsSeq(line) {
			if x, err := strconv.ParseFloat(strings.Trim(field, "()"), 64); err == nil {
				row = append(row, x)
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// Where scores are exact, nothing else runs the comparison that other machines depend on.
func TestRecallToleratesOnlyANearTie(t *testing.T) {
	const want = "mean plain (10) 50.0 4000 80.0 16000\nx-plain-1 0.0 4000 0.0 16000\n"
	for got, near := range map[string]bool{
		"mean plain (10) 60.0 4010 80.0 15900\nx-plain-1 100.0 4100 0.0 15000\n": true,
		"mean plain (10) 50.0 4000 60.0 16000\n":                                 false,
		"mean plain (10) 50.0 4000 80.0 15000\n":                                 false,
		"mean plain (11) 50.0 4000 80.0 16000\n":                                 false,
		"mean plain (10) 50.0 4000\n":                                            false,
		"":                                                                       false,
	} {
		if totalsAreNear(got, want) != near {
			t.Errorf("near is not %t for %q", near, got)
		}
	}
}
