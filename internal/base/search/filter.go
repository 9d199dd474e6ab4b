package search

import (
	"resident/internal/base/lines"
	"resident/internal/base/word"
)

// A Filter has a Bloom filter of the words in each block of a text's lines. A report looks
// for a hundred names, and with it each is looked for only in the blocks that hold it.
//
// Each block is the number of its last line above the number of its slots, and then those slots.
type Filter []uint64

const (
	blockBytes = 4 << 10
	// A block of source has a new word about every 30 bytes, so each gets some 15 bits.
	bytesPerSlot = 128
)

// NewFilter records the words of text.
func NewFilter(text lines.Text) Filter {
	size := len(text.String())
	f := make(Filter, 0, size/bytesPerSlot+2*(size/blockBytes+1))
	for first := 1; first <= text.Count(); {
		last := text.At(min(text.Offset(first)+blockBytes, size-1))
		block := text.Slice(first, last)
		count := len(block)/bytesPerSlot + 1
		f = append(f, uint64(last)<<32|uint64(count))
		f = f[:len(f)+count]
		eachWord(block, func(hash uint64) {
			slot, mask := place(f[len(f)-count:], hash)
			*slot |= mask
		})
		first = last + 1
	}
	return f
}

// Lines returns q.Lines of the filter's text, and reads only the blocks that may match.
func (f Filter) Lines(q Query, text lines.Text) (found []int) {
	if q.words == nil {
		return q.Lines(text)
	}
	for first := 1; len(f) > 0; {
		last, slots := int(f[0]>>32), f[1:][:uint32(f[0])]
		if mayHold(slots, q.words) {
			found = q.appendLines(found, text, first, last)
		}
		first, f = last+1, f[1+len(slots):]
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
