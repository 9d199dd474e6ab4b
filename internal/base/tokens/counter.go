package tokens

import (
	"hash/maphash"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"resident/internal/base/memory"
)

// A counter counts pieces. Each goroutine borrows its own, so counting takes no lock.
type counter struct {
	merger
	recent *recent
}

// recent has the counts of pieces, which source repeats endlessly. A slot is a piece's hash with the count
// in place of its lowest byte. The hash has a random seed, so of the pieces that a slot lacks, one in 2^47
// is taken for another, whatever the text.
type recent [1 << 17]atomic.Uint64

const countMask = 0xff

var shared = sync.OnceValue(func() *recent {
	r := new(recent)
	memory.Touch(r[:])
	return r
})

var counters = sync.Pool{New: func() any { return &counter{merger{vocabulary: o200k()}, shared()} }}

// count returns the number of tokens in a piece.
func (c *counter) count(piece string) int {
	if len(piece) == 1 && piece[0] < utf8.RuneSelf {
		return 1
	}
	hash := maphash.String(c.vocabulary.seed, piece)
	slot := &c.recent[hash%uint64(len(c.recent))]
	if known := slot.Load(); known&^countMask == hash&^countMask {
		return int(known & countMask)
	}
	if !utf8.ValidString(piece) {
		piece = string([]rune(piece))
	}
	n := c.merger.count(piece)
	if n <= countMask {
		slot.Store(hash&^countMask | uint64(n))
	}
	return n
}
