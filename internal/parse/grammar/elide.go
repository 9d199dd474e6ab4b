package grammar

import (
	"slices"
	"strings"
)

// Most of a file is the bodies of ordinary functions, and an outline needs
// nothing from them. Leaving them out makes parsing about twice as fast, and
// keeps an error in one from spreading.
//
// A body is known by its layout alone, and whatever is in doubt is left in.
// Package segment's samples must split alike with and without this.

// A Layout says how a language's functions look when conventionally indented.
// Its functions are given lines without their indentation.
type Layout struct {
	// starts reports whether a line may be the first of a function's header.
	starts func(line string) bool
	// confirms, if set, judges the whole header, of which it is given what stands
	// outside parentheses.
	confirms func(header string) bool
	// nests reports whether a line of a body may define something.
	nests func(line string) bool
	// indented says that a body follows a colon and has no closer.
	indented bool
}

// maxHeaderLines bounds the search for the end of a header.
const maxHeaderLines = 24

// A gap records that text was left out.
type gap struct {
	at int // an offset in the elided text
	// shift is how much was left out before at, in all.
	shift int
}

// elideBodies returns text with each function body that defines nothing reduced
// to its line breaks.
func (y *Layout) elideBodies(text string) (elided []byte, gaps []gap) {
	elided = make([]byte, 0, len(text))
	copied := 0
	for at := 0; at < len(text); {
		line, indent, next := lineAt(text, at)
		start := 0
		if line != "" && y.starts(line) {
			start = y.bodyStart(text, at)
		}
		at = next
		if start == 0 {
			continue
		}
		end, plain := y.bodyEnd(text, start, indent)
		at = end
		if !plain || end-start > smallCode || !balanced(text[start:end]) {
			continue
		}
		elided = y.appendStub(append(elided, text[copied:start]...), text[start:end])
		copied = end
		gaps = append(gaps, gap{len(elided), end - len(elided)})
	}
	return append(elided, text[copied:]...), gaps
}

// restore turns a span of the elided text into one of the text.
func restore(s Span, gaps []gap) Span {
	i, _ := slices.BinarySearchFunc(gaps, int(s.Start)+1, func(g gap, at int) int { return g.at - at })
	if i == 0 {
		return s
	}
	shift := gaps[i-1].shift
	return Span{uint32(int(s.Start) + shift), uint32(int(s.End) + shift)}
}

// lineAt returns the trimmed line that starts at an offset, its indentation and
// the offset of the next.
func lineAt(text string, at int) (line string, indent, next int) {
	line = text[at:]
	if i := strings.IndexByte(line, '\n'); i >= 0 {
		line = line[:i+1]
	}
	for indent < len(line) && (line[indent] == ' ' || line[indent] == '\t') {
		indent++
	}
	return strings.TrimSpace(line[indent:]), indent, at + len(line)
}

// bodyStart returns the offset of the line after the header that starts at
// from, or 0 if no body follows it.
func (y *Layout) bodyStart(text string, from int) int {
	opener := byte('{')
	if y.indented {
		opener = ':'
	}
	var outside []byte
	for lines, depth, at := 0, 0, from; lines < maxHeaderLines; lines++ {
		line, _, next := lineAt(text, at)
		at = next
		if line == "" || next-from > smallCode {
			break
		}
		for _, b := range []byte(line) {
			switch {
			case b == '(':
				depth++
			case b == ')':
				depth--
			case depth == 0:
				outside = append(outside, b)
			}
		}
		// A test's body is that of a callback, within the call's parentheses.
		if depth == 1 && lines == 0 && isTestCase(line) {
			return next
		}
		outside = append(outside, ' ')
		if depth > 0 {
			continue
		}
		// The header is over at its first opener, which must end the line.
		if i := slices.Index(outside, opener); i >= 0 || depth < 0 || strings.ContainsAny(line, ";}") {
			if depth < 0 || i != len(outside)-2 || y.confirms != nil && !y.confirms(string(outside)) {
				break
			}
			return next
		}
	}
	return 0
}

func isTestCase(line string) bool {
	return (strings.HasPrefix(line, "it(") || strings.HasPrefix(line, "test(")) && strings.HasSuffix(line, ") => {")
}

// bodyEnd returns the offset after the last line of a body whose header has the
// given indentation, and whether the body ends as expected and defines nothing.
func (y *Layout) bodyEnd(text string, start, headerIndent int) (end int, plain bool) {
	end, plain = start, true
	for at := start; at < len(text); {
		line, indent, next := lineAt(text, at)
		at = next
		switch {
		case line == "", y.indented && line[0] == '#':
			continue
		case indent > headerIndent:
		// Directives and labels stand further left than their code.
		case !y.indented && (line[0] == '#' || line[len(line)-1] == ':'):
		default:
			return end, plain && end > start && (y.indented || line[0] == '}' && indent == headerIndent)
		}
		end, plain = next, plain && !y.nests(line)
	}
	return end, plain && end > start && y.indented
}

// balanced reports whether a body closes every bracket, comment and long string
// that it opens. If not, its indentation misleads, or it is itself in a string.
func balanced(body string) bool {
	count := func(s string) int { return strings.Count(body, s) }
	return count("{") == count("}") && count("(") == count(")") && count("[") == count("]") && count("/*") == count("*/") &&
		count("`")%2 == 0 && count(`"`)%2 == 0 && count(`"""`)%2 == 0 && count("'''")%2 == 0
}

// appendStub appends as many lines as body has. Where indentation alone ends a
// function, they hold one expression, so that it ends on the same line.
func (y *Layout) appendStub(out []byte, body string) []byte {
	lines := strings.Count(body, "\n")
	if y.indented {
		line, indent, next := lineAt(body, 0)
		for line == "" || line[0] == '#' {
			body = body[next:]
			line, indent, next = lineAt(body, 0)
		}
		out = append(append(out, body[:indent]...), '(')
	}
	for range lines - 1 {
		out = append(out, '\n')
	}
	if y.indented {
		out = append(out, ')')
	}
	return append(out, '\n')
}
