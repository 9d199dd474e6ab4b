package pattern

import (
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/word"
)

// A line is one line of code, without its comments and the white space around it.
type line struct {
	text string
	// offset is that of text, and indent the columns before it.
	offset, indent int
	// comment says that the line holds a comment and no code.
	comment bool
	// closes is the line that closes the first bracket which this one leaves open, or 0.
	closes int
}

const tabWidth = 4

func splitLines(text, code string) []line {
	lines := make([]line, 0, strings.Count(text, "\n"))
	var open []int // the line of each open bracket
	at := 0
	for original := range strings.Lines(text) {
		whole := code[at : at+len(original)]
		content := strings.TrimLeft(whole, " \t")
		margin := whole[:len(whole)-len(content)]
		l := line{text: strings.TrimSpace(content), offset: at + len(margin), indent: len(margin) + (tabWidth-1)*strings.Count(margin, "\t")}
		l.comment = l.text == "" && whole != original
		for i := range len(l.text) {
			switch l.text[i] {
			case '(', '[', '{':
				open = append(open, len(lines))
			case ')', ']', '}':
				if last := len(open) - 1; last >= 0 {
					if opener := open[last]; opener < len(lines) {
						lines[opener].closes = len(lines)
					}
					open = open[:last]
				}
			}
		}
		lines, at = append(lines, l), at+len(whole)
	}
	return lines
}

func (l line) firstWord() string { return l.text[:word.End(l.text, 0)] }

func (l line) startsWithAny(bytes string) bool {
	return l.text != "" && strings.IndexByte(bytes, l.text[0]) >= 0
}

// An End returns the last line of the declaration that starts at first. It
// stops before the next declaration of its sort, so that no line is read twice.
type End func(lines []line, first int) int

// Through ends a declaration at the line that starts with closer, or before one
// that starts as the declaration does.
func Through(closer string) End {
	return func(lines []line, first int) int {
		keyword, _, _ := strings.Cut(lines[first].text, " ")
		for i := first + 1; i < len(lines); i++ {
			switch text := lines[i].text; {
			case strings.HasPrefix(text, keyword+" "):
				return i - 1
			case strings.HasPrefix(text, closer):
				return i
			}
		}
		return len(lines) - 1
	}
}

// MatchingEnd ends a module whose members are indented no further than it: at the
// first "end" of that indentation which closes none of them.
func MatchingEnd(lines []line, first int) int {
	open := 0
	for i := first; i < len(lines); i++ {
		switch l := lines[i]; {
		case l.indent != lines[first].indent || l.text == "":
		case l.firstWord() == "end":
			open--
		case opensBlock().MatchString(l.text) && !strings.HasSuffix(l.text, " end"):
			open++
		}
		if open <= 0 {
			return i
		}
	}
	return len(lines) - 1
}

var opensBlock = lazy.Regexp(`^(?:\S*@\S+ +)*(?:(?:bare)?module|function|macro|(?:mutable )?struct|if|for|while|let|try)\b|\b(?:begin|quote|do(?: .*)?)$`)

// Semicolon ends a statement of SQL: at a semicolon outside any $$ and BEGIN, or
// before whatever shows that it had none.
func Semicolon(lines []line, first int) int {
	var s sqlStatement
	for i := first; i < len(lines); i++ {
		l := lines[i]
		keyword := l.firstWord()
		restarts := strings.EqualFold(keyword, "create") && l.indent <= lines[first].indent || strings.EqualFold(keyword, "delimiter")
		if i > first && s.quote == "" && restarts {
			return i - 1
		}
		if s.endsIn(l.text) || s.quote == "" && (l.text == "/" || strings.EqualFold(l.text, "go")) {
			return i
		}
	}
	return len(lines) - 1
}

// A sqlStatement is what is open in a statement so far.
type sqlStatement struct {
	quote  string // such as "$$" or "$body$"
	blocks int
	// routine says that it creates code, and declares that its body has started
	// with variables, whose semicolons end nothing.
	routine, declares bool
	previous          string
}

func (s *sqlStatement) endsIn(text string) bool {
	for at := 0; at < len(text); at++ {
		if s.quote != "" {
			n := strings.Index(text[at:], s.quote)
			if n < 0 {
				return false
			}
			at, s.quote, s.declares = at+n+len(s.quote)-1, "", false
			continue
		}
		switch c, end := text[at], word.End(text, at); {
		case c == ';' && s.blocks <= 0 && !s.declares:
			return true
		case c == ';':
			s.previous = ""
		case c == '\'':
			s.declares = s.declares && s.previous != "as" // the body is a string
		case c == '$':
			if end = word.End(text, at+1); strings.HasPrefix(text[end:], "$") {
				if s.previous == "end" { // MySQL's usual delimiter
					return true
				}
				s.quote, at = text[at:end+1], end
			}
		case end > at:
			s.read(strings.ToLower(text[at:end]))
			at = end - 1
		}
	}
	return false
}

func (s *sqlStatement) read(keyword string) {
	closing := s.previous == "end"
	switch keyword {
	case "function", "procedure", "package":
		s.routine = true
	case "as", "is":
		s.declares = s.declares || s.routine && s.blocks == 0
	case "select", "return":
		s.declares = s.declares && s.previous != "as"
	case "begin":
		s.blocks, s.declares = s.blocks+1, false
	case "case":
		if !closing {
			s.blocks++
		}
	case "if", "loop", "while", "repeat":
		if closing { // their openers are not counted
			s.blocks++
		}
	case "end":
		s.blocks, s.declares = s.blocks-1, false
	}
	s.previous = keyword
}
