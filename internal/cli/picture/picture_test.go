package picture

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"resident/internal/answer/claim"
	"resident/internal/base/tokens"
	"resident/internal/engine"
	"resident/internal/format"
)

const retrySource = `def retry_delay(attempt):
    return min(MAX_DELAY, BASE_DELAY * 2 ** attempt)
`

// functions returns n functions that have nothing to do with retries.
func functions(prefix string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "def %s_%d(canvas):\n    # Mix pigments slowly.\n    canvas.apply_coat(%s_TINT)\n\n\n", prefix, i, strings.ToUpper(prefix))
	}
	return text.String()
}

func smallTree() map[string]string {
	return map[string]string{
		"art/paint.py":     functions("paint", 40),
		"art/old/glaze.py": functions("glaze", 20),
		"net/retry.py":     retrySource,
		"empty.py":         "",
		"go.sum":           "example.com/a v1.0.0 h1:abc=\n",
	}
}

func build(t *testing.T, files map[string]string, req engine.BuildRequest) *engine.Residency {
	t.Helper()
	return buildIn(t, write(t, t.TempDir(), files), req)
}

func write(t *testing.T, dir string, files map[string]string) string {
	for name, text := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return dir
}

func buildIn(t *testing.T, dir string, req engine.BuildRequest) *engine.Residency {
	t.Helper()
	e, err := engine.New(engine.Config{Roots: []string{dir}})
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	r, err := e.Build(t.Context(), req)
	must(t, err)
	return r
}

func dataOf(t *testing.T, files map[string]string, req engine.BuildRequest) data {
	t.Helper()
	return describe(build(t, files, req), req)
}

func pageOf(t *testing.T, files map[string]string, intent string) []byte {
	t.Helper()
	req := engine.BuildRequest{Intent: intent}
	page, err := Page(build(t, files, req), req)
	must(t, err)
	return page
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSpendingAddsUpAtEveryCoverage(t *testing.T) {
	files := smallTree()
	// Lines that look like the residency's own, and a last line without an ending.
	files["a b/notes.md"] = "# retry_delay\n## Skipped files, outside the coverage\n[1-2] verbatim\r\nretry_delay"
	for i := range 40 {
		files[fmt.Sprintf("more/m%d.py", i)] = functions(fmt.Sprint("m", i), 12)
	}
	for coverage, budget := range map[string]int{"atoms": 64000, "graded": 1800, "evidence": 1800} {
		r := build(t, files, engine.BuildRequest{Intent: "rename retry_delay", Coverage: coverage, Budget: budget})
		s, costs := measure(r)
		sum := s.Verbatim + s.Compressed + s.Atoms + s.Leads + s.Overview + s.Paths + s.Skipped + s.Diff + s.Other + s.Frame
		if sum != tokens.Count(r.Text) {
			t.Errorf("%s: the parts %+v make %d, and the text has %d", coverage, s, sum, tokens.Count(r.Text))
		}
		if string(r.Plan.Coverage) != coverage || s.Verbatim == 0 || (s.Skipped == 0) != (coverage == "evidence") {
			t.Errorf("%s: got %s with %+v", coverage, r.Plan.Coverage, s)
		}
		if want := tokens.Count("# net/retry.py\n[1-2] verbatim\n" + retrySource); coverage == "atoms" && costs["net/retry.py"] != want {
			t.Errorf("net/retry.py costs %d, want %d", costs["net/retry.py"], want)
		}
	}
}

func TestSpendingGoesToTheRightPart(t *testing.T) {
	r := *build(t, map[string]string{"a.py": retrySource, "b.py": retrySource}, engine.BuildRequest{Intent: "retry"})
	r.Document = &format.Document{Header: "Head", Blocks: []format.Block{
		{Head: "# a.py", Path: "a.py", Items: []format.Item{
			{Form: format.Verbatim, Start: 1, Text: "one\ntwo\n"},
			{Form: format.Counted, Label: "short", Text: "three"},
			{Label: "lost:", Text: " four five six"},
		}},
		{Head: "# b.py", Path: "b.py", Items: []format.Item{{Label: "names", Text: " seven"}}},
		{Head: claim.LeadsHead, Items: []format.Item{{Label: "c.py", List: []string{"1-9 eight"}}}},
		{Head: claim.SkippedHead, Items: []format.Item{{Label: "binary:", Text: " logo"}}},
	}}
	r.Text = r.Document.String()
	want := spending{
		Verbatim: tokens.Count("[1-2] verbatim\none\ntwo\n"), Compressed: tokens.Count("short, 1 lines\nthree\n"),
		Atoms: tokens.Count("lost: four five six\n") + tokens.Count("names seven\n"),
		Leads: tokens.Count(claim.LeadsHead + "\nc.py 1-9 eight\n"),
		Paths: tokens.Count("# a.py\n# b.py\n"), Skipped: tokens.Count(claim.SkippedHead + "\nbinary: logo\n"),
	}
	got, _ := measure(&r)
	if got.Frame = 0; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSameInputGivesSameBytesInAnyFolder(t *testing.T) {
	if !bytes.Equal(pageOf(t, smallTree(), "rename retry_delay"), pageOf(t, smallTree(), "rename retry_delay")) {
		t.Error("two pictures of one tree differ")
	}
}

func TestPageHoldsNoMoreThanTheResidency(t *testing.T) {
	files := smallTree()
	password := "xK9" + "mQ2vLp7Rt4Wz"
	files["net/retry.py"] += `retry_delay.url = "postgres://app:` + password + `@db.internal/app"` + "\n"
	page := string(pageOf(t, files, "rename retry_delay"))
	for text, want := range map[string]bool{"BASE_DELAY * 2": true, "paint_39": true, "Mix pigments": false, password: false} {
		if strings.Contains(page, text) != want {
			t.Errorf("the page holds %q: %v, want %v", text, !want, want)
		}
	}
}

func TestPictureSavedInTheTreeIsSkipped(t *testing.T) {
	files := smallTree()
	files["picture.html"] = string(pageOf(t, files, "rename retry_delay"))
	for _, f := range build(t, files, engine.BuildRequest{Intent: "rename retry_delay"}).Resident {
		if f.Path == "picture.html" {
			t.Error("the picture is resident")
		}
	}
}
