package bench

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"resident/internal/bench/task"
	"resident/internal/model/verdict"
	"resident/internal/model/verdict/verdicttest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A fixture is a clone of one commit, two tasks on it, and a log.
type fixture struct {
	*testing.T
	dir, log string
	tasks    []task.Task
}

func newFixture(t *testing.T) *fixture {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	f := &fixture{T: t, dir: t.TempDir(), log: filepath.Join(t.TempDir(), "bench.jsonl")}
	filler := strings.Repeat("    a = a + a - a + a\n", 90)
	for name, text := range map[string]string{
		"net.py": "def retry_upload(a):\n    private_marker(a)\n" + filler,
		"art.py": "def paint(a):\n    mix_colour(a)\n" + filler,
	} {
		if err := os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var commit []byte
	for _, args := range []string{"init -q", "add .", "-c user.name=t -c user.email=t@example.com commit -qm start", "rev-parse HEAD"} {
		cmd := exec.Command("git", strings.Fields(args)...)
		cmd.Dir, cmd.Env = f.dir, []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
		commit = must(cmd.Output())
	}
	for id, site := range []string{"net.py", "art.py"} {
		f.tasks = append(f.tasks, task.Task{
			ID: fmt.Sprint(id), Repo: "o/a", Commit: strings.TrimSpace(string(commit)), Intent: "retry_upload never gives up",
			Sites: []task.Site{{Path: site, Start: 2, End: 2}},
		})
	}
	return f
}

func (f *fixture) clone(repo string) (string, error) {
	if repo != "o/a" {
		return "", errors.New("no clone")
	}
	return f.dir, nil
}

func (f *fixture) run(b *Bench) Done {
	return must(b.Tasks(f.Context(), must(OpenLog(f.log)), f.tasks, f.clone))
}

func newBench(c Config, budgets ...int) *Bench {
	c.Settings = Settings([]string{"atoms"}, budgets, nil)
	return must(New(c, "tasks"))
}

func TestScores(t *testing.T) {
	f := newFixture(t)
	var got []string
	for _, r := range f.run(newBench(Config{}, 100, 5000)).Records {
		ours, theirs := r.Results[0], r.Results[1]
		got = append(got, fmt.Sprint(ours.Status, ours.Atoms, ours.Found, theirs.Atoms, theirs.Found))
		if limit := map[Status]int{Answered: ours.Tokens, Refused: r.Budget}[ours.Status]; theirs.Tokens > limit {
			t.Errorf("BM25 used %d tokens, over %d", theirs.Tokens, limit)
		}
	}
	want := []string{"refused{0 0} [] {0 4} []", "answered{4 4} [0] {2 4} [0]", "refused{0 0} [] {0 4} []", "answered{4 4} [] {2 4} []"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	for _, private := range []string{"private_marker", "retry_upload", "net.py"} {
		if strings.Contains(string(must(os.ReadFile(f.log))), private) {
			t.Errorf("the log holds %q", private)
		}
	}
}

func TestWhatIsReused(t *testing.T) {
	f := newFixture(t)
	f.run(newBench(Config{}, 5000))
	expect := func(what string, b *Bench, want int) {
		t.Helper()
		if got := f.run(b).Reused; got != want {
			t.Errorf("%s: reused %d tasks, want %d", what, got, want)
		}
	}
	expect("the same run", newBench(Config{}, 5000), 2)
	expect("another budget", newBench(Config{}, 5000, 6000), 0)
	expect("the guard", newBench(Config{Guard: true}, 5000), 0)
	expect("a filter", newBench(Config{Exclude: []string{"art.py"}}, 5000), 0)
	expect("all strategies", newBench(Config{Compare: true}, 5000), 0)
	expect("repetitions", newBench(Config{Repeat: 2}, 5000), 0)
	b := newBench(Config{}, 5000)
	b.run.Build += "changed"
	expect("another build", b, 0)

	b = newBench(Config{}, 5000)
	b.run.Of = "renamed"
	expect("another file's name", b, 2)
	if reports := Reports(must(ReadLog(f.log)).Records); reports[len(reports)-1].Of != "renamed" {
		t.Error("the log alone does not give the run that reused everything")
	}
	f.tasks[0].Intent += "!"
	expect("an edited task", b, 1)
	f.tasks[0].Commit = "HEAD"
	f.run(b)
	expect("a commit by a name that can move", b, 1)
}

func TestUnreadableTasksAreCountedApartAndTriedAgain(t *testing.T) {
	f := newFixture(t)
	for i, spoil := range []func(*task.Task){
		func(t *task.Task) { t.Repo = "o/gone" },
		func(t *task.Task) { t.Commit = strings.Repeat("1", 40) },
		func(t *task.Task) { t.Sites = []task.Site{{Path: "gone.py", Start: 1, End: 1}} },
		func(t *task.Task) { t.Sites = []task.Site{{Path: "net.py", Start: 92, End: 93}} },
	} {
		spoilt := f.tasks[0]
		spoilt.ID = fmt.Sprint("bad", i)
		spoil(&spoilt)
		f.tasks = append(f.tasks, spoilt)
	}
	f.run(newBench(Config{}, 5000))
	done := f.run(newBench(Config{}, 5000))
	report := Reports(done.Records)[0]
	if done.Reused != 2 || report.Tasks != 2 || len(report.Unscored) != 4 || report.Tables[0].Overall.Rows[0].Recall.Mean != 0.5 {
		t.Errorf("reused %d:\n%s", done.Reused, report.Text())
	}
	for _, cause := range []string{"no clone", "may need a fetch", `"gone.py" is not in the commit`, "has 92 lines"} {
		if !strings.Contains(report.Text(), cause) {
			t.Errorf("the report does not say %q:\n%s", cause, report.Text())
		}
	}
}

func TestADamagedCloneIsNotAMiss(t *testing.T) {
	f := newFixture(t)
	id := string(must(exec.Command("git", "-C", f.dir, "rev-parse", "HEAD:net.py").Output()))
	object := filepath.Join(f.dir, ".git", "objects", id[:2], strings.TrimSpace(id[2:]))
	data := must(os.ReadFile(object))
	if err := errors.Join(os.Chmod(object, 0o600), os.WriteFile(object, data[:len(data)-12], 0o600)); err != nil {
		t.Fatal(err)
	}
	if report := Reports(f.run(newBench(Config{}, 5000)).Records)[0]; report.Tasks != 0 || !strings.Contains(report.Text(), "git fsck") {
		t.Error(report.Text())
	}
}

func TestAStoppedRunResumesToTheSameTables(t *testing.T) {
	f := newFixture(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	b := newBench(Config{Progress: func(_ string, done, _ int) {
		if done == 1 {
			stop()
		}
	}}, 5000)
	if done, err := b.Tasks(ctx, must(OpenLog(f.log)), f.tasks, f.clone); done.Tasks != 1 || !errors.Is(err, context.Canceled) {
		t.Fatalf("finished %d tasks, with %v", done.Tasks, err)
	}
	data := must(os.ReadFile(f.log))
	if err := os.WriteFile(f.log, append(data, data[:50]...), 0o600); err != nil {
		t.Fatal(err)
	}
	resumed := f.run(newBench(Config{}, 5000))
	log := must(ReadLog(f.log))
	if resumed.Reused != 1 || len(log.Records) != 2 || !slices.Equal(log.Damaged, []int{2}) {
		t.Errorf("reused %d; the log has %d records, and damaged lines %v", resumed.Reused, len(log.Records), log.Damaged)
	}
	f.log += "2"
	want := Reports(f.run(newBench(Config{}, 5000)).Records)[0].Text()
	if a, b := Reports(resumed.Records)[0].Text(), Reports(log.Records)[0].Text(); a != want || b != want {
		t.Errorf("resumed:\n%s\nfrom the log:\n%s\nin one go:\n%s", a, b, want)
	}
}

func modelAt(t *testing.T, server *verdicttest.Server) *verdict.Config {
	return &verdict.Config{Kind: verdict.Paritok, URL: server.URL, CacheDir: t.TempDir()}
}

func TestOnlyRepeatBypassesTheVerdictCache(t *testing.T) {
	f := newFixture(t)
	server := verdicttest.Start(t, verdicttest.Shorten)
	c := Config{Model: modelAt(t, server), Compare: true}
	const once = 6 // two packs, three questions
	for _, step := range []struct{ repeat, requests int }{{0, once}, {0, once}, {2, 3 * once}, {2, 5 * once}} {
		c.Repeat = step.repeat
		done := must(newBench(c, 5000, 6000).Intent(t.Context(), must(OpenLog(f.log)), f.dir, "retry the upload"))
		report := Reports(done.Records)[0]
		if got := len(server.Requests()); got != step.requests || report.Answers["kept"] != once*max(1, step.repeat) {
			t.Errorf("%+v: %d requests so far, and answers %v", step, got, report.Answers)
		}
		if !strings.Contains(report.Text(), "Judge: paritok/paritok-4b-v1.") || strings.Contains(report.Text(), "not run") {
			t.Error(report.Text())
		}
	}
}

func TestTheBestEvidenceStaysVerbatimInAComparisonToo(t *testing.T) {
	f := newFixture(t)
	f.tasks = f.tasks[:1]
	f.tasks[0].Intent = "the upload is retried for ever"
	model := modelAt(t, verdicttest.Start(t, verdicttest.Shorten))
	for _, compare := range []bool{false, true} {
		if got := f.run(newBench(Config{Model: model, Compare: compare}, 5000)).Records[0].Results[0].Found; len(got) != 1 {
			t.Errorf("compare %t: found %v", compare, got)
		}
	}
}

func TestARecordOfAnOutageIsNotReused(t *testing.T) {
	f := newFixture(t)
	server := verdicttest.Start(t, func(w http.ResponseWriter, r verdicttest.Request) {
		if strings.Contains(r.Content, "def paint") {
			verdicttest.BackendDown(w, r)
		} else {
			verdicttest.Shorten(w, r)
		}
	})
	b := newBench(Config{Model: modelAt(t, server)}, 5000)
	f.run(b)
	if done := f.run(b); done.Reused != 0 || done.Records[0].Asked["passed_through"] != 1 {
		t.Errorf("reused %d, with outcomes %v", done.Reused, done.Records[0].Asked)
	}
}

func TestAFileThatIsNoLogIsLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		`{"id":"a task"}` + "\n": "no line is a bench record",
		"some notes\n":           "no line is a bench record",
		`{"version":2}` + "\n":   "upgrade Resident",
		`{"version":1,"ti`:       "",
	} {
		path := filepath.Join(t.TempDir(), "log")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := OpenLog(path); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
		if got := string(must(os.ReadFile(path))); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAFeatureIsScoredByItsFilesBesideTheWindows(t *testing.T) {
	f := newFixture(t)
	f.tasks = f.tasks[:1]
	f.tasks[0].Set, f.tasks[0].Intent = "features", "add a limit to retry_upload"
	f.tasks[0].Sites = []task.Site{{Path: "net.py", Start: 2, End: 80}, {Path: "net.py", Start: 90, End: 90}, {Path: "art.py", Start: 50, End: 50}}
	r := f.run(newBench(Config{}, 700)).Records[0]
	ours, theirs := r.Results[0], r.Results[1]
	if got := fmt.Sprint(r.Task.Sites, ours.Found, theirs.Strategy, theirs.Found); got != "2 [0]Ranked windows[0]" {
		t.Errorf("got %s", got)
	}
}
