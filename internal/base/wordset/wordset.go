// Package wordset holds fixed lists of words that cost nothing until they are used.
package wordset

import (
	"strings"
	"sync"
)

// A Set is safe for concurrent use.
type Set func() map[string]bool

// Of returns the set of the space-separated words in list.
func Of(list string) Set {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
}

// Has reports whether word is in the set. A nil set is empty.
func (s Set) Has(word string) bool { return s != nil && s()[word] }
