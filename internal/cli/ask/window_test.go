package ask

import (
	"slices"
	"strings"
	"testing"

	"resident/internal/cli/cost"
	"resident/internal/model/provider"
	"resident/internal/model/provider/providertest"
)

// The prefix is about 2,300 tokens and each original 1,500, so the third one
// overfills either a stated window of 8,000, less 2,000 for the reply, or a
// server's own of 6,000.
func TestFold(t *testing.T) {
	forBoth(t, func(t *testing.T, name string) {
		for label, tc := range map[string]struct{ stated, actual, requests int }{
			"ahead of time":        {stated: 8000, requests: 5},
			"when the server says": {actual: 6000, requests: 6},
		} {
			r := newRig(t, name, Config{Window: tc.stated}, options{Window: tc.actual},
				page("a.go", 1500), page("b.go", 1500), page("c.go", 1500), page("a.go", 1500), step{Text: "Done."})
			r.ask("why?", "") // the fake rejects thinking that outlives what it was signed with

			sent, records := r.fake.Requests(), r.records()
			if len(sent) != tc.requests || strings.Count(r.notices, "folded") != 1 || !strings.Contains(r.notices, "folded 2 earlier recalls") {
				t.Fatalf("%s: %d requests; notices:\n%s", label, len(sent), r.notices)
			}
			before, after := sent[2], sent[len(sent)-2]
			if strings.Count(before.Body, "SECRET_ORIGINAL") != 2 || strings.Count(after.Body, "SECRET_ORIGINAL") != 1 || !strings.Contains(after.Body, "SECRET_ORIGINAL of c.go") {
				t.Errorf("%s: the wrong originals were folded", label)
			}
			if !strings.Contains(after.Body, `call page_original {\"refs\":[\"b.go\"]`) || !strings.Contains(r.lastBody(), "SECRET_ORIGINAL of a.go") {
				t.Errorf("%s: a folded original has no ref, or did not come back", label)
			}
			if after.Billed.Read != sent[0].Billed.Write || !strings.Contains(after.Body, "I need a.go") {
				t.Errorf("%s: the fold reached back too far: %+v", label, after.Billed)
			}
			if records[3].Folded != 2 || records[3].Extends != 0 || records[4].Folded != 0 || records[4].Extends != 4 {
				t.Errorf("%s: records %+v", label, records)
			}
		}
	})
}

func TestTheReportReadsWhatAFoldLogs(t *testing.T) {
	forBoth(t, func(t *testing.T, name string) {
		r := newRig(t, name, Config{Window: 8000}, options{}, page("a.go", 1500), page("b.go", 1500), page("c.go", 1500), step{Text: "Done."})
		a := r.ask("why?", "")
		c := must(cost.Load(r.logPath, "")).Conversations[0]
		var carried []int
		for _, recall := range c.Recalls {
			carried = append(carried, recall.Turns)
			// The fake bills its framing too, and the recall that comes with the
			// fold has no difference to go by, so it takes a share of all of that.
			// On OpenAI, streamed reasoning leaves every reply's length in doubt.
			estimated, most := name == provider.OpenAI, int64(1600)
			if recall.FirstTurn == 4 {
				estimated, most = true, 1750
			}
			if n := recall.Tokens.N; n < 1500 || n > most || recall.Billed.Estimated != estimated {
				t.Errorf("recall %+v", recall)
			}
		}
		if c.Usage != a.Usage || !slices.Equal(c.CacheMisses, []int{4}) || !slices.Equal(carried, []int{2, 1, 1}) {
			t.Errorf("usage %s, misses %v, recalls carried for %v turns", c.Usage, c.CacheMisses, carried)
		}
	})
}

func TestTheWindowIsInTheModelsTokens(t *testing.T) {
	// At two tokens for each of o200k's, the second original does not fit.
	first, second := page("a.go", 1000), page("b.go", 1000)
	first.Usage, second.Usage = &providertest.Usage{Fresh: 4500}, &providertest.Usage{Fresh: 6600}
	r := newRig(t, provider.Anthropic, Config{Window: 10_000}, options{}, first, second, step{Text: "Done."})
	r.ask("why?", "")
	if !strings.Contains(r.notices, "folded 1 earlier recall ") {
		t.Errorf("notices:\n%s", r.notices)
	}
}

func TestAResultLargerThanTheWindow(t *testing.T) {
	forBoth(t, func(t *testing.T, name string) {
		both := step{Calls: append(page("small.go", 100).Calls, page("huge.go", 20_000).Calls...)}
		r := newRig(t, name, Config{Window: 8000}, options{}, both, step{Text: "Done."})
		r.ask("why?", "")
		if body := r.lastBody(); !strings.Contains(body, "Ask for fewer lines") || !strings.Contains(body, "of small.go") || strings.Contains(body, "of huge.go") {
			t.Errorf("notices:\n%s", r.notices)
		}
	})
}

func TestAResidencyLargerThanTheWindow(t *testing.T) {
	forBoth(t, func(t *testing.T, name string) {
		stated, actual := newRig(t, name, Config{Window: 1000}, options{}), newRig(t, name, Config{}, options{Window: 1000})
		stated.ask("why?", "for a window of 1,000; lower --budget")
		actual.ask("why?", "the prompt is too long for the model")
		if len(stated.fake.Requests()) != 0 || len(actual.fake.Requests()) != 1 {
			t.Error("a hopeless request was sent")
		}
	})
}

func TestSilentTruncation(t *testing.T) {
	for label, tc := range map[string]struct {
		first, second int
		thinking      string
		truncated     bool
	}{
		"all read":                {2300, 2450, "", false},
		"cut to the window":       {1024, 1024, "", true},
		"older messages let slip": {2300, 2200, "", true},
		"old reasoning left out":  {2300, 2200, "Hm.", false},
	} {
		first := page("a.go", 100)
		first.Thinking, first.Usage = tc.thinking, &providertest.Usage{Fresh: tc.first}
		r := newRig(t, provider.OpenAI, Config{}, options{Keyless: true}, first, step{Text: "Done.", Usage: &providertest.Usage{Fresh: tc.second}})
		a := r.ask("why?", "")
		if a.Truncated != tc.truncated || (strings.Count(r.notices, "OLLAMA_CONTEXT_LENGTH") == 1) != tc.truncated {
			t.Errorf("%s: %+v; notices:\n%s", label, a, r.notices)
		}
	}
}
