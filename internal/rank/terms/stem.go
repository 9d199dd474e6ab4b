package terms

import (
	"strings"
	"sync/atomic"

	"github.com/kljensen/snowball/english"

	"resident/internal/base/wordset"
)

// stems remembers recent stems, since stemming costs a hundred times as much
// as hashing. A slot holds the upper half of a word's hash, then its term.
var stems [1 << 16]atomic.Uint64

// notAgents end like "parser", but are not what does the word before the ending: a header does not head.
var notAgents = wordset.Of(`header folder former master letter corner factor author pointer marker tensor mirror
	banner border manner matter proper ticker broker docker poster cluster footer buffer number`)

func stem(word string, hash uint64) Term {
	hash *= 0x9E3779B97F4A7C15
	slot := &stems[hash>>16&uint64(len(stems)-1)]
	if entry := slot.Load(); entry>>32 == hash>>32 {
		return Term(entry)
	}
	root := english.Stem(strings.ToLower(word), true)
	// Snowball keeps "parser" apart from "parsing"; in code they are one topic.
	if len(root) > 5 && (strings.HasSuffix(root, "er") || strings.HasSuffix(root, "or")) && !notAgents.Has(root) {
		root = root[:len(root)-2]
	}
	if len(root) > 4 {
		root = strings.TrimSuffix(root, "e")
	}
	sum := uint64(fnvOffset)
	for _, b := range []byte(root) {
		sum = (sum ^ uint64(b)) * fnvPrime
	}
	term := fold(sum)
	slot.Store(hash>>32<<32 | uint64(term))
	return term
}
