package segment

import (
	"slices"
	"strings"

	"resident/internal/parse/grammar"
)

const (
	// groupBytes is the size to which small things are grouped: about that of a
	// typical function, so that segments compete on equal terms in ranking.
	groupBytes = 1200
	// scrapBytes is a size below which a run, such as the signature of a long
	// function, says too little to stand alone.
	scrapBytes = 200
)

// A piece is a range of lines that fits a segment, or one line that does not.
type piece struct {
	from, to int
	firm     bool // it may not be grouped with the piece before
}

// choose picks among the cuts, and returns the first line of each segment.
func (s *source) choose(cuts []grammar.Cut) []int {
	cuts = slices.DeleteFunc(cuts, func(c grammar.Cut) bool { return c.Line <= 1 || int(c.Line) > s.lineCount() })
	pieces := s.divide(nil, piece{0, s.lineCount(), true}, cuts, 0)
	starts := []int{0}
	for _, p := range pieces[1:] {
		from := starts[len(starts)-1]
		small := s.size(from, p.to) <= groupBytes
		// Blank lines at the top of a file have nothing before them to join.
		scrap := from == 0 && s.allBlank(0, p.from) || !p.firm && s.size(from, p.from) < scrapBytes
		if joins := small && !p.firm || scrap && s.fits(from, p.to); !joins {
			starts = append(starts, p.from)
		}
	}
	return starts
}

// divide appends the pieces of whole, cutting it at depth and then, where a
// part is too large, deeper. The cuts all lie within whole.
func (s *source) divide(pieces []piece, whole piece, cuts []grammar.Cut, depth uint16) []piece {
	part, inner := whole, 0
	for i, cut := range cuts {
		if line := int(cut.Line) - 1; cut.Depth == depth {
			part.to = line
			pieces = s.place(pieces, part, cuts[inner:i])
			part, inner = piece{line, whole.to, cut.Firm}, i+1
		}
	}
	return s.place(pieces, part, cuts[inner:])
}

// place appends p, divided if it is too large.
func (s *source) place(pieces []piece, p piece, cuts []grammar.Cut) []piece {
	if p.to-p.from == 1 || s.fits(p.from, p.to) {
		return append(pieces, p)
	}
	if len(cuts) > 0 {
		shallowest := slices.MinFunc(cuts, func(a, b grammar.Cut) int { return int(a.Depth) - int(b.Depth) })
		return s.divide(pieces, p, cuts, shallowest.Depth)
	}
	starts := append(s.plain(p.from, p.to), p.to)
	for i, from := range starts[:len(starts)-1] {
		pieces = append(pieces, piece{from, starts[i+1], p.firm || i > 0})
	}
	return pieces
}

func (s *source) allBlank(from, to int) bool {
	return strings.TrimSpace(s.clean[s.cleanStarts[from]:s.cleanStarts[to]]) == ""
}
