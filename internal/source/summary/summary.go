// Package summary describes a large data file or log in a few lines. Each function
// takes any text, well formed or not, and returns at most 150 tokens with no
// control character but the line break. Secrets must be masked beforehand.
package summary

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"resident/internal/base/prose"
	"resident/internal/base/tokens"
)

// maxTokens bounds a summary.
const maxTokens = 150

const (
	// maxParsed is how much of a structured file is read for its keys. Data repeats
	// its shape early, and the parsers are ten times slower than the rest of a view.
	maxParsed = 128 << 10
	// maxLine is the bytes of a sample that show its form.
	maxLine = 120
	// maxKeys is the bytes of keys that leave room for a sample.
	maxKeys = 320
)

// Text summarises lines of any form with the first and a middle one.
func Text(text string) string {
	_, middle, _ := strings.Cut(text[len(text)/2:], "\n")
	return join(prose.PlainCount(lineCount(text), "line"), labelled("first", firstLine(text)), labelled("middle", firstLine(middle)))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

func lineCount(text string) int { return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1 }

func labelled(label, text string) string {
	if text = clip(text, maxLine); text == "" {
		return ""
	}
	return label + ": " + text
}

// clip returns text on one line of about limit bytes, with single spaces for blanks and controls.
func clip(text string, limit int) string {
	var b strings.Builder
	gap := false
	for _, r := range text {
		switch {
		case unicode.IsSpace(r) || !unicode.IsGraphic(r):
			gap = b.Len() > 0
			continue
		case b.Len() >= limit:
			return b.String() + "…"
		case gap:
			b.WriteByte(' ')
		}
		b.WriteRune(r)
		gap = false
	}
	return b.String()
}

// list names as many items as fit, and counts the rest.
func list(label string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	var shown []string
	size := 0
	for i, item := range items {
		item = clip(item, 48) // so that one long key leaves room for others
		size += len(item) + len(", ")
		if size > maxKeys {
			shown = append(shown, fmt.Sprintf("and %d more", len(items)-i))
			break
		}
		shown = append(shown, item)
	}
	return label + ": " + strings.Join(shown, ", ")
}

// join puts the lines that are not empty together, and shortens the longest until they fit.
func join(lines ...string) string {
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	for {
		text := strings.Join(lines, "\n")
		if tokens.Count(text) <= maxTokens {
			return text
		}
		longest := slices.Index(lines, slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) }))
		if len(lines[longest]) < 32 { // too short to say anything if clipped
			lines = lines[:len(lines)-1]
		} else {
			lines[longest] = clip(lines[longest], len(lines[longest])*3/4)
		}
	}
}
