package search

import (
	"slices"

	"resident/internal/base/lines"
	"resident/internal/base/word"
)

// A Filter has a Bloom filter of the words in each block of a text's lines. A report looks
// for a hundred names, and with it each is looked for only in the blocks that hold it.
type Filter struct {
	blocks []block
	slots  []uint64
}

// A block follows the one before it, in the lines and in the slots.
type block struct{ lastLine, slotsEnd int32 }

const (
	blockBytes = 4 << 10
	// A block of source has a new word about every 30 bytes, so each gets some 15 bits.
	bytesPerSlot = 128
)

// NewFilter records the words of text.
func NewFilter(text lines.Text) *Filter {
	size := len(text.String())
	f := &Filter{slots: make([]uint64, 0, size/bytesPerSlot+size/blockBytes+1)}
	for first := 1; first <= text.Count(); {
		last := text.At(min(text.Offset(first)+blockBytes, size-1))
		part, start := text.Slice(first, last), len(f.slots)
		f.slots = f.slots[:start+len(part)/bytesPerSlot+1]
		eachWord(part, func(hash uint64) {
			slot, mask := place(f.slots[start:], hash)
			*slot |= mask
		})
		f.blocks, first = append(f.blocks, block{int32(last), int32(len(f.slots))}), last+1
	}
	return f
}

// Clone returns a copy that shares no memory with f.
func (f *Filter) Clone() *Filter { return &Filter{slices.Clone(f.blocks), slices.Clone(f.slots)} }

// Lines returns q.Lines of the filter's text, and reads only the blocks that may match.
func (f *Filter) Lines(q Query, text lines.Text) (found []int) {
	if q.words == nil {
		return q.Lines(text)
	}
	var before block
	for _, b := range f.blocks {
		if mayHold(f.slots[before.slotsEnd:b.slotsEnd], q.words) {
			found = q.appendLines(found, text, int(before.lastLine)+1, int(b.lastLine))
		}
		before = b
	}
	return found
}

func mayHold(slots, words []uint64) bool {
	for _, hash := range words {
		if slot, mask := place(slots, hash); *slot&mask != mask {
			return false
		}
	}
	return true
}

// place takes three bits of a slot from the top of a hash, and the slot from the 32 bits below those.
func place(slots []uint64, hash uint64) (slot *uint64, mask uint64) {
	return &slots[uint64(uint32(hash>>14))*uint64(len(slots))>>32], 1<<(hash>>58) | 1<<(hash>>52&63) | 1<<(hash>>46&63)
}

func eachWord(text string, visit func(hash uint64)) {
	for i := 0; i < len(text); i++ {
		if !word.IsByte(text[i]) {
			continue
		}
		var hash uint64
		for ; i < len(text) && word.IsByte(text[i]); i++ {
			hash = hash*31 + uint64(text[i])
		}
		visit(hash * 0x9E3779B97F4A7C15)
	}
}
