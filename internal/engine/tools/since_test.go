package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"resident/internal/answer/held"
	"resident/internal/engine"
)

func TestAResultIsHeldOnlyOnceEveryPartWasSent(t *testing.T) {
	var names strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&names, "name_%d\n", i)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.txt"), []byte(names.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	e, err := engine.New(engine.Config{Roots: []string{dir}})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close() //nolint:errcheck // nothing was written
	tools := New(e, engine.BuildRequest{Coverage: "atoms"})
	first, _ := tools.try(t.Context(), Build, `{"intent":"zebra"}`)
	m := regexp.MustCompile(`(?s)^Residency (\w+), part 1 of (\d+).*"build":"([^"]+)"`).FindStringSubmatch(first)
	if m == nil {
		t.Fatal(first)
	}
	for part := 2; ; part++ {
		text, _ := tools.try(t.Context(), Build, `{"intent":"yak","since":"Residency %s."}`, m[1])
		complete := fmt.Sprint(part-1) == m[2]
		if strings.Contains(text, "builds on") != complete || strings.Contains(text, "whole answer") == complete {
			t.Fatalf("after %d of %s parts: %.400s", part-1, m[2], text)
		}
		if complete {
			break
		}
		tools.try(t.Context(), Build, `{"build":%q,"part":%d}`, m[3], part)
	}
}

func TestMemoryForgetsWhatWasUsedLongestAgo(t *testing.T) {
	var m memory
	atoms := make([]uint64, memoryBytes/8/4) // a quarter of it
	for _, id := range []string{"a", "b", "c", "d", "e"} {
		b := build{hash: id}
		m.expect(&held.Context{ID: id, Files: map[string]*held.File{"f": {Atoms: atoms}}}, b, 1)
		m.sent(b, 1)
		m.find("a")
	}
	for id, want := range map[string]bool{"a": true, "b": false, "c": false, "d": true, "e": true} {
		if got := m.find(id) != nil; got != want || m.bytes > memoryBytes {
			t.Errorf("%s is held: %t, in %d bytes", id, got, m.bytes)
		}
	}
}
