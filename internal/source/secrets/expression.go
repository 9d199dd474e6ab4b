package secrets

import (
	"strings"

	"resident/internal/base/wordset"
)

var (
	// These label the value of the name that they stand beside: default="…".
	valueLabels = wordset.Of(`default defaultvalue default_value envdefault parametervalue defaultto fallback with value val initial secretstring secret_string`)
	// The string after one of these is what an expression falls back on.
	fallbackWords = wordset.Of(`or orelse getorelse unwrap_or default d defaultto coalesce`)
	// These make a value of the string that they are given, where other calls look one up by it.
	wrapperWords = wordset.Of(`secretstr secret sensitive some of from new string str byte bytes getbytes encode ref usestate mutablestateof`)
)

// An expression is the reading of the strings that follow a link. It knows only what
// languages share: brackets, commas, labels and quotes.
type expression struct {
	*scan
	kind  kind
	link  form
	next  place // of a string that comes next
	depth int   // of brackets, from the link
	// owned is the depth of another label whose value is being passed, or unowned.
	owned    int
	siblings int  // how many more unlabelled arguments may be the name's
	plural   bool // every entry of a map is the name's
	last     byte // the last that was not blank
}

const unowned = 1 << 10

// expression offers each string that belongs to the name, the first at place p.
func (s *scan) expression(n name, l link, p place) {
	const maxReach = 320 // a declaration of four or five lines
	e := expression{scan: s, kind: n.kind, link: l.form, next: p, owned: unowned, last: '='}
	lower := strings.ToLower(s.text[n.start:n.end])
	e.plural = strings.HasSuffix(lower, "passwords") || l.form == call && strings.HasSuffix(lower, "basicauth")
	if l.form == spaced && s.at(s.back(l.value, maxPadding, isBlank)-1) == ':' {
		e.last = ':' // a block may follow
	}
	if l.form == sibling {
		e.depth, e.siblings, e.last = 1, 2, '"' // a short flag may come first
	}
	for i := l.value; i > 0 && i < min(len(s.text), l.value+maxReach); {
		c := s.text[i]
		i = e.step(i)
		if c > ' ' {
			e.last = c
		}
	}
}

// step reads what stands at i and returns where to go on, or 0 at the end of the expression.
func (e *expression) step(i int) int {
	c := e.text[i]
	if start := e.openingQuote(i); start > 0 {
		return e.string(i)
	}
	if end := e.fallbackAt(i); end > 0 {
		e.next = literal
		return end
	}
	switch {
	case isAlnum(c) || c == '_':
		return e.word(i)
	case c == '\n':
		return e.lineBreak(i)
	case isBlank(e.at(i-1)) && (c == '#' || c == '/' && e.at(i+1) == '/' && !isQuote(e.at(i+3))): // Perl's // is a fallback
		return i + len(e.restOfLine(i))
	case c == '(', c == '[', c == '{':
		e.open(i)
	case c == ')', c == ']', c == '}':
		e.depth--
		e.next = nearby
		if e.depth < e.owned {
			e.owned = unowned
		}
		if e.depth < 0 || e.depth == 0 && e.link == block {
			return 0
		}
		if e.depth == 0 && (e.link == call || e.link == sibling) {
			return e.afterArguments(i + 1)
		}
	case c == ',', c == ';':
		if e.depth == 0 {
			return 0
		}
		if e.depth <= e.owned {
			e.owned = unowned
		}
		if e.last != '"' || e.siblings < 2 {
			e.next = nearby
		}
		if e.depth == 1 && e.kind == credential { // login(user, password), auth=(user, password)
			e.next = min(e.next, mention)
		}
	case c == '>' && e.link == sibling && e.at(i-1) != '=' && e.at(i-1) != '-': // the end of a tag
		return 0
	case c > ' ':
		e.next = nearby
	}
	return i + 1
}

func (e *expression) open(i int) {
	e.depth++
	switch c := e.text[i]; {
	case c == '{' && (e.link == fallback && e.depth == 1 || e.plural && e.link == call): // by lazy { … }, or a map of users
		e.next = nearby
	case c == '[' && isAlnum(e.last), c == '{' && e.openingQuote(e.pastBlanks(i+1)) == 0:
		e.owned = min(e.owned, e.depth) // a subscript, or the body of a function or an object
	case c != '(':
		e.next = max(e.next, nearby)
	}
}

// afterArguments goes on only to a fallback, as in get("PW", nil) || "…".
func (e *expression) afterArguments(i int) int {
	if e.fallbackAt(e.pastBlanks(i)) == 0 && (e.at(i) != '.' || e.link == call) {
		return 0
	}
	e.link = fallback
	return i
}

func (e *expression) word(i int) int {
	end := e.forward(i, maxContext, func(c byte) bool { return isAlnum(c) || c == '_' })
	if after := e.pastLabel(end); after > 0 {
		return e.label(e.text[i:end], after)
	}
	e.next = nearby
	if e.at(end) == '(' && fallbackWords.Has(strings.ToLower(e.text[i:end])) {
		e.next = literal
	} else if e.at(end) == '(' && wrapperWords.Has(strings.ToLower(e.text[i:end])) {
		e.next = mention
	}
	return end
}

