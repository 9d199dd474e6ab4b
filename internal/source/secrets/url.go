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
	authority = authority[:indexAnyOrEnd(authority, "/ \t\r\n\"'`<>\\")]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return
	}
	user, value, ok := strings.Cut(authority[:at], ":")
	port := value[:indexAnyOrEnd(value, "?#,")]
	switch {
	case !ok && credential.holds(user, listing): // a token in place of the user
		s.add(start, start+at)
	case port != value && strings.Trim(port, "0123456789") == "", strings.ContainsAny(user, "?#["):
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
	user, value, _ := strings.Cut(before[strings.LastIndexAny(before, " \t\"'`=/")+1:], ":")
	if isURLPassword(user, value) {
		s.add(at-len(value), at)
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
	if strings.ContainsAny(value, "0123456789") {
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
	value := s.text[start:end]
	if len(value) < 12 { // a word of prose, as in "basic usage"
		return
	}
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

// sqlSetPassword masks the literal in SET PASSWORD FOR account = '…'.
func (s *scan) sqlSetPassword(_, at int) {
	if i := strings.Index(s.restOfLine(at), "= "); i >= 0 {
		start, end := s.stringAt(at + i + len("= "))
		s.offer(password, literal, start, end)
	}
}

// sqlPassword masks the literal after IDENTIFIED BY, or IDENTIFIED WITH plugin BY.
func (s *scan) sqlPassword(keyword, at int) {
	// In lower case it is also English, which puts no quote or account just before it.
	if !isUpper(s.at(keyword)) && !isQuote(s.at(keyword-2)) && !strings.Contains(s.lineBefore(keyword), " user ") {
		return
	}
	if plugin := s.forward(at, maxPadding, isName); strings.EqualFold(s.ahead(plugin, len(" by ")), " by ") {
		at = plugin + len(" by ")
	} else if !strings.EqualFold(s.text[at-len("by "):at], "by ") {
		return
	}
	start, end := s.stringAt(at)
	s.offer(password, setting, start, end)
}
