package reach

import (
	"testing"

	"resident/internal/answer/plan"
	"resident/internal/rank/intent"
)

func TestOnlyQuestionsAboutLinksAreRecognised(t *testing.T) {
	const tests, paths, neither = "tests", "paths", ""
	for text, want := range map[string]string{
		"which tests cover save_pot?":                     tests,
		"What tests should I run after changing Pot.fill": tests,
		"tests for src/pots.py":                           tests,
		"is savePot tested?":                              tests,
		"what happens when POST /api/pots is called":      paths,
		"Which client code calls `DELETE /pots/{id}`?":    paths,
		"GET /pots/7":                 paths,
		"which routes reach save_pot": paths,

		"why does the test for pots use a mock clock?":           neither,
		"what happens when a pot is full":                        neither,
		"what happens in src/pots/fill.py on input/output":       neither,
		"POST /api/pots returns 500 when the name is empty":      neither,
		"Crash\n\nWhat happens: POST /api/pots fails with a 500": neither,
	} {
		req, got := plan.Request{Intent: intent.Parse(text)}, neither
		if IsForTests(req) {
			got = tests
		} else if IsForPaths(req) {
			got = paths
		}
		if got != want {
			t.Errorf("%q is for %q, want %q", text, got, want)
		}
	}
}
