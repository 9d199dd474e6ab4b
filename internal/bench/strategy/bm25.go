package strategy

import (
	"cmp"
	"context"
	"math"
	"slices"

	"resident/internal/rank/terms"
	"resident/internal/snapshot"
)

// Lucene's defaults, so that nothing about the baseline is tuned.
const (
	saturation   = 1.2  // k1
	lengthWeight = 0.75 // b
)

// An Index ranks segments by Okapi BM25. Its zero value is ready, and it reuses
// its work on the files that one snapshot shares with the one before.
type Index struct{ files Memo[[]bag] }

// A bag is the terms of a segment and of its file's path, sorted, with repeats.
type bag []terms.Term

// appendTerms adds each word's stemmed sub-words, and each compound name whole.
func appendTerms(to bag, text string) bag {
	terms.Scan(text, func(w *terms.Word) {
		if to = append(to, w.Parts...); w.Compound {
			to = append(to, w.Key)
		}
	})
	return to
}

func bagsOf(f *snapshot.Analysed) ([]bag, error) {
	scratch := appendTerms(nil, f.Path)
	inPath := len(scratch)
	bags := make([]bag, len(f.Segments))
	for i, s := range f.Segments {
		scratch = appendTerms(scratch[:inPath], f.Lines.Slice(s.Start, s.End))
		bags[i] = slices.Clone(scratch)
		slices.Sort(bags[i])
	}
	return bags, nil
}

// Rank scores every resident segment of s against the intent.
func (x *Index) Rank(ctx context.Context, s *snapshot.Snapshot, intent string) (*Ranking, error) {
	files, err := x.files.Of(ctx, s, bagsOf)
	if err != nil {
		return nil, err
	}
	words := appendTerms(nil, intent)
	slices.Sort(words)
	query := slices.Compact(slices.Clone(words))

	var segments, length float64
	holders := make([]float64, len(query))
	for _, bags := range files {
		for _, b := range bags {
			segments, length = segments+1, length+float64(len(b))
			b.match(query, func(term, _ int) { holders[term]++ })
		}
	}
	weights := make([]float64, len(query))
	words.match(query, func(term, count int) {
		weights[term] = float64(count) * math.Log(1+(segments-holders[term]+0.5)/(holders[term]+0.5))
	})

	r := &Ranking{Name: BM25, files: s.Resident}
	for i, bags := range files {
		r.runs = append(r.runs, s.Resident[i].Segments)
		for j, b := range bags {
			norm := saturation * (1 - lengthWeight + lengthWeight*float64(len(b))*segments/length)
			score := 0.0
			b.match(query, func(term, count int) { score += weights[term] * float64(count) / (float64(count) + norm) })
			if score > 0 {
				r.hits = append(r.hits, hit{i, j, score})
			}
		}
	}
	slices.SortStableFunc(r.hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	return r, nil
}

// match calls visit with the index and count of each query term that b holds.
func (b bag) match(query bag, visit func(term, count int)) {
	i := 0
	for term, want := range query {
		for i < len(b) && b[i] < want {
			i++
		}
		from := i
		for i < len(b) && b[i] == want {
			i++
		}
		if i > from {
			visit(term, i-from)
		}
	}
}
