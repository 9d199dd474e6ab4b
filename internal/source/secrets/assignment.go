package secrets

import (
	"path"
	"strings"
)

// assignment masks the value given to the name that holds text[start:end].
func (s *scan) assignment(start, end int) {
	if start < s.nameDone {
		return
	}
	const maxName = 64
	start, end = s.back(start, maxName, isName), s.forward(end, maxName, isName)
	s.nameDone = end
	at, op := s.operator(start, end)
	if op == noOperator {
		return
	}
	quote := s.openingQuote(at)
	if quote == 0 && s.syntax == code && (op != tight || enclosingQuote(s.lineBefore(start)) == 0) {
		return // a variable, unless it stands in a string such as "user=a password=b"
	}
	k := kindOf(s.text[start:end])
	if k == plain || s.text[start:end] == "PASS" && s.at(end) == ':' { // a test's result
		return
	}
	setting := s.syntax == config && !s.translation
	lo := at
	var hi int
	switch {
	case op == element:
		if strings.HasPrefix(s.text[at:], "<![CDATA[") {
			lo += len("<![CDATA[")
		}
		hi = lo + indexAnyOrEnd(s.ahead(lo, maxValue), "<]\r\n")
		if rest := s.text[hi:]; !strings.HasPrefix(rest, "</") && !strings.HasPrefix(rest, "]]>") {
			return
		}
	case quote > 0:
		if quote == at+1 && !isQuote(s.at(end)) && enclosingQuote(s.lineBefore(start)) == s.at(at) {
			return // the quote closes a string: "password=" + value
		}
		lo, hi = quote, s.closingQuote(at, quote)
	case s.syntax == config && op == spaced && (s.at(at) == '|' || s.at(at) == '>'):
		lo, hi = s.blockScalar(start, at)
		if setting && k == password && lo < hi && !isPlaceholder(s.text[lo:hi]) {
			s.add(lo, hi)
			return
		}
	default:
		var whole bool
		hi, whole = s.bareValue(start, at, op)
		setting = setting && whole
		if value := s.text[lo:hi]; !setting && (digitGroups(value) == 0 && !isRandom(value) || strings.ContainsAny(value, ".[(")) {
			return
		}
	}
	if k.holds(s.text[lo:hi], setting) && (!s.translation || digitGroups(s.text[lo:hi]) > 0) {
		s.add(lo, hi)
		s.nameDone = hi
	}
}

// An operator is what joins a name to its value.
type operator int

const (
	noOperator operator = iota
	tight               // name=value
	spaced              // name = value, name: value
	blank               // name value
	element             // <name>value</name>
)

// operator returns where the value of the name at text[start:end] starts.
func (s *scan) operator(start, end int) (int, operator) {
	i := end
	if s.at(i) == '\\' && isQuote(s.at(i+1)) {
		i++
	}
	quoted := isQuote(s.at(i))
	if quoted {
		i++
		if s.at(i) == ']' {
			i++
		}
	}
	next := s.forward(i, maxPadding, isBlank)
	value := func(i int) int { return s.forward(i, maxPadding, isBlank) }
	switch c := s.at(next); {
	case c == '=' && next == end && !strings.ContainsRune("=> \t", rune(s.at(next+1))):
		return next + 1, tight
	case c == '=', (c == ':' || c == '?') && s.at(next+1) == '=':
		return s.wrapped(value(s.forward(next+1, 2, func(c byte) bool { return c == '=' || c == '>' }))), spaced
	case c == ':' && s.at(next+1) != ':':
		if at, ok := s.afterType(value(next + 1)); ok {
			return at, spaced
		}
		if !quoted && !isBlank(s.at(next+1)) && !isQuote(s.at(next+1)) {
			return 0, noOperator // password:reset, user:password@host
		}
		return value(next + 1), spaced
	case c == '>' && s.at(start-1) == '<' && !quoted:
		return next + 1, element
	case c == '>' && quoted && s.syntax == config: // <entry key="password">
		return next + 1, element
	case c == '(' && next == end && s.syntax == code && isSetter(s.text[start:end]):
		return next + 1, spaced
	case c == ',' && quoted && s.syntax == code && isKeyedCall(s.lineBefore(start)):
		return value(next + 1), spaced
	case quoted && strings.HasPrefix(s.text[next:], "value="): // <add key="password" value="…"/>
		return next + len("value="), tight
	case s.syntax == config && (c == '\n' || c == '\r' || c == '<' || c == ',' && quoted):
		return s.pairedValue(start, next)
	case next > i && !quoted:
		if at, ok := s.afterType(next); ok {
			return at, spaced
		}
		if s.takesBlank(start, end, next) {
			return next, blank
		}
	}
	return 0, noOperator
}

// wrapped moves past a line break, where a formatter has put a long literal on the next line.
func (s *scan) wrapped(at int) int {
	if next := s.forward(at, maxPadding, func(c byte) bool { return c <= ' ' }); s.syntax == code && isQuote(s.at(next)) {
		return next
	}
	return at
}

// afterType passes the type in `password: str = "…"` and `password string = "…"`.
func (s *scan) afterType(i int) (int, bool) {
	const maxTypeName = 16 // string types have short names
	if s.syntax != code {
		return 0, false
	}
	end := s.forward(s.forward(i, 1, func(c byte) bool { return c == '&' }), maxTypeName, isName)
	if end > i && strings.HasPrefix(s.text[end:], " = ") {
		return end + len(" = "), true
	}
	return 0, false
}

