// Package pack joins neighbouring segments into runs of a size that a model
// judges well, and picks the runs to send.
package pack

import (
	"cmp"
	"slices"
	"strings"

	"resident/internal/base/tokens"
	"resident/segment"
)

const (
	// MinTokens is the least that is sent. Paritok's own pipeline skips less,
	// and the model keeps a short input whatever the intent.
	MinTokens = 512
	// aimTokens is where a pack stops growing. A verdict covers the whole pack,
	// so smaller ones are more exact, but each pays for the system prompt again.
	aimTokens = 1500
)

// A Pack is a run of one file's segments.
type Pack struct {
	// File indexes the files that were given to [Select].
	File int
	// First and Last index that file's segments. Both are in the pack.
	First, Last int
	// Text is the text of those segments.
	Text string
}

// A Candidate is a segment with the embedded judge's word on it.
type Candidate struct {
	segment.Segment
	Relevant bool
	Score    float64
}

// Select returns the packs that hold the best limit candidates, best first.
// A limit of 0 means all. Candidates that are in no pack do not count.
//
// A pack has at least [MinTokens] and at most maxTokens, except that a segment
// of up to [segment.MaxTokens] may stand alone. Its bounds depend on neither
// the scores nor the limit, so a higher limit repeats the lower one's questions.
func Select(files [][]Candidate, limit, maxTokens int) []Pack {
	type member struct {
		*Candidate
		pack int
	}
	var packs []Pack
	var members []member
	for i, file := range files {
		for _, p := range split(file, maxTokens) {
			for j := p.First; j <= p.Last; j++ {
				members = append(members, member{&file[j], len(packs)})
			}
			p.File = i
			packs = append(packs, p)
		}
	}
	slices.SortStableFunc(members, func(a, b member) int {
		switch {
		case a.Relevant == b.Relevant:
			return cmp.Compare(b.Score, a.Score)
		case a.Relevant:
			return -1
		}
		return 1
	})
	if limit > 0 && limit < len(members) {
		members = members[:limit]
	}

	var chosen []Pack
	taken := make([]bool, len(packs))
	for _, m := range members {
		if !taken[m.pack] {
			taken[m.pack] = true
			chosen = append(chosen, packs[m.pack])
		}
	}
	return chosen
}

// split returns the packs of one file, in order.
func split(file []Candidate, maxTokens int) []Pack {
	type run struct{ first, last, size int }
	var runs []run
	for i, c := range file {
		size := tokens.Count(c.Text)
		if len(runs) > 0 {
			r := &runs[len(runs)-1]
			if joined := r.size + size; joined <= maxTokens && (r.size < MinTokens || joined <= aimTokens) {
				r.last, r.size = i, joined
				continue
			}
		}
		runs = append(runs, run{i, i, size})
	}

	// A run left short had no room after it, but may have some before.
	var merged []run
	for _, r := range runs {
		if n := len(merged) - 1; n >= 0 && r.size < MinTokens && merged[n].size+r.size <= maxTokens {
			merged[n].last, merged[n].size = r.last, merged[n].size+r.size
		} else {
			merged = append(merged, r)
		}
	}

	var packs []Pack
	for _, r := range merged {
		var text strings.Builder
		for _, c := range file[r.first : r.last+1] {
			text.WriteString(c.Text)
		}
		// Counts do not quite add up across segments, and blank ends are not sent.
		if size := tokens.Count(strings.TrimSpace(text.String())); size >= MinTokens && size <= segment.MaxTokens {
			packs = append(packs, Pack{First: r.first, Last: r.last, Text: text.String()})
		}
	}
	return packs
}
