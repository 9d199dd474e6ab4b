package sites

import (
	"cmp"
	"slices"

	"resident/internal/rank/terms"
)

// A sibling is a name of several parts that stands in the files that were read.
type sibling struct {
	word string
	key  terms.Term
	likeness
	chunks int
	// chance adds up that of its likeliest chunk in each file, and alone is the best of those.
	chance, alone float32
	score         float32
}

// siblings returns the names that stand in likely chunks of several files, and in few other places.
func (s *search) siblings() (names []string) {
	const most = 8
	all := s.namesInChunks()
	for i := range all {
		all[i].score = s.scoreSibling(all[i])
	}
	all = slices.DeleteFunc(all, func(x sibling) bool { return x.score <= 0 })
	slices.SortStableFunc(all, func(a, b sibling) int { return cmp.Compare(b.score, a.score) })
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
		for n, u := range f.uses {
			if !u.isCompound() {
				continue
			}
			if numbers.Add(u.key) == len(all) {
				word := f.Lines.String()[u.spelling.First:u.spelling.Limit]
				all = append(all, sibling{word: word, key: u.key, likeness: f.likenesses[n]})
			}
			x := &all[numbers.Find(u.key)]
			x.chance, x.alone, x.chunks = x.chance+best[n], max(x.alone, best[n]), x.chunks+int(u.chunks)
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
