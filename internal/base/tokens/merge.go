package tokens

import "slices"

// windowBytes is how much of a long piece is merged at a time. Its last quarter
// is merged again with the next window, and is twice the longest token, so that
// the tokens before it are all but certain to stand.
const windowBytes = 1024

// A merger runs byte-pair encoding: while some neighbouring parts join to a
// token, it joins the leftmost pair of the lowest rank.
type merger struct {
	vocabulary *vocabulary

	// next and prev link the parts by their offsets in the piece.
	next, prev []int32

	// pairs is a tournament tree. Leaf i is rank<<32 | i for the pair whose
	// first part starts at i, so that the root is the pair to join.
	pairs []uint64
}

// count returns the number of tokens in a piece.
func (m *merger) count(piece string) int {
	if m.vocabulary.rank(piece) != noRank {
		return 1
	}
	for window := windowBytes; ; window *= 2 {
		if n, ok := m.countByWindow(piece, window); ok {
			return n
		}
	}
}

// countByWindow counts in time linear in the piece and memory linear in the
// window. A list of tokens is the encoding of its text exactly when every two
// neighbours are the encoding of theirs. That holds inside a window, so only the
// seams need a check; ok is false if one fails it.
func (m *merger) countByWindow(piece string, window int) (total int, ok bool) {
	if len(piece) <= window {
		return m.merge(piece), true
	}
	var (
		merged         string // the window that the next four describe
		n, first, last int    // tokens kept, and the lengths of the outer two
		kept           int    // bytes kept
		before         int    // length of the token before start
	)
	for start := 0; start < len(piece); start += kept {
		text, keep := piece[start:], len(piece)
		if len(text) > window {
			text, keep = text[:window], window-window/4
		}
		// In a run of one character, each window is the same as the last.
		if text != merged || keep >= len(text) {
			m.merge(text)
			merged, n, first, kept = text, 0, int(m.next[0]), 0
			for ; kept < min(keep, len(text)); n++ {
				last = int(m.next[kept]) - kept
				kept += last
			}
		}
		if before > 0 && (m.merge(piece[start-before:start+first]) != 2 || int(m.next[0]) != before) {
			return 0, false
		}
		total, before = total+n, last
	}
	return total, true
}

// merge encodes text, leaves its tokens in m.next, and returns their number.
func (m *merger) merge(text string) int {
	n := len(text)
	m.next = slices.Grow(m.next[:0], n)[:n]
	m.prev = slices.Grow(m.prev[:0], n+1)[:n+1]
	m.pairs = slices.Grow(m.pairs[:0], 2*n)[:2*n]
	for i := range int32(n) {
		m.next[i], m.prev[i] = i+1, i-1
	}
	for i := range int32(n) {
		m.pairs[n+int(i)] = m.pair(text, i)
	}
	for node := n - 1; node > 0; node-- {
		m.pairs[node] = min(m.pairs[2*node], m.pairs[2*node+1])
	}

	parts := n
	for ; m.pairs[1]>>32 != noRank; parts-- {
		left := int32(m.pairs[1])
		right := m.next[left]
		m.next[left] = m.next[right]
		m.prev[m.next[right]] = left
		m.setPair(right, noRank<<32)
		m.setPair(left, m.pair(text, left))
		if before := m.prev[left]; before >= 0 {
			m.setPair(before, m.pair(text, before))
		}
	}
	return parts
}

// pair returns the leaf for the part at text[i] and the one after it.
func (m *merger) pair(text string, i int32) uint64 {
	second := m.next[i]
	if int(second) == len(text) {
		return noRank << 32
	}
	return uint64(m.vocabulary.rank(text[i:m.next[second]]))<<32 | uint64(i)
}

func (m *merger) setPair(i int32, leaf uint64) {
	for node := len(m.next) + int(i); node > 0; node /= 2 {
		m.pairs[node] = leaf
		leaf = min(leaf, m.pairs[node^1])
	}
}
