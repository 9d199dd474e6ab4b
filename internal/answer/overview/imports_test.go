package overview

import (
	"maps"
	"testing"

	"resident/internal/snapshot"
	"resident/internal/snapshot/snapshottest"
)

type files map[string]string

func TestTestsDoNotCountAsImporters(t *testing.T) {
	source := files{
		"main.js":      "import './used'\n",
		"main.test.js": "import './tested'\nimport './used'\n",
		"used.js":      "start()\n",
		"tested.js":    "start()\n",
	}
	cache := snapshot.NewCache(snapshot.Config{MemoryBytes: 1 << 30})
	listing, err := cache.Read(t.Context(), snapshot.Tree{Source: snapshottest.Source(source)}, snapshot.Options{Folder: "."})
	if err != nil {
		t.Fatal(err)
	}
	s, err := listing.Analyse(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	survey, err := New(t.Context(), s, "")
	if err != nil {
		t.Fatal(err)
	}
	if got := survey.tree.importers; !maps.Equal(got, map[string]int{"used.js": 1}) {
		t.Errorf("got %v", got)
	}
}
