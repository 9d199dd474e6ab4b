package filetype

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// All returns every type, in a fixed order. Types are shared and never change.
func All() []*Type { return slices.Clone(table) }

// Named returns the language with that name, or an unknown type.
func Named(name string) *Type {
	if i := slices.IndexFunc(table, func(t *Type) bool { return t.Name == name }); i >= 0 && name != "" {
		return table[i]
	}
	return unknown
}

// ByPath returns a file's type by its whole name or else its extension, in any case.
func ByPath(path string) *Type {
	name, extension := fileName(path)
	return cmp.Or(byFile()[name], byFile()[extension], unknown)
}

// Of is like [ByPath], but the text may tell better: a ".h" file can be C++, and
// a "#!" line names the language if the path does not.
func Of(path, text string) *Type {
	_, extension := fileName(path)
	text = strings.TrimPrefix(text, "\uFEFF")
	found, program := ByPath(path), interpreter(text)
	for _, t := range table {
		if t.claims != nil && t.claims(extension, text) ||
			found.Name == "" && program != "" && slices.Contains(strings.Fields(t.interpreters), program) {
			return t
		}
	}
	return found
}

// MarksOf returns the marks of a file's type, or a guess if it has none.
func MarksOf(path, text string) *Marks { return Of(path, text).MarksAt(path) }

// MarksAt returns the type's marks, or a guess from a file's path if it has none.
func (t *Type) MarksAt(path string) *Marks {
	guess := anyCode
	switch name, extension := fileName(path); extension {
	case "":
		guess = prose
	case name: // such as .gitignore
		guess = settings
	}
	return cmp.Or(t.Marks, guess)
}

// Regions calls visit on consecutive regions that cover a file's text, reading
// each embedded part by the marks of its own language.
func (t *Type) Regions(path, text string, visit func(start, end int, r Reading)) {
	at := 0
	readTo := func(end int, marks *Marks) {
		marks.Regions(text[at:end], func(from, to int, r Reading) { visit(at+from, at+to, r) })
		at = end
	}
	host := t.MarksAt(path)
	if t.Embeds != nil {
		for _, part := range t.Embeds(text) {
			readTo(part.Start, host)
			readTo(part.Start+len(part.Text), cmp.Or(Named(part.Language).Marks, anyCode))
		}
	}
	readTo(len(text), host)
}

var unknown = &Type{}

var byFile = sync.OnceValue(func() map[string]*Type {
	index := map[string]*Type{}
	for _, t := range table {
		for name := range strings.FieldsSeq(t.files) {
			index[name] = t
		}
		for extension := range strings.FieldsSeq(t.ambiguous) {
			doubted := *t
			doubted.Kind = Unknown
			if t.Kind == Script {
				doubted.Kind = Settings // its bare values are still masked
			}
			index[extension] = &doubted
		}
	}
	return index
})

// fileName returns the last element of a path and its extension, in lower case.
func fileName(path string) (name, extension string) {
	name = strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		extension = name[dot:]
	}
	return name, extension
}

// interpreter returns the program of a "#!" line, without folder or version.
func interpreter(text string) string {
	command, ok := strings.CutPrefix(text, "#!")
	if !ok {
		return ""
	}
	command, _, _ = strings.Cut(command, "\n")
	for word := range strings.FieldsSeq(command) {
		program, _ := fileName(word)
		if program != "env" && word[0] != '-' && !strings.Contains(word, "=") {
			return strings.TrimRight(program, "0123456789.")
		}
	}
	return ""
}
