package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"resident/internal/base/store"
	"resident/internal/cli/setup"
	"resident/internal/engine"
	"resident/internal/engine/tools"
	"resident/internal/format"
)

const (
	question = "why does strip_authorization drop the header on a redirect?"
	codeLine = "    if 0 < hops and hops > 1:\n"
	redirect = "def strip_authorization(headers, hops):\n" + codeLine + "        headers.pop(\"Authorization\")\n    return headers\n"
	session  = "from redirect import strip_authorization\n\n\ndef follow(r):\n    return strip_authorization(r.headers, r.hops)\n"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A project is a tree, and the cache that its server and its hooks share.
type project struct {
	*testing.T
	dir, cache string
}

func newProject(t *testing.T) project {
	p := project{t, t.TempDir(), filepath.Join(t.TempDir(), "cache")}
	p.write("redirect.py", redirect)
	p.write("session.py", session)
	return p
}

func (p project) write(name, text string) {
	must(p.T, os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600))
}

// open returns an engine that shares only the disk with others, as a process does.
func (p project) open(string) (Server, error) {
	disk, err := store.Open(p.cache, engine.DefaultCacheBytes)
	must(p.T, err)
	p.Cleanup(func() { must(p.T, disk.Close()) })
	e, err := engine.New(engine.Config{Roots: []string{p.dir}, Disk: disk})
	return Server{Engine: e, Roots: []string{p.dir}}, err
}

type reply struct {
	Decision, Reason   string
	Followup           string `json:"followup_message"`
	HookSpecificOutput struct{ HookEventName, AdditionalContext string }
}

func (p project) run(client string, event setup.Event, in Input) (r reply) {
	c, _ := setup.Named(client)
	stdin, _ := json.Marshal(in)
	printed, _ := json.Marshal(Hook{c, event, p.open}.Run(p.Context(), strings.NewReader(string(stdin))))
	must(p.T, json.Unmarshal(printed, &r))
	return r
}

func (p project) prompt(text string) string {
	return p.run("claude-code", setup.Prompt, Input{Prompt: text}).HookSpecificOutput.AdditionalContext
}

func TestARunningServerTakesAHooksIDAsSince(t *testing.T) {
	p := newProject(t)
	server, err := p.open("")
	must(t, err)
	defer server.Engine.Close() //nolint:errcheck // nothing was written
	ask := func(since string) string {
		arguments := fmt.Sprintf(`{"intent":%q,"since":%q}`, question, since)
		text, _ := tools.New(server.Engine, engine.BuildRequest{}).Call(t.Context(), tools.Call{Tool: tools.Build, Arguments: []byte(arguments)})
		return text
	}
	if text := ask("0123456789abcdef"); !strings.Contains(text, codeLine) {
		t.Errorf("with an unknown id:\n%s", text)
	}
	added := p.prompt(question)
	_, body, _, err := format.Unwrap(added)
	if err != nil || !strings.Contains(body, codeLine) {
		t.Fatalf("%v:\n%s", err, added)
	}
	if text := ask(regexp.MustCompile(`Residency (\w+)`).FindStringSubmatch(added)[1]); strings.Contains(text, codeLine) {
		t.Errorf("the hook's code was sent again:\n%s", text)
	}
}

func TestALongAnswerIsMadeToFitWhole(t *testing.T) {
	p := newProject(t)
	indent := strings.Repeat(" ", 60) // many bytes for each token
	p.write("long.py", "def strip_authorization(hops):\n"+strings.Repeat(indent+"hops += 1\n", 40))
	s, err := p.open("")
	must(t, err)
	defer s.Engine.Close() //nolint:errcheck // nothing was written
	s.Request.Intent = question
	whole, err := s.buildWithin(t.Context(), maxBytes)
	must(t, err)
	size := len(whole.Text) - 1
	if r, err := s.buildWithin(t.Context(), size); err != nil || len(r.Text) > size || len(r.Shown) == 0 {
		t.Errorf("within %d bytes: %v, %+v", size, err, r)
	}
}

