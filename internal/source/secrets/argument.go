package secrets

import "strings"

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

// comparedBefore offers the string in `"…" == password` and `"…".equals(password)`.
func (s *scan) comparedBefore(n name) {
	if c := s.at(n.start - 2); c != '=' && c != 's' { // most names, quickly
		return
	}
	before := s.lineBefore(n.start)
	for _, operator := range []string{".equals(", " == ", " === ", " != ", " !== "} {
		rest, ok := strings.CutSuffix(before, operator)
		if !ok || rest == "" || !isQuote(rest[len(rest)-1]) {
			continue
		}
		end := len(rest) - 1
		if open := strings.LastIndexByte(rest[:end], rest[end]); open >= 0 {
			line := n.start - len(before)
			s.offer(n.kind, mention, line+open+1, line+end)
		}
	}
}
