package search

import (
	"strings"

	"resident/internal/base/lines"
)

// A Spelling finds a name however it is written: "RabbitMQ" in rabbit_mq,
// RABBIT-MQ, "Rabbit MQ", rabbitmqNodes and librabbitmq. Only ASCII has case.
type Spelling struct {
	letters string
	// anchor is the index of its rarest letter, which is the one that a search looks for.
	anchor int
}

// A Fit is how well some text holds a name.
type Fit uint8

// The fits, from worst to best.
const (
	NoFit    Fit = iota
	Embedded     // inside a longer word, and so perhaps by chance, as "ping" is in "mapping"
	Distinct     // as a word, or a part of a compound
)

const (
	// shortestEmbedded leaves out names such as "go", which are inside a word of most files.
	shortestEmbedded = 3
	// unmistakable is the length from which a name is not inside another word by chance.
	unmistakable = 7
)

// rarestFirst has the letters by how often source has them. Any other byte is taken to be rarer still.
const rarestFirst = "zqjkxwvybhgfmpudclosrniate"

// NewSpelling ignores the name's own case and separators.
func NewSpelling(name string) Spelling {
	var letters []byte
	for _, c := range []byte(name) {
		if !isSeparator(c) {
			letters = append(letters, lower(c))
		}
	}
	s := Spelling{letters: string(letters)}
	for i, c := range letters {
		if strings.IndexByte(rarestFirst, c) < strings.IndexByte(rarestFirst, letters[s.anchor]) {
			s.anchor = i
		}
	}
	return s
}

// Len returns the number of bytes in the name, less its separators.
func (s Spelling) Len() int { return len(s.letters) }

// Each calls visit with the bounds of each occurrence.
func (s Spelling) Each(text string, visit func(start, end int, fit Fit)) {
	if s.letters == "" {
		return
	}
	small, capital := s.letters[s.anchor], s.letters[s.anchor]
	if isLetter(small) {
		capital &^= 0x20
	}
	next := func(c byte, from int) int {
		if i := strings.IndexByte(text[from:], c); i >= 0 {
			return from + i
		}
		return len(text)
	}
	for a, b := next(small, 0), next(capital, 0); min(a, b) < len(text); {
		at := min(a, b)
		if start := s.startOf(text, at); start >= 0 {
			if end, fit := s.at(text, start); fit != NoFit {
				visit(start, end, fit)
			}
		}
		if a == at {
			a = next(small, at+1)
		}
		if b == at {
			b = next(capital, at+1)
		}
	}
}

// startOf goes back from the anchor over the letters before it, and returns where they start, or -1.
func (s Spelling) startOf(text string, at int) int {
	for i := s.anchor - 1; i >= 0; i-- {
		if at--; at >= 0 && isSeparator(text[at]) {
			at--
		}
		if at < 0 || lower(text[at]) != s.letters[i] {
			return -1
		}
	}
	return at
}

// In returns the best fit in a text.
func (s Spelling) In(text string) (best Fit) {
	s.Each(text, func(_, _ int, fit Fit) { best = max(best, fit) })
	return best
}

// Lines returns the lines that hold the name at the best fit that any does.
func (s Spelling) Lines(text lines.Text) (found []int, best Fit) {
	s.Each(text.String(), func(start, _ int, fit Fit) {
		if fit > best {
			found, best = nil, fit
		}
		if line := text.At(start); fit == best && (found == nil || found[len(found)-1] != line) {
			found = append(found, line)
		}
	})
	return found, best
}

func (s Spelling) at(text string, start int) (end int, fit Fit) {
	end = start
	for i := range len(s.letters) {
		if i > 0 && end < len(text) && isSeparator(text[end]) {
			end++
		}
		if end == len(text) || lower(text[end]) != s.letters[i] {
			return 0, NoFit
		}
		end++
	}
	opens := isBoundary(text, start)
	closes := isBoundary(text, end) || text[end] == 's' && isBoundary(text, end+1)
	switch {
	case opens && closes:
		return end, Distinct
	case s.Len() < shortestEmbedded, !opens && strings.Contains(text[start:end], " "): // "this lack" does not hold "slack"
		return 0, NoFit
	case s.Len() >= unmistakable:
		return end, Distinct
	}
	return end, Embedded
}

// isBoundary reports whether a word, or a part of a compound, starts or ends before text[i].
func isBoundary(text string, i int) bool {
	if i == 0 || i == len(text) {
		return true
	}
	before, c := text[i-1], text[i]
	switch {
	case !isLetter(before) || !isLetter(c):
		return !isDigit(before) || !isDigit(c)
	case isUpper(c):
		return !isUpper(before) || i+1 < len(text) && isLetter(text[i+1]) && !isUpper(text[i+1])
	}
	return false
}

// Parts splits a name at separators and humps.
func Parts(name string) (parts []string) {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r < 0x80 && isSeparator(byte(r)) }) {
		start := 0
		for i := 1; i < len(word); i++ {
			if isUpper(word[i]) && isBoundary(word, i) {
				parts, start = append(parts, word[start:i]), i
			}
		}
		parts = append(parts, word[start:])
	}
	return parts
}

func isSeparator(c byte) bool { return c == '_' || c == '-' || c == '.' || c == ' ' || c == '/' }
func isUpper(c byte) bool     { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool    { return isUpper(c &^ 0x20) }
func isDigit(c byte) bool     { return '0' <= c && c <= '9' }

func lower(c byte) byte {
	if isUpper(c) {
		return c | 0x20
	}
	return c
}
