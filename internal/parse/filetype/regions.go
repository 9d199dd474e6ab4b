package filetype

import (
	"strings"

	"resident/internal/base/word"
	"resident/internal/parse/pattern"
)

// Regions calls visit on consecutive regions that cover text.
func (m *Marks) Regions(text string, visit func(start, end int, r Reading)) {
	if m.Base == AsProse {
		documentRegions(text, visit)
		return
	}
	at := 0
	m.scan(text, func(start, end int, comment bool) {
		if !comment && text[start] == '/' {
			return // a regex would pass for a path
		}
		visit(at, start, m.Base)
		if comment || strings.ContainsAny(text[start:end], " \n") {
			visit(start, end, AsProse)
		} else {
			visit(start, end, AsLiteral)
		}
		at = end
	})
	visit(at, len(text), m.Base)
}

// Code returns a copy of text in which no comment or string can pass for code,
// as [pattern.Language.Outline] takes it.
func (m *Marks) Code(text string) []byte {
	code := []byte(text)
	m.scan(text, func(start, end int, comment bool) { pattern.Hide(code[start:end], comment) })
	return code
}

// A lexer finds the comments and strings of one text, in linear time.
type lexer struct {
	*Marks
	text string
	// unclosed holds, by its first byte, how far a search for the closer of a
	// one-line literal has failed. Not searching again keeps a line of them linear.
	unclosed [256]int
	// absent holds the closers that the rest of the text lacks.
	absent map[string]bool
	// braces counts those that are open in each "${" of a template, innermost last.
	braces []int
	// heredoc is the closer of one that starts on the next line.
	heredoc string
}

// scan calls visit on each comment and string, in order.
func (m *Marks) scan(text string, visit func(start, end int, comment bool)) {
	l := lexer{Marks: m, text: text, absent: map[string]bool{}}
	opens := m.openers()
	for i := 0; i < len(text); i++ {
		if !opens[text[i]] {
			continue
		}
		end, comment := l.commentEnd(i), true
		if end == i {
			end, comment = l.stringEnd(i), false
		}
		if end > i {
			visit(i, end, comment)
			i = end - 1
		}
	}
}

// openers returns the bytes at which a comment or string may start.
func (m *Marks) openers() [256]bool {
	opens := [256]bool{'/': m.Block || m.Regexes, '{': m.Templates, '}': m.Templates, '<': m.Heredocs, '\n': m.Heredocs}
	for _, marks := range [][]string{m.Line, m.Multiline} {
		for _, mark := range marks {
			opens[mark[0]] = true
		}
	}
	for _, pairs := range [][]Pair{m.Comments, m.Strings} {
		for _, pair := range pairs {
			opens[pair.Open[0]] = true
		}
	}
	for _, quote := range []byte(m.Quotes) {
		opens[quote] = true
	}
	return opens
}

// commentEnd returns the end of the comment that opens at i, or i.
func (l *lexer) commentEnd(i int) int {
	if end := l.pairEnd(i, l.Comments); end > i {
		return end
	}
	rest, before := l.text[i:], byte('\n')
	if i > 0 {
		before = l.text[i-1]
	}
	for _, mark := range l.Line {
		// The marks also stand in "https://host/page#part", in "$#list" and after an escape.
		if strings.HasPrefix(rest, mark) && !word.IsByte(before) && before != ':' && before != '$' && before != '\\' {
			return l.lineEnd(i)
		}
	}
	if !l.Block || !strings.HasPrefix(rest, "/*") {
		return i
	}
	// In a glob or a pattern, such as "src/**/*.js", the mark touches what precedes it.
	if word.IsByte(before) || strings.IndexByte(`\*./"'`, before) >= 0 {
		const longestInline = 200
		line, _, _ := strings.Cut(rest[:min(len(rest), longestInline)], "\n")
		if !strings.Contains(line[2:], "*/") {
			return i
		}
	}
	return l.closerEnd(i, i+len("/*"), "*/")
}

// stringEnd returns the end of the string that opens at i, or i.
func (l *lexer) stringEnd(i int) int {
	if end := l.pairEnd(i, l.Strings); end > i {
		return end
	}
	c := l.text[i]
	switch {
	case l.Templates && (c == '`' || c == '{' || c == '}'):
		return l.templateEnd(i)
	case l.Heredocs && (c == '<' || c == '\n'):
		return l.heredocEnd(i)
	}
	for _, mark := range l.Multiline {
		if strings.HasPrefix(l.text[i:], mark) {
			return l.multilineEnd(i, mark)
		}
	}
	if i < l.unclosed[c] || strings.IndexByte(l.Quotes, c) < 0 && !l.opensRegex(i) {
		return i
	}
	end, closed := quoteEnd(l.text, i)
	if !closed {
		l.unclosed[c] = end // it is an apostrophe or a division
		return i
	}
	return end
}

