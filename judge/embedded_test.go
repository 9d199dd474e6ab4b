package judge_test

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"resident/judge"
	"resident/segment"
)

func library(t *testing.T) []*judge.File {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/library.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var files []*judge.File
	for _, f := range archive.Files {
		split, err := segment.Split(t.Context(), f.Name, string(f.Data))
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, judge.NewFile(f.Name, split.Segments))
	}
	return files
}

// kept returns the text of the kept segments, the likeliest first.
func kept(t *testing.T, files []*judge.File, intent string) []string {
	t.Helper()
	ruling, err := judge.Embedded{}.Judge(t.Context(), judge.Request{Intent: intent, Files: files})
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	shares := map[string]float64{}
	for i, f := range files {
		for j, v := range ruling.Verdicts[i] {
			if text := f.Segments[j].Text; v.Relevant() {
				texts, shares[text] = append(texts, text), v.Score*float64(len(text))
			}
		}
	}
	slices.SortStableFunc(texts, func(a, b string) int { return cmp.Compare(shares[b], shares[a]) })
	return texts
}

func TestRanking(t *testing.T) {
	files := library(t)
	for _, c := range []struct {
		evidence, intent, want string
		within                 int
	}{
		{"a name", "rename ValidISBN", "func ValidISBN", 1},
		{"sub-words", "the dark theme will not toggle", "function toggleDarkTheme", 1},
		{"stems", "sorting of baskets is case-sensitive", "function sortBasket", 1},
		{"source over tests and logs", "renewing a loan is refused", "def renew", 1},
		{"quoted error text", `I get "member has too many items out" with two books`, "def lend", 1},
		{"a traceback", "It broke\nTraceback (most recent call last):\n  File \"/srv/library/notices.py\", line 8, in post\n    smtp.sendmail(\"desk\", address, text)\nOSError", "def post", 1},
		{"a callee", "FindByAuthor misses Zoë", "func foldAccents", 3},
		{"a test as a pointer", "a deadline fell on a Sunday", "def skip_closed", 3},
		{"tests wanted", "which test covers a refused renewal", "def test_renew_is_refused", 1},
		{"docs wanted", "what do the docs say about overdue fees", "# Overdue fees", 1},
		{"config wanted", "which python versions does CI run", "python-version", 1},
		{"Chinese", "催还通知什么时候发送", "生成催还通知", 1},
	} {
		texts := kept(t, files, c.intent)
		if place := 1 + slices.IndexFunc(texts, func(text string) bool { return strings.Contains(text, c.want) }); place == 0 || place > c.within {
			t.Errorf("%s: %q has place %d, want 1 to %d", c.evidence, c.want, place, c.within)
		}
		if len(texts) > 12 {
			t.Errorf("%s: kept %d segments, over a third of the tree", c.evidence, len(texts))
		}
	}
}

// A traceback also quotes a line, which alone would find the function. A bare frame does not.
func TestABareFrameAdmitsItsFunctionFirstThoughLinesHaveDrifted(t *testing.T) {
	files := library(t)
	for _, line := range []string{"2", "8", "18"} {
		intent := "It broke\nTraceback (most recent call last):\n  File \"/srv/library/notices.py\", line " + line + ", in post\nOSError"
		ruling, err := judge.Embedded{}.Judge(t.Context(), judge.Request{Intent: intent, Files: files})
		if err != nil {
			t.Fatal(err)
		}
		best, text := judge.Verdict{}, ""
		for i, f := range files {
			for j, v := range ruling.Verdicts[i] {
				if v.Score > best.Score {
					best, text = v, f.Segments[j].Text
				}
			}
		}
		if !strings.HasPrefix(text, "def post") || best.Why != "a stack frame names it" {
			t.Errorf("line %s: the best is %q, because %q", line, text, best.Why)
		}
	}
}

func TestNothingIsKeptWithoutEvidence(t *testing.T) {
	for _, intent := range []string{"quantum flux capacitor", "why is it so?", "!!!"} {
		if texts := kept(t, library(t), intent); texts != nil {
			t.Errorf("%q keeps %q", intent, texts)
		}
	}
}

func TestRulingNeedsNoIndexAndRepeats(t *testing.T) {
	files := library(t)
	req := judge.Request{Intent: "overdue fees are too high", Files: files}
	want, _ := judge.Embedded{}.Judge(t.Context(), req)
	req.Files = nil
	for _, f := range files {
		req.Files = append(req.Files, &judge.File{Path: f.Path, Segments: f.Segments})
	}
	if got, err := (judge.Embedded{}).Judge(t.Context(), req); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the rulings differ (%v)", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (judge.Embedded{}).Judge(ctx, req); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestAFailureIsNeverADrop(t *testing.T) {
	for _, c := range []struct {
		verdict judge.Verdict
		want    bool
	}{
		{judge.Verdict{}, true},
		{judge.Verdict{Outcome: judge.CutOff, Prior: judge.Kept}, true},
		{judge.Verdict{Outcome: judge.CutOff, Prior: judge.Dropped}, false},
		{judge.Verdict{Outcome: judge.Dropped, Prior: judge.Kept}, false},
		{judge.Verdict{Outcome: judge.NoGain, Prior: judge.Dropped}, true},
	} {
		if c.verdict.Relevant() != c.want {
			t.Errorf("%+v: relevant is not %v", c.verdict, c.want)
		}
	}
}

func TestAQuestionAboutAnotherTreeKeepsLittle(t *testing.T) {
	files := library(t)
	known, strange := kept(t, files, "loan member"), kept(t, files, "kubernetes operator reconciles loan member")
	if len(strange) == 0 || len(strange) >= len(known) {
		t.Errorf("kept %d segments, and %d without the strange words", len(strange), len(known))
	}
}
