package secrets

import "strings"

// A link is what joins a name to its value.
type link struct {
	form  form
	value int // where the value starts
}

type form int

const (
	unlinked  form = iota
	tight          // name=value
	spaced         // name = value, name: value, name: Type = value, name == value
	blank          // name value
	expansion      // ${name:-value}
	fallback       // name ?? value
	call           // name(value)
	sibling        // "name", value
	block          // "name" { default = value }
)

func (s *scan) linkAfter(n name) link {
	// What the name stands in may close first: cfg["password"], getenv("PW"), password[].
	i := s.forward(n.after, 3, func(c byte) bool { return c == ']' || c == ')' && n.quoted })
	next := s.pastBlanks(s.pastEmphasis(i))
	c, c2 := s.at(next), s.at(next+1)
	switch {
	case s.syntax == code && !n.quoted && s.inTuple(n) > 0:
		return link{spaced, s.inTuple(n)}
	case (c == ':' || c == '-') && next == n.end && strings.HasSuffix(s.text[:n.start], "${"):
		return link{expansion, n.start - len("${")}
	case c == '=' && next == n.end && !strings.ContainsRune("=> \t", rune(c2)),
		c == '=' && next == n.end && s.syntax != code && noise(s.text[next:s.forward(next, maxPadding, isWordByte)]) >= issuedNoise:
		return link{tight, next + 1}
	case c == '=', c2 == '=' && strings.IndexByte(":?!", c) >= 0, c == '<' && c2 == '-':
		return link{spaced, s.pastBlanks(s.forward(next+1, 2, func(c byte) bool { return c == '=' || c == '>' || c == '-' && c2 == '-' }))}
	case n.quoted && (s.ahead(next, 3) == "-> " || s.ahead(next, 3) == "to "): // a pair in Scala or Kotlin
		return link{fallback, next + 3}
	case s.syntax == code && s.ahead(next, 3) == "by ": // Kotlin's delegate
		return link{fallback, next + 3}
	case s.at(n.start-1) == ':' && s.ahead(n.end, 3) == ") {": // RSpec's let(:password) { "…" }
		return link{block, n.end + len(") ")}
	case c == '?' && c2 == ':' && next == n.end: // an optional field
		return s.colonLink(n, next+1)
	case s.fallbackAt(next) > 0, c == '|' && s.syntax != code, c == '.' && next == i && i > n.after:
		return link{fallback, next}
	case c == ':' && c2 != ':':
		return s.colonLink(n, next)
	case c == '(' && (c2 == ')' || s.ahead(next, len("(self)")) == "(self)") && s.syntax == code && s.returnedAt(next) > 0:
		return link{spaced, s.returnedAt(next)}
	case c == '(' && isQuote(c2) && strings.HasSuffix(s.text[:n.start], "#define "):
		return link{spaced, next + 1}
	case c == '{' && c2 == ' ' && isQuote(s.at(next+2)) && s.syntax == code && !n.quoted: // Ruby's password { "…" }
		return link{block, next}
	case s.at(n.start) == '-' && c == ',' && next == n.end && s.syntax == config: // YAML's [--password, …]
		return link{blank, s.pastBlanks(next + 1)}
	case s.at(n.start) == '-' && n.quoted && c == '}' && c2 == ',': // the last of an option's names
		return link{sibling, next + 1}
	case (c == '(' || c == '{' && isQuote(c2)) && next == n.end:
		return link{call, next}
	case n.quoted && i == n.after && c == '{':
		return link{block, next}
	case n.quoted && i == n.after && (c == ',' || isLineEnd(c) || isLetter(c) && s.pastLabel(s.forward(next, maxPadding, isName)) > 0), c == ',' && (s.at(n.start-1) == ':' || s.at(n.start-1) == '{' || s.ahead(next, len(", value:")) == ", value:"),
		c == ',' && s.syntax == code && (n.kind >= related || isUpper(s.at(n.end-1))) && isQuote(s.at(s.pastBlanks(next+1))): // strcpy(password, "…")
		return link{sibling, next}
	case n.quoted && i == n.after && isQuote(c) && next > i:
		return link{blank, next}
	case n.quoted:
		return link{}
	}
	if at := s.pastType(next, 2); at > 0 && s.syntax != config && s.at(n.start-1) != '<' && s.at(n.start) != '-' { // Visual Basic's "As String" is the longest
		return link{spaced, at}
	}
	if next > n.end && !isLineEnd(c) {
		return link{blank, next}
	}
	return link{}
}

