package strategy

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
)

func TestBM25Scores(t *testing.T) {
	// One-letter names are no terms, so the lengths are 3, 1 and 2, with a mean of 2.
	s := inputOf(t, map[string]string{"a": "apple apple pear\n", "b": "pear\n", "c": "plum fig\n"}).Snapshot
	r := must(new(Index).Rank(t.Context(), s, "Apples and a pear"))
	apple, pear := math.Log(1+2.5/1.5), math.Log(1+1.5/2.5)
	want := []hit{{0, 0, apple*2/(2+1.65) + pear/(1+1.65)}, {1, 0, pear / (1 + 0.75)}}
	if !slices.EqualFunc(r.hits, want, func(a, b hit) bool { return a.file == b.file && math.Abs(a.score-b.score) < 1e-9 }) {
		t.Errorf("got %v, want %v", r.hits, want)
	}
}

func TestBM25MatchesSubWordsAndPaths(t *testing.T) {
	s := inputOf(t, map[string]string{
		"a.py": "def parseHeader():\n    pass\n", "my cookies.py": "def bake():\n    pass\n", "c.py": "def other():\n    pass\n",
	})
	out := must(new(Index).Rank(t.Context(), s.Snapshot, "cookie headers")).Top(1000)
	if got, want := slices.Sorted(maps.Keys(out.Shown)), []string{"a.py", "my cookies.py"}; !slices.Equal(got, want) {
		t.Errorf("shows %q, want %q", got, want)
	}
}

func TestBM25FillsItsLimitAndNoMore(t *testing.T) {
	files := map[string]string{}
	for i := range 60 {
		files[fmt.Sprintf("f%d.py", i%7)] += fmt.Sprintf("def step%d():\n%s\n", i, strings.Repeat("    retry(1)\n", 1+i%5))
	}
	r := must(new(Index).Rank(t.Context(), inputOf(t, files).Snapshot, "retry"))
	const waste = 60 // the largest segment with its labels, and the error of the estimate
	for limit := 1; limit < 1200; limit += 13 {
		if got := r.Top(limit).Tokens; got > limit || limit > 150 && got < limit-waste {
			t.Errorf("limit %d: used %d tokens", limit, got)
		}
	}
}

func TestIndexFollowsAChangedFile(t *testing.T) {
	var index Index
	for text, want := range map[string]int{"apple\n": 1, "plum\n": 0} {
		if got := len(must(index.Rank(t.Context(), inputOf(t, map[string]string{"a": text}).Snapshot, "apple")).hits); got != want {
			t.Errorf("%q: %d hits, want %d", text, got, want)
		}
	}
}
