package ledger

import (
	"strings"

	"resident/internal/base/word"
	"resident/internal/base/wordset"
)

// A parser misses definitions in a region that it cannot read, and some
// languages have no parser. So a plain word is also kept if it looks declared,
// which is judged without one.

var (
	// declaring words are followed by a new name in every language that has them.
	declaring = wordset.Of("alias class def defmacro defmodule defp fn fun func function interface macro module namespace package sub trait")
	// mayDeclare words are as often followed by a local or by a type in use.
	mayDeclare = wordset.Of(`and cdef contract cpdef data define defmethod defmulti defn defprotocol defrecord defstruct
		defun defvar entity enum event exception external iterator let library method mixin modifier ns object proc procedure
		program property rec record struct subroutine task template type union val`)
	// keywords stand where a name might, and are none.
	keywords = wordset.Of(`and as assert async await begin case catch class const def defer do elif else elseif end except extends
		final fn for foreach from fun func function go guard if implements in instanceof is let lock loop match new not of open or
		override private protected public range rec return select sizeof static struct switch synchronized then throw try typeof
		unless until using val var void when where while with yield`)
)

// looksDeclared reports whether a word stands as the name in a declaration does.
func (s *scanner) looksDeclared(start, end int, m mode) bool {
	name, rest := s.text[start:end], s.text[end:]
	if isDigit(name[0]) || name[0] == '_' {
		return false
	}
	var declared bool
	switch {
	case m == code || m == config:
		declared = s.declaredInCode(start, end) || s.unparsed && s.mayBeDeclared(start, end)
	case hasAnyPrefix(rest, "(", " {", " do\n", " do\r", ", do:", "?(", "!("):
		// A sample of code in a string or a comment.
		declared = declaring.Has(s.wordBefore(start))
	}
	return declared && !keywords.Has(name)
}

func (s *scanner) declaredInCode(start, end int) bool {
	previous := s.wordBefore(start)
	if previous != "" && declaring.Has(previous) {
		return true
	}
	switch rest := s.text[end:]; {
	case strings.HasPrefix(rest, "("):
		return s.opensSignature(start, end)
	case hasAnyPrefix(rest, " {", " : ", " struct", " interface"):
		return previous == "struct" || previous == "enum" || previous == "union" || previous == "type"
	case strings.HasPrefix(rest, ";"): // the end of an alias or a typedef
		return previous == "as" && isUpper(s.text[start]) || strings.HasSuffix(s.text[:start], "\n} ")
	case strings.HasPrefix(rest, " = {"): // an object, which JavaScript uses as a module
		return previous == "const" || previous == "let" || previous == "var"
	default:
		return hasAnyPrefix(rest, " :: ", " = function", " = lambda")
	}
}

// mayBeDeclared is for a language without definitions, in which any name that is
// called, or that starts an unindented line, may be one.
func (s *scanner) mayBeDeclared(start, end int) bool {
	rest, previous := s.text[end:], strings.ToLower(s.wordBefore(start))
	opensLine := start == 0 || s.text[start-1] == '\n'
	return hasAnyPrefix(rest, "(", " (") || declaring.Has(previous) || mayDeclare.Has(previous) || opensLine && hasAnyPrefix(rest, ":", " :", " =")
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if s != "" && s[0] == prefix[0] && strings.HasPrefix(s, prefix) {
			return true
		}
	}
	return false
}

// wordBefore returns the word that one space parts from offset i, if it is no member of another.
func (s *scanner) wordBefore(i int) string {
	if i < 2 || s.text[i-1] != ' ' {
		return ""
	}
	end := i - 1
	if c := s.text[end-1]; c == '*' || c == '-' { // "function*", "defn-"
		end--
	}
	start := end
	for start > 0 && word.IsByte(s.text[start-1]) {
		start--
	}
	if start > 0 && s.text[start-1] == '.' {
		return ""
	}
	return s.text[start:end]
}

// opensSignature reports whether a name stands as in "static int name(int n) {":
// after nothing but a type, and before parameters and a body.
func (s *scanner) opensSignature(start, end int) bool {
	const longestParameters = 240
	rest := s.text[end:min(len(s.text), end+longestParameters)]
	_, after, closed := strings.Cut(rest, ")")
	if !closed || !hasAnyPrefix(strings.TrimLeft(after, " \t\r\n"), "{", "const {", "throws ") {
		return false
	}
	lead, ok := s.lead(start)
	if !ok || strings.ContainsAny(lead, "=(){}!|;.") || strings.Count(rest[:len(rest)-len(after)], "(") > 1 {
		return false
	}
	switch lead[:word.End(lead, 0)] {
	case "if", "else", "for", "while", "switch", "match", "return", "case", "guard", "new":
		return false
	}
	return true
}