func (l *lexer) lineEnd(i int) int {
	if n := strings.IndexByte(l.text[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(l.text)
}

func (l *lexer) pairEnd(i int, pairs []Pair) int {
	for _, pair := range pairs {
		switch {
		case !strings.HasPrefix(l.text[i:], pair.Open):
		case pair.Close == "":
			return len(l.text)
		default:
			return l.closerEnd(i, i+len(pair.Open), pair.Close)
		}
	}
	return i
}

// closerEnd returns the offset past the first closer at or after from, or else start.
func (l *lexer) closerEnd(start, from int, closer string) int {
	if !l.absent[closer] {
		if n := strings.Index(l.text[from:], closer); n >= 0 {
			return from + n + len(closer)
		}
		l.absent[closer] = true
	}
	return start
}

func (l *lexer) multilineEnd(i int, mark string) int {
	for from := i + len(mark); ; {
		end := l.closerEnd(i, from, mark)
		if end == i || l.Raw {
			return end
		}
		body := l.text[from : end-len(mark)]
		if backslashes := len(body) - len(strings.TrimRight(body, `\`)); backslashes%2 == 0 {
			return end
		}
		from = end - len(mark) + 1
	}
}

// templateEnd returns the end of a template's text that starts at a backtick, or
// resumes at the brace that closes its code. It ends at a backtick or after "${".
func (l *lexer) templateEnd(i int) int {
	last := len(l.braces) - 1
	switch c := l.text[i]; {
	case c == '`':
	case last < 0:
		return i
	case c == '{':
		l.braces[last]++
		return i
	case l.braces[last] > 0:
		l.braces[last]--
		return i
	default:
		l.braces = l.braces[:last]
	}
	for end := i + 1; end < len(l.text) && !l.absent["`"]; end++ {
		switch c := l.text[end]; {
		case c == '\\':
			end++
		case c == '`':
			return end + 1
		case c == '$' && strings.HasPrefix(l.text[end:], "${"):
			l.braces = append(l.braces, 0)
			return end + len("${")
		}
	}
	l.absent["`"] = true
	return i
}

// heredocEnd notes the "<<NAME" at i, or at the line break after one returns the
// end of its lines.
func (l *lexer) heredocEnd(i int) int {
	if rest, ok := strings.CutPrefix(l.text[i:], "<<"); ok {
		rest = strings.TrimLeft(rest, `-~"'`)
		if name := rest[:word.End(rest, 0)]; name != "" && name[0] >= 'A' && name[0] <= 'Z' {
			l.heredoc = name
		}
	}
	if l.text[i] != '\n' || l.heredoc == "" || l.absent["<<"] {
		return i
	}
	closer, end := l.heredoc, i
	l.heredoc = ""
	for line := range strings.Lines(l.text[i:]) {
		if strings.TrimSpace(line) == closer {
			return l.lineEnd(end)
		}
		end += len(line)
	}
	l.absent["<<"] = true
	return i
}

// opensRegex reports whether the byte at i is a slash that no operand precedes.
func (l *lexer) opensRegex(i int) bool {
	if !l.Regexes || l.text[i] != '/' || strings.HasPrefix(l.text[i:], "/>") {
		return false
	}
	before := strings.TrimRight(l.text[:i], " \t")
	return before == "" || strings.IndexByte("\n(,=:[!&|?{;~", before[len(before)-1]) >= 0 ||
		strings.HasSuffix(before, "=>") || strings.HasSuffix(before, "return")
}

// quoteEnd returns the end of the string or regex that opens at i, or else of its line.
func quoteEnd(text string, i int) (end int, closed bool) {
	inClass := false
	for end = i + 1; end < len(text) && text[end] != '\n'; end++ {
		switch c := text[end]; {
		case c == '\\' && strings.HasPrefix(text[end:], "\\\r\n"):
			end += 2
		case c == '\\':
			end++
		case text[i] == '/' && (c == '[' || c == ']'):
			inClass = c == '['
		case c == text[i] && !inClass:
			return end + 1, true
		}
	}
	return end, false
}
