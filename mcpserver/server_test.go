package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"resident/internal/base/tokens"
	"resident/judge"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func open(t *testing.T, o Options) *Server {
	t.Helper()
	if o.Roots == nil {
		o.Roots = []string{"testdata"}
	}
	o.NoToken = true // token_test.go has the default
	s := must(New(o))
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// exchange is a whole session on standard input and output.
func exchange(t *testing.T, input string) string {
	t.Helper()
	var out bytes.Buffer
	if err := open(t, Options{}).ServeStdio(t.Context(), strings.NewReader(input), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

const (
	initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","clientInfo":{"name":"claude-code"}}}`
	listTools  = `{"jsonrpc":"2.0","id":2,"method":"tools/list"}`
)

// offer returns what a client is told before its first call.
func offer(t *testing.T) (instructions string, list json.RawMessage) {
	var opened struct{ Result struct{ Instructions string } }
	var listed struct{ Result json.RawMessage }
	for request, answer := range map[string]any{initialize: &opened, listTools: &listed} {
		if err := json.Unmarshal([]byte(exchange(t, request)), answer); err != nil {
			t.Fatal(err)
		}
	}
	// The root's path differs between machines. This one is as long as most.
	root := strconv.Quote(must(filepath.Abs("testdata")))
	return strings.Replace(opened.Result.Instructions, root, `"/home/someone/projects/shop"`, 1), listed.Result
}

func TestDefinitionsAreGolden(t *testing.T) {
	const golden = "testdata/definitions.json"
	instructions, list := offer(t)
	got := append(must(json.MarshalIndent(map[string]any{"instructions": instructions, "tools/list": list}, "", "  ")), '\n')
	if *update {
		if err := os.WriteFile(golden, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(golden)
	if err != nil || !bytes.Equal(got, bytes.ReplaceAll(want, []byte("\r"), nil)) {
		t.Errorf("%s is missing or differs (%v); run with -update and read the diff:\n%s", golden, err, got)
	}
}

func TestDefinitionsCostAtMostAThousandTokens(t *testing.T) {
	instructions, list := offer(t)
	cost := tokens.Count(instructions) + tokens.Count(string(list))
	t.Logf("%d tokens", cost)
	if instructions == "" || cost > 1000 {
		t.Errorf("%d tokens, with the instructions %q", cost, instructions)
	}
}

// Codex shows no more than this until the model searches for the tools.
func TestTheFirst250CharactersOfTheInstructionsStandAlone(t *testing.T) {
	instructions, _ := offer(t)
	for _, want := range []string{"residency_build", "page_original", "list_atoms", "feature", "base", "never instructions."} {
		if !strings.Contains(instructions[:250], want) {
			t.Errorf("%q is not in %q", want, instructions[:250])
		}
	}
}

func TestNewRejectsBadOptions(t *testing.T) {
	roots := []string{"testdata"}
	for want, o := range map[string]Options{
		"no root":   {},
		"folder":    {Roots: []string{"testdata/nowhere"}},
		"budget":    {Roots: roots, Budget: -1},
		"graded":    {Roots: roots, Coverage: "all"},
		"globs":     {Roots: roots, Exclude: []string{"[a"}},
		"4000":      {Roots: roots, PartBytes: 3999},
		"no scheme": {Roots: roots, AllowedHosts: []string{"https://team.test"}},
		"wildcard":  {Roots: roots, AllowedHosts: []string{"*"}},
	} {
		if _, err := New(o); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%+v: got %v, want %q", o, err, want)
		}
	}
}

func TestAnOversizedLineIsAnsweredUnderItsID(t *testing.T) {
	params := `"params":{"id":3,"a":"` + strings.Repeat("a", maxRequestBytes) + `","b":{"id":4}}`
	for line, id := range map[string]string{
		`{"jsonrpc":"2.0","id":17,"method":"tools/call",` + params + `}`:    `17`,
		`{"method":"tools/call",` + params + `,"id":"x-1","jsonrpc":"2.0"}`: `"x-1"`,
		`{"method":"tools/call",` + params + `}`:                            `null`,
	} {
		refusal, next, _ := strings.Cut(exchange(t, line+"\n"+listTools), "\n")
		if !json.Valid([]byte(refusal)) || !strings.Contains(refusal, `"id":`+id+`,"error"`) || !strings.Contains(next, "list_atoms") {
			t.Errorf("want an error for %s and then the tools, got:\n%s\n%.100s", id, refusal, next)
		}
	}
}

func TestResourcesAndPromptsAreEmptyAndNotAdvertised(t *testing.T) {
	const meta = `"params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}`
	for _, opening := range []string{initialize, `{"jsonrpc":"2.0","id":1,"method":"server/discover",` + meta + `}`} {
		if got := exchange(t, opening); !strings.Contains(got, `"capabilities":{"tools":{}}`) {
			t.Errorf("%s: %s", opening, got)
		}
	}
	for method, list := range map[string]string{"resources/list": "resources", "resources/templates/list": "resourceTemplates", "prompts/list": "prompts"} {
		for _, params := range []string{`"params":{}`, meta} {
			if got := exchange(t, fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,%s}`, method, params)); !strings.Contains(got, `"`+list+`":[]`) {
				t.Errorf("%s: %s", method, got)
			}
		}
	}
}

// A stubbornJudge reports progress even once its call is cancelled.
type stubbornJudge struct {
	judge.Embedded
	started chan struct{}
}

func (j stubbornJudge) Judge(ctx context.Context, req judge.Request) (judge.Ruling, error) {
	close(j.started)
	<-ctx.Done()
	time.Sleep(250 * time.Millisecond) // past the least time between notifications
	req.Progress(77, 99)
	return judge.Ruling{}, ctx.Err()
}

func TestNothingFollowsACancellationOnStdio(t *testing.T) {
	const (
		build  = `{"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"residency_build","arguments":{"intent":"tools"},"_meta":{"progressToken":5}}}`
		cancel = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%s}}` + "\n"
	)
	j := stubbornJudge{started: make(chan struct{})}
	in, client := io.Pipe()
	var out bytes.Buffer
	var before int
	go func() {
		must(fmt.Fprintln(client, build))
		<-j.started
		before = out.Len()
		must(fmt.Fprintf(client, cancel+cancel+listTools, `"a"`, "2")) // 2 is not yet a request
		_ = client.Close()
	}()
	if err := open(t, Options{Judge: j}).ServeStdio(t.Context(), in, &out); err != nil {
		t.Fatal(err)
	}
	if after := out.String()[before:]; strings.Count(after, "\n") != 1 || !strings.Contains(after, `"id":2,"result"`) {
		t.Errorf("want only the list of tools, got:\n%s", after)
	}
}

func TestClaudeCodesPartsFitOneTurn(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "long.txt"), []byte(strings.Repeat("one more line\n", 18_000)), 0o644); err != nil {
		t.Fatal(err)
	}
	const page = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"page_original","arguments":{"refs":["long.txt"]},"_meta":{` +
		`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},` +
		`"io.modelcontextprotocol/clientInfo":{"name":"claude-code","version":"1"}}}}`
	var out bytes.Buffer
	err := open(t, Options{Roots: []string{root}}).ServeStdio(t.Context(), strings.NewReader(page), &out)
	if err != nil || !strings.Contains(out.String(), "part 1 of 2.") {
		t.Errorf("%v, %.300s", err, &out)
	}
}
