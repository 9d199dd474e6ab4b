package secrets

import "strings"

// accounts are the user names after which a call gives a password that nothing names.
var accounts = []string{"root", "admin", "sa", "postgres", "user", "username"}

// afterAccount masks the second string of `"root", "…"`, given the first and its comma.
func (s *scan) afterAccount(_, at int) {
	start, end := s.stringAt(s.pastBlanks(at))
	if s.at(end+1) == ',' && strings.Contains(s.text[start:end], "@") && isUnmistakable(s.text[start:end]) { // an email address
		start, end = s.stringAt(s.pastBlanks(end + len(`",`)))
	}
	value := s.text[start:end]
	if s.syntax != config && !isHex(value) && !isUUID(value) && s.pastLabel(end+1) == 0 { // those are the account's id
		s.offer(related, nearby, start, end)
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
