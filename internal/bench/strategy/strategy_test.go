package strategy

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"resident/internal/base/lines"
	"resident/internal/engine"
	"resident/internal/model/verdict"
	"resident/internal/model/verdict/verdicttest"
	"resident/judge"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func inputOf(t *testing.T, files map[string]string) engine.Input {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	e := must(engine.New(engine.Config{Roots: []string{dir}}))
	t.Cleanup(func() { _ = e.Close() })
	return must(e.Read(t.Context(), engine.BuildRequest{Intent: intent}))
}

// function is long enough to be a pack of its own, and has atoms that cost more than a nonce varies by.
func function(name string, calls ...string) string {
	for i := range 20 {
		calls = append(calls, fmt.Sprintf("%s_step%d", name, i))
	}
	return "def " + name + "(a):\n" + strings.Repeat("    a = a + a - a + a\n", 90) + "    " + strings.Join(calls, "(a)\n    ") + "(a)\n\n"
}

const intent = "the upload retries for ever"

var tree = map[string]string{
	"net.py": function("upload", "send_chunk", "shared_clock") + function("paint", "mix_colour", "shared_clock"),
	// These are the best evidence, which stays verbatim, and too small to send.
	"retries.py": strings.Repeat("def upload_retries_for_ever():\n"+strings.Repeat("    the_upload_retries_for_ever()\n", 12)+"\n", 3),
}

// keepUpload shortens the one function and drops the other.
func keepUpload(w http.ResponseWriter, r verdicttest.Request) {
	if strings.Contains(r.Content, "def upload") {
		verdicttest.Keep("def upload(a):\n    ...")(w, r)
	} else {
		verdicttest.Drop(w, r)
	}
}

func hosted(s *verdicttest.Server) verdict.Config {
	return verdict.Config{Kind: verdict.Paritok, URL: s.URL, Key: "made-up"}
}

func outputs(t *testing.T, s engine.Input, config verdict.Config) map[string]*Output {
	t.Helper()
	v := must(Ask(t.Context(), must(judge.NewModel(judge.ModelConfig(config))), s, nil))
	req := engine.BuildRequest{Intent: intent}
	judged := must(must(engine.New(engine.Config{Judge: v})).Judge(t.Context(), s, nil))
	r := must(judged.Assemble(t.Context(), req))
	all := map[string]*Output{}
	for _, st := range All() {
		all[st.Name] = st.Output(r, v)
	}
	if !reflect.DeepEqual(all[Resident].Shown, map[string][]lines.Range(r.Shown)) {
		t.Errorf("read %v as verbatim, but the verifier found %v", all[Resident].Shown, r.Shown)
	}
	return all
}

func held(text string) string {
	names := []string{"upload", "send_chunk", "shared_clock", "paint", "mix_colour", "a + a"}
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(text, name) }), ", ")
}

func TestWhatEachStrategyKeeps(t *testing.T) {
	const every = "upload, send_chunk, shared_clock, paint, mix_colour"
	all := outputs(t, inputOf(t, tree), hosted(verdicttest.Start(t, keepUpload)))
	for name, want := range map[string]string{
		"Resident with ledger":      every,
		"Resident, tombstones only": "upload, shared_clock, paint, mix_colour",
		"Resident, no ledger":       "upload",
		"Stock plus ledger":         every,
		"Stock":                     "upload",
		"Segpilot plus ledger":      every,
		"Segpilot":                  "upload",
		"nutsheLLM":                 "upload, shared_clock, paint, mix_colour, a + a", // only the dropped signature is a lost fact
	} {
		if got := held(all[name].Text["net.py"]); got != want {
			t.Errorf("%s keeps %s; want %s", name, got, want)
		}
	}
	if got := all["Stock"].Shown; !reflect.DeepEqual(got, map[string][]lines.Range{"retries.py": {{Start: 1, End: 42}}}) {
		t.Errorf("Stock shows %v verbatim, want only the file that is too small to send", got)
	}
	if a, b, c := all[Resident].Tokens, all["Resident, tombstones only"].Tokens, all["Resident, no ledger"].Tokens; a <= b || b <= c {
		t.Errorf("fewer atoms must cost less, but the sizes are %d, %d and %d", a, b, c)
	}
}

