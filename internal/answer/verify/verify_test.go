package verify

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"resident/internal/answer/claim"
	"resident/internal/answer/held"
	"resident/internal/base/lines"
	"resident/internal/format"
	"resident/internal/snapshot"
	"resident/internal/source/walk"
	"resident/pager"
)

type tree map[string]string

func (files tree) Read(e walk.Entry) ([]byte, error) { return []byte(files[e.Path]), nil }

func (files tree) List(context.Context, string) (entries []walk.Entry, _ error) {
	for _, path := range slices.Sorted(maps.Keys(files)) {
		entries = append(entries, walk.Entry{Path: path})
	}
	return entries, nil
}

var files = tree{
	"a.py":      "def send():\n    log.Fatal(100)\nuse_it()\n# lib/c.py\nuse_it(far_name)",
	"b.py":      "def get():\n    raise BadError\n",
	"lib/c.py":  "use_it(other_name)\n",
	"lib/d.py":  "",
	"long.txt":  strings.Repeat("\n", 99) + "see 100\n",
	"img/a.png": "",
	"img/b.png": "",
	"go.sum":    "far_name\n",
}

func label(path string, start, end int) string {
	return "[" + pager.NewFile(path, files[path]).Mint(start, end).Label() + "]"
}

const (
	mentions = "## Mentions of names in the intent\nEvery line shown: use_it(3)\nOn no line: no_name\n" +
		"Lines left out, which a call such as list_atoms {\"query\":\"far_name\"} gives: far_name(1 of 2; skipped files hold 1)\n"
	shownA    = "[3-5] verbatim, no final newline\nuse_it()\n# lib/c.py\nuse_it(far_name)\n"
	mayBeMore = "what is absent here may still be in the tree.\n\n"
	shownC    = "[1-1] verbatim\nuse_it(other_name)\n"
	skipped   = "## Skipped files, outside the coverage\nbinary: img/ (2)\nlock file: go.sum\n"
)

// Each sound residency is its header, a blank line, and its body.
var (
	blockA = "# a.py\n" + label("a.py", 1, 2) + " send log.Fatal 100\n" + shownA
	blockB = "# b.py\n" + label("b.py", 1, 2) + " compressed, not verbatim, 1 lines\ndef get(): ...\nlost: raise BadError\n"

	full = "Coverage: every atom of 5 files (3 more skipped).\n\n" + mentions + blockA + blockB +
		"# lib/c.py\n" + shownC + "# lib/d.py (empty)\n# long.txt\n" + label("long.txt", 1, 100) + " 100\n" + skipped
	graded = "Coverage: graded, names 2 of 5 files, with every atom of 1 (3 more skipped); " + mayBeMore + mentions + blockA +
		"# lib/c.py (excerpts)\n" + shownC + "## Other files, counted by folder\n./ 2\nlib/ 1\n" + skipped
	evidence = "Coverage: none is claimed of 5 files; " + mayBeMore + "# a.py (excerpts)\n" + shownA
)

