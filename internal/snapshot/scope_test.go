package snapshot

import (
	"errors"
	"testing"
)

func TestTheLimitCountsWhatTheFilterKeeps(t *testing.T) {
	tree := Tree{Source: &disk{files: map[string]string{"a.go": "", "b.go": "", "c.txt": ""}}}
	if _, err := choose(t.Context(), tree, Options{Folder: "."}, 2); !errors.Is(err, ErrTooManyFiles) {
		t.Errorf("without a filter: %v", err)
	}
	filter, _ := NewFilter(".", []string{"*.go"}, nil)
	if s, err := choose(t.Context(), tree, Options{Folder: ".", Filter: filter}, 2); err != nil || len(s.admitted) != 2 || s.filtered != 1 {
		t.Errorf("with one: %+v, %v", s, err)
	}
}
