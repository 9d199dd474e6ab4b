package verdict

import (
	"cmp"
	"slices"
	"strings"

	"resident/internal/base/tokens"
	"resident/segment"
)

const (
	// MinPackTokens is the least that is sent. Paritok's own pipeline skips less,
	// and the model keeps a short input whatever the intent.
	MinPackTokens = 512
	// aimTokens is where a pack stops growing. A verdict covers the whole pack,
	// so smaller ones are more exact, but each pays for the system prompt again.
	aimTokens = 1500
)

// A Pack is a run of one file's segments, of a size that a model judges well.
// It is sent in one request, and the answer covers all of it.
type Pack struct {
	// File is the file's index in its tree.
	File int
	// First and Last index that file's segments. Both are in the pack.
	First, Last int
	// Text is the text of those segments.
	Text string
}

// Best returns the packs that hold the best limit segments, best first. A limit
// of 0 means all. rate gives the embedded judge's verdict on a segment.
func Best(packs []Pack, limit int, rate func(file, segment int) (relevant bool, score float64)) []Pack {
	type member struct {
		pack     int
		relevant bool
		score    float64
	}
	var members []member
	for i, p := range packs {
		for j := p.First; j <= p.Last; j++ {
			relevant, score := rate(p.File, j)
			members = append(members, member{i, relevant, score})
		}
	}
	slices.SortStableFunc(members, func(a, b member) int {
		switch {
		case a.relevant == b.relevant:
			return cmp.Compare(b.score, a.score)
		case a.relevant:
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

// Packs returns the packs of one file, in order. Their bounds depend on neither
// the intent nor the limit, so a higher limit repeats the lower one's questions.
func (c *Client) Packs(file int, segments []segment.Segment) []Pack {
	return split(file, segments, c.window.maxContent())
}

// split makes packs of [MinPackTokens] to maxTokens, except that a segment of up
// to [segment.MaxTokens] may stand alone.
func split(file int, segments []segment.Segment, maxTokens int) []Pack {
	type run struct{ first, last, size int }
	var runs []run
	for i, s := range segments {
		size := tokens.Count(s.Text)
		if len(runs) > 0 {
			r := &runs[len(runs)-1]
			if joined := r.size + size; joined <= maxTokens && (r.size < MinPackTokens || joined <= aimTokens) {
				r.last, r.size = i, joined
				continue
			}
		}
		runs = append(runs, run{i, i, size})
	}

	// A run left short had no room after it, but may have some before.
	var merged []run
	for _, r := range runs {
		if n := len(merged) - 1; n >= 0 && r.size < MinPackTokens && merged[n].size+r.size <= maxTokens {
			merged[n].last, merged[n].size = r.last, merged[n].size+r.size
		} else {
			merged = append(merged, r)
		}
	}

	var packs []Pack
	for _, r := range merged {
		var text strings.Builder
		for _, s := range segments[r.first : r.last+1] {
			text.WriteString(s.Text)
		}
		// Counts do not quite add up across segments, and blank ends are not sent.
		if size := tokens.Count(strings.TrimSpace(text.String())); size >= MinPackTokens && size <= segment.MaxTokens {
			packs = append(packs, Pack{File: file, First: r.first, Last: r.last, Text: text.String()})
		}
	}
	return packs
}
