package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"resident/internal/bench"
	"resident/internal/model/verdict/verdicttest"
)

// benchClone makes REPOS/owner/app, whose second commit fixes line 2 of net.py,
// and returns it with its first commit. The default log goes to a scratch folder.
func benchClone(t *testing.T) (repos, clone, commit string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	repos = t.TempDir()
	clone = filepath.Join(repos, "owner", "app")
	git := func(args ...string) string {
		cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
		cmd.Dir, cmd.Env = clone, []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %s: %v: %s", args, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	for i, message := range []string{"Start", "Fix retry_upload giving up too soon"} {
		benchFile(t, filepath.Join(clone, "net.py"), fmt.Sprintf("def retry_upload(a):\n    limit = %d\n", i)+strings.Repeat("    a = a + a - a\n", 90))
		git("init", "-q")
		git("add", ".")
		git("commit", "-qm", message)
	}
	return repos, clone, git("rev-parse", "HEAD~")
}

func benchFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func benchTask(id, repo, commit string) string {
	return fmt.Sprintf(`{"id":%q,"repo":%q,"commit":%q,"language":"python","intent":"retry_upload fails","sites":[{"path":"net.py","start":2,"end":2}]}`, id, repo, commit)
}

func runBench(t *testing.T, want int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	if got := run(t.Context(), append([]string{"bench"}, args...), strings.NewReader("retry the upload"), &out, &errs); got != want {
		t.Errorf("bench %s: status %d, want %d: %s", args, got, want, &errs)
	}
	return out.String(), errs.String()
}

func benchReport(t *testing.T, args ...string) (report bench.Report) {
	t.Helper()
	stdout, _ := runBench(t, 0, append(args, "--json")...)
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		t.Fatal(err)
	}
	return report
}

