package ask

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"resident/internal/model/provider"
	"resident/internal/model/provider/providertest"
	"resident/internal/model/usage"
)

type (
	step    = providertest.Step
	call    = providertest.Call
	options = providertest.Options
)

// filler is n tokens both to o200k and to the fakes.
func filler(n int) string { return strings.Repeat(" the", n) }

var residency = "<resident-data nonce=\"1\">\nSECRET_SOURCE" + filler(2000) + "\n</resident-data nonce=\"1\">"

// page is a step that asks for an original of n tokens.
func page(ref string, n int) step {
	return step{Thinking: "I need " + ref, Calls: []call{{Name: "page_original", Args: fmt.Sprintf(`{"refs":[%q],"n":%d}`, ref, n)}}}
}

// rig is a conversation with a fake, and all that has come out of it.
type rig struct {
	*Conversation
	t       *testing.T
	fake    *providertest.Server
	logPath string
	shown   strings.Builder
	notices string
	paged   []string
}

func forBoth(t *testing.T, test func(t *testing.T, name string)) {
	for _, name := range []string{provider.Anthropic, provider.OpenAI} {
		t.Run(name, func(t *testing.T) { test(t, name) })
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newRig(t *testing.T, name string, cfg Config, o options, steps ...step) *rig {
	r := &rig{t: t, fake: providertest.New(name, o, steps...), logPath: filepath.Join(t.TempDir(), "usage.jsonl")}
	t.Cleanup(r.fake.Close)
	cfg.Provider = must(provider.New(provider.Config{Model: "m", Getenv: r.fake.Getenv}))
	cfg.Residency, cfg.Lines, cfg.Log = residency, treeLines, must(usage.Open(r.logPath))
	cfg.Notice = func(line string) { r.notices += line + "\n" }
	if cfg.Out == nil {
		cfg.Out = &r.shown
	}
	cfg.Tools = []provider.Tool{{Name: "page_original", Schema: json.RawMessage(`{"type":"object"}`)}}
	cfg.Call = func(_ context.Context, _ string, raw json.RawMessage) (string, bool) {
		var args struct {
			Refs []string
			N    int
		}
		if json.Unmarshal(raw, &args) != nil || len(args.Refs) == 0 {
			return "refs is required", true
		}
		r.paged = append(r.paged, args.Refs...)
		return "SECRET_ORIGINAL of " + args.Refs[0] + filler(args.N), false
	}
	r.Conversation = New(cfg)
	return r
}

func (r *rig) ask(question, wantErr string) Answer {
	r.t.Helper()
	a, err := r.Ask(r.t.Context(), question)
	if (err != nil) != (wantErr != "") || !strings.Contains(fmt.Sprint(err), wantErr) || !strings.Contains(a.Error, wantErr) {
		r.t.Fatalf("error = %v, want %q; notices:\n%s", err, wantErr, r.notices)
	}
	return a
}

func (r *rig) records() []usage.Record { return must(usage.Read(r.logPath)).Records }

func (r *rig) lastBody() string {
	sent := r.fake.Requests()
	return sent[len(sent)-1].Body
}

func TestEachRequestStartsWithTheOneBefore(t *testing.T) {
	forBoth(t, func(t *testing.T, name string) {
		// Thirty calls put sixty blocks between two breakpoints.
		many := step{Text: "Looking.", Calls: slices.Repeat(page("c.go", 5).Calls, 30)}
		r := newRig(t, name, Config{}, options{},
			page("a.go", 100), page("b.go", 100), many, step{Thinking: "Hm.", Text: "First."}, page("d.go", 100), step{Text: "Second."}, step{Text: "Third."})
		for _, question := range []string{"one?", "two?", "three?"} {
			r.ask(question, "")
		}

		sent := r.fake.Requests()
		if len(sent) != 7 || len(r.paged) != 33 {
			t.Fatalf("%d requests, %d recalls", len(sent), len(r.paged))
		}
		for i, now := range sent {
			if first := now.Prompt[now.Breakpoints[0]]; !strings.Contains(first, "SECRET_SOURCE") || strings.Contains(first, "one?") {
				t.Errorf("request %d: the first breakpoint is not at the end of the residency", i+1)
			}
			if i == 0 {
				continue
			}
			before := sent[i-1]
			if n := len(before.Prompt); len(now.Prompt) <= n || !slices.Equal(now.Prompt[:n], before.Prompt) {
				t.Errorf("request %d does not start with the one before", i+1)
			}
			if cached := before.Billed.Read + before.Billed.Write; now.Billed.Read != cached || now.Billed.Fresh != 0 {
				t.Errorf("request %d was billed %+v with %d cached", i+1, now.Billed, cached)
			}
		}
	})
}

func TestAnotherRunSendsTheSameBytes(t *testing.T) {
	forBoth(t, func(t *testing.T, name string) {
		a, b := newRig(t, name, Config{}, options{}, step{Text: "x"}), newRig(t, name, Config{}, options{}, step{Text: "y"})
		a.ask("why?", "")
		b.ask("why?", "")
		if a.lastBody() != b.lastBody() {
			t.Error("the requests differ")
		}
	})
}

func TestAnswerAndLog(t *testing.T) {
	forBoth(t, func(t *testing.T, name string) {
		first, second := page("a.go", 100), step{Text: "See src/a.go:3 and\x1b[2J gone.go:9."}
		first.Text, first.Thinking = "Looking.", ""
		first.ID, first.Usage = "same", &providertest.Usage{Fresh: 5, Write: 2300, Output: 20}
		second.ID, second.Usage = "same", &providertest.Usage{Write: 130, Read: 2300, Output: 9}
		r := newRig(t, name, Config{}, options{}, first, second)
		a := r.ask("SECRET_QUESTION?", "")

		a.Conversation = "id"
		want := `{"answer":"See src/a.go:3 and` + "\ufffd" + `[2J gone.go:9.","usage":{"input_total":4735,"input_fresh":5,"cache_write":2430,"cache_read":2300,"output":29},` +
			`"flagged_citations":[{"citation":"gone.go:9","reason":"no such file in the tree"}],"provider":"` + name + `","model":"m","conversation":"id","turns":2,"recalls":1}`
		if got := string(must(json.Marshal(a))); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if got, want := a.Summary(), "m: 2 turns, 1 recall; 4,735 input tokens (5 fresh, 2,430 cache write, 2,300 cache read), 29 output"; got != want {
			t.Errorf("summary %q", got)
		}
		if got := r.shown.String(); got != "Looking.\n"+a.Text+"\n" {
			t.Errorf("shown %q", got)
		}
		if want := "page_original {\"refs\":[\"a.go\"],\"n\":100}\nflagged citation gone.go:9: no such file in the tree\n"; r.notices != want {
			t.Errorf("notices %q", r.notices)
		}

		records := r.records()
		var kinds []usage.Kind
		for _, p := range records[1].Parts {
			kinds = append(kinds, p.Kind)
		}
		if len(records) != 2 || records[0].Kept != usage.Of(20) || records[1].Extends != 1 || fmt.Sprint(kinds) != "[fixed residency history history recalled]" {
			t.Errorf("records %+v", records)
		}
		for _, private := range []string{"SECRET", "a.go", "Looking", providertest.Key} {
			if strings.Contains(string(must(os.ReadFile(r.logPath))), private) {
				t.Errorf("the log holds %q", private)
			}
		}
	})
}

func TestBadCallsGoBackToTheModel(t *testing.T) {
	forBoth(t, func(t *testing.T, name string) {
		calls := []call{
			{Name: "page_original", Args: `{"refs":["a`}, {Name: "page_original", Args: `["a.go"]`}, {Name: "shell", Args: `{}`},
			{Name: "page_original"}, {Name: "page_original", Args: `{"refs":["ok.go"]}`},
		}
		r := newRig(t, name, Config{}, options{}, step{Calls: calls}, step{Text: "Done."})
		a := r.ask("why?", "")
		for text, want := range map[string]int{"not a valid JSON object": 2, "no such tool": 1, "refs is required": 1, "SECRET_ORIGINAL": 1} {
			if got := strings.Count(r.lastBody(), text); got != want {
				t.Errorf("%q went back %d times, want %d", text, got, want)
			}
		}
		if a.Recalls != 1 {
			t.Errorf("%d recalls", a.Recalls)
		}
	})
}

func TestTurnCap(t *testing.T) {
	forBoth(t, func(t *testing.T, name string) {
		r := newRig(t, name, Config{MaxTurns: 2}, options{}, page("a.go", 5), page("b.go", 5), page("c.go", 5), step{Text: "Enough."})
		a := r.ask("why?", "still calling tools after 2 turns; raise --max-turns")
		sent := r.fake.Requests()
		if a.Turns != 2 || len(r.records()) != 2 || strings.Contains(sent[0].Body, lastTurnPrompt) || !strings.Contains(sent[1].Body, lastTurnPrompt) {
			t.Errorf("%+v", a)
		}
		r.ask("and now?", "") // the cap is for each question
		if !slices.Equal(r.paged, []string{"a.go", "c.go"}) {
			t.Errorf("paged %v", r.paged)
		}
	})
}

func TestAFailedQuestionIsLoggedAndTakenBack(t *testing.T) {
	forBoth(t, func(t *testing.T, name string) {
		refusal, limit, early := "refusal", "max_tokens", "pause_turn"
		if name == provider.OpenAI {
			refusal, limit, early = "content_filter", "length", "abort"
		}
		for _, tc := range []struct {
			step      step
			err, stop string
		}{
			{step{Text: "Half", Stop: refusal}, "the model refused", "refusal"},
			{step{Text: "Half", Stop: early}, "before it finished (" + early + ")", "cut_off"},
			{step{Text: "Half", Stop: limit, Calls: page("x.go", 5).Calls}, "cut off at the model's token limit", "cut_off"},
			{step{Text: "Half", Break: providertest.Drop}, "failed part-way", "failed"},
			{step{Thinking: "Hm."}, "reply was empty", "done"},
		} {
			r := newRig(t, name, Config{}, options{}, step{Text: "First."}, page("a.go", 5), tc.step, step{Text: "Third."})
			r.ask("one?", "")
			if a := r.ask("doomed?", tc.err); a.Text != tc.step.Text || a.Turns != 2 || !a.Usage.InputTotal.Known || len(r.paged) != 1 {
				t.Errorf("%s: %+v", tc.stop, a)
			}
			r.ask("three?", "")
			records := r.records()
			if body := r.lastBody(); strings.Contains(body, "doomed") || !strings.Contains(body, "First.") || records[2].Stop != tc.stop || records[3].Extends != 1 {
				t.Errorf("%s: records %+v", tc.stop, records)
			}
		}
	})
}

func TestNothingBilledIsNothingLogged(t *testing.T) {
	forBoth(t, func(t *testing.T, name string) {
		r := newRig(t, name, Config{}, options{Models: []string{"other"}})
		r.ask(" \n", "the question is empty")
		r.ask("why?", `unknown model "m"`)
		if len(r.records()) != 0 || len(r.fake.Requests()) != 1 {
			t.Errorf("records %+v", r.records())
		}
	})
}

type writerFunc func(p []byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// The fake never ends its reply, so this also shows that text is streamed.
func TestCancelMidStream(t *testing.T) {
	forBoth(t, func(t *testing.T, name string) {
		ctx, cancel := context.WithCancel(t.Context())
		out := writerFunc(func(p []byte) (int, error) { cancel(); return len(p), nil })
		r := newRig(t, name, Config{Out: out}, options{}, step{Text: "Half", Break: providertest.Hang, Usage: &providertest.Usage{Write: 2300}})
		_, err := r.Ask(ctx, "why?")
		want := map[string]usage.Count{provider.Anthropic: usage.Of(2300)}[name] // OpenAI reports only at the end
		if got := r.records()[0]; !errors.Is(err, context.Canceled) || got.Stop != "canceled" || got.Usage.InputTotal != want || got.Usage.Incomplete != 1 {
			t.Errorf("%+v, %v", got, err)
		}
	})
}

func TestOutputFailuresStopTheSpending(t *testing.T) {
	looking := page("a.go", 5)
	looking.Text = "Looking."
	closed := writerFunc(func([]byte) (int, error) { return 0, os.ErrClosed })
	r := newRig(t, provider.Anthropic, Config{Out: closed}, options{}, looking, looking)
	r.ask("why?", "write the answer")
	if len(r.records()) != 1 {
		t.Errorf("records %+v", r.records())
	}
	if err := errors.Join(os.Remove(r.logPath), os.Mkdir(r.logPath, 0o700)); err != nil {
		t.Fatal(err)
	}
	r.ask("why?", "cannot write the usage log")
	if len(r.paged) != 0 {
		t.Errorf("paged %v", r.paged)
	}
}
