package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"resident/internal/model/provider/providertest"
)

type billed struct {
	Answer  string
	Flagged []struct{ Citation string } `json:"flagged_citations"`
	Usage   map[string]any
}

// askTree makes a tree, and clears every provider's variables.
func askTree(t *testing.T) (tree, log string) {
	t.Helper()
	for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "OPENAI_API_KEY", "OPENAI_BASE_URL"} {
		t.Setenv(name, "")
	}
	tree = t.TempDir()
	for name, text := range map[string]string{"retry.py": "def retry_limit():\n    return 3\n", "far.py": "def colour():\n    return 'only when paged'\n"} {
		if err := os.WriteFile(filepath.Join(tree, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return tree, filepath.Join(t.TempDir(), "usage.jsonl")
}

func askWith(t *testing.T, name string, steps ...providertest.Step) *providertest.Server {
	t.Helper()
	s := providertest.New(name, providertest.Options{}, steps...)
	t.Cleanup(s.Close)
	for _, variable := range s.Env() {
		key, value, _ := strings.Cut(variable, "=")
		t.Setenv(key, value)
	}
	return s
}

func runAsk(t *testing.T, stdin string, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	return run(t.Context(), args, strings.NewReader(stdin), &out, &errs), out.String(), errs.String()
}

func TestAskPagesAndCostAgrees(t *testing.T) {
	for _, name := range []string{"anthropic", "openai"} {
		t.Run(name, func(t *testing.T) {
			tree, log := askTree(t)
			s := askWith(t, name,
				providertest.Step{Calls: []providertest.Call{{Name: "page_original", Args: `{"refs":["far.py"]}`}}},
				providertest.Step{Text: "Three, at retry.py:2 and not retry.py:90."})
			status, stdout, stderr := runAsk(t, "", "ask", tree, "what is the retry limit", "--usage-log", log, "--json")
			var answer, total billed
			if err := json.Unmarshal([]byte(stdout), &answer); err != nil || status != 0 {
				t.Fatalf("status %d, %v: %s", status, err, stderr)
			}
			if len(answer.Flagged) != 1 || answer.Flagged[0].Citation != "retry.py:90" {
				t.Errorf("flagged %v, want only retry.py:90", answer.Flagged)
			}
			requests := s.Requests()
			if first := requests[0].Body; !strings.Contains(first, "return 3") || strings.Contains(first, `"residency_build"`) {
				t.Errorf("the first request must hold the residency and not offer another:\n%s", first)
			}
			if !strings.Contains(requests[1].Body, "only when paged") {
				t.Error("the second request lacks the paged original")
			}
			_, stdout, _ = runAsk(t, "", "cost", "--usage-log", log, "--json")
			if err := json.Unmarshal([]byte(stdout), &total); err != nil {
				t.Fatal(err)
			}
			for _, field := range []string{"input_total", "input_fresh", "cache_write", "cache_read", "output"} {
				if answer.Usage[field] == nil || answer.Usage[field] != total.Usage[field] {
					t.Errorf("%s: ask says %v, cost says %v", field, answer.Usage[field], total.Usage[field])
				}
			}
		})
	}
}

func TestChatGoesOnAfterAFailedQuestion(t *testing.T) {
	tree, log := askTree(t)
	askWith(t, "anthropic", providertest.Step{Text: "first"}, providertest.Step{Status: 400, Body: `{}`}, providertest.Step{Text: "third"})
	status, stdout, _ := runAsk(t, "two\n\nthree\n", "ask", tree, "retry limit", "--usage-log", log, "--chat")
	if status != exitFailed || !strings.Contains(stdout, "first") || !strings.Contains(stdout, "third") {
		t.Errorf("status %d, answers %q", status, stdout)
	}
}

func TestAskSendsNothingWithoutAKeyOrAResidency(t *testing.T) {
	tree, log := askTree(t)
	if status, _, stderr := runAsk(t, "", "ask", tree, "retry limit", "--usage-log", log); status != exitFailed || !strings.Contains(stderr, "ANTHROPIC_API_KEY") {
		t.Errorf("without a key: status %d, %s", status, stderr)
	}
	s := askWith(t, "openai")
	if status, _, stderr := runAsk(t, "", "ask", tree, "retry limit", "--usage-log", log, "--budget", "10"); status != exitRefused || len(s.Requests()) > 0 {
		t.Errorf("refused: status %d, %d requests, %s", status, len(s.Requests()), stderr)
	}
}