func TestBenchTasksResumeAndReport(t *testing.T) {
	repos, _, commit := benchClone(t)
	tasks := benchFile(t, filepath.Join(t.TempDir(), "tasks.jsonl"),
		"\uFEFF"+benchTask("here", "owner/app", commit)+"\r\n\r\n"+benchTask("gone", "owner/gone", commit)+"\r\n")
	args := []string{"--tasks", tasks, "--repos", repos, "--coverage", "atoms,graded", "--budget", "5000", "--budget-share", "0.25"}
	first, summary := runBench(t, 0, args...)
	if !strings.Contains(summary, "2 tasks: 1 measured, 0 reused, 1 not scored") || !strings.Contains(first, `gone: no clone of "owner/gone"`) {
		t.Errorf("got\n%s%s", first, summary)
	}
	second, summary := runBench(t, 0, args...)
	fromLog, _ := runBench(t, 0, "--report")
	if second != first || fromLog != first || !strings.Contains(summary, "0 measured, 1 reused") {
		t.Errorf("first:\n%s\nsecond:\n%s%s\nfrom the log:\n%s", first, second, summary, fromLog)
	}
	report := benchReport(t, args...)
	var got []string
	for _, table := range report.Tables {
		got = append(got, fmt.Sprint(table.Setting, ": ", table.Languages[0].Name, " ", table.Repos[0].Rows[0].Recall.Mean))
	}
	want := []string{
		"atoms, 5,000 tokens: python 1", "atoms, 25% of the source: python 0",
		"graded, 5,000 tokens: python 1", "graded, 25% of the source: python 0",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	if r := report.Records[1]; r.Budget != (r.SourceTokens+2)/4 {
		t.Errorf("a quarter of %d tokens is not %d", r.SourceTokens, r.Budget)
	}
}

func TestBenchFromGit(t *testing.T) {
	_, clone, commit := benchClone(t)
	t.Setenv("RESIDENT_BUDGET", "3000")
	report := benchReport(t, clone, "--from-git", "5")
	if r := report.Records[0]; report.Tasks != 1 || r.Task.Commit != commit || r.Budget != 3000 || len(r.Results[0].Found) != 1 {
		t.Errorf("got %d tasks, the first %+v", report.Tasks, r)
	}
}

func TestBenchIntent(t *testing.T) {
	_, clone, _ := benchClone(t)
	t.Setenv("PARITOK_API_KEY", "made-up-key")
	notRun := func(report bench.Report) (names []string) {
		for _, row := range report.Tables[0].Overall.Rows {
			if row.NotRun != (row.Leaves == nil) || row.Recall != nil {
				t.Errorf("got %+v", row)
			} else if row.NotRun {
				names = append(names, row.Strategy)
			}
		}
		return names
	}
	want := []string{"Stock plus ledger", "Stock", "Segpilot plus ledger", "Segpilot", "nutsheLLM"}
	if report := benchReport(t, clone, "-i", "-"); report.Judge != "embedded" || !slices.Equal(notRun(report), want) {
		t.Errorf("the judge %s did not run %q", report.Judge, notRun(report))
	}
	model := []string{clone, "-i", "-", "--judge", "paritok", "--judge-url"}
	report := benchReport(t, append(model, verdicttest.Start(t, verdicttest.Shorten).URL, "--repeat", "2")...)
	if notRun(report) != nil || report.Repetitions != 2 || report.Asked["kept"] != 2 {
		t.Errorf("got %+v", report)
	}
	stdout, stderr := runBench(t, exitFailed, append(model, verdicttest.Start(t, verdicttest.Status(401)).URL)...)
	if stdout != "" || !strings.Contains(stderr, "unauthorised") || strings.Contains(stderr, "made-up-key") {
		t.Errorf("with a bad key: %s%s", stdout, stderr)
	}
}

func TestBenchErrorsNameTheCause(t *testing.T) {
	repos, clone, commit := benchClone(t)
	file := func(text string) string { return benchFile(t, filepath.Join(t.TempDir(), "tasks.jsonl"), text) }
	line := benchTask("a", "owner/app", commit) + "\n"
	tasks := file(line)
	for _, c := range []struct {
		status int
		says   string
		args   []string
	}{
		{exitUsage, "exactly one of", []string{clone}},
		{exitUsage, "exactly one of", []string{clone, "-i", "x", "--from-git", "1"}},
		{exitUsage, "needs a PATH", []string{"-i", "x"}},
		{exitUsage, "takes no PATH", []string{clone, "--tasks", tasks, "--repos", repos}},
		{exitUsage, "needs --repos", []string{"--tasks", tasks}},
		{exitUsage, "intent is empty", []string{clone, "-i", " "}},
		{exitUsage, "--from-git must be", []string{clone, "--from-git", "0"}},
		{exitUsage, "--repeat must be", []string{clone, "-i", "x", "--repeat", "0"}},
		{exitUsage, "without separators", []string{clone, "-i", "x", "--budget", "32,000"}},
		{exitUsage, "such as 0.25", []string{clone, "-i", "x", "--budget-share", "25"}},
		{exitUsage, "such as 0.25", []string{clone, "-i", "x", "--budget-share", "NaN"}},
		{exitUsage, "Unknown coverage", []string{clone, "-i", "x", "--coverage", "atoms,all"}},
		{exitUsage, "not a model judge", []string{clone, "-i", "x", "--judge", "other"}},
		{exitFailed, "no bench log yet", []string{"--report"}},
		{exitFailed, "git clone", []string{t.TempDir(), "--from-git", "1"}},
		{exitFailed, "not a folder", []string{"--tasks", tasks, "--repos", tasks}},
		{exitFailed, "line 2", []string{"--tasks", file(line + "{"), "--repos", repos}},
		{exitFailed, `"a" twice`, []string{"--tasks", file(line + line), "--repos", repos}},
		{exitFailed, "no task could be scored", []string{"--tasks", tasks, "--repos", t.TempDir()}},
		{exitFailed, "no line is a bench record", []string{"--tasks", tasks, "--repos", repos, "--log", tasks}},
		{exitFailed, "cannot write the bench log", []string{"--tasks", tasks, "--repos", repos, "--log", repos}},
	} {
		if _, stderr := runBench(t, c.status, c.args...); !strings.Contains(stderr, c.says) {
			t.Errorf("bench %s says %q, want %q", c.args, stderr, c.says)
		}
	}
}
