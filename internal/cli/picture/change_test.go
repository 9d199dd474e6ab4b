package picture

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"resident/internal/base/tokens"
	"resident/internal/engine"
)

const (
	lightChanged = "0x0b, 0x6b, 0x35"
	lightCheck   = "0xb3, 0x20, 0x3c"
)

// commit returns a repository that has some files in its only commit.
func commit(t *testing.T, files map[string]string) string {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir := write(t, t.TempDir(), files)
	for _, args := range []string{"init", "add -A", "-c user.name=t -c user.email=t@example.com commit -m first"} {
		cmd := exec.Command("git", strings.Fields(args)...)
		cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	return dir
}

func TestAChangeInChromium(t *testing.T) {
	const markup = `<img src=x onerror="document.title='taken'">`
	files := crowdedTree()
	files["net/retry.py"] += "# " + markup + "\n"
	files["net/my send.py"] = "from .retry import retry_delay\n\nretry_delay(1)\n"
	files["tests/test_retry.py"] = "import net.retry\n\ndef test_doubles():\n    assert net.retry.retry_delay(1) == 2\n"
	dir := commit(t, files)
	write(t, dir, map[string]string{
		"net/retry.py": strings.Replace(retrySource, "retry_delay", "backoff", 1), "net/new.py": "LIMIT = 3\n",
	})
	must(t, cmp.Or(os.Remove(filepath.Join(dir, "art/paint.py")),
		os.Rename(filepath.Join(dir, "art/old/glaze.py"), filepath.Join(dir, "art/glaze.py"))))
	b := startBrowser(t)
	b.showBuilt(t, buildIn(t, dir, engine.BuildRequest{Base: "HEAD", Coverage: "evidence"}))

	b.sees("header", "What changed", "A change to 4 files", "at most 2,500", "Diff")
	b.sees("#panel", "renamed from art/old/glaze.py", "art/paint.py", "deleted +0 -200", "added +1 -0",
		"removed: retry_delay", "sure to be broken", "test_doubles", "pytest")
	b.sees("#legend", "Changed files\n3", "New lines in the diff\n2", "left behind\n2")
	// Their tiles are a few pixels each.
	b.expect(pixels(lightChanged)+" > 500", "true")
	b.expect(pixels(lightCheck)+" > 100", "true")

	b.eval(first(`#panel a[href="#/net/retry.py"]`) + ".click()")
	b.expect(`[...document.querySelectorAll("#file .old, #file .new")].map((e) => e.textContent).join("|")`,
		"-def retry_delay(attempt):|1+def backoff(attempt):|-# "+markup)
	b.expect(first("img"), "null")
	b.eval(first(`#panel a[href="#/net/my%20send.py:3"]`) + ".click()")
	b.sees("#file .target", "sure", "retry_delay(1)")
}

func TestALargeChangeListsEveryFileAndOnlyTheResidencysText(t *testing.T) {
	const count = 150
	before, after := map[string]string{}, map[string]string{}
	for i := range count {
		path := fmt.Sprintf("many/f%03d.py", i)
		before[path], after[path] = fmt.Sprintf("print('was %d')\n", i), fmt.Sprintf("print('now %d')\n", i)
	}
	r := buildIn(t, write(t, commit(t, before), after), engine.BuildRequest{Base: "HEAD", Coverage: "evidence"})
	all := changes(r)
	if len(all) != count || all[count-1].Named || all[count-1].Diff != "" || !all[0].Named {
		t.Fatalf("got %+v", all)
	}
	for i, c := range all {
		old := fmt.Sprintf("'was %d'", i)
		if sent := strings.Contains(r.Text, old); strings.Contains(c.Diff, old) != sent || (c.Hidden == 0) != sent {
			t.Errorf("the residency has %s: %v, but the page has %+v", old, sent, c)
		}
	}
}

func TestChangedLinesAreThoseOfAPastedDiff(t *testing.T) {
	diff := "--- a/net/retry.py\n+++ b/net/retry.py\n@@ -1,2 +1,2 @@\n def retry_delay(attempt):\n-    return 1\n+" +
		strings.SplitAfter(retrySource, "\n")[1]
	d := dataOf(t, smallTree(), engine.BuildRequest{Intent: diff})
	above := tokens.Count("def retry_delay(attempt):\n")
	want := []place{{
		Path: "net/retry.py", Start: 2, End: 2, Ref: "net/retry.py:2-2",
		Above: above, Tokens: tokens.Count(retrySource) - above,
	}}
	if d.Headline != "What the change affects" || len(d.Changes) != 1 || !reflect.DeepEqual(d.Changes[0].Lines, want) {
		t.Errorf("got %q and %+v", d.Headline, d.Changes)
	}
}
