package secrets

import (
	"slices"
	"strings"
)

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
	if start, end := s.stringAt(at); start > at {
		s.offer(password, setting, start, end)
	} else { // Oracle's needs no quotes
		s.offer(password, mention, at, s.wordEnd(at))
	}
}

// sqlInsert masks the values that INSERT INTO t (…) VALUES (…), (…) gives to columns such as "password".
func (s *scan) sqlInsert(_, at int) {
	open := s.pastSpace(s.forward(at, maxPadding, func(c byte) bool { return c > ' ' && c != '(' }))
	list, _, ok := strings.Cut(s.ahead(open, maxValue), ")")
	i := s.pastSpace(open + len(list) + 1)
	if !ok || s.at(open) != '(' || !strings.EqualFold(s.ahead(i, len("values")), "values") || at < s.insertDone {
		return
	}
	var kinds []kind
	for column := range strings.SplitSeq(list, ",") {
		kinds = append(kinds, s.kindOf(strings.Trim(column, "(\"`[] \t\r\n")))
	}
	if slices.Max(kinds) <= opaque { // a column of keys is a column of ids
		return
	}
	depth, column := 0, 0
	for i += len("values"); i < len(s.text); i++ {
		switch c := s.text[i]; {
		case c == '(':
			depth++
		case c == ')' && depth > 0:
			depth--
		case depth == 0 && c != ',' && c > ' ':
			return
		case c == ',' && depth == 0:
			column = 0
		case c == ',' && depth == 1:
			column++
		case isQuote(c):
			start, end := s.stringAt(i)
			if s.at(end) != c {
				return
			}
			if column < len(kinds) && kinds[column] > opaque {
				s.offer(kinds[column], choose(depth == 1, literal, nearby), start, end)
			}
			i = end
		}
		s.insertDone = i
	}
}
