package strategy

import (
	"resident/internal/base/lines"
	"resident/internal/base/tokens"
	"resident/internal/format"
	"resident/internal/snapshot"
)

// A Ranking is a baseline's order of the runs of lines that share a term with an intent.
type Ranking struct {
	Name  string
	files []*snapshot.Analysed
	// runs are each file's, in order: its segments, or its windows.
	runs [][]lines.Range
	hits []hit
}

type hit struct {
	file, run int
	score     float64
}

// Top shows whole runs in rank order within limit tokens, passing over
// those that no longer fit.
func (r *Ranking) Top(limit int) *Output {
	for room := limit; ; {
		d, estimate := r.fill(room)
		out := measure(d)
		if out.Tokens <= limit {
			return out
		}
		room = estimate - (out.Tokens - limit)
	}
}

// What a segment's label and the fence cost, about. Top corrects the error.
const (
	labelTokens = 7
	fenceTokens = 60
)

func (r *Ranking) fill(room int) (d *format.Document, spent int) {
	spent = fenceTokens
	taken := make([][]bool, len(r.files))
	for _, h := range r.hits {
		f, has := r.files[h.file], taken[h.file]
		runs := r.runs[h.file]
		cost := f.TokensOf(runs[h.run].Start, runs[h.run].End) + labelTokens
		for _, neighbour := range [...]int{h.run - 1, h.run + 1} {
			if neighbour >= 0 && neighbour < len(has) && has[neighbour] {
				cost -= labelTokens
			}
		}
		if has == nil && spent+cost <= room {
			cost += tokens.Count("# " + f.Path + "\n")
		}
		if spent+cost > room {
			continue
		}
		if has == nil {
			taken[h.file] = make([]bool, len(runs))
		}
		taken[h.file][h.run], spent = true, spent+cost
	}
	d = &format.Document{}
	for i, has := range taken {
		b := block{file: r.files[i]}
		for j, shown := range has {
			if s := r.runs[i][j]; shown {
				b.verbatim(s.Start, s.End)
			}
		}
		b.appendTo(d)
	}
	return d, spent
}
