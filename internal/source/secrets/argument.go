package secrets

import (
	"strings"

	"resident/internal/base/lazy"
)

// accounts are the user names after which a call gives a password that nothing names.
var accounts = []string{"root", "admin", "sa", "postgres", "user", "username"}

// afterAccount masks the second string of `"root", "…"`, given the first and its comma.
func (s *scan) afterAccount(quote, at int) {
	start, end := s.stringAt(s.pastBlanks(at))
	if s.at(end+1) == ',' && strings.Contains(s.text[start:end], "@") && isUnmistakable(s.text[start:end]) { // an email address
		start, end = s.stringAt(s.pastBlanks(end + len(`",`)))
	}
	value := s.text[start:end]
	isLabel := strings.EqualFold(s.ahead(quote+1, len("user")), "user") // then a user's name or id may follow
	if s.syntax != config && !isUUID(value) && s.pastLabel(end+1) == 0 && (!isLabel || !isHex(value)) {
		s.offer(credential, choose(isLabel, nearby, mention), start, end)
	}
}

// inAccountPair masks the password in "admin:…", given the quote, the account and the colon.
func (s *scan) inAccountPair(quote, at int) {
	_, end := s.stringAt(quote)
	value := s.text[at:max(at, end)]
	if strings.HasPrefix(value, "//") || strings.Contains(value, "@sha256:") { // "postgres" is also a URL's scheme, and an image
		return
	}
	if value != "" && all(value, isWordByte) && !strings.Contains(value, "(") && !strings.EqualFold(s.ahead(quote+1, len("user")), "user") {
		s.offer(credential, mention, at, end)
	}
}

// These functions of common libraries take a secret, and do not say so in their names.
var (
	secretFirstCalls = []string{"cookieparser(", "cookiestore(", "cookie.newstore(", "fernet(", "serializer(", "aes.new(", "newcipher(",
		"signedstring(", "signwith(", "bcrypt.hash(", "hashsync("}
	secretLaterCalls = []string{"createcipheriv(", "createdecipheriv(", "aes.encrypt(", "aes.decrypt(", "jwt.sign(", "jwt.verify(",
		"jwt.encode(", "jwt.decode(", "keystore.load(", "x509certificate2(", "wifi.begin(", "create_user(", "create_superuser(",
		"usermanager.createasync(", "simple_bind_s(", "newdialer(", "sql.newinstance(", "new pdo(", "new mysqli(", ">connect(", ".connect(",
		`bind("cn=`, `bind('cn=`, `bind("uid=`, `bind('uid=`}
)

// inCall returns a search of a call's arguments, given text that holds its bracket. The first is in place p.
func inCall(p place) func(s *scan, start, end int) {
	return func(s *scan, start, end int) {
		open := start + strings.IndexByte(s.text[start:end], '(')
		s.expression(name{start: start, end: open, kind: credential}, link{call, open}, p)
	}
}

// onSameLine offers the strings on a name's line that nothing else labels, in whatever order a language
// puts them: `"…" == password`, `setValue("…", forHeader: "X-Api-Key")`.
func (s *scan) onSameLine(n name) {
	if n.start < s.lineDone {
		return
	}
	before, rest := s.lineBefore(n.start), s.ahead(n.start, maxContext)
	size := indexOrEnd(rest, "\n")
	s.lineDone = n.start + size
	if len(before) == maxContext || size == maxContext { // minified: the line is many statements
		return
	}
	if n.kind < password && !n.quoted && enclosingQuote(before) != 0 { // a word of a message
		return
	}
	for i := n.start - len(before); i < s.lineDone; i++ {
		if !isQuote(s.at(i)) {
			continue
		}
		start, end := s.stringAt(i)
		lead, value := s.at(s.back(i, maxPadding, isBlank)-1), s.text[start:end]
		isLabelled := strings.IndexByte(":=>[", lead) >= 0 || s.pastLabel(end+1) > 0
		if !isLabelled && (end < n.start || start > n.start) && isBareKey(value) {
			s.offer(credential, choose(n.kind >= ambiguous, mention, listing), start, end)
		}
		i = end
	}
}

// isBareKey rules out what stands unlabelled in calls more often than secrets do: text, patterns, ids and routes.
func isBareKey(value string) bool {
	return all(value, isWordByte) && !strings.ContainsAny(value, `([{\`) && !isUUID(value) && !strings.HasPrefix(value, "/")
}

// An annotation that gives a default, and what may stand between it and its field's name.
var defaultAnnotation = lazy.Regexp(`(?i)[@\[][^\n]*default_?(?:value)?\s*[=(]\s*"([^"\n]+)"[^\n]*?[)\]]\s+(?:[\w<>?]+ +)*$`)

// annotatedBefore offers the string in `@DefaultValue("…") String password` and `#[arg(default_value = "…")] password`.
func (s *scan) annotatedBefore(n name) {
	from := max(0, n.start-maxContext)
	before := s.text[from:n.start]
	if !isBlank(s.at(n.start-1)) && !isLineEnd(s.at(n.start-1)) || !strings.Contains(before, "efault") {
		return
	}
	if m := defaultAnnotation().FindStringSubmatchIndex(before); m != nil {
		s.offer(n.kind, mention, from+m[2], from+m[3])
	}
}
