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
	if strings.HasSuffix(s.text[:n.start], "checksum/") { // Helm's annotation
		return
	}
	if n.kind == opaque && strings.EqualFold(text, "key") && keyOwners.Has(s.headingOf(n.start)) {
		n.kind = credential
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
	if quote := s.at(n.after); isQuote(quote) && s.at(s.keyStart(n.start)-1) == quote {
		n.quoted, n.after = true, n.after+1
	} else {
		n.after = n.end
	}
	if l := s.linkAfter(n); l.form != unlinked {
		s.follow(n, l)
	}
	if s.syntax == code && (n.kind >= ambiguous || n.kind == credential && n.quoted) {
		s.onSameLine(n)
	}
	if n.kind > related && s.syntax == code {
		s.annotatedBefore(n)
	}
	if s.syntax != code {
		s.inMarkup(n)
		s.onLaterLines(n)
	}
}

// headingOf returns the last word before i if that opens a section: "jwt" of `"Jwt": {`.
func (s *scan) headingOf(i int) string {
	before := s.lineBefore(i)
	heading := strings.Trim(before, " \t\"'")
	if heading == "" {
		heading = strings.TrimSpace(s.lineBefore(max(0, i-len(before)-1)))
	}
	if heading == "" || strings.IndexByte("{:[]", heading[len(heading)-1]) < 0 {
		return ""
	}
	words := splitWords(heading)
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

// keyStart returns the start of the key that ends in the name at i, with the short flag of "-p, --password".
func (s *scan) keyStart(i int) int {
	if s.at(i) == '-' && s.at(i-len("-p, ")) == '-' && strings.HasSuffix(s.text[:i], ", ") {
		return i - len("-p, ")
	}
	return s.back(i, maxPadding, isKeyByte)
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
	if s.isBoundAttribute(n) {
		return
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

// isBoundAttribute matches a template's :password="form.pw" and [password]="pw", whose quotes hold code.
func (s *scan) isBoundAttribute(n name) bool {
	opens := s.at(n.start-1) == ':' && s.ahead(n.end, 2) == `="` || s.at(n.start-1) == '[' && s.ahead(n.end, 3) == `]="`
	return opens && s.at(n.start-2) <= ' '
}

// placeOf returns the place of a value that directly follows the link.
func (s *scan) placeOf(n name, l link) place {
	text, sure := s.text[n.start:n.end], literal
	if s.syntax == config {
		sure = setting
	}
	switch l.form {
	case tight, spaced:
		return choose(strings.HasSuffix(strings.ToLower(text), "login"), nearby, sure) // more often a user's name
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
