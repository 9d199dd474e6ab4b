package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReadSetsRepositoriesAsideAndWeighsTheRest(t *testing.T) {
	var text strings.Builder
	for repo, n := range map[string]int{"a/many": 40, "a/few": 3, "a/aside": 2} {
		for i := range n {
			fmt.Fprintf(&text, `{"id":"%d","repo":%q,"commit":"c","intent":"why","sites":[{"path":"p","start":1,"end":1}]}`+"\n", i, repo)
		}
	}
	files := []string{filepath.Join(t.TempDir(), "tasks.jsonl")}
	if err := os.WriteFile(files[0], []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	var tu tuner
	if err := tu.read(files, []string{"a/aside"}); err != nil {
		t.Fatal(err)
	}
	if len(tu.heldOut) != 2 || len(tu.tasks) != 2 {
		t.Errorf("%d tasks are held out and %d repositories trained on, want 2 and 2", len(tu.heldOut), len(tu.tasks))
	}
	if many, few := tu.tasks["a/many"][0].weight, tu.tasks["a/few"][0].weight; many != 0.5 || few != 1 {
		t.Errorf("the weights are %v and %v, want 0.5 and 1", many, few)
	}
	if err := new(tuner).read(files, []string{"a/misspelt"}); err == nil {
		t.Error("a repository without tasks can be held out")
	}
}
