package secrets

import (
	"path"
	"strings"
)

// A name is one that may be given a secret.
type name struct {
	start, end int
	kind       kind
	quoted     bool // it is all of a string, as a key or an argument
	within     byte // the quote of a longer string that holds it, or 0
	after      int  // the offset after it and its quote
}

// assignment masks the value given to the name that holds text[start:end].
func (s *scan) assignment(start, end int) {
	const maxName = 64
	if start < s.nameDone {
		return
	}
	n := name{start: s.back(start, maxName, isName), end: s.forward(end, maxName, isName)}
	s.nameDone = n.end
	if dash := strings.IndexByte(s.text[end:n.end], '-'); dash >= 0 && strings.HasSuffix(s.text[:n.start], "${") && isUpper(s.at(start)) {
		n.end = end + dash // the shell's ${NAME-value}
	}
	text := s.text[n.start:n.end]
	if n.kind = s.kindOf(text); n.kind == plain || text == "PASS" && s.at(n.end) == ':' { // a test's result
		return
	}
	if s.at(n.start-1) == '/' && isName(s.at(n.start-2)) { // the end of a path, a route or a package
		n.kind = min(n.kind, credential)
	}
	n.after = n.end
	if s.at(n.start) == '-' && strings.HasPrefix(s.text[n.end:], " <") { // "--password <value>"
		n.after = s.forward(n.end+len(" <"), maxName, func(c byte) bool { return isName(c) || c == '>' })
	}
	if s.at(n.after) == '\\' && isQuote(s.at(n.after+1)) {
		n.after++
	}
	if quote := s.at(n.after); isQuote(quote) && s.at(s.back(n.start, maxName, isKeyByte)-1) == quote {
		n.quoted, n.after = true, n.after+1
	} else {
		n.after = n.end
	}
	if l := s.linkAfter(n); l.form != unlinked {
		s.follow(n, l)
	}
	if n.kind > opaque {
		s.comparedBefore(n)
	}
	if s.syntax != code {
		s.inMarkup(n)
		s.onLaterLines(n)
	}
}

// isKeyByte covers what may precede a name in a quoted key: "Db:Password", "#password".
func isKeyByte(c byte) bool {
	return isName(c) || c == ':' || c == '/' || c == '@' || c == '$' || c == '#'
}

// kindOf remembers the kinds of a file's names, since a lexer may say "token" on every line.
func (s *scan) kindOf(name string) kind {
	k, ok := s.kinds[name]
	if !ok {
		if s.kinds == nil {
			s.kinds = map[string]kind{}
		}
		k = kindOf(name)
		s.kinds[name] = k
	}
	return k
}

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
	case (c == '(' || c == '{' && isQuote(c2)) && next == n.end:
		return link{call, next}
	case n.quoted && i == n.after && c == '{':
		return link{block, next}
	case n.quoted && i == n.after && (c == ',' || isLineEnd(c) || isLetter(c) && s.pastLabel(s.forward(next, maxPadding, isName)) > 0), c == ',' && (s.at(n.start-1) == ':' || s.at(n.start-1) == '{' || s.ahead(next, len(", value:")) == ", value:"),
		c == ',' && s.syntax == code && n.kind > related && isQuote(s.at(s.pastBlanks(next+1))): // strcpy(password, "…")
		return link{sibling, next}
	case n.quoted && i == n.after && isQuote(c) && next > i:
		return link{blank, next}
	case n.quoted:
		return link{}
	}
	if at := s.pastType(next, 2); at > 0 && s.syntax != config { // Visual Basic's "As String" is the longest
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

// follow masks what the link leads to.
func (s *scan) follow(n name, l link) {
	if n.kind == opaque && l.form != tight && l.form != spaced && s.at(n.start) != '-' {
		return
	}
	if l.form == expansion {
		if size := strings.IndexByte(s.restOfLine(l.value), '}'); size > 0 {
			s.offer(n.kind, mention, l.value, l.value+size+1)
		}
		return
	}
	// Far into a line, there is no telling whether a quote opens a string or closes one.
	if before := s.lineBefore(n.start); !n.quoted && (len(before) < maxContext || s.syntax != code) {
		n.within = enclosingQuote(before)
	}
	if l.form == blank && n.kind == ambiguous && s.syntax != config && s.at(l.value) == '`' {
		return // the verb: pass `a=1`
	}
	if n.within != 0 && s.at(l.value) == n.within && s.at(l.value+1) != n.within && !isAlnum(s.at(l.value+1)) {
		return // the quote closes the string: "password=" + value
	}
	p := s.placeOf(n, l)
	if l.form <= blank && s.openingQuote(l.value) == 0 && s.bareValue(n, l, p) {
		return
	}
	switch {
	case l.form == blank && s.openingQuote(l.value) == 0:
	case n.within != 0 || l.form == blank: // the rest is not an expression of the name's
		if start, end := s.stringAt(l.value); start < end {
			s.offer(n.kind, p, start, end)
		}
	default:
		s.expression(n, l, p)
	}
}

// placeOf returns the place of a value that directly follows the link.
func (s *scan) placeOf(n name, l link) place {
	text, sure := s.text[n.start:n.end], literal
	if s.syntax == config {
		sure = setting
	}
	switch l.form {
	case tight, spaced:
		return sure
	case call:
		if isSetter(text) {
			return literal
		}
	case sibling:
		if strings.HasPrefix(text, "--") || isKeyedCall(s.lineBefore(n.start)) {
			return mention
		}
	case blank:
		if s.takesBlank(n, l.value) {
			return sure
		}
	}
	return nearby
}

// isSetter is true of setPassword, withPassword and a builder's password.
func isSetter(name string) bool {
	words := splitWords(name[strings.LastIndexByte(name, '.')+1:])
	return len(words) > 1 && (words[0] == "set" || words[0] == "with") || len(words) == 1 && strings.Contains(name, ".")
}

// isKeyedCall reports whether before, which ends in a quote, opens a call that takes a name and a value.
func isKeyedCall(before string) bool {
	call, ok := strings.CutSuffix(strings.TrimRight(before, "\"' "), "(")
	if !ok {
		return false
	}
	call = strings.ToLower(call)
	for _, suffix := range []string{"define", "env", "environ.get", "env.fetch", "default", "property", ".put", ".set"} {
		if strings.HasSuffix(call, suffix) {
			return true
		}
	}
	return false
}

// takesBlank reports whether a blank alone is known to join the name to a value at i.
func (s *scan) takesBlank(n name, i int) bool {
	before := strings.TrimSpace(s.lineBefore(n.start))
	switch {
	case s.at(n.end) == ':':
		return false
	case s.at(n.start) == '-':
		return strings.HasPrefix(s.text[n.start:], "--") && s.at(i) != '-'
	case s.syntax == code: // SQL's PASSWORD '…', C's #define, Gradle's storePassword "…"
		isSQL := strings.EqualFold(s.text[n.start:n.end], "password") && s.at(i) == '\'' &&
			(isUpper(s.at(n.end-1)) || strings.EqualFold(path.Ext(s.name), ".sql"))
		return isQuote(s.at(i)) && (before == "" || before == "#define" || isSQL)
	case s.syntax == config:
		base := strings.ToLower(path.Base(s.name))
		return before == "ENV" || strings.HasSuffix(base, "netrc") && !strings.HasPrefix(before, "#") ||
			before == "" && (strings.Contains(base, ".conf") || strings.HasSuffix(base, ".cfg"))
	}
	return false
}
