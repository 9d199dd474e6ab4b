package ask

import (
	"strings"
	"testing"
)

func treeLines(path string) (int, bool) {
	n, ok := map[string]int{
		"src/a.go": 10, "a.go": 10, "Makefile": 1, "my docs/read me.md": 5, "app/(shop)/[id]/page.tsx": 5,
		"pkg/__init__.py": 5, "_client.py": 5, "données.py": 5,
	}[path]
	return n, ok
}

func TestFlagCitations(t *testing.T) {
	const missing = ": no such file in the tree"
	for text, want := range map[string]string{
		"See src/a.go:1, `src/a.go:2-10`, (./src/a.go:3) and **src/a.go:4:7**.": "",
		"[src/a.go:5](src/a.go#L5), src\\a.go:L6–L7, _src/a.go:8_":              "",
		"In my docs/read me.md:5 and app/(shop)/[id]/page.tsx:2.":               "",
		"pkg/__init__.py:1 _client.py:2 données.py:3 Makefile:1 见a.go:1":        "",
		"At 12:30, ratio 3:1, localhost:8080, 127.0.0.1:80, python:3.12":        "",
		"https://a.test/x.js:3 api.example.com:443 ghcr.io/x/y:1 s[p.start:3]":  "",

		"src/a.go:11":                     "src/a.go:11: the file has 10 lines",
		"`src/a.go`:9-11":                 "src/a.go:9-11: the file has 10 lines",
		"Makefile:2":                      "Makefile:2: the file has 1 line",
		"see my docs/read me.md:6":        "my docs/read me.md:6: the file has 5 lines",
		"a.go:99999999999999999999":       "a.go:99999999999999999999: the file has 10 lines",
		"a.go:0":                          "a.go:0: not a range of lines",
		"a.go:5-2":                        "a.go:5-2: not a range of lines",
		"lib/a.go:1, again lib/a.go:1":    "lib/a.go:1" + missing,
		"not_a.go:1":                      "not_a.go:1" + missing,
		"`gone.go`:1":                     "gone.go:1" + missing,
		"[gone.go:1] and\n// bin/run:2":   "gone.go:1" + missing + "; bin/run:2" + missing,
		"../a.go:1 and /etc/passwd.txt:1": "../a.go:1" + missing + "; /etc/passwd.txt:1" + missing,
	} {
		var got []string
		for _, c := range flagCitations(text, treeLines) {
			got = append(got, c.Text+": "+c.Reason)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q flagged %q, want %q", text, got, want)
		}
	}
}
