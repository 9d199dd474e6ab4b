//go:build unix

package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// The documented lines of a result, as a user's parser would have them.
var (
	fenceForm      = regexp.MustCompile(`(?ms)^<resident-data nonce="([0-9a-f]{32})">\n(.*)^</resident-data nonce="([0-9a-f]{32})">$`)
	headForm       = regexp.MustCompile(`^# ("[^"]+"|\S+)(?: \(.+\))?$`)
	verbatimForm   = regexp.MustCompile(`^\[(\d+)-(\d+)\] verbatim$`)
	compressedForm = regexp.MustCompile(`^\[(\d+)-(\d+)@\d{12}\] compressed, not verbatim, (\d+) lines?$`)
	tombstoneForm  = regexp.MustCompile(`^\[(\d+)-(\d+)@\d{12}\](?: \S.*)?$`)
)

func TestCompatResidencyForms(t *testing.T) {
	t.Parallel()
	root := oddTree(t)
	result := command(t, append([]string{"scan", root, "-i", shopIntent}, startJudge(t, anyPort).flags()...)...).output(0)
	wantLines(t, result, `# "two words\.py"`, `# settings\.py \(.*unsafe to edit from.*\)`, `## \S.*`,
		`\[\d+-\d+\] verbatim`, `\[1-\d+@\d{12}\] compressed, not verbatim, \d+ lines`, `lost: .*\bstep_49\b.*`,
		`\[1-\d+@\d{12}\] .*\bweigh_unrelated\b.*`)

	// A reader that knows only these forms still finds every line of every file.
	covered := map[string]int{}
	file := ""
	for lines := strings.Split(fenced(t, result), "\n"); len(lines) > 0; lines = lines[1:] {
		number := func(s string) int { return must(strconv.Atoi(s)) }
		var span []string
		if m := headForm.FindStringSubmatch(lines[0]); m != nil {
			file = strings.Trim(m[1], `"`)
		} else if strings.HasPrefix(lines[0], "## ") {
			file = ""
		}
		if file == "" {
			continue
		}
		if span = verbatimForm.FindStringSubmatch(lines[0]); span != nil {
			start, end := number(span[1]), number(span[2])
			source := strings.Split(string(must(os.ReadFile(filepath.Join(root, file)))), "\n")[start-1 : end]
			if got := strings.Join(lines[1:1+len(source)], "\n"); got != strings.Join(source, "\n") && file != "settings.py" {
				t.Errorf("%s %s is followed by:\n%s", file, lines[0], got)
			}
			lines = lines[len(source):]
		} else if span = compressedForm.FindStringSubmatch(lines[0]); span != nil {
			if lines = lines[number(span[3]):]; !strings.HasPrefix(lines[1], "lost: ") {
				t.Errorf("%s %s miscounts its lines", file, span[0])
			}
		} else if span = tombstoneForm.FindStringSubmatch(lines[0]); span == nil {
			continue
		}
		covered[file] += number(span[2]) - number(span[1]) + 1
	}
	for _, name := range append(must(filepath.Glob(root+"/*.py")), must(filepath.Glob(root+"/*/*.*"))...) {
		file, want := must(filepath.Rel(root, name)), strings.Count(string(must(os.ReadFile(name))), "\n")
		if covered[file] != want {
			t.Errorf("the labels of %s cover %d lines of %d", file, covered[file], want)
		}
	}
}

func TestCompatPageAndAtomForms(t *testing.T) {
	t.Parallel()
	c := stdio.serve(t, smallTree(t))
	for ref, label := range map[string]string{"": "1-10", ":3": "3-3", ":3-5": "3-5", "#TotalOfInvoice": "5-10"} {
		page := c.ok("page_original", args{"refs": []string{"billing/invoice.go" + ref}})
		wantLines(t, fenced(t, page), `# billing/invoice\.go( \(.+\))?\n\[`+label+`\] verbatim`)
	}
	wantText(t, c.fails("page_original", args{"refs": []string{"billing/invoice.go:1-3@000000000001"}}), "stale")
	found := c.ok("list_atoms", args{"query": "MaxInvoiceLines"})
	wantLines(t, found, `Total: 1 line in 1 file\..*`)
	wantLines(t, fenced(t, found), `# billing/invoice\.go \(definition at 3\)\n3:const MaxInvoiceLines = 4711`)
}

func TestCompatPartForms(t *testing.T) {
	t.Parallel()
	c := stdio.serve(t, longTree(t))
	first := c.ok("page_original", args{"refs": []string{"long.py"}})
	if len(first) > 40_000 {
		t.Errorf("a part has %d bytes", len(first))
	}
	build, count := partsOf(t, first)
	text := verbatim(fenced(t, first))
	for part := 2; part <= count; part++ {
		next := c.ok("page_original", args{"build": build, "part": part})
		wantText(t, next, fmt.Sprintf("part %d of %d", part, count))
		text += verbatim(fenced(t, next))
	}
	if text != longSource() {
		t.Error("the parts do not add up to the file")
	}
}

// fenced returns what stands within a result's fence, and checks the nonce.
func fenced(t *testing.T, result string) string {
	t.Helper()
	m := fenceForm.FindStringSubmatch(result)
	if m == nil {
		t.Fatalf("no fence in:\n%.1500s", result)
	}
	if want := fmt.Sprintf("%.16x", sha256.Sum256([]byte(m[2]))); m[1] != want || m[3] != want {
		t.Errorf("the nonces are %s and %s, want %s", m[1], m[3], want)
	}
	return m[2]
}

func wantLines(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile("(?m)^" + pattern + "$").MatchString(text) {
			t.Errorf("no line is %s in:\n%.1500s", pattern, text)
		}
	}
}
