package segment

import (
	"strings"

	"resident/internal/parse/grammar"
)

// diffCuts finds each file and each hunk. A file's header stays with its first hunk.
func (s *source) diffCuts() (cuts []grammar.Cut) {
	starts := func(i int, prefix string) bool { return strings.HasPrefix(s.line(i), prefix) }
	inHeader := false
	for i := range s.lineCount() {
		cut := false
		switch {
		case starts(i, "diff "), starts(i, "Index: "):
			cut, inHeader = true, true
		// A removed "-- a" and an added "++ b" look like a header, but for the hunk after.
		case starts(i, "--- ") && starts(i+1, "+++ ") && starts(i+2, "@@"):
			cut, inHeader = !inHeader, true
		case starts(i, "@@"):
			cut, inHeader = !inHeader, false
		}
		if cut {
			cuts = append(cuts, grammar.Cut{Line: uint32(i + 1), Firm: true})
		}
	}
	return cuts
}
