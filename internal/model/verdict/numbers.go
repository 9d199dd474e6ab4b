package verdict

import (
	"fmt"
	"strconv"
	"strings"

	"resident/internal/base/lazy"
)

// Paritok's model was trained on files as Claude Code reads them, "N<tab>line", and
// keeps nearly all of any other text (_ensure_line_numbers in paritok/proxy/server.py).
// Numbers start at 1 wherever the text stands, so a verdict outlives an edit above it.

var (
	// lineNumber also matches that of a blank line, whose tab a reply may lack.
	lineNumber = lazy.Regexp(`^ *\d+(\t|$)`)
	// linesMarker is how the model says which lines it left out.
	linesMarker = lazy.Regexp(`\[lines? L?\d+(?:[-–]L?\d+)?`)
	digits      = lazy.Regexp(`\d+`)
)

func numberLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = fmt.Sprintf("%d\t%s", i+1, line)
	}
	return strings.Join(lines, "\n")
}

// stripLineNumbers undoes numberLines in a reply. A model may copy a line without
// its number, so a number that begins a line of the source stays.
func stripLineNumbers(body, source string) string {
	inSource := map[string]bool{}
	for line := range strings.SplitSeq(source, "\n") {
		inSource[line] = true
	}
	lines := strings.Split(body, "\n")
	for i, line := range lines {
		if !inSource[line] {
			lines[i] = lineNumber().ReplaceAllString(line, "")
		}
	}
	return strings.Join(lines, "\n")
}

// placeMarkers makes the markers in a reply to q count lines as q's file does.
func placeMarkers(body string, q Question) string {
	blank := q.Content[:len(q.Content)-len(strings.TrimLeft(q.Content, " \t\r\n"))] // which tidy took off
	above := max(q.Line-1, 0) + strings.Count(blank, "\n")
	return linesMarker().ReplaceAllStringFunc(body, func(marker string) string {
		if strings.Contains(q.Content, marker) {
			return marker
		}
		return digits().ReplaceAllStringFunc(marker, func(number string) string {
			n, _ := strconv.Atoi(number) // one too long to read is no line either way
			return strconv.Itoa(n + above)
		})
	})
}
