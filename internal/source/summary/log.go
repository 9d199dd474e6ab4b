package summary

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"resident/internal/base/prose"
)

// A pattern is the lines that differ only in their numbers and ids.
type pattern struct {
	example      string
	first, count int
	severity     int
}

// Log summarises a log: lines that repeat are folded into one with a count, errors
// come first, and each has the number of its first line.
func Log(text string) string {
	const (
		shown = 5 // lines of ordinary length that fit in maxTokens
		// maxPatterns bounds the memory for a log that never repeats; errors may take twice as many.
		maxPatterns = 5000
	)
	byShape := map[string]*pattern{}
	var patterns []*pattern
	var key []byte
	number, errors := 0, 0
	for line := range strings.Lines(text) {
		number++
		if key = shape(key[:0], line); len(key) == 0 {
			continue
		}
		p := byShape[string(key)]
		if p == nil {
			p = &pattern{example: line, first: number, severity: severity(key)}
			if len(patterns) < maxPatterns || p.severity >= failure && len(patterns) < 2*maxPatterns {
				byShape[string(key)], patterns = p, append(patterns, p)
			}
		}
		p.count++
		if p.severity >= failure {
			errors++
		}
	}
	slices.SortStableFunc(patterns, func(a, b *pattern) int {
		if a.severity != b.severity {
			return b.severity - a.severity
		}
		return b.count - a.count
	})
	lines := []string{fmt.Sprintf("log, %s, %d with errors", prose.PlainCount(number, "line"), errors)}
	for _, p := range patterns[:min(len(patterns), shown)] {
		label := fmt.Sprintf("line %d", p.first)
		if p.count > 1 {
			label += fmt.Sprintf(" ×%d", p.count)
		}
		lines = append(lines, labelled(label, message(p.example)))
	}
	return join(lines...)
}

// shape appends the words of line that have no digit, in lower case, each before a space.
func shape(key []byte, line string) []byte {
	const maxShape = 400 // bytes of a line, enough to pass the fields of a structured log
	word, hasDigit := 0, false
	for i := range min(len(line), maxShape) + 1 {
		c := byte(' ')
		if i < len(line) {
			c = line[i]
		}
		switch {
		case c == 'm' && hasDigit && len(key) == word && strings.Contains(line[max(0, i-8):i], "\x1b["):
			hasDigit = false // the end of a colour code
		case (c|0x20)-'a' < 26:
			key = append(key, c|0x20)
		case c >= 0x80:
			key = append(key, c)
		case c-'0' < 10:
			hasDigit = true
		case hasDigit:
			key, hasDigit = key[:word], false
		case len(key) > word:
			key = append(key, ' ')
			word = len(key)
		}
	}
	return key
}

const (
	routine = iota
	warning
	failure
	fatal
)

func severity(shape []byte) int {
	level := routine
	for word := range bytes.FieldsSeq(shape) {
		switch string(word) {
		case "fatal", "panic", "critical", "crit", "emerg":
			return fatal
		case "err", "fail", "failed", "failure", "severe":
			level = failure
		case "warn", "warning":
			level = max(level, warning)
		}
		if bytes.HasSuffix(word, []byte("error")) || bytes.HasSuffix(word, []byte("exception")) {
			level = failure
		}
	}
	return level
}

// message drops colour codes and the leading date and time, which would cost a third of a line.
func message(line string) string {
	parts := strings.Split(line[:min(len(line), 4*maxLine)], "\x1b[")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimPrefix(strings.TrimLeft(parts[i], "0123456789;"), "m")
	}
	fields := strings.Fields(strings.Join(parts, ""))
	for len(fields) > 1 && strings.Trim(fields[0], "0123456789-/:.,+TZ[]") == "" {
		fields = fields[1:]
	}
	return strings.Join(fields, " ")
}
