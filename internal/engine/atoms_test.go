package engine

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"resident/internal/base/tokens"
)

var closers = tree{
	"go.mod":      "module m\n",
	"README.md":   "Close it.\nSee Head.Close.\n",
	"db/head.go":  "package db\n\ntype Head struct{}\n\nfunc (Head) Close() {}\n\ntype File struct{}\n\nfunc (File) Close() {}\n",
	"app/app.go":  "package app\n\nimport \"m/db\"\n\nfunc Stop(h db.Head, f db.File) {\n\th.Close()\n\tf.Close()\n\tunknown.Close()\n}\n",
	"app/run.lua": "head.Close()\n",
}

func atomsText(t *testing.T, e *Engine, req AtomsRequest) string {
	t.Helper()
	d, err := e.Atoms(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return d.String()
}

func atomsReport(t *testing.T, e *Engine, req AtomsRequest) *AtomsReport {
	t.Helper()
	r, err := e.ReportAtoms(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestASymbolShowsItsUsesAndCountsTheRest(t *testing.T) {
	wantParts(t, atomsText(t, closers.open(t), AtomsRequest{Query: "Head.Close", Match: "symbol"}),
		"Total: 8 lines in 4 files. By relation: 1 definition, 1 use, 2 possible, 2 other, 2 text.",
		"In 1 file names cannot be resolved", `
## Symbol
db/head.go#Head.Close (function, line 5)
## Definitions and uses
# app/app.go
in Stop
6:	h.Close()
# db/head.go (definition at 5)
in Head.Close
5:func (Head) Close() {}
## Possible uses
# app/app.go
in Stop
8:	unknown.Close()
# app/run.lua
1:head.Close()
## Text that spells its qualified name
# README.md
2:See Head.Close.
</`)
}

func TestASymbolIsResolvedWithFilesBeyondThePath(t *testing.T) {
	got := atomsReport(t, closers.open(t), AtomsRequest{Query: "Head.Close", Match: "symbol", Path: "app", Include: []string{"*.go"}}).Lines
	want := []ListedLine{
		{Path: "app/app.go", Line: 6, Text: "\th.Close()", Within: "Stop", Relation: "use"},
		{Path: "app/app.go", Line: 7, Text: "\tf.Close()", Within: "Stop", Relation: "other"},
		{Path: "app/app.go", Line: 8, Text: "\tunknown.Close()", Within: "Stop", Relation: "possible"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAQueryThatNamesNoOneSymbol(t *testing.T) {
	e := closers.open(t)
	both := "db/head.go#Head.Close (function, line 5)\ndb/head.go#File.Close (function, line 9)\n"
	wantParts(t, atomsText(t, e, AtomsRequest{Query: "Close", Match: "symbol"}), "Ambiguous: 2 definitions", both)
	wantParts(t, atomsText(t, e, AtomsRequest{Query: "Tail.Close", Match: "symbol"}), "No such definition", both)
	wantParts(t, atomsText(t, e, AtomsRequest{Query: "unknown", Match: "symbol"}), "No definition of it was found", "0 use, 1 possible")
	wantParts(t, atomsText(t, e, AtomsRequest{Query: "Close"}), `It has 2 definitions; for the uses of one`)
	if text := atomsText(t, e, AtomsRequest{Query: "Stop"}); strings.Contains(text, "symbol") {
		t.Errorf("one definition needs no pointer:\n%s", text)
	}
	for _, req := range []AtomsRequest{{Query: "Head.", Match: "symbol"}, {Query: "Stop", Match: "symbol", Kind: "url"}, {Query: "Stop", Limit: -1}} {
		if _, err := e.Atoms(t.Context(), req); err == nil {
			t.Errorf("%+v was accepted", req)
		}
	}
}

func TestALimitKeepsTheBestLinesAndTheTrueTotal(t *testing.T) {
	e, req := closers.open(t), AtomsRequest{Query: "Close", Limit: 3}
	wantParts(t, atomsText(t, e, req), "Total: 8 lines in 4 files. Showing the best 3 of 8", "limit 8",
		"6:\th.Close()\n# db/head.go (definition at 5, 9)\n", restHead+"\nREADME.md: 2\napp/app.go: 2\napp/run.lua: 1\n")
	r := atomsReport(t, e, req)
	if want := []FileCount{{"README.md", 2}, {"app/app.go", 2}, {"app/run.lua", 1}}; r.Total != 8 || len(r.Lines) != 3 || !reflect.DeepEqual(r.Omitted, want) {
		t.Errorf("got %+v", r)
	}
	if want := (ListedLine{Path: "app/app.go", Line: 6, Text: "\th.Close()", Within: "Stop"}); r.Lines[0] != want {
		t.Errorf("got %+v", r.Lines[0])
	}
	if req.Limit = 8; atomsText(t, e, req) != atomsText(t, e, AtomsRequest{Query: "Close"}) {
		t.Error("a limit that cuts nothing changed the result")
	}
}

func TestAFloodIsCutOnlyWhenAskedToBeBrief(t *testing.T) {
	files := tree{"z/flood.go": "package z\n\nfunc flood() {}\n", "z/use.go": "package z\n\nfunc use() {\n" + strings.Repeat("\tflood()\n", 2000) + "}\n"}
	for i := range 300 {
		files[fmt.Sprintf("docs/page%d.md", i)] = fmt.Sprintf("The flood of name_%d_a, name_%d_b and name_%d_c.\n", i, i, i)
	}
	e := files.open(t)
	for _, req := range []AtomsRequest{{Query: "flood"}, {Query: "flood", Match: "symbol"}, {Kind: "identifier"}} {
		whole := atomsText(t, e, req)
		req.Brief = true
		brief := atomsText(t, e, req)
		if n := tokens.Count(brief); n > floodTokens || n < floodTokens*3/4 || tokens.Count(whole) <= floodTokens {
			t.Errorf("%+v: %d tokens, of %d", req, n, tokens.Count(whole))
		}
		if req.Query != "" {
			wantParts(t, brief, "Total: 2,301 lines in 302 files", "3:func flood() {}", restHead+"\nz/use.go: ", "repeat the call with limit")
		}
	}
}

func TestASymbolsFileMayHoldANumberSign(t *testing.T) {
	e := tree{"C#/a b#c.js": "class Pot {\n  #fire() {}\n  glaze() { this.#fire() }\n}\n"}.open(t)
	for _, query := range []string{"C#/a b#c.js#Pot.glaze", "C#/a b#c.js#Pot.#fire", "C#/a b#c.js##fire", "Pot.#fire"} {
		wantParts(t, atomsText(t, e, AtomsRequest{Query: query, Match: "symbol"}), "By relation: 1 definition")
	}
}