func TestAClientThatAltersCodeGetsOnlyRefs(t *testing.T) {
	r := newProject(t).run("gemini", setup.Prompt, Input{Prompt: question}).HookSpecificOutput
	if text := r.AdditionalContext; r.HookEventName != "BeforeAgent" || !strings.Contains(text, `["redirect.py:1-4"`) || strings.ContainsAny(text, "<>") {
		t.Errorf("got %+v", r)
	}
}

func TestSilenceWhereTheTreeHasNoAnswer(t *testing.T) {
	p := newProject(t)
	for _, prompt := range []string{"", "how are invoices rounded?", "why does the invoice header overlap the printed logo?", "/review strip_authorization"} {
		if added := p.prompt(prompt); added != "" {
			t.Errorf("%q got:\n%s", prompt, added)
		}
	}
}

// The prompts are model-written. The tree is this project's reader of git, which holds many of their words.
func TestSilenceOnConversation(t *testing.T) {
	data, err := os.ReadFile("testdata/chat.txt")
	must(t, err)
	p := newProject(t)
	p.dir = "../../source"
	var answered []string
	for prompt := range strings.Lines(string(data)) {
		if p.prompt(prompt) != "" {
			answered = append(answered, prompt)
		}
	}
	if len(answered) > 2 || p.prompt("how are secrets masked in a URL's password?") == "" {
		t.Errorf("a real question got nothing, or too many of these got something: %q", answered)
	}
}

func TestAUseLeftBehindIsReportedOnce(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not on PATH")
	}
	p := newProject(t)
	stop := func(client string, in Input) reply { return p.run(client, setup.Stop, in) }
	wantSilence := func(when string, in Input) {
		t.Helper()
		if r := stop("claude-code", in); r != (reply{}) {
			t.Errorf("%s: %+v", when, r)
		}
	}
	wantSilence("outside git", Input{})
	for _, command := range []string{"init", "add .", "-c user.name=a -c user.email=a@example.com commit -m Start"} {
		git := exec.Command("git", strings.Fields(command)...)
		git.Dir, git.Env = p.dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		must(t, git.Run())
	}
	wantSilence("with no change", Input{})
	p.write("redirect.py", strings.Replace(redirect, "> 1", "> 2", 1))
	wantSilence("with a whole change", Input{})

	p.write("redirect.py", strings.Replace(redirect, "strip_authorization", "strip_credentials", 1))
	wantSilence("after a hook's block", Input{Continued: true})
	wantSilence("in Cursor's loop", Input{Loops: 1})
	wantSilence("when the user stopped the agent", Input{Status: "aborted"})
	const use = "return strip_authorization(r.headers, r.hops)"
	for client, decision := range map[string]string{"claude-code": "block", "gemini": "deny", "cursor": ""} {
		if r := stop(client, Input{Session: client}); r.Decision != decision || !strings.Contains(r.Reason+r.Followup, use) {
			t.Errorf("%s: %+v", client, r)
		}
	}
	if r := stop("codex", Input{}); !strings.HasSuffix(r.Reason, `["session.py:1-1","session.py:5-5"]`) {
		t.Errorf("codex: %+v", r)
	}
	p.write("session.py", "# moved\n"+session)
	wantSilence("the second time", Input{Session: "claude-code"})
}

func TestSilenceOnBadInputAndWhenTimeIsUp(t *testing.T) {
	c, _ := setup.Named("claude-code")
	h := Hook{c, setup.Subagent, newProject(t).open}
	if h.Run(t.Context(), strings.NewReader("{}")) == nil {
		t.Fatal("good input got nothing")
	}
	for _, input := range []string{"", "[]", `{"prompt": 1}`, `{"prompt": "cut`} {
		if r := h.Run(t.Context(), strings.NewReader(input)); r != nil {
			t.Errorf("%q got %v", input, r)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	neverEnds, w := io.Pipe()
	defer w.Close() //nolint:errcheck // a pipe's cannot fail
	if r := h.Run(ctx, neverEnds); r != nil {
		t.Errorf("got %v", r)
	}
}
