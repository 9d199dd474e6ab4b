package tools

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"resident/internal/engine"
)

func TestAnAgentInAWorktreeIsWarnedOnTheFirstLine(t *testing.T) {
	const tree = ".claude/worktrees/agent-1"
	root := t.TempDir()
	for name, text := range map[string]string{
		".git/HEAD": "", ".git/objects/x": "", ".git/worktrees/a/HEAD": "", ".git/worktrees/a/commondir": "../..",
		".git/worktrees/a/gitdir":    filepath.Join(root, tree, ".git") + "\n",
		".git/worktrees/gone/gitdir": filepath.Join(root, "gone", ".git") + "\n",
		tree + "/.git":               "gitdir: ../../../.git/worktrees/a",
		tree + "/new.py":             "fresh_name = 1\n",
		"a.py":                       "old_name = 1\n",
	} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	e, err := engine.New(engine.Config{Roots: []string{root}})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close() //nolint:errcheck // nothing was written
	for tool, arguments := range map[string]string{Atoms: `"query":"fresh_name"`, Build: `"intent":"where is fresh_name"`, Page: `"refs":["new.py"]`} {
		call := func(more string) string {
			text, _ := New(e, engine.BuildRequest{}).Call(t.Context(), Call{Tool: tool, Arguments: json.RawMessage("{" + arguments + more + "}")})
			return text
		}
		if first, _, _ := strings.Cut(call(""), "\n"); !strings.Contains(first, `worktree "`+tree+`",`) {
			t.Errorf("%s starts with %q", tool, first)
		}
		if text := call(`,"path":"` + tree + `"`); !strings.Contains(text, "fresh_name = 1") || strings.Contains(text, "MAIN TREE") {
			t.Errorf("%s, with the path:\n%s", tool, text)
		}
	}
}
