package search

import "math/bits"

var isWordByte = func() (t [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_" {
		t[c] = true
	}
	return t
}()

// A Filter is a Bloom filter of a text's words. A report names dozens of
// identifiers, and with it each is looked for only in the files that hold it.
type Filter []uint64

// NewFilter records the words of text.
func NewFilter(text string) Filter {
	// Source has a new word about every 50 bytes, so each gets 12 bits or more.
	const bytesPerSlot = 256
	f := make(Filter, 1<<bits.Len(uint(len(text)/bytesPerSlot)))
	eachWord(text, func(hash uint64) {
		slot, mask := f.place(hash)
		*slot |= mask
	})
	return f
}

// MayMatch reports false only if q matches nowhere in the text.
func (f Filter) MayMatch(q Query) bool {
	for _, hash := range q.words {
		if slot, mask := f.place(hash); *slot&mask != mask {
			return false
		}
	}
	return true
}

func (f Filter) place(hash uint64) (*uint64, uint64) {
	return &f[int(hash>>20)&(len(f)-1)], 1<<(hash>>58) | 1<<(hash>>52&63) | 1<<(hash>>46&63)
}

func eachWord(text string, visit func(hash uint64)) {
	for i := 0; i < len(text); i++ {
		if !isWordByte[text[i]] {
			continue
		}
		var hash uint64
		for ; i < len(text) && isWordByte[text[i]]; i++ {
			hash = hash*31 + uint64(text[i])
		}
		visit(hash * 0x9E3779B97F4A7C15)
	}
}
