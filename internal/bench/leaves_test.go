package bench

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"resident/internal/engine"
)

func TestLeavesOf(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.go":  "package job\r\n\r\n// a remark\r\nfunc run(i int) { send(\"/api/v2\", \"two words\", 7, 404, run) }\r\n",
		"b.txt": "no_grammar here\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	e := must(engine.New(engine.Config{Roots: []string{dir}}))
	t.Cleanup(func() { _ = e.Close() })
	files := must(e.Read(t.Context(), engine.BuildRequest{})).Resident
	for i, want := range [][]string{{"404", "api/v2", "int", "job", "run", "send"}, nil} {
		if got := must(leavesOf(t.Context(), files[i])); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", files[i].Path, got, want)
		}
	}
}

func TestALeafCountsOnlyAsAWholeToken(t *testing.T) {
	const text = "log.Fatalf(x_size) → größe, /api/v2"
	for leaf, want := range map[string]int{
		"log": 1, "log.Fatalf": 1, "x_size": 1, "größe": 1, "api/v2": 1,
		"log.Fatal": 0, "size": 0, "grö": 0, "api/v": 0, "api/v2/x": 0,
	} {
		if got := countLeaves([]string{leaf}, text); got != want {
			t.Errorf("%s: got %d, want %d", leaf, got, want)
		}
	}
}
