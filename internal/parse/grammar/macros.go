package grammar

import "bytes"

// isMacroName reports whether a word is spelled as macros are: in capitals, and
// longer than a template's parameter or a short type such as FILE.
func isMacroName(word []byte) bool {
	const shortest = 5
	for _, b := range word {
		if b != '_' && (b < 'A' || b > 'Z') && (b < '0' || b > '9') {
			return false
		}
	}
	return len(word) >= shortest && word[0] > '9'
}

// maxMacroTokens bounds the search for the end of a macro's arguments.
const maxMacroTokens = 256

// A cScanner looks at the tokens around a macro.
type cScanner struct {
	text   []byte
	tokens []cToken
	// classes holds the names of those defined so far.
	classes map[string]bool
}

func (s cScanner) kind(i int) byte {
	if i < 0 || i >= len(s.tokens) {
		return ';'
	}
	return s.tokens[i].kind
}

func (s cScanner) spelling(i int) []byte {
	if s.kind(i) != cWord {
		return nil
	}
	return s.text[s.tokens[i].start:s.tokens[i].end]
}

func (s cScanner) is(i int, words string) bool { return listed(words, string(s.spelling(i))) }

func (s cScanner) among(i int, kinds string) bool {
	return bytes.IndexByte([]byte(kinds), s.kind(i)) >= 0
}

// skipArguments returns the token after the parentheses that open at i, or i.
func (s cScanner) skipArguments(i int) int {
	for end, depth := i, 0; s.kind(i) == '(' && end < min(i+maxMacroTokens, len(s.tokens)); end++ {
		switch s.kind(end) {
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return end + 1
			}
		}
	}
	return i
}

// blankMacros blanks each macro, with its arguments, that stands in a
// declaration where the grammar allows no name.
func blankMacros(text []byte, tokens []cToken) {
	s := cScanner{text, tokens, map[string]bool{}}
	// first and previous are tokens of the current statement that were not blanked.
	first, previous, depth, expression := 0, -1, 0, false
	for i := 0; i < len(tokens); i++ {
		switch tokens[i].kind {
		case ';', '{', '}':
			first, depth, expression = i+1, 0, false
		case '(':
			depth++
		case ')':
			depth--
		case '=':
			expression = expression || depth == 0 && string(s.spelling(first)) != "template"
		case cWord:
			if depth != 0 || expression {
				break
			}
			if next := s.blankAt(i, previous, first); next > i {
				if first == i {
					first = next
				}
				i = next - 1
				continue
			}
			if string(s.spelling(i)) == "template" {
				first = i
			}
			if s.among(i+1, "{:<") && s.is(previous, "class struct") {
				s.classes[string(s.spelling(i))] = true
			}
		}
		previous = i
	}
}

// blankAt blanks the word at i if it is such a macro. It returns the first token
// that it left.
func (s cScanner) blankAt(i, previous, first int) int {
	capitals := isMacroName(s.spelling(i))
	if !capitals && i != first {
		return i
	}
	next := s.skipArguments(i + 1)
	called, parameter := next > i+1, false
	switch {
	case !capitals:
		// A call that lacks its semicolon generates declarations.
		if !called || !s.is(next, "static extern typedef template namespace") {
			return i
		}
	case s.is(first, "return case typedef"):
		return i
	case s.is(previous, "if"):
		// It expands to "constexpr", and the parentheses are the condition.
		next = i + 1
	case called && s.is(first, "template") && s.among(previous, "<,") && s.among(next, ">,"):
		parameter = true
	case !s.superfluous(previous, next, called):
		return i
	}
	macro := s.text[s.tokens[i].start:s.tokens[next-1].end]
	blank(macro)
	if parameter {
		copy(macro, "int")
	}
	return next
}

// superfluous reports whether a declaration is whole without the macro that
// stands between two tokens.
func (s cScanner) superfluous(previous, next int, called bool) bool {
	switch {
	case s.kind(previous) == ')', s.is(previous, "noexcept override"), s.is(previous, "const") && s.kind(previous-1) == ')':
		// It follows a function's parameters.
		return s.among(next, "{;:-=a")
	case s.is(previous, "class struct union enum"):
		return s.kind(next) == cWord && (s.among(next+1, "{:<") || s.is(next+1, "final") || s.is(previous, "class") && !s.is(next, "final"))
	case s.kind(next) == '~':
		return s.among(previous, ";{}:") || s.is(previous, "virtual inline")
	case s.kind(next) != cWord:
		// It closes a scope, as END_NAMESPACE does.
		return s.among(previous, ";}") && (s.kind(next) == '}' || next == len(s.tokens))
	case s.is(next, "template namespace using typedef class struct enum union extern static inline explicit friend virtual operator public protected private"):
		return true
	case s.kind(previous) == '*', s.is(previous, "void char short int long float double bool auto"):
		// It stands between a type and a name, as a calling convention does.
		return !called || s.kind(next+1) == '('
	case called && isMacroName(s.spelling(next)), s.kind(next+1) == '(' && s.classes[string(s.spelling(next))]:
		// Another macro follows, or a constructor.
		return true
	}
	if s.is(next, "const volatile") {
		next++
	}
	// A type and a name follow, so the macro is not the type.
	return s.kind(next) == cWord && s.among(next+1, "a*&<:")
}
