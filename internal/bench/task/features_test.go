package task

import (
	"fmt"
	"strings"
	"testing"
)

func TestAFeatureWithARequestIsAskedInThreeWays(t *testing.T) {
	tasks, err := Read(write(t, "tasks.jsonl", `{"id": "a", "set": "features", "repo": "o/r", "commit": "c", "intent": "add x",`+
		` "request": "I want x", "words": ["X"], "sites": [{"path": "a.go", "start": 1, "end": 1}]}`))
	var got []string
	for _, x := range tasks {
		got = append(got, fmt.Sprint(x.ID, ":", x.Intent, x.Words, x.Kind))
	}
	if want := "a/subject:add x[] a/request:I want x[] a/words:I want x[X]feature"; err != nil || strings.Join(got, " ") != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAFeatureHasThreeFilesOfCodeBesideItsImports(t *testing.T) {
	edit := func(path, added string) string {
		return fmt.Sprintf("diff --git a/%[1]s b/%[1]s\n--- a/%[1]s\n+++ b/%[1]s\n@@ -1 +1,2 @@\n old\n+%[2]s\n", path, added)
	}
	isCode := func(path string) bool { return strings.HasSuffix(path, ".py") }
	patch := edit("a.py", "x = 1") + edit("b.py", "y = 2") + edit("c.py", "import x") + edit("d.md", "text")
	if got := featureSites(patch, isCode); got != nil {
		t.Errorf("two files gave %v", got)
	}
	if got := fmt.Sprint(featureSites(patch+edit("e.py", "z = 3"), isCode)); got != "[{a.py 1 1} {b.py 1 1} {e.py 1 1}]" {
		t.Errorf("got %s", got)
	}
}
