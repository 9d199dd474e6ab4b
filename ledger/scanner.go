package ledger

import (
	"strings"
	"unicode/utf8"

	"resident/internal/base/word"
	"resident/internal/base/wordset"
)

// Longer strings are data, not names, and an agent would page them anyway.
const (
	maxAtomBytes = 300
	maxURLBytes  = 2048
)

// A scanner collects atoms in one pass. It reads runs, which are words joined
// by the punctuation of paths, and within a run chains, which are words joined
// by "." or "::".
type scanner struct {
	text  string
	seen  map[string]struct{}
	atoms []Atom
	// settings is set for a file of configuration.
	settings bool
	// unparsed is set for source in a language whose definitions are not read.
	unparsed bool
	// program is set for source code, and changelog for a project's history.
	program, changelog bool
	// builtins are the words of the file's language. It may be nil.
	builtins wordset.Set
	// inNotice says that the notice of a licence has started, and pastNotice that code has.
	inNotice, pastNotice bool
	// line is the number of the line that holds offset counted.
	line, counted int
	// resume is the end of a URL or run that reached past its region.
	resume int
}

var inRun = func() (t [256]bool) {
	for c := range t {
		t[c] = word.IsByte(byte(c)) || strings.ContainsRune(`./\-`, rune(c))
	}
	return t
}()

func (s *scanner) add(start, end int, kind Kind) {
	if end == start || end-start > maxAtomBytes && kind != URL || !word.IsBoundary(s.text, start) || !word.IsBoundary(s.text, end) {
		return
	}
	text := s.text[start:end]
	if _, ok := s.seen[text]; ok {
		return
	}
	s.seen[text] = struct{}{}
	if s.builtins != nil && s.builtins.Has(text) {
		return
	}
	if start > s.counted {
		s.line += strings.Count(s.text[s.counted:start], "\n")
		s.counted = start
	}
	s.atoms = append(s.atoms, Atom{Text: text, Line: s.line, Kind: kind})
}

// scan reads one region.
func (s *scanner) scan(start, end int, m mode) {
	text := s.text
	if m == literal {
		s.route(start+1, end-1)
	}
	for i := max(start, s.resume); i < end; {
		c := text[i]
		if c < utf8.RuneSelf && !inRun[c] {
			i++
			continue
		}
		runEnd, plain := s.runEnd(i, m)
		if runEnd == i {
			_, size := utf8.DecodeRuneInString(text[i:])
			i += size
			continue
		}
		if m != code || s.isPrompted(i) {
			s.command(i, runEnd, m)
		}
		switch {
		case strings.HasPrefix(text[runEnd:], "://"):
			runEnd = s.url(i, runEnd, m)
		case text[i:runEnd] == "git" && strings.HasPrefix(text[runEnd:], "@"):
			s.add(i, s.addressEnd(i, runEnd, m), URL)
		case m != code && isEncoded(text[i:runEnd]), s.changelog && s.isTicket(i, runEnd):
		case plain:
			s.word(i, runEnd, m)
		default:
			s.run(i, runEnd, m)
		}
		i, s.resume = runEnd, runEnd
	}
}

// runEnd returns the end of the run at i, and whether it is one ASCII word.
func (s *scanner) runEnd(i int, m mode) (end int, plain bool) {
	text, start := s.text, i
	for i < len(text) && word.IsByte(text[i]) {
		i++
	}
	ascii := i
	for i < len(text) {
		c := text[i]
		if inRun[c] {
			i++
			continue
		}
		if c == ':' && i > start && i+2 < len(text) && text[i+1] == ':' && word.IsByte(text[i+2]) {
			i += 2
			continue
		}
		if c < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if sc := word.ScriptOf(r); sc == word.None || sc == word.Unspaced && m == prose {
			break
		}
		i += size
	}
	return i, i == ascii
}

