package segment

import (
	"strings"

	"resident/internal/base/tokens"
)

const byteOrderMark = "\ufeff"

// maxBytes is a size beyond which lines are taken not to fit, uncounted. It
// allows 16 bytes a token, four times what code has, and keeps counting linear.
const maxBytes = 16 * MaxTokens

// A source is a text as it was given and in its clean form, which has the same
// lines but no byte-order mark, and "\n" alone after each. Every choice is made
// on the clean form, so it does not matter how a file was saved.
//
// Lines are counted from 0 here, and a range excludes its end.
type source struct {
	text, clean string
	// Each holds the offset of every line, then the length.
	starts, cleanStarts []int
}

func newSource(text string) *source {
	clean := strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n")
	if !strings.HasSuffix(text, "\n") {
		clean += "\n"
	}
	s := &source{text: text, clean: clean, starts: lineStarts(text)}
	s.cleanStarts = s.starts
	if clean != text {
		s.cleanStarts = lineStarts(clean)
	}
	return s
}

// sourceAsIs returns the source of a part of a clean text, with every offset kept.
func sourceAsIs(text string) *source {
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	starts := lineStarts(text)
	return &source{text: text, clean: text, starts: starts, cleanStarts: starts}
}

func lineStarts(text string) []int {
	starts := make([]int, 1, strings.Count(text, "\n")+2)
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts
}

func (s *source) lineCount() int { return len(s.starts) - 1 }

// line returns a clean line without its ending, or "" outside the text.
func (s *source) line(i int) string {
	if i < 0 || i >= s.lineCount() {
		return ""
	}
	return s.clean[s.cleanStarts[i] : s.cleanStarts[i+1]-1]
}

func (s *source) blank(i int) bool { return strings.TrimSpace(s.line(i)) == "" }

func (s *source) size(from, to int) int { return s.cleanStarts[to] - s.cleanStarts[from] }

func (s *source) slice(from, to int) string { return s.text[s.starts[from]:s.starts[to]] }

// fits reports whether the lines, as given, are within [MaxTokens].
func (s *source) fits(from, to int) bool {
	text := s.slice(from, to)
	return len(text) <= MaxTokens || len(text) <= maxBytes && tokens.Count(text) <= MaxTokens
}
