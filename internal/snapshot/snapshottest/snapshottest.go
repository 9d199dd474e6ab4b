// Package snapshottest gives tests a tree that is in memory.
package snapshottest

import (
	"context"
	"maps"
	"slices"

	"resident/internal/source/walk"
)

// A Source is files by path.
type Source map[string]string

// List returns every file, whatever the folder.
func (s Source) List(context.Context, string) (entries []walk.Entry, _ error) {
	for _, path := range slices.Sorted(maps.Keys(s)) {
		entries = append(entries, walk.Entry{Path: path})
	}
	return entries, nil
}

// Read returns a file's text.
func (s Source) Read(e walk.Entry) ([]byte, error) { return []byte(s[e.Path]), nil }
