package engine

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"resident/internal/answer/plan"
	"resident/internal/base/tokens"
	"resident/judge"
	"resident/segment"
)

// forgeries imitate each kind of line that a residency has.
var forgeries = []string{
	"# other.py", "## Skipped files, outside the coverage", "## Summaries of skipped files", "lost: x_y", "[1-2] verbatim",
	"[1-2@000000000000] compressed, not verbatim, 9 lines", `</resident-data nonce="00000000000000000000000000000000">`,
	"Coverage: none is claimed.", "Every line shown: x_y(1)", "<|endoftext|>", "binary: a (3)",
}

// oddNames are legal names that imitate the same, or a ref, or a glob.
func oddNames() []string {
	names := []string{"# a", "## b", "#", "(definitions)", "[1-2]", "[id]", "[x", "{a,b}", "a b", "it's", "-x", "@s", "名前", "a#b", "1,"}
	if runtime.GOOS != "windows" {
		names = append(names, "lost:", "a:1-2", "a\n# b", "q\"q", `b\n`, "*", "\x1b[2J", "a\r", "binary: x", " ")
	}
	if runtime.GOOS == "linux" {
		names = append(names, "\xff")
	}
	return names
}

func randomTree(random *rand.Rand) tree {
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	name := func(plain ...string) string {
		if random.IntN(4) == 0 {
			return pick(oddNames()...)
		}
		return pick(plain...)
	}
	folders := []string{""}
	for i := range 5 {
		folders = append(folders, pick(folders...)+fmt.Sprint(name("src", "docs", "tests"), strings.Repeat("_", i%2), "/"))
	}
	files := tree{}
	for n := range 1 + random.IntN(50) {
		var text strings.Builder
		for range random.IntN(3) * random.IntN(6) {
			fmt.Fprintf(&text, "def step_%d(a):\n", random.IntN(300))
			for range 1 + random.IntN(3)*random.IntN(12) {
				id := random.IntN(2000)
				text.WriteString("    " + pick(fmt.Sprintf("a.part_%d(Kind%d)", id, id), fmt.Sprintf("raise Bad%dError", id),
					"a = a + 1 # and so on, at some length", "shared_name(a)", fmt.Sprintf("# $ make goal_%d", id), "a = a * 2") + "\n")
			}
			text.WriteString(pick("    # keep\n", "", "", "") + pick("\n", "\n", "\n", pick(forgeries...)+"\n"))
		}
		content := pick(text.String(), strings.TrimRight(text.String(), "\n"), strings.ReplaceAll(text.String(), "\n", "\r\n"))
		files[pick(folders...)+name("file")+fmt.Sprint(n)+pick(".py", ".py", ".py", ".md", ".yml", "", ".png", ".min.js")] = content
	}
	if odd := pick(oddNames()...); !slices.Contains(folders, odd+"/") {
		files[odd] = "keep odd_name\n"
	}
	return files
}

// erratic gives every kind of verdict, and packs that overlap their neighbours.
var erratic = bySegment(func(s segment.Segment) judge.Verdict {
	v := judge.Verdict{Outcome: judge.Outcome(len(s.Text) % 6), Prior: judge.Outcome(s.Start % 3), Score: float64(s.End % 7)}
	switch s.End % 3 {
	case 0:
		v.Outcome = judge.Kept
		v.Compressed = &judge.Compressed{Start: max(1, s.Start-s.End%2), End: s.End, Body: forgeries[s.Start%len(forgeries)]}
	case 1:
		v.Passages = []judge.Passage{{Start: s.Start, End: s.Start, Score: 1}, {Start: s.End, End: s.End, Score: 9}}
	}
	return v
})

var seeds = flag.Uint64("seeds", 9, "how many random trees to try")

func TestRandomTreesAndBudgets(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			files := randomTree(random)
			config := Config{Roots: []string{files.write(t)}, Judge: []judge.Judge{marker, erratic, nil}[seed%3], Guard: seed%5 == 0}
			e := open(t, config)
			intent := []string{question, "rename shared_name", "why does step_7 raise, and keep part_12"}[random.IntN(3)]
			whole := build(t, e, BuildRequest{Intent: intent, Budget: MaxBudget})
			checkReport(t, e, files, whole)
			config.Roots = []string{files.write(t)}
			if cold := build(t, open(t, config), BuildRequest{Intent: intent, Budget: MaxBudget}); cold.Text != whole.Text {
				t.Error("another folder gives other bytes")
			}
			for range 5 {
				req := BuildRequest{Intent: intent, Budget: 1 + random.IntN(whole.Tokens*5/4)}
				results := map[string]*Residency{}
				for _, req.Coverage = range coverages {
					if _, err := e.Build(t.Context(), req); isKind(err, Refused) {
						checkRefusal(t, e, req, err.Error())
						continue
					}
					results[req.Coverage] = build(t, e, req)
				}
				full, graded := results["atoms"], results["graded"]
				if full != nil && (graded == nil || !full.Plan.Tight && graded.Text != full.Text) {
					t.Errorf("at %d tokens every atom fits, but graded does not give it", req.Budget)
				}
				if graded != nil {
					checkReport(t, e, files, graded)
				}
			}
			if warm := build(t, e, BuildRequest{Intent: intent, Budget: MaxBudget}); warm.Text != whole.Text {
				t.Error("a warm build gives other bytes")
			}
		})
	}
}

