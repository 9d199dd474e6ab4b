package summary

import (
	"fmt"
	"strings"
	"testing"
	"unicode"

	"resident/internal/base/tokens"
)

func TestSummaries(t *testing.T) {
	for _, c := range []struct {
		summarise  func(string) string
		text, want string
	}{
		{JSON, `{"rows": [{"id": 1, "tags": ["x", "y"]}], "next": "z"}`,
			"JSON, 1 line\nkeys: rows, next, id, tags\n" + `sample: {"rows": [{"id": 1, "tags": ["x", "y"]}], "next": "z"}`},
		{JSON, "{\"a\":1}\n{\"b\":oops\n", "JSON, 2 lines\nkeys: a, b\n" + `sample: {"a":1} {"b":oops`},
		{YAML, "# note\nrows:\r\n- id: 1\n  text: |\n    not: this\nnext: 2\n",
			"YAML, 6 lines\nkeys: rows, next, id, text\nsample: rows: - id: 1 text: | not: this next: 2"},
		{XML, `<?xml version="1.0" encoding="UTF-16"?><all xmlns="u"><row id="1"/></all>`,
			"XML, 1 line\nkeys: all, row, @id\n" + `sample: <row id="1"/></all>`},
		{Table, "1 2\n3 4\n", "table, 2 lines, 2 columns\nrow: 1 | 2\nrow: 3 | 4"},
		{Text, "one\ntwo\nsix\nten\n", "4 lines\nfirst: one\nmiddle: ten"},
		{Log, "10:00:01 INFO served 1 in 3ms\n10:00:02 INFO served 2 in 41ms\n10:00:03 \x1b[31mERROR\x1b[0m disk full\n10:00:04 WARN slow\n",
			"log, 4 lines, 1 with errors\nline 3: ERROR disk full\nline 4: WARN slow\nline 1 ×2: INFO served 1 in 3ms"},
	} {
		if got := c.summarise(c.text); got != c.want {
			t.Errorf("%q:\n got %q\nwant %q", c.text, got, c.want)
		}
	}
}

func TestTablesAsSpreadsheetsSaveThem(t *testing.T) {
	const commas = "city,price,note\nOslo,\"1,5\",a b\nRome,\"2,5\",c\nBern,\"3,5\",d\n"
	const semicolons = "city;price;note\nOslo;1,5;a b\nRome;2,5;c\nBern;3,5;d\n"
	for _, text := range []string{
		commas, semicolons, strings.ReplaceAll(semicolons, ";", "\t"), strings.ReplaceAll(commas, "\n", "\r\n"),
		"Prices, by city\n\n" + commas, "Prices;;\n;;\n" + semicolons, "sep=;\n" + semicolons, "# a, b, c\n" + commas,
	} {
		_, got, _ := strings.Cut(Table(text), "\n")
		if want := "columns: city, price, note\nrow: Oslo | 1,5 | a b\nrow: Rome | 2,5 | c"; got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestALateErrorOutranksAnyRoutine(t *testing.T) {
	var log strings.Builder
	for i := range 8000 {
		fmt.Fprintf(&log, "visited x%c%c%c\n", 'a'+i%20, 'f'+i/20%20, 'g'+i/400)
	}
	if got := Log(log.String() + "ValueError: no such shard\n"); !strings.Contains(got, "errors\nline 8001: ValueError: no such shard\n") {
		t.Errorf("got %q", got)
	}
}

func TestAnyTextGivesAShortCleanSummary(t *testing.T) {
	var wide strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&wide, "\"%c\\u001b\u202e%d\": 1,", rune(0x20000+i), i)
	}
	for _, text := range []string{"", "{" + wide.String(), strings.Repeat(wide.String()+"\n", 3), strings.Repeat("[<a>", 50_000)} {
		for _, summarise := range []func(string) string{JSON, YAML, XML, Table, Text, Log} {
			got := summarise(text)
			if got == "" || tokens.Count(got) > 150 || strings.ContainsFunc(got, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
				t.Errorf("%.20q: %d tokens: %q", text, tokens.Count(got), got)
			}
		}
	}
}
