package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"resident/internal/answer"
	"resident/internal/answer/claim"
	"resident/internal/engine"
	"resident/internal/format"
)

func open(t *testing.T) *Tools {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "a.txt"), []byte(strings.Repeat("alpha_name and omega_name\n", 400)), 0o644); err != nil {
		t.Fatal(err)
	}
	e, err := engine.New(engine.Config{Roots: []string{root}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	return New(e, engine.BuildRequest{})
}

func (t *Tools) try(ctx context.Context, tool, format string, args ...any) (string, bool) {
	return t.Call(ctx, Call{Tool: tool, Arguments: fmt.Appendf(nil, format, args...), PartBytes: 4000})
}

func TestEnumsAgreeWithTheEngine(t *testing.T) {
	tools := open(t)
	enums := map[string][]string{}
	for _, d := range Definitions() {
		var schema struct {
			Properties map[string]struct{ Enum []string }
		}
		if err := json.Unmarshal(d.Schema, &schema); err != nil {
			t.Fatal(err)
		}
		for name, property := range schema.Properties {
			for _, value := range property.Enum {
				enums[name] = append(enums[name], value)
				other := "intent"
				if name == "match" {
					other = "query"
				}
				if text, isError := tools.try(t.Context(), d.Name, `{%q:"alpha",%q:%q}`, other, name, value); isError {
					t.Errorf("%s %s: %s", name, value, text)
				}
			}
		}
	}
	want := map[string][]string{
		"coverage": {string(claim.CoverAtoms), string(claim.CoverGraded), string(claim.CoverEvidence)},
		"kind":     append(answer.Names(), engine.Kinds()...),
		"match":    {"word", "substring", "regex", "symbol", "callers", "tests"},
	}
	if !reflect.DeepEqual(enums, want) {
		t.Errorf("got %v, want %v", enums, want)
	}
}

func TestParse(t *testing.T) {
	build := Definitions()[0]
	for raw, want := range map[string]question{
		``:                                  {},
		`null`:                              {},
		`{"path":null,"include":""}`:        {},
		`{"wait_for_previous":true}`:        {},
		`{"budget":6.4e4}`:                  {Budget: 64000},
		`{"budget":"500"}`:                  {Budget: 500},
		`{"include":"*.go"}`:                {Include: list{"*.go"}},
		`{"include":"[ab].go"}`:             {Include: list{"[ab].go"}},
		`{"include":"[\"a.go\",\"b.go\"]"}`: {Include: list{"a.go", "b.go"}},
	} {
		if got, err := parse(build, []byte(raw)); err != nil || !reflect.DeepEqual(got.question, want) {
			t.Errorf("%s: got %+v, %v", raw, got, err)
		}
	}
	for raw, want := range map[string]string{
		`[]`:              "JSON object",
		`{"query":"a"}`:   `no argument "query"; it takes base, budget, build`,
		`{"intent":3}`:    "`intent` must be a string",
		`{"budget":1.5}`:  "`budget` must be a whole number",
		`{"part":-1}`:     "`part` must be a whole number from 1",
		`{"include":[1]}`: "`include` must be a list of strings",
	} {
		if _, err := parse(build, []byte(raw)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", raw, err, want)
		}
	}
}

func TestABuildAnswersOnlyItsOwnQuestion(t *testing.T) {
	tools := open(t)
	first, _ := tools.try(t.Context(), Atoms, `{"query":"alpha_name"}`)
	build := regexp.MustCompile(`"build":"[^"]+"`).FindString(first)
	// Some models send every argument, the unused ones empty.
	if text, isError := tools.try(t.Context(), Atoms, `{%s,"part":2,"query":"","include":[]}`, build); isError {
		t.Errorf("with empty arguments: %s", text)
	}
	if text, isError := tools.try(t.Context(), Atoms, `{%s,"query":"absent_name"}`, build); !isError || !strings.Contains(text, "changed") {
		t.Errorf("with another query: %.200s", text)
	}
	if text, isError := tools.try(t.Context(), Page, `{%s,"part":2}`, build); !isError {
		t.Errorf("with another tool: %.200s", text)
	}
}

func TestAnErrorFitsOnePart(t *testing.T) {
	refs := strings.Join(slices.Repeat([]string{`"nowhere.go"`}, 500), ",")
	text, isError := open(t).try(t.Context(), Page, `{"refs":[%s]}`, refs)
	if _, body, _, err := format.Unwrap(text); !isError || err != nil || len(text) > 4000 || !strings.Contains(body, "nowhere.go") || !strings.Contains(text, "500") {
		t.Errorf("%d bytes, %v:\n%.500s", len(text), err, text)
	}
}

func TestRecentForgetsTheOldest(t *testing.T) {
	var r recent
	third := []string{strings.Repeat("a", recentBytes/3)}
	for _, hash := range []string{"a", "b", "c", "a", "d"} {
		r.put(result{build: build{hash: hash}, parts: third})
	}
	for hash, want := range map[string]bool{"a": true, "b": false, "c": true, "d": true} {
		if _, got := r.latest("", func(res result) bool { return res.build.hash == hash }); got != want {
			t.Errorf("%s is remembered: %t", hash, got)
		}
	}
}

func TestArgumentsAsModelsSendThem(t *testing.T) {
	for raw, want := range map[string]question{
		`{"part":0,"include":["", " "],"path":""}`: {},
		`{"part":"0","query":404,"path":["src"]}`:  {Query: "404", Path: "src"},
		`{"include":"['docs', 'lib']"}`:            {Include: list{"docs", "lib"}},
		`{"part":"","match":"Regex","kind":"URL"}`: {Match: "regex", Kind: "url"},
	} {
		if got, err := parse(Definitions()[2], []byte(raw)); err != nil || got.Part != 0 || got.digest() != want.digest() {
			t.Errorf("%s: got %+v, %v", raw, got, err)
		}
	}
}

func TestInstructionsNameTheRoots(t *testing.T) {
	one, two := t.TempDir(), t.TempDir()
	if got := InstructionsFor([]string{one}); !strings.HasSuffix(got, fmt.Sprintf(" The root is %q.", one)) {
		t.Errorf("one root: %s", got)
	}
	if got := InstructionsFor([]string{one, two}); !strings.Contains(got, fmt.Sprintf("%q", two)) {
		t.Errorf("two roots: %s", got)
	}
}

func TestDefaultPartsFitAsJSON(t *testing.T) {
	for line, count := range map[string]int{"\t\t\"a\": \"b\\c\",\r\n": 2400, "plain words\n": 20_000, "\x01<\x02>\n": 20_000} {
		text := strings.Repeat(line, count)
		d := &format.Document{Blocks: []format.Block{{Head: "# a", Items: []format.Item{{Form: format.Verbatim, Start: 1, Text: text}}}}}
		parts := newBuild(d.String(), DefaultPartBytes).split(d)
		sent := 0
		for _, part := range parts {
			result, _ := json.Marshal(map[string]any{"content": []any{map[string]any{"type": "text", "text": part}}, "isError": false})
			if sent += len(result); len(result) > DefaultPartBytes {
				t.Errorf("%q: a part takes %d bytes", line, len(result))
			}
		}
		if n := strings.Count(strings.Join(parts, ""), line); n != count || len(parts) > 2+sent/(DefaultPartBytes*3/4) {
			t.Errorf("%q: %d lines in %d parts", line, n, len(parts))
		}
	}
}
