package cli

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"resident/internal/cli/setup"
)

func TestAHookReadsWhatTheEntryServesAndNoMore(t *testing.T) {
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	project := t.TempDir()
	root := filepath.Join(project, "src")
	const entry = `{"mcpServers": {"resident": {"command": "resident", "env": {"RESIDENT_EXCLUDE": "private.py"},
		"args": ["serve", "--root", "src", "--no-cache", "--no-mask", "--judge", "openai"]}}}`
	if err := os.Mkdir(root, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{".mcp.json": entry, "src/private.py": "a = 1\n", "src/.env": "A=1\n", "src/a.py": "a = 1\n"} {
		if err := os.WriteFile(filepath.Join(project, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	client, _ := setup.Named("claude-code")
	s, err := clientsServer(client, root)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Engine.Close() //nolint:errcheck // nothing was written
	s.Request.Intent = "a"
	r, err := s.Engine.Build(t.Context(), s.Request)
	if err != nil {
		t.Fatal(err)
	}
	var resident []string
	for _, f := range r.Resident {
		resident = append(resident, f.Path)
	}
	if !slices.Equal(resident, []string{"a.py"}) {
		t.Errorf("the hook can show %q", resident)
	}
}
