package grammar

import (
	"bytes"
	"unicode"
)

// rewriteDeclarations overwrites, outside functions, the declarations that only a
// macro or a dialect makes valid. It returns the tokens that are left, and the
// true name of each function that it gave a stand-in.
func rewriteDeclarations(text []byte, tokens []cToken) (kept []cToken, renamed map[Span]name) {
	s := cScanner{text: text, tokens: tokens}
	renamed, kept = map[Span]name{}, make([]cToken, 0, len(tokens))
	var body functionBody
	exported := 0 // the braces that are open from an "export {" on
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		body.track(t.kind, text, tokens, i-1)
		switch {
		case t.kind == '{' && exported > 0:
			exported++
		case t.kind == '}' && exported > 1:
			exported--
		case t.kind == '}' && exported == 1:
			text[t.start], exported = ' ', 0
		case s.kind(i+1) == '{' && s.is(i, "export"):
			blank(text[t.start:tokens[i+1].end])
			exported = 1
			i++
			continue
		}
		if t.kind != cWord || body.open() {
			kept = append(kept, t)
			continue
		}
		if next := s.dialectEnd(i); next > i {
			if words := text[t.start:tokens[next-1].end]; words[0] == 'U' {
				commentOut(words) // Unreal's annotations
			} else {
				blank(words)
			}
			i = next - 1
			continue
		}
		kept = append(kept, t)
		if s.kind(i+1) == ':' && s.kind(i+2) != ':' && s.among(i-1, ";{}a)") && s.is(i, "signals Q_SIGNALS") {
			overwrite(s.spelling(i), "public")
		}
		if s.kind(i+1) != '(' || s.simplifyPointer(i) || !isCapitals(s.spelling(i)) {
			continue
		}
		next := s.skipArguments(i + 1)
		macro := text[t.start:tokens[next-1].end]
		if defined, ok := s.definedByMacro(i, next); ok {
			// The stand-in keeps the closing parenthesis, and so the lines.
			overwrite(macro, "T f(")
			macro[len(macro)-1] = ')'
			renamed[Span{uint32(t.start + 2), uint32(t.start + 3)}] = defined
			kept[len(kept)-1].end, i = t.start+1, next-2
		} else if s.standsForType(i, next) {
			overwrite(macro, "int")
			kept[len(kept)-1].end, i = t.start+int32(len("int")), next-1
		}
	}
	return kept, renamed
}

// simplifyPointer reports whether the word at i is the type in "T (*name)(int)" or "T (WINAPI *name)(int)".
// The grammars take the first for a call and stumble on the second, so it leaves "int (*name)(int)".
func (s cScanner) simplifyPointer(i int) bool {
	star := i + 2
	if convention := s.spelling(star); isCapitals(convention) || bytes.HasPrefix(convention, []byte("__")) {
		star++
	}
	if s.kind(star) != '*' || s.kind(star+1) != cWord || !s.among(s.skipArguments(i+1), "([") || s.is(i, "decltype sizeof typeof") {
		return false
	}
	if star > i+2 {
		blank(s.spelling(i + 2))
	}
	if s.among(i-1, ";{}") && len(s.spelling(i)) >= len("int") {
		overwrite(s.spelling(i), "int")
	}
	return true
}

// commentOut makes a comment of text, which so stays with the declaration after it.
func commentOut(text []byte) {
	blank(text)
	if end := len(text) - len("*/"); end >= len("/*") && text[end] != '\n' && text[1] != '\n' {
		copy(text, "/*")
		copy(text[end:], "*/")
	}
}

// A functionBody follows whether the tokens so far end within a function.
type functionBody struct{ depth int }

func (b *functionBody) open() bool { return b.depth > 0 }

