package ledger

import (
	"strings"

	"resident/internal/parse/filetype"
)

// A mode says how to read a region of text. "Request" is a name in code and
// an ordinary word in a comment.
type mode = filetype.Reading

const (
	prose   = filetype.AsProse   // comments, documents, and strings that hold spaces
	code    = filetype.AsCode    // source code outside comments and strings
	literal = filetype.AsLiteral // a string without spaces, or a code span in a document
	config  = filetype.AsConfig  // configuration, scripts, and code blocks in a document
)

// A syntax tells the modes of a text apart. Walking the syntax tree's leaves
// would more than double the cost of parsing.
type syntax filetype.Marks

// regions calls visit on consecutive regions that cover text.
func (s syntax) regions(text string, visit func(start, end int, m mode)) {
	if s.Base == prose {
		documentRegions(text, visit)
		return
	}
	opens := [256]bool{'/': s.Block}
	for _, marks := range [][]string{s.Line, s.Multiline} {
		for _, mark := range marks {
			opens[mark[0]] = true
		}
	}
	for _, quote := range []byte(s.Quotes) {
		opens[quote] = true
	}
	// A quote that does not close is an apostrophe, and so are its like as far
	// as the search went. Not searching again keeps a line of them linear.
	var unclosed [256]int
	start := 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		if !opens[c] || i < unclosed[c] {
			continue
		}
		end, m := s.markedAt(text, i)
		if end == i && strings.IndexByte(s.Quotes, c) >= 0 {
			var closed bool
			if end, closed = quoteEnd(text, i); !closed {
				unclosed[c] = end
				continue
			}
			m = stringMode(text[i:end])
		}
		if end > i {
			visit(start, i, s.Base)
			visit(i, end, m)
			start, i = end, end-1
		}
	}
	visit(start, len(text), s.Base)
}

// markedAt returns the end of the comment or multi-line string that opens at i, or i.
func (s syntax) markedAt(text string, i int) (int, mode) {
	rest := text[i:]
	for _, mark := range s.Line {
		// The marks also stand inside addresses: "https://host/page#part".
		if strings.HasPrefix(rest, mark) && (i == 0 || text[i-1] != ':' && !isWordByte[text[i-1]]) {
			return after(text, i, "\n"), prose
		}
	}
	if s.Block && strings.HasPrefix(rest, "/*") {
		return after(text, i+2, "*/"), prose
	}
	for _, mark := range s.Multiline {
		if strings.HasPrefix(rest, mark) {
			end := after(text, i+len(mark), mark)
			return end, stringMode(text[i:end])
		}
	}
	return i, s.Base
}

// quoteEnd returns the end of the string that opens at i, or else of its line.
func quoteEnd(text string, i int) (end int, closed bool) {
	for end = i + 1; end < len(text) && text[end] != '\n'; end++ {
		switch {
		case strings.HasPrefix(text[end:], "\\\r\n"):
			end += 2
		case text[end] == '\\':
			end++
		case text[end] == text[i]:
			return end + 1, true
		}
	}
	return end, false
}

func stringMode(body string) mode {
	if strings.ContainsAny(body, " \n") {
		return prose
	}
	return literal
}

// after returns the offset just past the next mark from i, or the text's end.
func after(text string, i int, mark string) int {
	if n := strings.Index(text[i:], mark); n >= 0 {
		return i + n + len(mark)
	}
	return len(text)
}

// documentRegions finds the code blocks and code spans of a document.
func documentRegions(text string, visit func(start, end int, m mode)) {
	fenced := false
	offset := 0
	for line := range strings.Lines(text) {
		start := offset
		offset += len(line)
		if trimmed := strings.TrimLeft(line, " \t"); strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~") {
			fenced = !fenced
		} else if fenced {
			visit(start, offset, config)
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
			visit(start, open, prose)
			visit(open, end, literal)
			start = end
		}
		visit(start, offset, prose)
	}
}
