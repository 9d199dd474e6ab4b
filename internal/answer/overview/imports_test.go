package overview

import (
	"context"
	"maps"
	"slices"
	"testing"

	"resident/internal/snapshot"
	"resident/internal/source/walk"
)

type files map[string]string

func (all files) List(context.Context, string) (entries []walk.Entry, _ error) {
	for _, path := range slices.Sorted(maps.Keys(all)) {
		entries = append(entries, walk.Entry{Path: path})
	}
	return entries, nil
}

func (all files) Read(e walk.Entry) ([]byte, error) { return []byte(all[e.Path]), nil }

func TestTestsDoNotCountAsImporters(t *testing.T) {
	source := files{
		"main.js":      "import './used'\n",
		"main.test.js": "import './tested'\nimport './used'\n",
		"used.js":      "start()\n",
		"tested.js":    "start()\n",
	}
	cache := snapshot.NewCache(snapshot.Config{MemoryBytes: 1 << 30})
	listing, err := cache.Read(t.Context(), snapshot.Tree{Source: source}, snapshot.Options{Folder: "."})
	if err != nil {
		t.Fatal(err)
	}
	s, err := listing.Analyse(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := New(s, "").tree.importers; !maps.Equal(got, map[string]int{"used.js": 1}) {
		t.Errorf("got %v", got)
	}
}
