// Package tokens counts o200k_base tokens, offline and without listing them.
//
// Counts equal those of tiktoken-go's EncodeOrdinary: "<|endoftext|>" is plain
// text, and each byte that is not valid UTF-8 counts as U+FFFD. Every function
// is safe for concurrent use.
package tokens

import "strings"

// Count returns the number of tokens in text. Counts do not add up: two texts
// joined may have fewer or more tokens than they have apart.
func Count(text string) int {
	if text == "" {
		return 0
	}
	c := counters.Get().(*counter)
	defer counters.Put(c)

	total := 0
	for start := 0; start < len(text); {
		end := pieceEnd(text, start)
		total += c.count(text[start:end])
		start = end
	}
	return total
}

// ByLine returns running totals, so that lines a to b cost about
// totals[b]-totals[a-1]. Element i counts the tokens of the pieces that start
// in lines 1 to i; element 0 is zero and the last equals Count(text).
// Only "\n" ends a line, and a last line without one is a line too.
func ByLine(text string) []int32 {
	if text == "" {
		return []int32{0}
	}
	c := counters.Get().(*counter)
	defer counters.Put(c)

	totals := make([]int32, 1, strings.Count(text, "\n")+2)
	total, start, lineEnd := 0, 0, 0
	for line := range strings.Lines(text) {
		lineEnd += len(line)
		for start < lineEnd {
			end := pieceEnd(text, start)
			total += c.count(text[start:end])
			start = end
		}
		totals = append(totals, int32(total))
	}
	return totals
}

// Load loads the vocabulary now instead of at the first count, so that a caller
// can overlap it with other work.
func Load() { o200k() }