// run reads a run that holds punctuation or letters beyond ASCII.
func (s *scanner) run(start, end int, m mode) {
	text := s.text
	for s.program && m != code && (strings.HasSuffix(text[start:end], `\n`) || strings.HasSuffix(text[start:end], `\r`)) {
		end -= len(`\n`)
	}
	for end > start && (text[end-1] == '.' || text[end-1] == '-' || text[end-1] == '\\') {
		end--
	}
	run := text[start:end]
	if n := pathLen(run, m, start > 0 && text[start-1] == '<'); n > 0 && n <= maxAtomBytes {
		switch {
		case start > 0 && (text[start-1] == '~' || text[start-1] == '@'):
			s.add(start-1, start+n, Path)
		case start > 1 && text[start-1] == ':' && run[0] == '\\' && word.IsBoundary(text, start-2) && word.IsByte(text[start-2]):
			s.add(start-2, start+n, Path) // a drive letter
		default:
			s.add(start, start+n, Path)
		}
		if n == len(run) && m != code && end+1 < len(text) && text[end] == '@' && word.IsByte(text[end+1]) {
			pinned, _ := s.runEnd(end+1, m) // actions/checkout@v4
			s.add(start, start+len(strings.TrimRight(text[start:pinned], `.-\`)), Path)
		}
		if n == len(run) && m != code {
			return
		}
	} else if strings.Contains(run, `\`) && s.wordBefore(start) == "namespace" {
		s.add(start, end, Identifier) // as PHP writes one
	} else if m != code && isHyphenatedName(run, m) && !isCharacterRange(run) {
		s.add(start, end, hyphenatedKind(run))
	}
	for i := start; i < end; {
		chainEnd, parts := s.chainEnd(i, end)
		switch parts {
		case 0:
			_, size := utf8.DecodeRuneInString(text[i:])
			chainEnd = i + size
		case 1:
			s.word(i, chainEnd, m)
		default:
			s.chain(i, chainEnd, m)
		}
		i = chainEnd
	}
}

// chainEnd returns the end of the chain at i and how many names it joins.
func (s *scanner) chainEnd(i, limit int) (end, parts int) {
	text := s.text[:limit]
	for end = i; ; parts++ {
		next := i
		for n := word.End(text, next); n > next; n = word.End(text, next) {
			next = n // a name in code may mix scripts
		}
		if next == i {
			return end, parts
		}
		end = next
		switch {
		case strings.HasPrefix(text[end:], "."):
			i = end + 1
		case strings.HasPrefix(text[end:], "::"):
			i = end + 2
		default:
			return end, parts + 1
		}
	}
}

func (s *scanner) chain(start, end int, m mode) {
	switch chain := s.text[start:end]; {
	case chain == "e.g" || chain == "i.e" || chain == "E.g" || chain == "I.e":
	case len(chain) > maxAtomBytes:
		for from, to := range word.All(chain) {
			s.word(start+from, start+to, m)
		}
	case isDigit(chain[0]) || len(chain) > 1 && chain[0] == 'v' && isDigit(chain[1]):
		s.add(start, end, Number)
	default:
		s.add(start, end, nameKind(chain))
	}
}

func (s *scanner) word(start, end int, m mode) {
	text := s.text[start:end]
	if n := s.escapeLen(start, end, m); n > 0 {
		// A name that follows is no whole word of the text, so it keeps its escape.
		if n < len(text) && shapeOf(text[n:]) == compound {
			s.add(start-1, end, Identifier)
		}
		return
	}
	switch text {
	case "raise", "throw":
		s.thrown(start, end)
	case "HTTP", "exit":
		s.status(start, end)
	}
	shape := shapeOf(text)
	if shape <= capitalised && s.looksDeclared(start, end, m) {
		s.add(start, end, Identifier)
	}
	switch shape {
	case compound:
		s.add(start, end, nameKind(text))
	case hexadecimal:
		s.add(start, end, Hash)
	case numeric:
		if !s.isCell(start, end) {
			s.add(start, end, Number)
		}
	case capitalised:
		if m == code || m == literal || strings.HasPrefix(s.text[end:], "(") || s.isInterpolated(start) || m == config && s.isKey(start, end) || s.isVariable(start, end) {
			s.add(start, end, nameKind(text))
		}
	case foreign:
		if m == code || m == literal {
			s.add(start, end, Identifier)
		}
	case lower:
		if len(text) > 2 && (m == config || m == literal) && s.isKey(start, end) {
			s.add(start, end, Identifier)
		}
	}
}

// isKey reports whether a word is the name of a setting: it opens its line, or
// is quoted as in JSON that was saved on one line.
func (s *scanner) isKey(start, end int) bool {
	if s.settings && start > 0 && s.text[start-1] == '"' && strings.HasPrefix(s.text[end:], `":`) {
		return true
	}
	rest := strings.TrimPrefix(strings.TrimPrefix(s.text[end:], `"`), " ")
	if !hasAnyPrefix(rest, ":", "=", "?=", "+=") {
		return false
	}
	lead, ok := s.lead(start)
	return ok && strings.Trim(lead, `- "`) == ""
}

// isInterpolated reports whether a word opens the code within a string, as in
// "${Name}", "#{Name}" or "\(Name)".
func (s *scanner) isInterpolated(start int) bool {
	return strings.HasSuffix(s.text[:start], "{") || strings.HasSuffix(s.text[:start], `\(`)
}

// isVariable reports whether a word in capitals is a shell's variable or a signal.
func (s *scanner) isVariable(start, end int) bool {
	before, word := strings.TrimSuffix(s.text[:start], "{"), s.text[start:end]
	return isUpper(word[1]) && (strings.HasSuffix(before, "$") || strings.HasPrefix(word, "SIG") && len(word) >= len("SIGHUP"))
}

// lead returns what stands between the indentation and i, if that is short.
func (s *scanner) lead(i int) (string, bool) {
	const longestLead = 80
	from := max(0, i-longestLead)
	n := strings.LastIndexByte(s.text[from:i], '\n')
	if n < 0 && from > 0 {
		return "", false
	}
	return strings.TrimLeft(s.text[from+n+1:i], " \t"), true
}
