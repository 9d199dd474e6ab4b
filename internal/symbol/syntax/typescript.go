package syntax

import "strings"

// separateSignatures puts a semicolon in the indentation of each generic call
// signature that follows another member without one. The grammar would take its
// "<" for the type arguments of the line before, and lose the whole interface.
func separateSignatures(text string) string {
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
	return string(repaired)
}
