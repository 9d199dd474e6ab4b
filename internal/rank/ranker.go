// Package rank scores every passage of a tree against an intent. It is the
// embedded judge's reasoning: word statistics and links between names become
// features, and a small network weighs them.
package rank

import (
	"cmp"

	"resident/internal/rank/intent"
	"resident/internal/rank/network"
)

// A Ranker scores segments with a model. The zero Ranker uses [Trained].
type Ranker struct{ Model *network.Model }

// A File is a text and its index. Only the text of the best segments is read.
type File struct {
	*Index
	Text string
}

// A Score is the ranking's word on one segment.
type Score struct {
	// Worth is the probability that it holds the answer, over its share of the tree's bytes.
	Worth float64
	// Why is empty if the segment does not bear on the intent.
	Why string
	// Passages are given for a long segment that does.
	Passages []Passage
}

// A Passage is a run of lines with its own worth.
type Passage struct {
	Start, End int
	Score      float64
}

// The least worth that bears on an intent. A question wants a short answer.
// A report is worth more reading, since missing its cause costs the agent turns:
// its floor leaves out under one site in a hundred, so that a large budget can be filled.
const (
	briefWorth  = 1
	reportWorth = 0.02
	// The floor rises towards this as the tree lacks more of a question's words.
	strangeWorth = 16
)

// Rank returns a score for each segment of each file. In a very large tree,
// a file that is far from the intent has no scores: each would be the zero Score.
func (r Ranker) Rank(in *intent.Intent, files []File) [][]Score {
	q := newQuery(in, files)
	return r.rankSome(q, files, shortlist(q, files, shortlistBytes))
}

func (r Ranker) rankSome(q *query, files []File, chosen []int) [][]Score {
	listed := make([]File, len(chosen))
	for n, i := range chosen {
		listed[n] = files[i]
	}
	// Worth is against the average of the whole tree.
	scale := float64(max(1, bytesOf(files))) / float64(max(1, bytesOf(listed)))
	byFile := make([][]Score, len(files))
	for n, scores := range r.score(q, listed) {
		byFile[chosen[n]] = scores
		for j := range scores {
			scores[j].Worth *= scale
			for p := range scores[j].Passages {
				scores[j].Passages[p].Score *= scale
			}
		}
	}
	return byFile
}

func bytesOf(files []File) (bytes int) {
	for _, f := range files {
		bytes += f.Bytes
	}
	return bytes
}

// score scores every segment of some files, as if they were the whole tree.
func (r Ranker) score(q *query, files []File) [][]Score {
	e := extract(q, files)
	floor := reportWorth
	if q.Brief {
		// Some segment is always the best, even for a question about another tree.
		floor = min(briefWorth/(e.known*e.known*e.known), strangeWorth)
	}
	bytes := bytesOf(files)
	// Showing any run of lines also costs its labels, about this many bytes' worth.
	const labelBytes = 50
	worth := func(probability float64, size int32) float64 {
		return probability * float64(bytes) / float64(size+labelBytes)
	}

	scores := make([][]Score, len(files))
	all := make([]Score, e.segments)
	byFile := e.Probabilities(cmp.Or(r.Model, Trained()))
	// Where all the code is about the intent, none of it is above average. What
	// is nearly as good as the best is relevant even then.
	highest := 0.0
	for i, probabilities := range byFile {
		for p, probability := range probabilities {
			highest = max(highest, worth(probability, files[i].Passages[p].Bytes))
		}
	}
	if e.known >= 0.5 {
		floor = min(floor, highest/2)
	}
	for i, probabilities := range byFile {
		f := &e.files[i]
		scores[i], all = all[:len(f.Segments)], all[len(f.Segments):]
		for j, u := range f.Segments {
			s, total, best := &scores[i][j], 0.0, 0.0
			for p := u.First; p < u.Limit; p++ {
				total += probabilities[p]
				best = max(best, worth(probabilities[p], f.Passages[p].Bytes))
			}
			s.Worth = worth(total, u.Bytes)
			// In a tree of a few segments, the best one is barely above average.
			const likely = 0.1
			if best >= floor || total >= likely || e.isCallee(f, j) {
				s.Why = f.why(j)
			}
			if s.Why == "" || u.Limit-u.First == 1 {
				continue
			}
			for p := u.First; p < u.Limit; p++ {
				passage := &f.Passages[p]
				s.Passages = append(s.Passages, Passage{int(passage.Start), int(passage.End), worth(probabilities[p], passage.Bytes)})
			}
		}
	}
	return scores
}
