package ledger

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"resident/internal/base/word"
	"resident/internal/base/wordset"
)

func isDigit(c byte) bool { return c-'0' < 10 }
func isLower(c byte) bool { return c-'a' < 26 }
func isUpper(c byte) bool { return c-'A' < 26 }

// A shape is what a single word looks like.
type shape uint8

const (
	trivial     shape = iota // too short to matter: "i", "T", "42"
	lower                    // "send"
	capitalised              // "Flask", "GET"
	foreign                  // "größe", "名前"
	compound                 // "max_size", "maxSize", "sha256", "ENOENT"
	numeric                  // "404", "0xFF", "10ms"
	hexadecimal              // "3fa9c21"
)

func shapeOf(word string) shape {
	var digits, uppers, underscores, nonHex int
	ascii := true
	for i := range len(word) {
		switch c := word[i]; {
		case isLower(c):
			if c > 'f' {
				nonHex++
			}
		case isUpper(c):
			uppers++
		case isDigit(c):
			digits++
		case c == '_':
			underscores++
		default:
			ascii = false
		}
	}
	const shortestHash = 7 // git's default abbreviation
	n := len(word)
	switch {
	case n < 2 || underscores == n:
		return trivial
	case ascii && n >= shortestHash && nonHex+uppers+underscores == 0 && digits < n:
		return hexadecimal
	case isDigit(word[0]):
		if n < 3 {
			return trivial
		}
		return numeric
	case underscores > 0, digits > 0 && n > 3, uppers == n && n > 3 && word[0] == 'E':
		return compound
	case !ascii:
		return foreignShape(word)
	case uppers == 0:
		return lower
	case uppers+digits == n, uppers == 1 && isUpper(word[0]):
		return capitalised
	}
	return compound
}

func foreignShape(word string) shape {
	previous, _ := utf8.DecodeRuneInString(word)
	if unicode.IsMark(previous) {
		return trivial // the selector that follows an emoji
	}
	for _, r := range word {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			return compound
		}
		previous = r
	}
	return foreign
}

// nameKind tells the name of an error from any other name.
func nameKind(name string) Kind {
	last := name[strings.LastIndexAny(name, ".:")+1:]
	if len(last) < 4 || !isUpper(last[0]) {
		return Identifier
	}
	for _, suffix := range [...]string{"Error", "Exception", "Warning", "Fault", "Panic"} {
		if strings.HasSuffix(last, suffix) {
			return Error
		}
	}
	errno := last[0] == 'E' && strings.TrimFunc(last, func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) }) == ""
	if errno || strings.HasPrefix(last, "ERR_") || strings.HasPrefix(last, "Err") && isUpper(last[3]) {
		return Error
	}
	return Identifier
}

// extensions make a path of a word. They are not all that filetype knows, since
// "a.m" or "self.config" is more often something else.
var extensions = wordset.Of(`bash bat c cc cfg cjs conf cpp cs css csv cxx env go gradle h hpp htm html ini
	ipynb java js json jsx kt lock log lua md mjs php png proto py pyi rb rs rst scala scss sh sql svg
	swift toml ts tsx txt vue xml yaml yml`)

// pathLen returns how many leading bytes of a run are a path.
func pathLen(run string, m mode, closesTag bool) int {
	slashes := strings.Count(run, "/")
	if m == code && slashes == 0 && !strings.ContainsAny(run, `\-`) {
		return 0 // "response.json" is a field
	}
	if m != code && !closesTag && strings.ContainsFunc(run, unicode.IsLetter) && !strings.HasPrefix(run, "//") {
		rooted := run[0] == '/' || strings.HasPrefix(run, "./") || strings.HasPrefix(run, "../")
		if rooted || slashes > 1 || slashes == 1 && m != prose { // not "and/or"
			return len(run)
		}
	}
	for dot := strings.LastIndexByte(run, '.'); dot > 0; dot = strings.LastIndexByte(run[:dot], '.') {
		if end := word.End(run, dot+1); extensions.Has(run[dot+1 : end]) {
			return end
		}
	}
	return 0
}

// isHyphenatedName tells "--dry-run", "Content-Type" and "utf-8" from "well-known".
func isHyphenatedName(run string, m mode) bool {
	hyphen := strings.LastIndexByte(run, '-')
	if hyphen < 0 || strings.ContainsAny(run, `/\`) || strings.HasPrefix(run, "---") {
		return false
	}
	if hyphen == 0 {
		return false // a short flag or a negative number
	}
	if strings.HasPrefix(run, "--") {
		return len(run) > 3 && isLower(run[2])
	}
	if m != prose {
		return true
	}
	return strings.ContainsAny(run, "0123456789") || isUpper(run[0]) && isUpper(run[hyphen+1])
}

func hyphenatedKind(run string) Kind {
	switch {
	case strings.Trim(run, "0123456789.-") == "":
		return Number
	case len(run) == len("00000000-0000-0000-0000-000000000000") && strings.Trim(run, "0123456789abcdefABCDEF-") == "":
		return Hash
	}
	return Identifier
}
