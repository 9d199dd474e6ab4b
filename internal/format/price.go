package format

import (
	"strings"
	"sync/atomic"

	"resident/internal/base/parallel"
	"resident/internal/base/tokens"
)

// What the format's own marks cost, in tokens. A plan adds these up, and the
// engine counts the finished text.
const (
	HeaderTokens    = 150 // a residency's header and fence
	HeadTokens      = 3   // "# " and the line's end, around a path
	DepthTokens     = 4   // "(excerpts)"
	EmptyTokens     = 1   // "(empty)"
	VerbatimTokens  = 8   // "[10-40] verbatim"
	TombstoneTokens = 11  // "[10-40@123456789012]"
	FolderTokens    = 10  // a folder and its count
)

// EntryTokens returns what a path or an atom costs in a list.
func EntryTokens(entry string) int { return tokens.Count(" " + entry) }

// A Cost is the tokens of a block's head, and of each of its items.
type Cost struct {
	Head  int
	Items []int
}

// Costs returns what each block takes of the document as one part. The rest is
// the header and the fence.
func (d *Document) Costs() []Cost {
	totals := tokens.ByLine(d.String())
	line := strings.Count(d.Opening(), "\n") + 1 // the fence's tag too
	take := func(lines int) int {
		line += lines
		return int(totals[line] - totals[line-lines])
	}
	costs := make([]Cost, len(d.Blocks))
	for i, b := range d.Blocks {
		if b.Head != "" {
			costs[i].Head = take(1)
		}
		for _, item := range b.Items {
			costs[i].Items = append(costs[i].Items, take(1+item.Lines()))
		}
	}
	return costs
}

// Tokens is tokens.Count on every core. It cuts between a newline and a "#",
// which no token spans.
func Tokens(text string) int {
	const runBytes = 16 << 10
	var runs []string
	for len(text) > runBytes {
		n := strings.Index(text[runBytes:], "\n#")
		if n < 0 {
			break
		}
		runs, text = append(runs, text[:runBytes+n+1]), text[runBytes+n+1:]
	}
	runs = append(runs, text)
	var total atomic.Int64
	parallel.Do(len(runs), func(i int) { total.Add(int64(tokens.Count(runs[i]))) })
	return int(total.Load())
}
