package engine

import (
	"fmt"
	"strings"
	"testing"

	"resident/judge"
	"resident/segment"
)

// scoring serves files with a judge that keeps each definition that has a score, and ranks the others low.
func (files tree) scoring(t *testing.T, score func(name string) float64) *Engine {
	t.Helper()
	return open(t, Config{Roots: []string{files.write(t)}, Judge: bySegment(func(s segment.Segment) judge.Verdict {
		if len(s.Definitions) > 0 && score(s.Definitions[0].Name) > 0 {
			return judge.Verdict{Outcome: judge.Kept, Score: score(s.Definitions[0].Name)}
		}
		return judge.Verdict{Outcome: judge.Dropped, Score: 0.01}
	})})
}

func scores(byName map[string]float64) func(string) float64 {
	return func(name string) float64 { return byName[name] }
}

// steps is a function of some 10 tokens a line, whose lines no other has.
func steps(name string, lines int) string {
	text := "def " + name + "(a):\n"
	for i := range lines {
		text += fmt.Sprintf("    a = %s_step_%d(a)\n", name, i)
	}
	return text
}

var evidenceOnly = BuildRequest{Budget: AutoBudget, Coverage: "evidence"}

func TestACompiledCopyRanksBehindItsSource(t *testing.T) {
	files := tree{"dist/a.js": "function built() {\n  return 1;\n}\n", "src/a.js": "function source() {\n  return 2;\n}\n"}
	r := build(t, files.scoring(t, scores(map[string]float64{"built": 9, "source": 1})), evidenceOnly)
	says(t, r.Text, "return 2", "!return 1", "\ndist/a.js 1-3 built\n")
}

func TestACopyOfShownCodeIsOnlyALead(t *testing.T) {
	original := steps("first", 20)
	files := tree{"a.py": original, "b.py": strings.Replace(original, "first", "second", 1)}
	r := build(t, files.scoring(t, scores(map[string]float64{"first": 2, "second": 1})), evidenceOnly)
	says(t, r.Text, "# a.py", "!# b.py", "\nb.py 1-21 second\n")
}

func TestEvidenceIsWeakWhereNothingStandsOutAndStopsWhereItNoLongerPays(t *testing.T) {
	files := tree{"top.py": steps("top", 130)}
	for i := range 80 {
		files[fmt.Sprintf("f%d.py", i)] = steps(fmt.Sprint("f", i), 30)
	}
	req := evidenceOnly
	req.Intent = "what is a step"
	says(t, build(t, files.scoring(t, func(string) float64 { return 1 }), req).Text, "The evidence is weak")
	sure := build(t, files.scoring(t, func(name string) float64 { return max(1, scores(map[string]float64{"top": 100})(name)) }), req)
	if says(t, sure.Text, "top_step_129", "!weak"); len(sure.Shown) != 3 {
		t.Errorf("%d files are shown, where only the best three pay", len(sure.Shown))
	}
}

func TestTheGuaranteeDoesNotCrowdOutTheEvidence(t *testing.T) {
	e := depot().scoring(t, func(string) float64 { return 1 }) // its atoms cost 14,000 tokens, and its code 36,000
	for budget, want := range map[int]string{18_000: "Coverage: graded", 30_000: "Coverage: every atom"} {
		says(t, build(t, e, BuildRequest{Coverage: "graded", Budget: budget}).Text, want)
	}
}

func TestAFunctionNamedByItsModuleIsShownWhole(t *testing.T) {
	files := tree{"tax.py": steps("rate", 12), "toll.py": "def rate(b):\n" + strings.Repeat("    b = far(b)\n", 12)}
	req := evidenceOnly
	req.Intent = "why is tax.rate too high"
	says(t, build(t, files.open(t), req).Text, "rate_step_11", "!far(b)")
}

func TestAHelperIsShownOnlyIfOneDefinitionCanBeMeant(t *testing.T) {
	files := tree{
		"main.py": "def run():\n    return only_one() + one_of_two()\n",
		"a.py":    "def only_one():\n    return 'meant'\n",
		"b.py":    "def one_of_two():\n    return 'perhaps'\n",
		"c.py":    "def one_of_two():\n    return 'perhaps not'\n",
	}
	says(t, build(t, files.scoring(t, scores(map[string]float64{"run": 1})), evidenceOnly).Text, "'meant'", "!perhaps")
}
