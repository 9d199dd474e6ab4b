package grammar

import (
	"bytes"
	"slices"
)

// prepareC blanks what the C and C++ grammars cannot place, since they read text
// that no preprocessor has seen. One macro such as API in "class API Widget {"
// can cost them the rest of the file. Every byte keeps its offset.
//
// Of the branches that cannot be parsed together it keeps the given one, and it
// returns how many are worth a parse.
func prepareC(text []byte, branch int) (branches int, renamed map[Span]name) {
	tokens, branches, chosen := flattenConditionals(text, lexC(text), branch)
	if branch > 0 {
		tokens = keepDeclarationsAt(text, tokens, chosen)
	}
	tokens, renamed = rewriteDeclarations(text, tokens)
	blankMacros(text, tokens)
	return branches, renamed
}

// A cToken is a word, a literal, a whole directive or one byte of punctuation.
type cToken struct {
	start, end int32
	// kind is the punctuation itself, or one of those below.
	kind byte
}

const (
	cWord      = 'a'
	cLiteral   = '"'
	cDirective = '#'
)

func isWordByte(b byte) bool {
	return b == '_' || b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' || b >= 0x80
}

func lexC(text []byte) []cToken {
	const bytesPerToken = 6
	tokens := make([]cToken, 0, len(text)/bytesPerToken)
	for at := 0; at < len(text); {
		start, kind := at, text[at]
		at++
		switch {
		case kind <= ' ':
			continue
		case isWordByte(kind):
			// An apostrophe within a number separates digits.
			for at < len(text) && (isWordByte(text[at]) || text[at] == '\'' && kind <= '9') {
				at++
			}
			kind = cWord
		case kind == '/' && bytes.HasPrefix(text[at:], []byte("*")):
			at = after(text, at+1, "*/")
			continue
		case kind == '/' && bytes.HasPrefix(text[at:], []byte("/")):
			at = after(text, at, "\n")
			continue
		case kind == '"' && start > 0 && text[start-1] == 'R':
			delimiter := bytes.TrimSuffix(text[at:after(text[:min(at+maxRawDelimiter, len(text))], at, "(")], []byte("("))
			at = after(text, at, ")"+string(delimiter)+`"`)
		case kind == '"', kind == '\'':
			at, kind = literalEnd(text, at, kind), cLiteral
		case kind == cDirective:
			at = directiveEnd(text, at)
		}
		tokens = append(tokens, cToken{int32(start), int32(at), kind})
	}
	return tokens
}

// maxRawDelimiter is C++'s limit on the delimiter of a raw string, and its "(".
const maxRawDelimiter = 17

// after returns the offset past the next s, or the end of text.
func after(text []byte, at int, s string) int {
	if i := bytes.Index(text[at:], []byte(s)); i >= 0 {
		return at + i + len(s)
	}
	return len(text)
}

func literalEnd(text []byte, at int, quote byte) int {
	for ; at < len(text) && text[at] != '\n'; at++ {
		switch text[at] {
		case '\\':
			at++
		case quote:
			return at + 1
		}
	}
	return min(at, len(text))
}

// directiveEnd also blanks the comments in a directive, at which the grammars
// end a macro too early.
func directiveEnd(text []byte, at int) int {
	for at < len(text) && (text[at] != '\n' || text[at-1] == '\\') {
		switch {
		case text[at] == '"':
			at = literalEnd(text, at+1, '"')
		case bytes.HasPrefix(text[at:], []byte("//")):
			at = max(at+1, after(text, at, "\n")-1)
		case bytes.HasPrefix(text[at:], []byte("/*")):
			end := after(text, at+2, "*/")
			if bytes.IndexByte(text[at:end], '\n') < 0 {
				blank(text[at:end])
			}
			at = end
		default:
			at++
		}
	}
	return at
}

func blank(text []byte) {
	for i, b := range text {
		if b != '\n' {
			text[i] = ' '
		}
	}
}

// A conditional is an #if whose #endif has not been reached.
type conditional struct {
	// directives are the indexes of its #if, #elif and #else.
	directives []int
	// Brackets open at the #if, and at the end of its first branch.
	before, after int
	// broken says that it does not hold whole declarations.
	broken bool
	// listing says that it holds elements of a list, which may all be kept.
	listing bool
	// body is where the #if stands, and bodyAfter where its kept branch ends.
	body, bodyAfter functionBody
}