func isSetter(name string) bool {
	method := name[strings.LastIndexByte(name, '.')+1:]
	return len(method) > 4 && (strings.EqualFold(method[:3], "set") || strings.EqualFold(method[:4], "with"))
}

// isKeyedCall reports whether before, which ends in a quote, opens a call that takes a name and a value.
func isKeyedCall(before string) bool {
	call, ok := strings.CutSuffix(strings.TrimRight(before, "\"' "), "(")
	if !ok {
		return false
	}
	call = strings.ToLower(call)
	for _, suffix := range []string{"define", "env", "environ.get", "setdefault", "setproperty", ".put", ".set"} {
		if strings.HasSuffix(call, suffix) {
			return true
		}
	}
	return false
}

// pairedValue finds a value that has a key of its own after the name, which ends at i:
// Kubernetes' "name: DB_PASSWORD" and "value: …", or the same in JSON or XML.
func (s *scan) pairedValue(start, i int) (int, operator) {
	if s.at(i) == '<' {
		i += indexAnyOrEnd(s.ahead(i, 16), ">") // a closing tag such as </string>
	} else if !strings.HasSuffix(strings.TrimRight(s.lineBefore(start), "\"': "), "name") {
		return 0, noOperator
	}
	i = s.forward(min(i+1, len(s.text)), 2*maxPadding, func(c byte) bool { return c <= ' ' })
	for _, key := range []string{"value:", `"value":`, "<value>", "<string>"} {
		if !strings.HasPrefix(s.text[i:], key) {
			continue
		}
		if key[0] == '<' {
			return i + len(key), element
		}
		return s.forward(i+len(key), 8, isBlank), spaced
	}
	return 0, noOperator
}

// takesBlank reports whether a blank alone joins the name at text[start:end] to a value at i.
func (s *scan) takesBlank(start, end, i int) bool {
	name := s.text[start:end]
	switch {
	case strings.HasPrefix(name, "--"):
		return s.at(i) != '-'
	case s.syntax == code: // SQL's PASSWORD '…', C's #define, Gradle's storePassword "…"
		before := strings.TrimSpace(s.lineBefore(start))
		return isQuote(s.at(i)) && (before == "" || before == "#define" || name == "PASSWORD")
	case s.syntax == config:
		before, base := strings.TrimSpace(s.lineBefore(start)), strings.ToLower(path.Base(s.name))
		return before == "ENV" || strings.HasSuffix(base, "netrc") && !strings.HasPrefix(before, "#") ||
			before == "" && (strings.Contains(base, ".conf") || strings.HasSuffix(base, ".cfg"))
	}
	return false
}

// openingQuote returns the offset after the quote that opens a literal at i, or 0.
func (s *scan) openingQuote(i int) int {
	if c := s.at(i); c == '\\' || c == 'b' || c == 'r' || c == 'u' || c == '@' {
		i++
	}
	if isQuote(s.at(i)) {
		return i + 1
	}
	return 0
}

// closingQuote returns the end of the literal that opens with text[open:start], or start if it has none on its line.
func (s *scan) closingQuote(open, start int) int {
	quote, escaped := s.text[start-1], s.text[open] == '\\'
	for i := start; i < start+maxValue && s.at(i) != '\n'; i++ {
		switch c := s.text[i]; {
		case c == quote, c == '\\' && escaped && s.at(i+1) == quote:
			return i
		case c == '\\' && s.at(i+1) != '\n':
			i++
		}
	}
	return start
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

// bareValue returns the end of the unquoted value at i, and whether it is a whole
// setting, as opposed to a part of a sentence, a query or a command.
func (s *scan) bareValue(name, i int, op operator) (end int, whole bool) {
	rest := s.ahead(i, maxValue)
	lead := strings.Trim(s.lineBefore(name), " \t-")
	whole = s.syntax == config && (op == blank && s.at(name) != '-' ||
		lead == "" || lead == "export" || lead == "ENV" || lead == "ARG" || lead == "set" ||
		strings.HasPrefix(lead, "//") && strings.HasSuffix(lead, "/:")) // .npmrc
	switch {
	case !whole:
		rest = rest[:indexAnyOrEnd(rest, " \t\r\n\"'`&;,)<\\")]
		// In configuration, a connection string's Password=… is as sure as a setting.
		return i + len(strings.TrimRight(rest, ".}]")), s.syntax == config && op == tight && s.at(name-1) == ';'
	case op != spaced:
		return i + indexAnyOrEnd(rest, " \t\r\n"), true
	}
	rest, _, _ = strings.Cut(rest[:indexAnyOrEnd(rest, "\r\n")], " #")
	rest = strings.TrimRight(rest, " \t,")
	// A comment, a nested structure, or YAML's tags, anchors and aliases.
	if rest != "" && (strings.IndexByte("#{[", rest[0]) >= 0 ||
		strings.IndexByte("!&*", rest[0]) >= 0 && (digitGroups(rest) == 0 || strings.Contains(rest, " "))) {
		return i, true
	}
	return i + len(rest), true
}

// blockScalar returns the lines of the YAML block that the sign at i opens.
func (s *scan) blockScalar(name, i int) (start, end int) {
	indent := len(s.lineBefore(name))
	header, _, ok := strings.Cut(s.ahead(i, 8), "\n")
	if !ok {
		return i, i
	}
	start = i + len(header) + 1
	end = start
	for line := range strings.Lines(s.ahead(start, maxValue)) {
		if indentOf(line) <= indent {
			break
		}
		end += len(line)
	}
	value := strings.TrimLeft(s.text[start:end], " \t\r\n")
	start = end - len(value)
	return start, start + len(strings.TrimRight(value, " \t\r\n"))
}
