package secrets

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"
)

// urlPassword masks the password in scheme://user:password@host, given the "://".
func (s *scan) urlPassword(_, start int) {
	const maxUserInfo = 300
	authority := s.ahead(start, maxUserInfo)
	if strings.IndexByte(authority, '@') < 0 {
		return
	}
	// People leave #, ? and @ unescaped in passwords, so only the path ends the search.
	whole := authority[:indexAnyOrEnd(authority, " \t\r\n\"'`<>\\")]
	authority = whole[:indexOrEnd(whole, "/")]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 { // unless the slash is one of base64's, pasted in
		info, _, ok := strings.Cut(whole, "@")
		user, value, _ := strings.Cut(info, ":")
		port := value[:indexOrEnd(value, "/")]
		if ok && all(user, isName) && all(value, isBase64) && (port == "" || !all(port, isDigit)) && credential.holds(value, listing) {
			s.add(start+len(info)-len(value), start+len(info))
		}
		return
	}
	user, value, ok := strings.Cut(authority[:at], ":")
	port := value[:indexAnyOrEnd(value, "?#,")]
	switch {
	case !ok && credential.holds(user, listing): // a token in place of the user
		s.add(start, start+at)
	case port != value && strings.Trim(port, digitBytes) == "", strings.ContainsAny(user, "?#["):
		// host:port?mail=a@b has no password.
	case strings.HasPrefix(value, "${") && strings.HasSuffix(value, "}"):
		s.offer(password, mention, start+at-len(value), start+at)
	case isURLPassword(user, value):
		s.add(start+at-len(value), start+at)
	}
}

// dsnPassword masks the password in Go's MySQL form, user:password@tcp(host), given the "@tcp(".
func (s *scan) dsnPassword(at, _ int) {
	before := s.lineBefore(at)
	dsn := before[strings.LastIndexAny(before, " \t\"'`")+1:]
	if _, rest, ok := strings.Cut(dsn, "://"); ok {
		dsn = rest
	}
	user, value, _ := strings.Cut(dsn, ":")
	user = user[strings.LastIndexAny(user, "=/")+1:]
	if isURLPassword(user, value) {
		s.add(at-len(value), at)
	}
}

// oraclePassword masks the password in user/password@host, given what precedes it.
func (s *scan) oraclePassword(_, at int) {
	if s.at(at) == '-' { // a flag, such as sqlplus -s
		at = s.nextArgument(s.argumentEnd(at))
	}
	logon := s.text[at:s.forward(at, maxContext, isWordByte)]
	if host := strings.LastIndexByte(logon, '@'); host >= 0 {
		logon = logon[:host]
	}
	if user, value, _ := strings.Cut(logon, "/"); isURLPassword(user, value) {
		s.add(at+len(logon)-len(value), at+len(logon))
	}
}

func isURLPassword(user, value string) bool {
	if decoded, err := url.PathUnescape(value); err == nil {
		value = decoded
	}
	if len(value) < 3 || isPlaceholder(value) || shapeOf(value) == harmless && !all(value, isLetter) {
		return false
	}
	words := splitWords(value)
	if strings.ContainsAny(value, digitBytes) {
		return !isStockPassword(words, value) || len(words) > 0 && user != "user" && user != "username"
	}
	// Without digits: not user:pass or user:p@ssword, and not a class in a pattern for URLs.
	joined := strings.Join(splitWords(strings.ReplaceAll(value, "@", "a")), "")
	placeholder := placeholderWords.Has(joined) ||
		!slices.ContainsFunc(words, func(w string) bool { return !placeholderWords.Has(w) && len(w) > 2 })
	return !placeholder && !strings.ContainsAny(value, "[(") || noise(value) >= randomNoise
}

// authorization masks the credentials after an HTTP scheme such as "Bearer ".
func (s *scan) authorization(_, start int) {
	end := s.forward(start, maxValue, func(c byte) bool { return isBase64(c) || isName(c) || c == '~' })
	if strings.Contains(strings.ToLower(s.lineBefore(start)), "authorization") {
		end = s.wordEnd(start) // a key that a person set may hold any sign
	} else if end-start < 12 { // a word of prose, as in "basic usage"
		return
	}
	value := s.text[start:end]
	if pair, err := base64.StdEncoding.DecodeString(value); err == nil && utf8.Valid(pair) {
		if user, word, ok := strings.Cut(string(pair), ":"); ok {
			if isURLPassword(user, word) {
				s.add(start, end)
			}
			return
		}
	}
	if credential.holds(value, mention) {
		s.add(start, end)
	}
}
