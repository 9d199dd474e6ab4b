package mcpserver

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"resident/internal/base/tokens"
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
	return opened.Result.Instructions, listed.Result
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
