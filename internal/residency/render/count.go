package render

import (
	"strings"
	"sync/atomic"

	"resident/internal/base/parallel"
	"resident/internal/base/tokens"
)

// count is tokens.Count on every core. It cuts between a newline and a "#",
// which no token spans.
func count(text string) int {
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