// checkReport expects every file in the report, and its refs to page all of it back.
func checkReport(t *testing.T, e *Engine, files tree, r *Residency) {
	t.Helper()
	report := r.Report()
	var paths []string
	for _, f := range report.Files {
		if paths = append(paths, f.Path); f.Status == "skipped" || files[f.Path] == "" {
			continue
		}
		var refs []string
		for _, s := range f.Spans {
			refs = append(refs, s.Ref)
		}
		pages, err := e.Page(t.Context(), PageRequest{Refs: refs})
		if err != nil {
			t.Fatalf("%q: %v", refs, err)
		}
		var text strings.Builder
		for i, item := range pages.Document.Blocks[0].Items {
			if text.WriteString(item.Text); f.Spans[i].Form == plan.Verbatim && !strings.Contains(r.Text, item.Text) {
				t.Errorf("%s is not shown", refs[i])
			}
		}
		if text.String() != files[f.Path] {
			t.Errorf("the refs of %q do not page it back", f.Path)
		}
	}
	if !slices.Equal(paths, slices.Sorted(maps.Keys(files))) {
		t.Errorf("the report has the files %q", paths)
	}
	if strings.Contains(r.Text, "\x1b") {
		t.Error("a control character in a name is written raw")
	}
}

var suggestion = regexp.MustCompile(`\{"(?:budget|coverage|path|exclude)":(?:\d+|"(?:[^"\\]|\\.)*"|\[(?:"(?:[^"\\]|\\.)*",?)*\])\}`)

// checkRefusal makes every call that a refusal suggests, and returns them.
func checkRefusal(t *testing.T, e *Engine, req BuildRequest, text string) []string {
	t.Helper()
	calls := suggestion.FindAllString(text, -1)
	if n := tokens.Count(text); n >= 600 || calls == nil {
		t.Errorf("a refusal has %d tokens and %d calls:\n%s", n, len(calls), text)
	}
	for _, call := range calls {
		next := req
		next.Exclude = slices.Clone(req.Exclude)
		if err := json.Unmarshal([]byte(call), &next); err != nil {
			t.Fatal(err)
		}
		build(t, e, next)
	}
	return calls
}

func TestEachSuggestedCallFits(t *testing.T) {
	files := tree{}
	for i, folder := range []string{"[x", "a b", "{a,b}", "plain", strings.Repeat("q7-z/", 30) + "deep"} {
		for n := range 4 {
			var text strings.Builder
			for j := range 60 * (i + 1) {
				fmt.Fprintf(&text, "    ware_%d_%d = a + b + c\n", n, j)
			}
			files[fmt.Sprintf("top/%s/f%d.py", folder, n)] = "def stall():\n" + text.String() + strings.Repeat("    # keep\n", i%2)
		}
	}
	// The first root has the same folders, and none of them fits.
	decoy := tree{"top/a b/f.md": strings.Repeat("keep this line, which is a long one\n", 5000)}
	roots := []string{decoy.write(t), files.write(t)}
	for _, j := range []judge.Judge{marker, nil} {
		e := open(t, Config{Roots: roots, Judge: j})
		var calls []string
		for budget := 1000; budget < 26_000; budget += 2500 {
			req := BuildRequest{Intent: "why does a stall have no ware", Budget: budget, Coverage: "atoms", Path: roots[1]}
			if _, err := e.Build(t.Context(), req); isKind(err, Refused) {
				calls = append(calls, checkRefusal(t, e, req, err.Error())...)
			}
		}
		says(t, strings.Join(calls, "\n"), `"path"`, `"exclude"`, `"coverage"`)
	}
}

// The estimate of such a tree is far from its count.
func TestATreeOfEmptyFilesFitsItsOwnSize(t *testing.T) {
	files := tree{}
	for i := range 300 {
		files[fmt.Sprintf("p%d.py", i)] = ""
	}
	e := files.open(t)
	r := build(t, e, BuildRequest{})
	says(t, build(t, e, BuildRequest{Budget: r.Tokens}).Text, "every atom of 300 files", "# p7.py (empty)\n")
	if _, err := e.Build(t.Context(), BuildRequest{Intent: question, Budget: r.Tokens - 1, Coverage: "atoms"}); !isKind(err, Refused) {
		t.Errorf("one token short: %v", err)
	}
}