func (s *scan) colonLink(n name, colon int) link {
	value := s.pastBlanks(s.pastEmphasis(colon + 1))
	before := strings.TrimRight(s.lineBefore(n.start), "\"'` ")
	switch {
	case colon > n.after && strings.HasSuffix(before, "?"): // a ? "password" : "text"
		return link{}
	case s.hasTargets && before == "":
		return link{}
	case n.quoted:
		return link{spaced, value}
	}
	if at := s.pastType(value, maxTypeWords); at > 0 && s.syntax != config {
		return link{spaced, at}
	}
	if value == colon+1 && !isQuote(s.at(value)) && !isLineEnd(s.at(value)) {
		return link{blank, value} // password:reset is a name, but pass:x8Kq2vLw is OpenSSL's form
	}
	return link{spaced, value}
}

// inTuple returns where the name's own string starts in `user, password = "…", "…"`, or 0.
func (s *scan) inTuple(n name) int {
	isList := func(c byte) bool { return isName(c) || c == ',' || c == ':' || isBlank(c) }
	start, operator := s.back(n.start, maxPadding, isList), s.forward(n.end, maxPadding, isList)
	if s.at(start-1) != '\n' || s.ahead(operator, len("= ")) != "= " || !strings.Contains(s.text[start:operator], ",") {
		return 0
	}
	value := operator + len("= ")
	for range strings.Count(s.text[start:n.start], ",") {
		_, end := s.stringAt(value)
		if s.at(end+1) != ',' {
			return 0
		}
		value = s.pastBlanks(end + len(`",`))
	}
	return choose(isQuote(s.at(value)), value, 0)
}

// returnedAt returns where a string starts if it is the first thing in the body of the function
// whose empty parameters are at i, and 0 otherwise.
func (s *scan) returnedAt(i int) int {
	i = s.forward(i, maxPadding, func(c byte) bool { return strings.IndexByte("{=;,.+\n", c) < 0 })
	isPython := s.at(i) == '\n' && strings.HasSuffix(strings.TrimSpace(s.lineBefore(i)), ":") && strings.HasPrefix(s.text[s.pastSpace(i):], "return ")
	if !isPython && s.at(i) != '{' && s.ahead(i, 2) != "= " && s.ahead(i, 2) != "=>" {
		return 0
	}
	i = s.pastSpace(s.forward(i+1, 1, func(c byte) bool { return c == '>' }))
	if s.ahead(i, len("return ")) == "return " {
		i += len("return ")
	}
	return choose(s.openingQuote(i) > 0, i, 0)
}

// pastEmphasis passes the end of Markdown's **Password:**.
func (s *scan) pastEmphasis(i int) int {
	if s.syntax == prose && s.ahead(i, 2) == "**" {
		return i + 2
	}
	return i
}

// maxTypeWords allows for "&'static str" and "str | bytes | None".
const maxTypeWords = 5

// pastType returns where the value starts if a type and "=" stand at i, and 0 otherwise.
func (s *scan) pastType(i, words int) int {
	const maxType = 80
	depth := 0
	for start := i; i < start+maxType && words >= 0; i++ {
		switch c := s.at(i); {
		case strings.IndexByte("[<({", c) >= 0:
			depth++
		case strings.IndexByte("]>)}", c) >= 0:
			depth--
		case c == '\n', depth < 0:
			return 0
		case depth > 0:
		case c == '=' && s.at(i+1) != '=' && s.at(i+1) != '>' && (isBlank(s.at(i-1)) || s.at(i-1) == ']' || s.at(i+1) == '"'):
			return s.pastBlanks(i + 1)
		case c == ' ':
			words--
		case !isName(c) && strings.IndexByte("|?!&*:", c) < 0 && (c != '\'' || s.at(i-1) != '&'):
			return 0
		}
	}
	return 0
}
