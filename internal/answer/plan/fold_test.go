package plan

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"resident/internal/answer/claim"
)

func TestFold(t *testing.T) {
	paths := strings.Fields("a/1 a/2 a/3 b/c/1 b/c/2 top")
	for limit, want := range map[int]string{
		1: "[./ (6)]",
		2: "[./ (3) a/ (3)]",
		3: "[./ (1) a/ (3) b/c/ (2)]",
		4: "[./ (1) a/ (3) b/c/1 b/c/2]",
		6: "[a/1 a/2 a/3 b/c/1 b/c/2 top]",
	} {
		if got := fmt.Sprint(Fold(paths, limit, true)); got != want {
			t.Errorf("in %d entries: got %s, want %s", limit, got, want)
		}
	}
}

func TestFoldCountsEachPathUnderItsNearestEntry(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		paths := make([]string, 1+random.IntN(30))
		for i := range paths {
			for range random.IntN(4) {
				paths[i] += []string{"a/", "a-b/", "ab/", "b/"}[random.IntN(4)]
			}
			paths[i] += fmt.Sprint("a.", i)
		}
		slices.Sort(paths)
		limit := 1 + random.IntN(12)
		entries := Fold(paths, limit, random.IntN(2) == 0)
		counts := make([]claim.Entry, len(entries))
		for _, p := range paths {
			i := slices.IndexFunc(entries, func(e claim.Entry) bool { return e.Path == p })
			for dir := p; i < 0 && dir != "."; {
				dir = path.Dir(dir)
				i = slices.IndexFunc(entries, func(e claim.Entry) bool { return e.Path == dir+"/" })
			}
			if i >= 0 {
				counts[i] = claim.Entry{Path: entries[i].Path, Count: counts[i].Count + 1}
				continue
			}
			t.Fatalf("%s is not in %v", p, entries)
		}
		if len(entries) > limit || !slices.Equal(counts, entries) {
			t.Fatalf("%q in %d entries: got %v", paths, limit, entries)
		}
	}
}