// track notes a token of some kind, which follows the one at previous.
func (b *functionBody) track(kind byte, text []byte, tokens []cToken, previous int) {
	switch kind {
	case '{':
		s := cScanner{text: text, tokens: tokens}
		if b.depth > 0 || s.kind(previous) == ')' || s.is(previous, "const noexcept override") {
			b.depth++
		}
	case '}':
		b.depth = max(0, b.depth-1)
	}
}

// isCapitals is like isMacroName, but lets in short names such as VAR and TEST.
func isCapitals(word []byte) bool {
	return len(word) >= len("VAR") && word[0] >= 'A' && word[0] <= 'Z' && !bytes.ContainsFunc(word, func(r rune) bool { return r >= 'a' })
}

// dialectEnd returns the token after the words at i that the grammars do not
// know and that declare nothing, or i: those of C++20's modules, Qt and Unreal.
func (s cScanner) dialectEnd(i int) int {
	switch string(s.spelling(i)) {
	case "export":
		if s.among(i-1, ";{}") && s.among(i+1, "a[") {
			if s.is(i+1, "module import") {
				return s.dialectEnd(i + 1)
			}
			return i + 1
		}
	case "module", "import":
		for end := i + 1; (s.among(i-1, ";}") || s.is(i-1, "export")) && end < min(i+maxMacroTokens, len(s.tokens)); end++ {
			if s.kind(end) == ';' {
				return end + 1
			}
			if !s.among(end, `a.:<>/"`) {
				break
			}
		}
	case "slots", "Q_SLOTS":
		if s.kind(i+1) == ':' && s.is(i-1, "public protected private") {
			return i + 1
		}
	case "Q_OBJECT", "Q_GADGET":
		return i + 1
	case "UPROPERTY", "UFUNCTION", "UCLASS", "USTRUCT", "UENUM", "UINTERFACE", "UMETA", "UPARAM", "Q_PROPERTY", "Q_ENUM",
		"GENERATED_BODY", "GENERATED_UCLASS_BODY", "GENERATED_USTRUCT_BODY":
		return s.skipArguments(i + 1)
	}
	return i
}

// definedByMacro returns the name of a function whose whole signature is the
// macro from i to next: "TEST(Suite, Name) {" or "PHP_FUNCTION(name) {".
func (s cScanner) definedByMacro(i, next int) (name, bool) {
	macro := s.spelling(i)
	span := func(i int) Span { return Span{uint32(s.tokens[i].start), uint32(s.tokens[i].end)} }
	// The stand-in takes four bytes, which must be on one line.
	fits := len(macro) >= len("T f(")
	// A first argument of two words is the parameter of a constructor.
	if !fits || s.kind(next) != '{' || !s.among(i-1, ";{}") && !s.is(i-1, "static") ||
		s.kind(i+2) != cWord || !s.among(i+3, ",)") || s.is(i+2, "void int") || s.spelling(i + 2)[0] <= '9' {
		return name{}, false
	}
	if bytes.ContainsFunc(s.spelling(i+2), unicode.IsSpace) || bytes.ContainsFunc(s.spelling(i+4), unicode.IsSpace) {
		return name{}, false
	}
	has := func(part string) bool { return bytes.Contains(macro, []byte(part)) }
	if s.kind(i+4) == cWord && s.among(i+5, ",)") && !has("BOOST") && (has("TEST") || has("METHOD") || has("BENCHMARK")) {
		return name{span(i + 4), span(i + 2)}, true
	}
	return name{Span: span(i + 2)}, true
}

// standsForType reports whether the macro from i to next is the type of the name
// that follows it, as in "FUNC(void, CODE) Step(VAR(int, AUTO) n)".
func (s cScanner) standsForType(i, next int) bool {
	opens := s.among(i-1, ";{}(,") || s.is(i-1, "static extern const inline typedef STATIC")
	if next == i+1 || !opens || s.kind(next) != cWord || !s.among(next+1, "(),;=[") {
		return false
	}
	return !isCapitals(s.spelling(next)) && !s.is(next, "void int char unsigned operator static_assert decltype return")
}