// flattenConditionals blanks the directives of each #if that starts or ends
// within a declaration, and all its branches but one. It returns the tokens of
// the code that is left, the most branches that such an #if has outside functions,
// and the offsets of the tokens in their branches of that number.
func flattenConditionals(text []byte, tokens []cToken, branch int) (code []cToken, branches int, chosen []int32) {
	var open []conditional
	var body functionBody
	depth, last := 0, -1
	kept := tokens[:0]
	for _, t := range tokens {
		kept = append(kept, t)
		switch t.kind {
		case '{', '(':
			depth++
		case '}', ')':
			depth--
		}
		if t.kind != cDirective {
			body.track(t.kind, text, kept, last)
			last = len(kept) - 1
			continue
		}
		between := last < 0 || endsDeclaration(text, kept, last)
		listing := last >= 0 && kept[last].kind == ','
		word := bytes.TrimLeft(text[t.start+1:t.end], " \t")
		simplifyCondition(word)
		if bytes.HasPrefix(word, []byte("if")) {
			open = append(open, conditional{directives: []int{len(kept) - 1}, before: depth, broken: !between, listing: listing, body: body})
			continue
		}
		ends := bytes.HasPrefix(word, []byte("endif"))
		if len(open) == 0 || !ends && !bytes.HasPrefix(word, []byte("el")) {
			continue
		}
		c := &open[len(open)-1]
		c.broken = c.broken || !between || depth != c.before
		c.listing = c.listing && listing && depth == c.before
		if len(c.directives) == 1 {
			c.after, c.bodyAfter = depth, body
		}
		c.directives, depth, body = append(c.directives, len(kept)-1), c.before, c.body
		if ends {
			depth, body = c.after, c.bodyAfter
			if c.declares(kept) {
				branches = max(branches, len(c.directives)-1)
				if branch > 0 && branch < len(c.directives)-1 {
					for _, t := range kept[c.directives[branch]:c.directives[branch+1]] {
						chosen = append(chosen, t.start)
					}
				}
			}
			kept = c.flatten(text, kept, branch)
			open = open[:len(open)-1]
			for last = min(last, len(kept)-1); last >= 0 && kept[last].kind == cDirective; {
				last--
			}
		}
	}
	code = kept[:0]
	for _, t := range kept {
		if t.kind != cDirective {
			code = append(code, t)
		}
	}
	return code, branches, chosen
}

// simplifyCondition makes "1" of the condition of an #if or #elif, in which the
// grammars reject much, such as __has_include(<a.h>).
func simplifyCondition(directive []byte) {
	for _, keyword := range []string{"if ", "elif "} {
		if condition, ok := bytes.CutPrefix(directive, []byte(keyword)); ok && len(condition) > 0 && condition[0] != '\n' {
			blank(condition)
			condition[0] = '1'
		}
	}
}

// declares reports whether a branch that flatten would blank may define a name.
func (c *conditional) declares(tokens []cToken) bool {
	return c.broken && !c.listing && !c.body.open() &&
		slices.ContainsFunc(tokens[c.directives[1]:], func(t cToken) bool { return t.kind == '(' || t.kind == '{' })
}

// flatten blanks what a broken conditional, which ends tokens, must lose.
func (c *conditional) flatten(text []byte, tokens []cToken, branch int) []cToken {
	if !c.broken {
		return tokens
	}
	for _, i := range c.directives {
		blank(text[tokens[i].start:tokens[i].end])
	}
	if c.listing {
		return tokens
	}
	if branch >= len(c.directives)-1 || !c.declares(tokens) {
		branch = 0
	}
	from, to := c.directives[branch], c.directives[branch+1]
	for _, dropped := range [][]cToken{tokens[c.directives[0]:from], tokens[to:]} {
		for _, t := range dropped {
			// A #define in another branch still defines its name.
			if t.kind != cDirective {
				blank(text[t.start:t.end])
			}
		}
	}
	return slices.Delete(tokens[:to], c.directives[0], from)
}

// endsDeclaration reports whether a declaration may start after token i. A macro
// such as BEGIN_NAMESPACE or DECLARE(x) is taken to be a whole one.
func endsDeclaration(text []byte, tokens []cToken, i int) bool {
	switch t := tokens[i]; t.kind {
	case ';', '{', '}', ':':
		return true
	case ')':
		before := text[max(0, t.start-longestLine):t.start]
		line := before[bytes.LastIndexByte(before, '\n')+1:]
		name, _, _ := bytes.Cut(bytes.TrimSpace(line), []byte("("))
		return isMacroName(name)
	default:
		return t.kind == cWord && isMacroName(text[t.start:t.end])
	}
}

// longestLine bounds the search for the start of a line that calls a macro.
const longestLine = 200
