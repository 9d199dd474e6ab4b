package segment

import (
	"strings"

	"resident/internal/parse/grammar"
)

// The languages that are split without a grammar.
const (
	markdown = "markdown"
	diff     = "diff"
)

// Language names the language of a file, without parsing it: one of go, python,
// javascript, typescript, tsx, rust, java, c, cpp, csharp, ruby, php, kotlin,
// swift, scala, bash, lua, markdown and diff, or "" for any other text.
//
// It goes by the extension in any case, then by names such as Rakefile, then by
// a "#!" line. A ".h" file that is plainly C++ is cpp.
func Language(path, text string) string {
	name, extension := fileName(path)
	switch extension {
	case ".md", ".markdown", ".mdx", ".mdown", ".mkd":
		return markdown
	case ".diff", ".patch":
		return diff
	case ".h":
		if plainlyCPP(text) {
			return "cpp"
		}
	}
	language := grammar.ForFile(extension)
	if language == nil {
		language = grammar.ForFile(name)
	}
	if language == nil {
		language = grammar.ForInterpreter(interpreter(text))
	}
	if language == nil {
		return ""
	}
	return language.Name
}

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
	command, ok := strings.CutPrefix(strings.TrimPrefix(text, byteOrderMark), "#!")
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

// plainlyCPP reports whether some line starts as only a line of C++ does.
func plainlyCPP(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		word, rest, _ := strings.Cut(line, " ")
		switch word {
		case "public:", "private:", "protected:":
			return true
		case "template":
			if strings.HasPrefix(rest, "<") {
				return true
			}
		case "using":
			if strings.HasSuffix(rest, ";") {
				return true
			}
		case "class", "namespace":
			// Prose in a comment may start with these words too.
			if strings.HasSuffix(rest, "{") || rest != "" && !strings.ContainsAny(rest, " .,=") {
				return true
			}
		case "#include":
			// Only the standard headers of C++ have no extension.
			if strings.HasPrefix(rest, "<") && !strings.Contains(rest, ".") {
				return true
			}
		}
		if strings.HasPrefix(word, "template<") {
			return true
		}
	}
	return false
}
