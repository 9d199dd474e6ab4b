package rank

import (
	"cmp"
	"path"
	"slices"

	"resident/internal/base/parallel"
	"resident/internal/parse/filetype"
	"resident/internal/rank/terms"
)

// shortlistBytes is the most text that the model scores, about twelve million
// tokens. Nearly every repository is smaller, and so is scored whole.
const shortlistBytes = 48 << 20

// shortlist returns, in order, the files that are worth the model's time: all
// of them, or in a tree of more than limit bytes, the best by BM25 that fill it.
// It reads only how many passages of a file hold each of the intent's terms.
//
// The model then takes the shortlist for the tree, word statistics and all. In
// a monorepo that is the project which the intent is about, and its like.
func shortlist(q *query, files []File, limit int) []int {
	order := make([]int, len(files))
	for i := range order {
		order[i] = i
	}
	if bytesOf(files) <= limit {
		return order
	}
	scores := scoreFiles(q, files)
	shareWithFolders(scores, files)
	putPlacesFirst(scores, q, files)
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	n := 0
	for ; limit > 0; n++ {
		limit -= files[order[n]].Bytes
	}
	slices.Sort(order[:n])
	return order[:n]
}

// scoreFiles gives each file a score from its words and its path.
func scoreFiles(q *query, files []File) []float32 {
	const (
		// A long file is often where the answer is, so its length counts for less than in plain BM25.
		passagesPerMatch = 40
		// A word in a file's name counts as much as one all through its text, and one in its folders less.
		stemWeight, folderWeight = 1, 0.3
		// Tests and docs repeat an intent's words more than the code does.
		unwantedWeight = 0.6
	)
	wanted := NewTermSet(&q.table)
	weights := termWeights(q, wanted, files)
	scores := make([]float32, len(files))
	parallel.Batches(len(files), func(i int) {
		f, score := files[i], float32(0)
		half := 0.5 + float32(len(f.Passages))/passagesPerMatch
		for _, h := range wanted.appendHits(make([]hit, 0, 256), &f.Content) {
			passages := float32(f.Starts[h.inFile+1] - f.Starts[h.inFile])
			score += weights[h.inTable] * passages / (passages + half)
		}
		score += stemWeight*weights.of(q, f.Stem.Key) + stemWeight*weights.of(q, f.Stem.Parts...) + folderWeight*weights.of(q, f.Folders...)
		if f.Role != filetype.Source && !q.wanted[f.Role] {
			score *= unwantedWeight
		}
		scores[i] = score
	})
	return scores
}

// weights are what a query's terms count for, by their numbers in its table.
type weights []float32

func (w weights) of(q *query, some ...terms.Term) (sum float32) {
	for _, t := range some {
		if n := q.table.Find(t); n >= 0 {
			sum += w[n]
		}
	}
	return sum
}

// termWeights weighs each term by its rarity in an even sample of the files.
func termWeights(q *query, wanted *TermSet, files []File) weights {
	const sampleFiles = 4096 // enough to tell a rare word from a common one
	holders, sampled := make([]int, len(q.terms)), 0
	var hits []hit
	for i := 0; i < len(files); i += 1 + len(files)/sampleFiles {
		sampled++
		hits = wanted.appendHits(hits[:0], &files[i].Content)
		for _, h := range hits {
			holders[h.inTable]++
		}
	}
	w := make(weights, len(q.terms))
	for n, t := range q.terms {
		w[n] = t.weight() * idf(holders[n], sampled)
	}
	return w
}

// shareWithFolders lifts the files beside a good match. What it calls is
// usually there, and need not share a word with the intent.
func shareWithFolders(scores []float32, files []File) {
	const share = 0.5
	bests := map[string]float32{}
	for i, f := range files {
		if scores[i] > bests[f.Dir] {
			bests[f.Dir] = scores[i]
		}
	}
	for i, f := range files {
		scores[i] += share * bests[f.Dir]
	}
}

// putPlacesFirst gives the files that the intent points at the best score.
func putPlacesFirst(scores []float32, q *query, files []File) {
	if len(q.places) == 0 {
		return
	}
	byBase := map[string][]int{}
	for _, place := range q.places {
		byBase[path.Base(place.Path)] = nil
	}
	for i, f := range files {
		if same, ok := byBase[path.Base(f.Path)]; ok {
			byBase[path.Base(f.Path)] = append(same, i)
		}
	}
	best := slices.Max(scores)
	for _, place := range q.places {
		pointed, sureness := closest(place.Path, byBase[path.Base(place.Path)], func(i int) string { return files[i].Path })
		for _, i := range pointed {
			scores[i] += best * sureness
		}
	}
}
