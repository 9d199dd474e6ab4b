package strategy

import (
	"cmp"
	"context"
	"math"
	"slices"

	"resident/internal/base/lines"
	"resident/internal/parse/filetype"
	"resident/internal/rank/terms"
	"resident/internal/snapshot"
)

const (
	windowLines = 12
	// pathWeight is what a term of a window's path counts, against one of its own.
	pathWeight = 0.5
)

// A WindowIndex ranks the windows of a tree's source by the rare name parts, and pairs of parts, that they share
// with an intent. It is what an agent does with grep. Its zero value is ready.
type WindowIndex struct{ files Memo[windowed] }

type windowed struct {
	path    bag
	windows []lines.Range
	bags    []bag
}

// partsOf returns a text's stemmed sub-words, and each two of them that stand side by side, without repeats.
func partsOf(text string) (parts bag) {
	var last terms.Term
	terms.Scan(text, func(w *terms.Word) {
		for _, part := range w.Parts {
			parts, last = append(parts, part, terms.Pair(last, part)), part
		}
	})
	slices.Sort(parts)
	return slices.Clone(slices.Compact(parts))
}

func windowsOf(f *snapshot.Analysed) (w windowed, _ error) {
	w.path = partsOf(f.Path)
	for start := 1; start <= f.Lines.Count() && f.Index.Role == filetype.Source; start += windowLines {
		r := lines.Range{Start: start, End: min(start+windowLines-1, f.Lines.Count())}
		w.windows, w.bags = append(w.windows, r), append(w.bags, partsOf(f.Lines.Slice(r.Start, r.End)))
	}
	return w, nil
}

// Rank scores every window of s against the intent.
func (x *WindowIndex) Rank(ctx context.Context, s *snapshot.Snapshot, intent string) (*Ranking, error) {
	files, err := x.files.Of(ctx, s, windowsOf)
	if err != nil {
		return nil, err
	}
	query := partsOf(intent)
	windows, holders := 0.0, make([]float64, len(query))
	for _, f := range files {
		for _, b := range f.bags {
			windows++
			b.match(query, func(term, _ int) { holders[term]++ })
		}
	}
	score := func(b bag) (sum float64) {
		b.match(query, func(term, _ int) { sum += math.Log((windows + 1) / (holders[term] + 1)) })
		return sum
	}
	r := &Ranking{Name: Windows, files: s.Resident}
	for i, f := range files {
		r.runs = append(r.runs, f.windows)
		ofPath := pathWeight * score(f.path)
		for j, b := range f.bags {
			if own := score(b); own > 0 {
				r.hits = append(r.hits, hit{i, j, own + ofPath})
			}
		}
	}
	slices.SortStableFunc(r.hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	return r, nil
}
