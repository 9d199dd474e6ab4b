package diff

import (
	"fmt"
	"strings"

	"resident/internal/base/lines"
)

// Group joins the hunks whose lines of context would meet.
func Group(hunks []Hunk, context int) (groups [][]Hunk) {
	start := 0
	for i, h := range hunks {
		if i == len(hunks)-1 || hunks[i+1].Was.Start-h.Was.End-1 > 2*context {
			groups, start = append(groups, hunks[start:i+1]), i+1
		}
	}
	return groups
}

// Unified writes one group as a unified diff does: its "@@" line without a line break, and the lines below that.
func Unified(was, now lines.Text, group []Hunk, context int) (head, body string) {
	var text strings.Builder
	write := func(mark string, from lines.Text, start, end int) {
		for n := start; n <= end; n++ {
			if text.WriteString(mark + from.Slice(n, n)); !strings.HasSuffix(from.Slice(n, n), "\n") {
				text.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	first, last := group[0], group[len(group)-1]
	above, below := min(context, first.Now.Start-1), min(context, now.Count()-last.Now.End)
	next := first.Now.Start - above
	for _, h := range group {
		write(" ", now, next, h.Now.Start-1)
		write("-", was, h.Was.Start, h.Was.End)
		write("+", now, h.Now.Start, h.Now.End)
		next = h.Now.End + 1
	}
	write(" ", now, next, last.Now.End+below)
	span := func(first, last lines.Range) string {
		start, count := first.Start-above, last.End+below-first.Start+above+1
		if count == 0 {
			start--
		}
		return fmt.Sprintf("%d,%d", start, count)
	}
	return "@@ -" + span(first.Was, last.Was) + " +" + span(first.Now, last.Now) + " @@", text.String()
}
