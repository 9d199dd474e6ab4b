package task

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"resident/internal/base/lines"
)

func write(t *testing.T, name, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestRead(t *testing.T) {
	const line = `{"id":"a","repo":"o/n","commit":"c","intent":"why","sites":[{"path":"a.go","start":1,"end":2}]}`
	dir := t.TempDir()
	tasks, err := Read(write(t, filepath.Join(dir, "saved"), "\ufeff"+line+"\r\n\r\n"+strings.Replace(line, "a.go", `.\\a.go`, 1)))
	if err != nil || len(tasks) != 2 || tasks[1].Sites[0] != (Site{"a.go", 1, 2}) {
		t.Errorf("got %v, %v", tasks, err)
	}
	for text, want := range map[string]string{
		line + "\n{":                "line 2",
		`{"id":7}`:                  "line 1: id has a JSON number where a string belongs;",
		`[{}]`:                      "it has a JSON array where an object belongs",
		`{"sites":{}}`:              "sites has a JSON object where a list belongs",
		`{"sites":[{"start":"1"}]}`: "sites.start has a JSON string where a whole number belongs",
		`{"id":"a"}`:                "needs id, repo",
		"\n":                        "no task",
		strings.Replace(line, `"end":2`, `"end":0`, 1): "counted from 1",
	} {
		if _, err := Read(write(t, filepath.Join(dir, "bad"), text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", text, err, want)
		}
	}
}

func TestIsShownNeedsTwoNonBlankLinesBeside(t *testing.T) {
	text := lines.Of("a\nb\n\nsite\n\nc\nd\n")
	for _, c := range []struct {
		shown [][2]int
		want  bool
	}{
		{[][2]int{{1, 4}}, true},
		{[][2]int{{2, 6}}, true},
		{[][2]int{{4, 5}, {6, 7}}, true},
		{[][2]int{{3, 6}}, false},
		{[][2]int{{1, 2}, {4, 4}}, false},
		{[][2]int{{1, 3}, {5, 7}}, false},
		{nil, false},
	} {
		var shown []lines.Range
		for _, r := range c.shown {
			shown = append(shown, lines.Range{Start: r[0], End: r[1]})
		}
		if got := (Site{"a", 4, 4}).IsShown(shown, text); got != c.want {
			t.Errorf("showing %v gives %v, want %v", c.shown, got, c.want)
		}
	}
}

func TestFromGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	dir := filepath.Join(t.TempDir(), "shop")
	git := func(args ...string) string {
		cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v: %s", args, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	commit := func(message, code string) string {
		write(t, filepath.Join(dir, "cart.py"), code)
		write(t, filepath.Join(dir, "tests", "test_cart.py"), code)
		git("init", "--quiet")
		git("add", "--all")
		git("commit", "--quiet", "--message", message)
		return git("rev-parse", "HEAD")
	}
	commit("Start", "a\n")
	parent := commit("Add the rest of the cart", "a\nb\nc\nd\n\ne\n")
	commit("Fix the total of an empty cart\n\nSigned-off-by: test", "a\nB\nd\n\nnew\ne\n")
	commit("Fix a typo in the cart", "A\nB\nd\n\nnew\ne\n")
	git("clone", "--quiet", "--depth=3", "file://"+filepath.ToSlash(dir), "../shallow")

	for _, clone := range []string{dir, filepath.Join(dir, "..", "shallow")} {
		tasks, err := FromGit(t.Context(), clone, 5)
		if err != nil || len(tasks) != 1 {
			t.Fatalf("got %v, %v", tasks, err)
		}
		got := tasks[0]
		if got.Commit != parent || got.Intent != "Fix the total of an empty cart" || got.Language != "python" ||
			!reflect.DeepEqual(got.Sites, []Site{{"cart.py", 2, 3}, {"cart.py", 4, 4}}) {
			t.Errorf("got %+v", got)
		}
	}
	if found, err := Clone(filepath.Dir(dir), "owner/shop"); found != dir {
		t.Errorf("Clone gives %q, %v", found, err)
	}
	if _, err := Clone(dir, "../shop"); err == nil {
		t.Error("Clone left its folder")
	}
}
