package tokens

import (
	"encoding/binary"
	"hash/maphash"
	"sync"
	"unicode/utf8"

	"resident/internal/base/memory"
)

const (
	// shortBytes fits a piece, its length and its count in two words, and
	// covers nearly all pieces in source code.
	shortBytes = 14
	// shortBits makes the short cache 512 KiB, to stay in a core's own cache.
	shortBits = 15

	// longBytes covers deep indentation and a ruled comment line.
	longBytes = 126
	longSlots = 1024
)

// A counter counts pieces, and remembers recent ones because source repeats
// them endlessly. Each goroutine borrows its own, so counting takes no lock.
type counter struct {
	merger

	// A short slot holds a piece padded with zeros to shortBytes, its length
	// and its count, as two little-endian words.
	short *[1 << shortBits]struct{ low, high uint64 }
	long  *[longSlots]longSlot
}

type longSlot struct {
	length, count uint8
	piece         [longBytes]byte
}

var counters = sync.Pool{New: func() any {
	c := &counter{
		merger: merger{vocabulary: o200k()},
		short:  new([1 << shortBits]struct{ low, high uint64 }),
		long:   new([longSlots]longSlot),
	}
	memory.Touch(c.short[:])
	memory.Touch(c.long[:])
	return c
}}

// shortMasks[n] selects the first n bytes of two words.
var shortMasks = func() (masks [shortBytes + 1][2]uint64) {
	for n := range masks {
		masks[n] = [2]uint64{1<<(8*n) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// count returns the number of tokens in the piece text[start:end]. It takes the
// whole text so as to load two full words, whatever the piece's length.
func (c *counter) count(text string, start, end int) int {
	n := end - start
	if n > shortBytes {
		return c.countLong(text[start:end])
	}
	var words [16]byte
	if rest := text[start:]; len(rest) >= len(words) {
		copy(words[:], rest[:len(words)])
	} else {
		copy(words[:], rest)
	}
	low := binary.LittleEndian.Uint64(words[:]) & shortMasks[n][0]
	high := binary.LittleEndian.Uint64(words[8:])&shortMasks[n][1] | uint64(n)<<48

	// Multiplying by large odd constants stirs every byte into the top bits.
	slot := &c.short[(low*0x9e3779b97f4a7c15+high*0xc2b2ae3d27d4eb4f)>>(64-shortBits)]
	if slot.low != low || slot.high<<8 != high<<8 {
		slot.low, slot.high = low, high|uint64(c.encode(text[start:end]))<<56
	}
	return int(slot.high >> 56)
}

func (c *counter) countLong(piece string) int {
	if len(piece) > longBytes {
		return c.encode(piece)
	}
	slot := &c.long[maphash.String(c.vocabulary.seed, piece)%longSlots]
	if string(slot.piece[:slot.length]) == piece {
		return int(slot.count)
	}
	n := c.encode(piece)
	if n <= longBytes {
		slot.length, slot.count = uint8(copy(slot.piece[:], piece)), uint8(n)
	}
	return n
}

func (c *counter) encode(piece string) int {
	if !utf8.ValidString(piece) {
		piece = string([]rune(piece))
	}
	return c.merger.count(piece)
}
