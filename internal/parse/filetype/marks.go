package filetype

import "strings"

// Marks are just enough of a language to tell its comments and strings from the
// rest, at a small part of the cost of walking a syntax tree's leaves.
//
// A doubtful mark opens nothing: a comment that is read as code only adds
// atoms, while code that is read as a comment loses some.
type Marks struct {
	Base      Reading  // how to read what stands outside comments and strings
	Line      []string // these open a comment that ends with the line
	Block     bool     // has /* */ comments
	Comments  []Pair   // any other comments that may span lines
	Quotes    string   // these delimit a string within one line
	Multiline []string // these delimit a string of any length
	Strings   []Pair   // any other strings that may span lines
	// Raw says that a backslash does not escape the closer of a Multiline string.
	Raw bool
	// Regexes says that a slash opens a literal wherever no operand precedes it.
	Regexes bool
	// Templates says that code stands within "${}" between backticks.
	Templates bool
	// Heredocs says that "<<NAME" makes a string of the lines up to NAME.
	Heredocs bool
}

// A Pair is the marks that open and close a comment or a string. An opener that
// starts with a line break counts only at the start of a line. An empty closer
// is the end of the text.
type Pair struct{ Open, Close string }

// A Reading says what words are: "a-b" is a subtraction in code, a name in
// configuration and a word in prose.
type Reading uint8

// The readings.
const (
	AsCode Reading = iota
	AsConfig
	AsProse
	AsLiteral // within a string; no file has it for its base
)

// documentRegions finds the code blocks and code spans of a document.
func documentRegions(text string, visit func(start, end int, r Reading)) {
	fenced := false
	offset := 0
	for line := range strings.Lines(text) {
		start := offset
		offset += len(line)
		if trimmed := strings.TrimLeft(line, " \t"); strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") {
			fenced = !fenced
		} else if fenced {
			visit(start, offset, AsConfig)
			continue
		}
		for {
			open := after(text[:offset], start, "`")
			for open < offset && text[open] == '`' {
				open++
			}
			length := strings.IndexByte(text[open:offset], '`')
			if length < 0 {
				break
			}
			end := open + length
			for end < offset && text[end] == '`' {
				end++
			}
			visit(start, open, AsProse)
			visit(open, end, AsLiteral)
			start = end
		}
		visit(start, offset, AsProse)
	}
}

// after returns the offset just past the next mark from i, or the text's end.
func after(text string, i int, mark string) int {
	if n := strings.Index(text[i:], mark); n >= 0 {
		return i + n + len(mark)
	}
	return len(text)
}