func (e *expression) string(i int) int {
	start, end := e.stringAt(i)
	after := e.forward(end, 4, func(c byte) bool { return c == e.text[start-1] || c == '\\' })
	if after == end {
		return 0 // not closed
	}
	next := e.pastLabel(after)
	if colon := e.pastBlanks(after); e.at(colon) == ':' && (e.last == '{' || e.last == ',') {
		next = colon + 1
	}
	if next > 0 && e.depth > 0 {
		return e.label(e.text[start:end], next)
	}
	isSibling := e.link == sibling && e.depth == 1 && e.next > literal && e.last == ','
	if e.owned == unowned && (!isSibling || e.siblings > 0) {
		e.offer(e.kind, e.next, start, end)
	}
	if isSibling {
		e.siblings--
	}
	e.next = nearby
	return after
}

// label notes whose value starts at i.
func (e *expression) label(text string, i int) int {
	switch {
	case e.plural && (e.depth == 1 || e.link == call):
	case !valueLabels.Has(strings.ToLower(text)), e.kind == opaque && e.depth == 0:
		if e.depth > 0 {
			e.owned = min(e.owned, e.depth)
		} else if e.last != '=' && e.last != ':' || e.syntax != code {
			return 0 // the next entry, unless assignments are chained
		}
		e.next = nearby
	case e.depth > e.owned, e.depth > 2:
	case e.syntax == config:
		e.owned, e.next = unowned, setting
		if start := e.pastBlanks(i); isAlnum(e.at(start)) { // YAML's {name: PASSWORD, value: …}
			e.offer(e.kind, mention, start, e.wordEnd(start))
		}
	case strings.EqualFold(text, "value"): // also an option's, beside its label "Password"
		e.owned, e.next = unowned, mention
	default:
		e.owned, e.next = unowned, literal
	}
	e.siblings = 0
	return i
}

// pastLabel returns the offset after the ":", "=" or "=>" that makes a label of what ends at i, or 0.
func (s *scan) pastLabel(i int) int {
	next := s.pastBlanks(i)
	switch c, c2 := s.at(next), s.at(next+1); {
	case c == '=' && c2 == '>':
		return next + 2
	case c == '=' && c2 != '=', c == ':' && c2 != ':' && (next == i || s.syntax == config):
		return next + 1
	}
	return 0
}

// lineBreak goes on where the statement does.
func (e *expression) lineBreak(i int) int {
	if e.link == sibling && e.depth == 1 && e.owned == 1 { // HCL ends an entry with its line
		e.owned = unowned
	}
	next := e.pastSpace(i)
	word := e.text[next:e.forward(next, maxPadding, isLetter)]
	if strings.HasPrefix(e.text[next+len(word):], ":value=") { // after an XML namespace
		word = "value"
	}
	switch {
	case e.link == sibling && e.depth == 1:
		if e.last != ',' && !valueLabels.Has(word) && word != "type" && word != "description" {
			return 0
		}
	case e.depth > 0:
	case e.syntax == code && (strings.IndexByte(`=+|?\`, e.last) >= 0 || strings.IndexByte(".?|+", e.at(next)) >= 0 || e.ahead(next, 2) == ": "):
	case e.last == ':' && isQuote(e.at(next)) && e.at(next+1) != e.at(next) && e.syntax == code: // not a docstring
	default:
		return 0
	}
	return next
}

// fallbackAt returns the end of an operator such as "??" at i, or 0.
func (s *scan) fallbackAt(i int) int {
	switch s.ahead(i, 2) {
	case "??", "||", "?:":
		return s.forward(i+2, 1, func(c byte) bool { return c == '=' })
	case "or":
		if isBlank(s.at(i-1)) && isBlank(s.at(i+2)) {
			return i + 2
		}
	}
	return 0
}

// openingQuote returns the offset after the quote that opens a string at i, or 0.
func (s *scan) openingQuote(i int) int {
	if c := s.at(i); c == '\\' || c == 'b' || c == 'r' || c == 'u' || c == '@' || c == 'L' || c == 'N' {
		i++
	}
	if c := s.at(i); !isQuote(c) {
		return 0
	} else if s.at(i+1) == c && s.at(i+2) == c {
		return i + 3
	}
	return i + 1
}

// stringAt returns the content of the string that opens at i, which is empty if it does not close on its line.
func (s *scan) stringAt(open int) (start, end int) {
	start = s.openingQuote(open)
	if start == 0 {
		return open, open
	}
	quote, escaped := s.text[start-1], s.text[open] == '\\'
	for i := start; i < start+maxString && s.at(i) != '\n'; i++ {
		switch c := s.text[i]; {
		case c == quote, c == '\\' && escaped && s.at(i+1) == quote:
			return start, i
		case c == '\\' && s.at(i+1) != '\n':
			i++
		}
	}
	return start, start
}

// enclosingQuote returns the quote of the string that is open at the end of before, or 0.
func enclosingQuote(before string) (quote byte) {
	for i := 0; i < len(before); i++ {
		switch c := before[i]; {
		case c == '\\':
			i++
		case c == quote:
			quote = 0
		case quote == 0 && isQuote(c):
			quote = c
		}
	}
	return quote
}
