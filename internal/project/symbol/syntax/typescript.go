package syntax

import (
	"strings"

	"resident/internal/base/lazy"
)

// jsSignature reads a member that has no name of its own. result is the field of its result type.
func jsSignature(name, result string) rule {
	return func(w *walk, n *node) *Expr {
		d := w.newDecl(Function, nil, n)
		d.Name = name
		w.scope.add(d)
		f := jsFunction
		f.result = result
		return f.fill(w, n, d, nil)
	}
}

// jsAmbient records what a "declare global" block gives to every file.
func jsAmbient(w *walk, n *node) *Expr {
	body := n.first("@statement_block")
	if body == nil {
		return nil
	}
	first := len(w.file.Decls)
	w.read(body)
	for _, d := range w.file.Decls[first:] {
		// A "var" has left the block for the scope around it.
		if d.Scope == w.scope || d.Scope.Parent == w.scope && d.Scope.Owner == nil {
			w.file.Globals = append(w.file.Globals, d)
		}
	}
	return nil
}

// variance matches the "in" and "out" of a type parameter, which the grammar does not know.
var variance = lazy.Regexp(`[<,]\s*(in out|in|out) [A-Z]`)

// repairTypeScript overwrites what would confuse the grammar. It moves no byte.
func repairTypeScript(text string) string {
	repaired := separateSignatures(text)
	for _, at := range variance().FindAllSubmatchIndex(repaired, -1) {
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
