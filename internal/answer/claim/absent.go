package claim

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"resident/internal/format"
	"resident/internal/rank"
	"resident/internal/rank/intent"
)

// AbsentHead is the head of [Absent].
const AbsentHead = "## Words of the intent that no resident file holds"

// Absent words are in no resident file's text or path, in any case or with any ending. They are one line,
// "- WORD ...".
type Absent []string

func (Absent) paths() []string { return nil }

// Write implements [Claim].
func (words Absent) Write() format.Block {
	b := format.Block{Head: AbsentHead}
	labelled(&b, "-", each(words, word))
	return b
}

func readAbsent(_ string, b *body) Claim {
	l := line{b.line()}
	l.skip("- ")
	return Absent(l.words())
}

// Check implements [Claim].
func (words Absent) Check(_ context.Context, a *Answer) error {
	absent, _ := rank.Absent(&intent.Intent{Title: strings.Join(words, " ")}, a.Indexed())
	for _, w := range words {
		if !slices.Contains(absent, w) {
			return fmt.Errorf("%s is said to be in no file, but is in one", w)
		}
	}
	return nil
}
