// Package lines addresses a text by line number. Only "\n" ends a line, as in
// git, and a last line without one still counts.
package lines

import (
	"sort"
	"strings"
)

// A Range is the lines from Start to End, inclusive, counted from 1.
type Range struct{ Start, End int }

// Search returns the first of some ranges in order that ends on or after a line.
func Search(ranges []Range, line int) int {
	return sort.Search(len(ranges), func(i int) bool { return ranges[i].End >= line })
}

// Text is a text with the offsets of its lines.
type Text struct {
	text string
	// starts[n] is the offset of line n+1; the last entry is the text's length.
	starts []int32
}

// Of indexes text, which must be shorter than 2 GiB.
func Of(text string) Text {
	starts := make([]int32, 1, strings.Count(text, "\n")+2)
	offset := 0
	for line := range strings.Lines(text) {
		offset += len(line)
		starts = append(starts, int32(offset))
	}
	return Text{text, starts}
}

// Restore returns what Of returned for text, given its Starts.
func Restore(text string, starts []int32) Text { return Text{text, starts} }

// Starts returns the offset of each line, and then the text's length. They must not be changed.
func (t Text) Starts() []int32 { return t.starts }

// String returns the whole text.
func (t Text) String() string { return t.text }

// Count returns the number of lines.
func (t Text) Count() int { return max(0, len(t.starts)-1) }

// Slice returns the lines from start to end with their line endings.
func (t Text) Slice(start, end int) string { return t.text[t.starts[start-1]:t.starts[end]] }

// Line returns line n with its line ending.
func (t Text) Line(n int) string { return t.Slice(n, n) }

// Offset returns where line n starts. Line Count()+1 starts at the text's end.
func (t Text) Offset(n int) int { return int(t.starts[n-1]) }

// At returns the line that holds the byte at offset.
func (t Text) At(offset int) int {
	return sort.Search(len(t.starts), func(i int) bool { return int(t.starts[i]) > offset })
}

// IsBlank reports whether line n holds only white space.
func (t Text) IsBlank(n int) bool { return strings.TrimSpace(t.Line(n)) == "" }

// EndInCR reports whether the lines of text end in "\r" alone, as on old Macs.
// To git such a text is one line.
func EndInCR(text string) bool { return !strings.Contains(text, "\n") && strings.Count(text, "\r") > 1 }
