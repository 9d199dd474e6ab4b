package secrets

import (
	"iter"
	"strings"
)

// MaskRemoved masks a file's earlier text more strictly than [Mask], which must have seen both texts.
// A password is often what a change takes out, and masking misses one that nothing names. So here a
// value's shape alone decides, unless the current text still has the value. Lines that did not change
// therefore stay equal, and the result can be compared with the current text.
func MaskRemoved(old, current string) (masked string, count int) {
	kept := map[string]bool{}
	for start, end := range values(current) {
		kept[current[start:end]] = true
	}
	var found []span
	for start, end := range values(old) {
		if value := old[start:end]; !kept[value] && mayBePassword(value, start > 0 && isQuote(old[start-1])) {
			found = append(found, span{start: start, end: end})
		}
	}
	return apply(old, found)
}

// mayBePassword asks more of a bare value, since that is far more often a name.
func mayBePassword(value string, quoted bool) bool {
	if quoted {
		return shapeOf(unescaped(value)) >= numbered
	}
	return strings.ContainsAny(value, digitBytes) && shapeOf(value) >= composed
}

// values yields the bounds of each string without blanks, and of each word of any other text.
func values(text string) iter.Seq2[int, int] {
	isBare := func(c byte) bool { return isWordByte(c) && strings.IndexByte("()[]{}<>,;:=", c) < 0 }
	return func(yield func(int, int) bool) {
		const shortest = 6 // the least that sign-up forms take
		s := scan{text: text}
		for start := 0; start < len(text); start++ {
			end := start
			if isQuote(s.at(start - 1)) {
				end = s.forward(start, maxString, isWordByte)
			}
			if end == start || s.at(end) != s.at(start-1) {
				end = s.forward(start, maxString, isBare)
			}
			if end-start >= shortest && !yield(start, end) {
				return
			}
			start = end
		}
	}
}
