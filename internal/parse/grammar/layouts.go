package grammar

import (
	"slices"
	"strings"
)

// The layouts of the languages whose bodies can be told from their indentation.
var (
	GoLayout = &Layout{starts: startsWith("func "), nests: startsWith("type ")}

	PythonLayout = &Layout{starts: startsWith("def ", "async def "), nests: startsWith("def ", "async def ", "class "), indented: true}

	RustLayout = &Layout{
		starts: startsWith("fn ", "pub fn ", "pub(crate) fn ", "pub(super) fn ", "async fn ", "pub async fn ", "pub const fn "),
		nests:  holds("fn ", "struct ", "enum ", "trait ", "type ", "macro_rules"),
	}

	PHPLayout = &Layout{
		starts: func(line string) bool { return isWordByte(line[0]) && strings.Contains(line, "function ") },
		nests:  holds("function ", "function(", "class ", "?>", "<<<"),
	}

	CLayout = &Layout{
		starts: startsSignature,
		confirms: func(header string) bool {
			// "struct tag *f()" is a function, unlike "struct tag : base<sizeof(T)>".
			returnsTag := strings.Contains(header, "*") && !strings.ContainsAny(header, ":<")
			return !strings.ContainsAny(header, `="#`) && !hasWord(header, "typedef", "namespace", "class") &&
				(returnsTag || !hasWord(header, "struct", "union", "enum"))
		},
		nests: func(line string) bool {
			if line[0] == '#' && strings.Contains(line, "define") || strings.HasPrefix(line, "using ") {
				return true
			}
			return (line[len(line)-1] != ';' || strings.Contains(line, "{") || strings.HasPrefix(line, "typedef")) &&
				isWordByte(line[0]) && hasWord(leadingWords(line), "struct", "union", "enum", "class", "typedef")
		},
	}

	JavaLayout = &Layout{
		starts: startsSignature,
		confirms: func(header string) bool {
			return !strings.Contains(header, "=") && !hasWord(header, "class", "record", "enum", "interface", "new")
		},
		// Any brace but a statement's may open a class.
		nests: func(line string) bool {
			return strings.Contains(line, "{") && (!isControl(line) || strings.Contains(line, "new "))
		},
	}

	ECMAScriptLayout = &Layout{
		starts: startsSignature,
		confirms: func(header string) bool {
			arrow := strings.HasSuffix(header, "=> { ") || hasWord(header, "function")
			return (arrow || !strings.ContainsAny(header, "=,|&?")) &&
				!hasWord(header, "class", "interface", "type", "enum", "namespace", "module", "declare", "import")
		},
		nests: func(line string) bool {
			if before, _, arrow := strings.Cut(line, "=>"); arrow && (strings.ContainsAny(before, "=:") || line[0] == ')') {
				return true
			}
			// A method of an object literal has no keyword.
			method := strings.Contains(line, ") {") || strings.Contains(line, "):")
			return method && !isControl(line) || opensWrapper(line) || hasWord(line, "function", "class", "interface", "type", "enum")
		},
	}
)

// startsSignature reports whether a line may start a function that has no keyword.
func startsSignature(line string) bool {
	return isWordByte(line[0]) && line[len(line)-1] != ';' && strings.Contains(line, "(") && !isControl(line)
}

func isControl(line string) bool {
	line = strings.TrimLeft(line, "} ")
	switch line[:wordEnd(line, 0)] {
	case "if", "else", "for", "while", "do", "try", "catch", "finally", "switch", "case", "default":
		return true
	}
	return false
}

func wordEnd(s string, at int) int {
	for at < len(s) && isWordByte(s[at]) {
		at++
	}
	return at
}

// leadingWords returns a line as far as its first parenthesis or assignment.
func leadingWords(line string) string {
	if i := strings.IndexAny(line, "(="); i >= 0 {
		return line[:i]
	}
	return line
}

func hasWord(s string, words ...string) bool {
	for at := 0; at < len(s); at++ {
		end := wordEnd(s, at)
		if end > at && slices.Contains(words, s[at:end]) {
			return true
		}
		at = end
	}
	return false
}

func startsWith(prefixes ...string) func(string) bool {
	return func(line string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(line, p) })
	}
}

func holds(parts ...string) func(string) bool {
	return func(line string) bool {
		return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(line, p) })
	}
}
