// Package sites ranks the lines that a new feature will edit.
//
// Most of those lines hold none of the request's words: they are the struct, the schema or the form beside
// which the new thing goes. So three small models run in turn, each with what the one before has found:
//
//	Files   ranks every file by the request's words and by history. The likeliest are the seeds.
//	Linked  ranks them again, with the rare names that they share with the seeds and the commits that changed both.
//	Chunks  ranks every few lines of the likeliest files.
package sites

import (
	"cmp"
	"context"
	"math"
	"slices"

	"resident/internal/base/lines"
	"resident/internal/base/parallel"
	"resident/internal/rank"
	"resident/internal/rank/intent"
	"resident/internal/rank/network"
	"resident/internal/rank/terms"
)

// A Request is a feature, and the code that it is to be added to.
type Request struct {
	Intent *intent.Intent
	Files  []File
	// History is newest first, and may be empty.
	History []Commit
}

// A File is one that a feature may edit.
type File struct {
	*rank.Index
	Lines lines.Text
	// Read is called for the few files that are read, and returns what [Read] does.
	Read func() *Reading
}

// Recall is flat around each of these, and the time grows with them.
const (
	seedFiles   = 12
	readFiles   = 48
	linkedFiles = 2000
)

// A Ranking says where a feature is likely to go. A chance is the expected share of the files that it edits.
type Ranking struct {
	// Files are the likeliest first. Only the first few dozen have chunks.
	Files []Ranked
	// Siblings are the existing names beside which the new one is likeliest to stand, in several files.
	Siblings []string
	// Known is the share of the request's words that the code has.
	Known float32
}

// Ranked is a file of the request, by its index.
type Ranked struct {
	File   int
	Chance float32
	Chunks []Chunk
}

// A Chunk is a few lines: the unit that gets a score.
type Chunk struct {
	lines.Range
	Chance float32
}

// A search is one ranking in the making.
type search struct {
	query   *query
	files   []file
	history []commit
	// ranked are the files that are still in the running, likeliest first.
	ranked []*file
	trace  *trace
}

type file struct {
	File
	number int
	// stem is the file's name without its extensions, and address has the words of its folder too.
	stem    rank.Name
	address []terms.Term
	edits   []edit
	row     linkedRow
	chance  float32
	*text   // nil until the file is read
}

// Rank ranks the lines of a request's files. It fails only when ctx is done.
func Rank(ctx context.Context, req Request, models Models) (*Ranking, error) {
	s, err := run(ctx, req, models)
	if err != nil {
		return nil, err
	}
	r := &Ranking{Siblings: s.siblings(), Known: s.query.known}
	for i, f := range s.ranked {
		if !f.isTied() {
			continue
		}
		ranked := Ranked{File: f.number, Chance: f.chance}
		if i < readFiles {
			ranked.Chunks = f.chunks
		}
		r.Files = append(r.Files, ranked)
	}
	return r, nil
}

// isTied reports whether anything ties a file to the request. In a small tree the chances must still add up to 1,
// so a file can have some on its size alone.
func (f *file) isTied() bool {
	r := &f.row
	return r.coverage+r.synonyms.words+r.pathWords+r.holds.hot+r.named.hot+r.similar+r.follows > 0
}

// run applies each model, and works out the features of the next stage.
func run(ctx context.Context, req Request, models Models) (*search, error) {
	s := &search{query: newQuery(req.Intent), files: make([]file, len(req.Files))}
	for i, f := range req.Files {
		s.files[i] = file{File: f, number: i}
		s.ranked = append(s.ranked, &s.files[i])
	}
	s.matchWords()
	s.matchHistory(req.History)
	for stage, m := range models {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		switch Stage(stage) {
		case Files:
			s.rankFiles(m)
			s.link()
		case Linked:
			s.rankFiles(m)
			s.describeChunks()
		case Chunks:
			s.rankChunks(m)
		}
	}
	return s, ctx.Err()
}

func (s *search) top(n int) []*file { return s.ranked[:min(n, len(s.ranked))] }

// rankFiles serves both stages, since the features of the first are the start of the second's.
func (s *search) rankFiles(m *network.Model) {
	parallel.Batches(len(s.ranked), func(i int) {
		f, layer := s.ranked[i], m.Bias
		m.Feed(&layer, 0, network.Values(&f.row)[:len(m.Input)])
		f.chance = m.Logit(&layer)
	})
	chances := make([]*float32, len(s.ranked))
	for i, f := range s.ranked {
		chances[i] = &f.chance
	}
	softmax(chances, 1)
	slices.SortFunc(s.ranked, func(a, b *file) int { return cmp.Or(cmp.Compare(b.chance, a.chance), a.number-b.number) })
	s.ranked = s.top(linkedFiles)
}

// rankChunks divides the chances of the files that were read among their chunks, which may move it between files.
func (s *search) rankChunks(m *network.Model) {
	read := s.top(readFiles)
	parallel.Do(len(read), func(i int) {
		f, ofFile := read[i], m.Bias
		m.Feed(&ofFile, 0, network.Values(&f.whole))
		for j := range f.rows {
			layer := ofFile
			m.Feed(&layer, len(network.Values(&f.whole)), network.Values(&f.rows[j]))
			f.chunks[j].Chance = m.Logit(&layer)
		}
	})
	var chances []*float32
	var total float32
	for _, f := range read {
		total, f.chance = total+f.chance, 0
		for j := range f.chunks {
			chances = append(chances, &f.chunks[j].Chance)
		}
	}
	softmax(chances, total)
	for _, f := range read {
		for _, c := range f.chunks {
			f.chance += c.Chance
		}
	}
	slices.SortStableFunc(read, func(a, b *file) int { return cmp.Compare(b.chance, a.chance) })
}

// softmax turns logits into chances that add up to total.
func softmax(values []*float32, total float32) {
	best, sum := float32(math.Inf(-1)), float32(0)
	for _, x := range values {
		best = max(best, *x)
	}
	for _, x := range values {
		const least = -40 // keeps each above zero
		*x = exp(max(least, *x-best))
		sum += *x
	}
	for _, x := range values {
		*x *= total / sum
	}
}