func TestAFailureIsNeverADrop(t *testing.T) {
	server := verdicttest.Start(t, func(w http.ResponseWriter, r verdicttest.Request) {
		if strings.Contains(r.Content, "def paint") {
			verdicttest.Blank(w, r)
		} else {
			verdicttest.Drop(w, r)
		}
	})
	all := outputs(t, inputOf(t, tree), hosted(server))
	for _, name := range []string{"Stock", "Segpilot"} {
		if got, want := held(all[name].Text["net.py"]), "shared_clock, paint, mix_colour, a + a"; got != want {
			t.Errorf("%s keeps %s; want %s", name, got, want)
		}
	}
}

func TestOnlyResidentRejectsInventedAtoms(t *testing.T) {
	server := verdicttest.Start(t, func(w http.ResponseWriter, r verdicttest.Request) {
		if strings.Contains(r.Content, "def upload") {
			verdicttest.Keep("def upload(a):\n    made_up_call(a)")(w, r)
		} else {
			verdicttest.Drop(w, r)
		}
	})
	all := outputs(t, inputOf(t, tree), hosted(server))
	if got := len(server.Requests()); got != 6 {
		t.Errorf("%d requests for two packs and three questions: a failure was asked again", got)
	}
	for name, out := range all {
		if got := strings.Contains(out.Text["net.py"], "made_up_call"); got == strings.HasPrefix(name, "Resident") {
			t.Errorf("%s shows the invented name: %t", name, got)
		}
	}
}

func TestEqualQuestionsAreSentOnce(t *testing.T) {
	s := inputOf(t, map[string]string{"net.py": function("upload", "send_chunk")})
	const perFile = `"file_read" the upload retries for ever — reading net.py`
	for kind, want := range map[string][]string{
		verdict.Paritok: {`"" ` + intent, `"file_read" ` + intent, perFile},
		verdict.OpenAI:  {`"file_read" ` + intent, perFile}, // a chat request always names a kind
	} {
		server := verdicttest.Start(t, keepUpload)
		outputs(t, s, verdict.Config{Kind: kind, URL: server.URL, Model: "m"})
		var got []string
		for _, r := range server.Requests() {
			got = append(got, fmt.Sprintf("%q %s", r.Kind, r.Intent))
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s was asked %q, want %q", kind, got, want)
		}
	}
}

func TestVerdictsRuleAsTheModelJudgeDoes(t *testing.T) {
	s := inputOf(t, tree)
	for limit, wantSent := range []int{2, 1} {
		config := hosted(verdicttest.Start(t, keepUpload))
		config.Limit = limit
		req := judge.Request{Intent: intent, Files: s.ForJudge()}
		want := must(must(judge.NewModel(judge.ModelConfig(config))).Judge(t.Context(), req))
		v := must(Ask(t.Context(), must(judge.NewModel(judge.ModelConfig(config))), s, nil))
		if got := must(v.Judge(t.Context(), req)); !reflect.DeepEqual(got, want) || v.Sent != wantSent || v.Packs != 2 {
			t.Errorf("limit %d: sent %d of %d packs and ruled\n%+v\nwant %d of 2 and\n%+v", limit, v.Sent, v.Packs, got, wantSent, want)
		}
	}
}

func TestSegpilotClipsALongIntent(t *testing.T) {
	got := perSegment.ask("Crash\r\n\r\n"+strings.Repeat("é", 500), "a.go", "").Intent
	if want := "Crash " + strings.Repeat("é", 133) + "… — reading a.go"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFacts(t *testing.T) {
	source := `def load(a, b): open("two words", src/a/b.py, /etc/x) # https://x.test/a KeyError 404 250 ms ` +
		`2024-01-02 10:30 max_retry_count getValue ERR_17 short_name plain 7 a/b`
	want := []string{
		"def load(a, b)", `"two words"`, "src/a/b.py", "/etc/x", "https://x.test/a", "KeyError", "404", "250 ms",
		"2024-01-02 10:30", "max_retry_count", "getValue", "ERR_17",
	}
	if got := fact().FindAllString(source, -1); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
