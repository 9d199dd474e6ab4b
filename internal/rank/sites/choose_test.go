package sites

import (
	"fmt"
	"slices"
	"testing"

	"resident/internal/base/lines"
)

// ranked has chunks of five lines, with these chances.
func ranked(file int, chances ...float32) Ranked {
	r := Ranked{File: file}
	for i, chance := range chances {
		r.Chance, r.Chunks = r.Chance+chance, append(r.Chunks, Chunk{lines.Range{Start: 5*i + 1, End: 5*i + 5}, chance})
	}
	return r
}

func spell(all []Excerpt) (texts []string) {
	for _, e := range all {
		texts = append(texts, fmt.Sprintf("%d:%d-%d", e.File, e.Start, e.End))
	}
	return texts
}

func TestExcerptsAreLongEnoughAndReachAnotherFileBeforeASecondPlace(t *testing.T) {
	const little = 0.001
	r := Ranking{Files: []Ranked{
		ranked(0, little, 0.3, 2*little, little, little, 0.2, 3*little),
		ranked(1, little, little, 0.19, 2*little),
	}}
	prices := Prices{
		Lines: func(_ int, r lines.Range) int { return r.End - r.Start + 1 },
		Path:  func(int) int { return 0 },
	}
	all := slices.Collect(r.Excerpts(prices))
	if got, want := spell(all[:3]), []string{"0:6-15", "1:11-20", "0:26-35"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	shown := 0
	for _, e := range all {
		shown += e.Tokens
	}
	if shown != 55 {
		t.Errorf("%d lines of 55 are given in %v", shown, spell(all))
	}
}

func TestLeadsPointAtWhatIsLeft(t *testing.T) {
	r := Ranking{Files: []Ranked{ranked(0, 0.4, 0.01, 0.02, 0.1, 0.1), {File: 1, Chance: 0.1}, {File: 2, Chance: 0.1}}}
	files := []File{{}, {Lines: lines.Of("a\nb\n")}, {Lines: lines.Of("1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11\n")}}
	isShown := func(file int, r lines.Range) bool { return file == 0 && r.End <= 5 }
	if got, want := spell(r.Leads(files, 10, isShown)), []string{"0:16-25", "1:1-2", "0:6-15"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
