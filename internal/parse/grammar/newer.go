package grammar

import (
	"bytes"
	"regexp"

	"resident/internal/base/lazy"
)

// These are for [Grammar.Prepare]. Each overwrites syntax that is newer than the
// grammar with older syntax that declares the same names.

// eachLineWith calls visit on the rest of text from the start of each line that
// holds hint, if pattern matches there, with the offsets of its groups.
func eachLineWith(text []byte, hint string, pattern *regexp.Regexp, visit func(rest []byte, groups []int)) {
	const longestHeader = 400
	for at := 0; ; {
		n := bytes.Index(text[at:], []byte(hint))
		if n < 0 {
			return
		}
		rest := text[at+bytes.LastIndexByte(text[at:at+n], '\n')+1:]
		at = after(text, at+n, "\n")
		if groups := pattern.FindSubmatchIndex(rest[:min(len(rest), longestHeader)]); groups != nil {
			visit(rest, groups)
		}
	}
}

// overwrite replaces text with a word that fits its first line, and spaces.
func overwrite(text []byte, word string) {
	blank(text)
	copy(text, word)
}

var kotlinContext = lazy.Regexp(`^[ \t]*(?:\w+ +)*(context\((?:[^()]|\([^()]*\))*\))\s*[@a-z]`)

// PrepareKotlin handles context parameters, functional interfaces, and strings
// such as $$"""…""" in which one dollar sign is text.
func PrepareKotlin(text []byte) {
	SpellInASCII(text)
	eachLineWith(text, "context(", kotlinContext(), func(rest []byte, groups []int) {
		overwrite(rest[groups[2]:groups[3]], "inline")
	})
	for at := range occurrences(text, "fun interface ") {
		blank(text[at : at+len("fun")])
	}
	for at := 0; ; {
		n := bytes.Index(text[at:], []byte(`$$"`))
		if n < 0 {
			return
		}
		start, quote := at+len(bytes.TrimRight(text[at:at+n], "$")), at+n+len("$$")
		at = quote + 1
		// Otherwise the dollar signs end a string.
		if start == 0 || bytes.IndexByte([]byte(" \t\n(=,"), text[start-1]) < 0 || bytes.IndexByte([]byte("),\n"), text[min(at, len(text)-1)]) >= 0 {
			continue
		}
		if bytes.HasPrefix(text[quote:], []byte(`"""`)) {
			at = after(text, quote+len(`"""`), `"""`)
		} else {
			at = literalEnd(text, at, '"')
		}
		for i := start; i < at; i++ {
			if text[i] == '$' {
				text[i] = ' '
			}
		}
	}
}

var csharpExtension = lazy.Regexp(`^[ \t]*(extension\s*[(<][^{;=]*)\{`)

// PrepareCSharp makes a class without a name of each block of extension members.
func PrepareCSharp(text []byte) {
	SpellInASCII(text)
	eachLineWith(text, "extension", csharpExtension(), func(rest []byte, groups []int) {
		overwrite(rest[groups[2]:groups[3]], "class _")
	})
}

var swiftMacro = lazy.Regexp(`^[ \t]*(?:@\w+(?:\(.*\))? +|public +|package +|internal +)*(macro) +\w+[<(](?:[^={}]|=[^{}#]*\))*?(=\s*#\w+(?:\([^()]*\))?)`)

// PrepareSwift makes a function of each macro.
func PrepareSwift(text []byte) {
	eachLineWith(text, "macro ", swiftMacro(), func(rest []byte, groups []int) {
		overwrite(rest[groups[2]:groups[3]], "func")
		expansion := rest[groups[4]:groups[5]]
		overwrite(expansion, "{")
		expansion[len(expansion)-1] = '}'
	})
}

var (
	phpHooks      = lazy.Regexp(`^[ \t]*(?:\w+ +)*?(?:public|protected|private|var)\b[^;{=]*?\$\w+(?: *=[^;{]*?)?\s*(\{)\s*(?:/[/*].*\s*|\*.*\s*|#\[.*\s*)*(?:final +)?&?[gs]et\b`)
	phpVisibility = lazy.Regexp(`^[ \t]*(?:\w+ +)*?(?:((?:public|protected) +)?(?:public|protected|private))(\(set\))`)
)

// PreparePHP takes the hooks off each property, and the "(set)" off its visibility.
func PreparePHP(text []byte) {
	eachLineWith(text, "(set)", phpVisibility(), func(rest []byte, groups []int) {
		blank(rest[groups[4]:groups[5]])
	})
	if !hasHook(text) {
		return
	}
	eachLineWith(text, "$", phpHooks(), func(rest []byte, groups []int) {
		hooks := rest[groups[2]:]
		end := blockEnd(hooks[:min(len(hooks), smallCode)])
		if end == 0 {
			return
		}
		blank(hooks[:end])
		// A parameter of a constructor takes no semicolon.
		if next := bytes.TrimLeft(hooks[end:], " \t\n"); !bytes.HasPrefix(next, []byte(",")) && !bytes.HasPrefix(next, []byte(")")) {
			hooks[end-1] = ';'
		}
	})
}

// hasHook reports whether "get" or "set" stands anywhere as it does in a hook.
func hasHook(text []byte) bool {
	for at := range occurrences(text, "et") {
		if at < 2 || text[at-1] != 'g' && text[at-1] != 's' || bytes.IndexByte([]byte(" \t{&"), text[at-2]) < 0 ||
			bytes.HasSuffix(text[:at-1], []byte("function ")) {
			continue
		}
		if rest := bytes.TrimLeft(text[at+len("et"):], " \t\n"); len(rest) > 0 && bytes.IndexByte([]byte("{=;("), rest[0]) >= 0 {
			return true
		}
	}
	return false
}

// blockEnd returns the offset after the brace that closes the one at the start of text, or 0.
func blockEnd(text []byte) int {
	for at, depth := 0, 0; at < len(text); at++ {
		switch text[at] {
		case '"', '\'':
			at = literalEnd(text, at+1, text[at]) - 1
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
	return 0
}
