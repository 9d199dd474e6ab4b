package sites

import (
	"cmp"
	"slices"

	"resident/internal/rank/terms"
)

// A sibling is a name of several parts that stands in the files that were read.
type sibling struct {
	use
	key terms.Term
	// chance adds up that of its likeliest chunk in each file, and alone is the best of those.
	chance, alone float32
}

// siblings returns the names that stand in likely chunks of several files, and in few other places.
func (s *search) siblings() (names []string) {
	const most = 8
	all := slices.DeleteFunc(s.namesInChunks(), func(x sibling) bool { return s.scoreSibling(x) <= 0 })
	slices.SortStableFunc(all, func(a, b sibling) int { return cmp.Compare(s.scoreSibling(b), s.scoreSibling(a)) })
	for _, x := range all[:min(most, len(all))] {
		names = append(names, x.word)
	}
	return names
}

func (s *search) namesInChunks() (all []sibling) {
	var numbers terms.Table
	for _, f := range s.top(readFiles) {
		best := make([]float32, len(f.uses))
		for i, c := range f.contents {
			for _, n := range c.names {
				raise(&best[n], f.chunks[i].Chance*flag(f.rows[i].imports == 0))
			}
		}
		for n, key := range f.names.Terms() {
			u := f.uses[n]
			if u.word == "" {
				continue
			}
			if numbers.Add(key) == len(all) {
				all = append(all, sibling{use: use{word: u.word, likeness: u.likeness}, key: key})
			}
			x := &all[numbers.Find(key)]
			x.chance, x.alone, x.chunks = x.chance+best[n], max(x.alone, best[n]), x.chunks+u.chunks
		}
	}
	return all
}

func (s *search) scoreSibling(x sibling) float32 {
	n := s.trace.names.Find(x.key)
	if n < 0 {
		return 0
	}
	// Every name near a site looks alike to the ranking. One that is like the request is the better pattern.
	const ofGuess, ofWords = 4, 3
	likeness := 1 + ofWords*x.words + ofGuess*flag(s.query.nameOf(x.key) != nil)
	return likeness * (x.chance - x.alone) / sqrt(float32(x.chunks*max(1, s.trace.holders[n])))
}