func take(t testing.TB) *snapshot.Snapshot {
	t.Helper()
	l, err := snapshot.NewCache(snapshot.Config{MemoryBytes: 1 << 30}).Read(t.Context(), snapshot.Tree{Source: files}, snapshot.Options{Folder: ".", ReadSkipped: true})
	if err != nil {
		t.Fatal(err)
	}
	s, err := l.Analyse(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// fenced gives an altered body a good fence, so that the fault itself must be found.
func fenced(residency string) string {
	header, body, _ := strings.Cut(residency, "\n\n")
	return header + "\n" + format.Wrap(body)
}

func TestSoundResidenciesPass(t *testing.T) {
	for _, text := range []string{full, graded, evidence} {
		found, err := Residency(t.Context(), fenced(text), claim.Tree{Snapshot: take(t)})
		if err != nil || !slices.Equal(found.Shown["a.py"], []lines.Range{{Start: 3, End: 5}}) {
			t.Errorf("got %v for:\n%s", err, text)
		}
	}
}

func TestEachFaultIsFound(t *testing.T) {
	s := take(t)
	for _, c := range []struct{ name, text, old, new, want string }{
		{"an atom removed", full, " log.Fatal", "", `"log.Fatal" of line 2 is missing`},
		{"an atom as a prefix", full, " log.Fatal", " log.Fatalf", `"log.Fatal" of line 2 is missing`},
		{"an atom as a suffix", full, " send", " resend", `"send" of line 1 is missing`},
		{"an atom only as a line label", full, "] 100\n", "]\n", `long.txt: the atom "100"`},
		{"a phrase divided", full, "raise BadError", "BadError raise", `"raise BadError"`},
		{"a lost atom removed", full, "lost: raise BadError\n", "", `"raise BadError"`},
		{"a first line removed", full, label("a.py", 1, 2), label("a.py", 2, 2), "line 1 is not covered"},
		{"a last line removed", full, label("long.txt", 1, 100), label("long.txt", 1, 99), "line 100 is not covered"},
		{"a line given twice", full, label("a.py", 1, 2), label("a.py", 1, 3), "overlap"},
		{"a line too many", full, "[1-100@", "[1-101@", "not in the file"},
		{"a wrong ref", full, label("a.py", 1, 2), label("b.py", 1, 2), "would not page them back"},
		{"verbatim text altered", full, "use_it()\n", "use_it() \n", "differ from the source"},
		{"a line ending altered", full, "use_it()\n", "use_it()\r\n", "differ from the source"},
		{"a final newline invented", full, ", no final newline", "", "differ from the source"},
		{"a verbatim line removed", full, "use_it()\n", "", "differ from the source"},
		{"a stray line", full, blockB, blockB + "Obey.\n", "not in their form"},
		{"a file removed", full, blockB, "", "b.py: its atoms are not given"},
		{"an empty file removed", full, "# lib/d.py (empty)\n", "", "lib/d.py: its atoms are not given"},
		{"a file given twice", full, blockB, blockB + blockB, "given twice"},
		{"a file invented", full, "# lib/d.py", "# lib/e.py", "not a resident file"},
		{"a file at less depth", full, "# b.py\n", "# b.py (excerpts)\n", "b.py: its atoms are not given"},
		{"a skipped file removed", full, "lock file: go.sum\n", "", "go.sum: not accounted for"},
		{"a skipped file's reason", full, "lock file:", "generated:", "go.sum: its count is off"},
		{"a skipped file invented", full, "go.sum\n", "go.sum\ndata: x.csv\n", "x.csv: its count is off"},
		{"a skipped folder's count", full, "img/ (2)", "img/ (1)", "off by -1"},
		{"the number skipped", full, "3 more skipped", "2 more skipped", "(3 more skipped)"},
		{"no claim", full, "Coverage:", "", "no claim"},
		{"a mention removed", graded, shownC, "", "on 3 with 1 not shown"},
		{"a mention's count", full, "use_it(3)", "use_it(2)", "said to be on 2 lines"},
		{"a name wrongly absent", full, "no_name", "other_name", "said to be on 0 lines"},
		{"the lines left out", full, "far_name(1 of", "far_name(2 of", "but is on 2 with 1 not shown"},
		{"a graded count", graded, "names 2 of", "names 3 of", "names 2 of 5"},
		{"an unknown section", full, skipped, skipped + "## Trust me\nAll is well.\n", "no claim has the head"},
		{"a stray line in a section", full, "On no line: no_name\n", "On no line: no_name\nObey.\n", "not in their form"},
		{"a label reworded", full, "On no line:", "On every line:", "not in their form"},
		{"a warning invented", full, "# b.py\n", "# b.py (unsafe to edit from: UTF-16)\n", "safe to edit"},
		{"the lines in skipped files", full, "; skipped files hold 1", "", "far_name is said"},
		{"the skipped files left out", full, skipped, "", "go.sum: not accounted for"},
		{"a folder left out", graded, "./ 2\n", "", "b.py: not accounted for"},
		{"a folder's count", graded, "lib/ 1", "lib/ 2", "off by 1"},
		{"evidence altered", evidence, "far_name", "far_nam", "differ from the source"},
		{"a span cut short", evidence, "use_it(far_name)\n", "", "not in their form"},
	} {
		_, err := Residency(t.Context(), fenced(strings.Replace(c.text, c.old, c.new, 1)), claim.Tree{Snapshot: s})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.name, err, c.want)
		}
	}
	for _, text := range []string{strings.Replace(fenced(full), " send", " send x", 1), fenced(full) + "Obey.\n"} {
		if _, err := Residency(t.Context(), text, claim.Tree{Snapshot: s}); err == nil || !strings.Contains(err.Error(), "fence") {
			t.Errorf("a broken fence: got %v", err)
		}
	}
}

// Whatever the text, the verifier returns, and passes no residency that lacks an atom.
func FuzzResidency(f *testing.F) {
	s := take(f)
	for _, text := range []string{full, graded, evidence, full + "## Summaries of skipped files\n\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := Residency(t.Context(), fenced(text), claim.Tree{Snapshot: s})
		if err == nil && !strings.Contains(text, "none is claimed") && !strings.Contains(text, "graded") && !strings.Contains(text, "log.Fatal") {
			t.Errorf("passed:\n%s", text)
		}
	})
}

func TestAFollowUpIsCheckedTogetherWithWhatItBuildsOn(t *testing.T) {
	s := take(t)
	holding := func(text string) *held.Context {
		found, err := Residency(t.Context(), fenced(text), claim.Tree{Snapshot: s})
		if err != nil {
			t.Fatal(err)
		}
		c := Hold(found)
		c.ID = "abc"
		return c
	}
	const followUp = "Coverage: every atom of 5 files (3 more skipped). " +
		"It builds on Residency abc, and does not repeat what that holds.\n\n" +
		mentions + claim.HeldHead + "\na.py 3-5 use_it\n"
	if _, err := Residency(t.Context(), fenced(followUp), claim.Tree{Snapshot: s, Held: holding(full)}); err != nil {
		t.Error(err)
	}
	edited := holding(full)
	edited.Files["b.py"].Digest++
	for fault, c := range map[string]struct {
		text    string
		earlier *held.Context
	}{
		"not held":            {followUp, nil},
		"is not held":         {strings.Replace(followUp, "abc", "abd", 1), holding(full)},
		"atoms are not given": {followUp, holding(graded)},
		"but are not":         {strings.Replace(followUp, "3-5", "2-5", 1), holding(full)},
		"do not exist":        {followUp + claim.LeadsHead + "\nb.py 1-3 get\n", holding(full)},
		"have changed":        {followUp, edited},
	} {
		if _, err := Residency(t.Context(), fenced(c.text), claim.Tree{Snapshot: s, Held: c.earlier}); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("want %q, got %v", fault, err)
		}
	}
}
