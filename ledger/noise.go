package ledger

import (
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/word"
)

// These tell the strings that have an atom's shape and that no reader needs.

// escapeLen returns how many bytes at the start of a word belong to an escape or
// a format, as in "\nContent", "\u00e4me", "%08x" and a terminal's "[42m".
func (s *scanner) escapeLen(start, end int, m mode) int {
	if start == 0 || m == code {
		return 0
	}
	text := s.text[start:end]
	switch s.text[start-1] {
	case '%':
		if isDigit(text[0]) {
			return len(text)
		}
	case '[', ';':
		if strings.TrimLeft(text, "0123456789") == "m" {
			return len(text)
		}
	case '\\':
		if strings.HasSuffix(s.text[:start], `\\`) {
			return 0
		}
		if n := len(numericEscape().FindString(text)); n > 0 {
			return n
		}
		// Outside a program's strings it is as likely a part of a path, as in `C:\temp`.
		if strings.IndexByte("nrtbsdw", text[0]) >= 0 && (s.program || len(text) > 1 && !isLower(text[1])) {
			return 1
		}
	}
	return 0
}

var numericEscape = lazy.Regexp(`^(?:x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|[0-7]{3})`)

// isEncoded reports whether a run is data such as base64: long, and changing between
// digits, capitals and small letters as often as random text does, and no name.
func isEncoded(run string) bool {
	// A shorter one may be an id that code refers to.
	const shortest = 40
	if len(run) < shortest || strings.Contains(run, ".") || strings.Count(run, "_") > 2 {
		return false
	}
	changes, capitals := 0, 0
	for i := 1; i < len(run); i++ {
		if isDigit(run[i]) != isDigit(run[i-1]) || isUpper(run[i]) != isUpper(run[i-1]) {
			changes++
		}
		if isUpper(run[i]) {
			capitals++
		}
	}
	// Encoded text changes at about every other place and has four capitals in ten,
	// far more than a name. A hash has letters of one case.
	return 5*changes > 2*len(run) && 10*capitals > 3*len(run) &&
		strings.ContainsAny(run, "0123456789") && strings.ToUpper(run) != run
}

// isTicket reports whether a run of a changelog is the number of an issue or a pull request.
func (s *scanner) isTicket(start, end int) bool {
	number := strings.TrimRight(s.text[start:end], ".")
	for _, folder := range []string{"/issues/", "/pull/"} {
		number = strings.TrimPrefix(number, folder)
	}
	if strings.Trim(number, "0123456789") != "" {
		return false
	}
	return s.text[start] == '/' || strings.HasSuffix(s.text[:start], "#")
}

// longestNotice is how far into a program the notice of its licence may reach.
const longestNotice = 2000

var (
	notice     = lazy.Regexp(`^[^\pL]*(?:Copyright|Licensed |SPDX-|@license)`)
	noticeLine = lazy.Regexp(`Copyright|[Ll]icen[cs]e[ds]?\b|LICEN[CS]E\b`)
)

// scanOutsideNotice reads a region, less the lines of a program's opening comments
// that give its copyright and licence.
func (s *scanner) scanOutsideNotice(start, end int, m mode) {
	if m == code && !s.pastNotice {
		opening := strings.TrimSpace(s.text[start:end])
		s.pastNotice = opening != "" && opening != "<?php" && opening != "\ufeff"
	}
	if !s.program || s.pastNotice || m != prose || start > longestNotice {
		s.scan(start, end, m)
		return
	}
	for line := range strings.Lines(s.text[start:min(end, longestNotice)]) {
		if !strings.HasSuffix(line, "\n") && start+len(line) < end {
			break
		}
		s.inNotice = s.inNotice || notice().MatchString(line)
		if !s.inNotice || !noticeLine().MatchString(line) {
			s.scan(start, start+len(line), m)
		}
		start += len(line)
	}
	s.scan(start, end, m)
}

// isCharacterRange reports whether a hyphenated run is as in "[a-zA-Z0-9]".
func isCharacterRange(run string) bool {
	run = strings.Trim(run, "-_.")
	for len(run) >= len("a-z") && run[1] == '-' && word.IsByte(run[0]) && run[2] > run[0] {
		run = strings.TrimLeft(run[len("a-z"):], "_")
	}
	return run == ""
}
