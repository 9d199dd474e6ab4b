package syntax

import (
	"regexp"
	"strings"
)

// variance matches the "in" and "out" of a type parameter, which the grammar does not know.
var variance = regexp.MustCompile(`[<,]\s*(in out|in|out) [A-Z]`)

// repairTypeScript overwrites what would confuse the grammar. It moves no byte.
func repairTypeScript(text string) string {
	repaired := separateSignatures(text)
	for _, at := range variance.FindAllSubmatchIndex(repaired, -1) {
		copy(repaired[at[2]:at[3]], "      ")
	}
	return string(repaired)
}

// separateSignatures puts a semicolon in the indentation of each generic call
// signature that follows another member without one. The grammar would take its
// "<" for the type arguments of the line before, and lose the whole interface.
func separateSignatures(text string) []byte {
	repaired, offset, complete := []byte(text), 0, false
	for line := range strings.Lines(text) {
		code := strings.TrimSpace(line)
		if indent := strings.Index(line, code); complete && indent > 0 && strings.HasPrefix(code, "<") && !strings.HasPrefix(code, "< ") {
			repaired[offset+indent-1] = ';'
		}
		if code != "" && code[0] != '/' && code[0] != '*' {
			complete = !strings.ContainsAny(code[len(code)-1:], "(,=:?&|{;[<") && !strings.HasSuffix(code, "=>")
		}
		offset += len(line)
	}
	return repaired
}
