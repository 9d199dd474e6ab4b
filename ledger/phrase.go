package ledger

import (
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"resident/internal/base/word"
	"resident/internal/base/wordset"
)

// thrown keeps "raise X" and "throw new X" together: apart, the name does not
// tell an agent that this is where the error starts.
func (s *scanner) thrown(start, end int) {
	rest, ok := strings.CutPrefix(s.text[end:], " ")
	if !ok {
		return
	}
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "new "), `\`)
	name := len(s.text) - len(rest)
	nameEnd, parts := s.chainEnd(name, min(len(s.text), name+maxAtomBytes))
	if parts == 0 {
		return
	}
	last := name + strings.LastIndexAny(s.text[name:nameEnd], ".:") + 1
	if isUpper(s.text[last]) || parts > 1 && strings.HasPrefix(s.text[nameEnd:], "(") {
		s.add(start, nameEnd, Error)
	}
}

// status reads "HTTP 404", "exit 1" and "exit code 1".
func (s *scanner) status(start, end int) {
	rest, ok := strings.CutPrefix(s.text[end:], " ")
	if !ok {
		return
	}
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "code "), "status ")
	if n := word.End(rest, 0); n > 0 && isDigit(rest[0]) {
		s.add(start, len(s.text)-len(rest)+n, Error)
	}
}

// isCell reports whether a word is one of a row of small whole numbers between
// commas. Such a table is data: listing its cells would cost as much as showing it.
func (s *scanner) isCell(start, end int) bool {
	// A call has fewer numbers in a row, and a longer number is an id. The reach
	// holds a whole row, with padding.
	const shortestRow, longestCell, reach = 8, 6, 96
	isInteger := func(cell string) bool {
		return cell != "" && len(cell) <= longestCell && strings.Trim(cell, "0123456789") == ""
	}
	if !isInteger(s.text[start:end]) {
		return false
	}
	cells := 1
	for rest, ok := strings.CutPrefix(s.text[end:min(len(s.text), end+reach)], ","); ok; cells++ {
		rest = strings.TrimLeft(rest, " ")
		n := word.End(rest, 0)
		if !isInteger(rest[:n]) {
			break
		}
		rest, ok = strings.CutPrefix(rest[n:], ",")
	}
	for rest := s.text[max(0, start-reach):start]; ; cells++ {
		cell, ok := strings.CutSuffix(strings.TrimRight(rest, " "), ",")
		rest = strings.TrimRight(cell, "0123456789")
		if !ok || !isInteger(cell[len(rest):]) {
			return cells >= shortestRow
		}
	}
}

// programs open a shell command even without a prompt.
var programs = wordset.Of(`apt apt-get brew bundle cargo cd cmake composer conda curl docker docker-compose
	dotnet gem git go gradle helm kubectl make mvn npm npx pip pip3 pipx pnpm poetry pytest python
	python3 rake sudo terraform tox uv wget yarn`)

// command reads the shell command that the run from start to end opens, if it
// opens one: after a prompt, or as a known program at the start of a code span
// or of a script's line.
func (s *scanner) command(start, end int, m mode) {
	text := s.text
	prompted := s.isPrompted(start)
	if !prompted && (m == prose || end == len(text) || text[end] != ' ' || !programs.Has(text[start:end])) {
		return
	}
	stops := "\n\r"
	if start > 0 && text[start-1] == '`' || start > 2 && prompted && text[start-3] == '`' {
		stops += "`"
	} else if lead, ok := s.lead(start); !ok || !opensCommand(lead) {
		return
	}
	line := text[start:min(len(text), start+maxAtomBytes+1)]
	if n := strings.IndexAny(line, stops); n >= 0 {
		line = line[:n]
	}
	line = strings.TrimRight(line, " \t\\")
	if !strings.ContainsFunc(line, isControl) && (prompted || !strings.HasPrefix(text[end:], " =")) {
		s.add(start, start+len(line), Command)
	}
}

func (s *scanner) isPrompted(i int) bool { return strings.HasSuffix(s.text[:i], "$ ") }

func opensCommand(lead string) bool {
	// Variables may be set first, as in "CGO_ENABLED=0 go build".
	for strings.HasSuffix(lead, " ") {
		last := strings.LastIndexByte(lead[:len(lead)-1], ' ') + 1
		if name, _, ok := strings.Cut(lead[last:], "="); !ok || name == "" || name != strings.ToUpper(name) {
			break
		}
		lead = lead[:last]
	}
	switch strings.TrimLeft(lead, "-#/*>@ \t") {
	case "", "$ ", "run: ", "RUN ", "script: ", "command: ":
		return true
	}
	return false
}

func isControl(r rune) bool { return r < ' ' && r != '\t' || r == 0x7f }

// url reads the address whose scheme ends the run from start to colon.
func (s *scanner) url(start, colon int, m mode) int {
	scheme := colon
	for scheme > start && word.IsByte(s.text[scheme-1]) {
		scheme--
	}
	s.run(start, scheme, m)
	end := s.addressEnd(scheme, colon+len("://"), m)
	if end > colon+len("://") {
		s.add(scheme, end, URL)
	}
	return max(end, colon+1)
}

// addressEnd returns the end of the address that opens at start and reaches at least from.
// A bracket belongs to it only as one of a pair.
func (s *scanner) addressEnd(start, from int, m mode) int {
	end, open := from, 0
	for end < len(s.text) && end-start < maxURLBytes {
		r, size := utf8.DecodeRuneInString(s.text[end:])
		switch r {
		case '(', '[':
			open++
		case ')', ']':
			open--
		}
		// In prose a symbol is an arrow or a border. In a string it is part of the address.
		foreignStop := r >= utf8.RuneSelf && word.ScriptOf(r) == word.None && (m != literal || r == utf8.RuneError || !unicode.IsSymbol(r))
		if r <= ' ' || r == 0x7f || open < 0 || strings.ContainsRune("\"'`<>", r) || foreignStop {
			break
		}
		end += size
	}
	return start + len(strings.TrimRight(s.text[start:end], ".,;:([{}"))
}

// route reads a string that is a file's path with brackets in it, as web
// frameworks write them: "app/(auth)/[id].tsx".
func (s *scanner) route(start, end int) {
	if end <= start || end-start > maxAtomBytes {
		return
	}
	text := s.text[start:end]
	if strings.Contains(text, "/") && strings.ContainsAny(text, "[(") && extensions.Has(strings.TrimPrefix(path.Ext(text), ".")) &&
		!strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || !inRun[r] && !strings.ContainsRune("[]()@", r) }) {
		s.add(start, end, Path)
	}
}
