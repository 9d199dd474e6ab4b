package walk

import (
	"path"
	"strings"

	"github.com/git-pkgs/gitignore"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"resident/internal/base/lazy"
	"resident/internal/source/git"
)

// ruleFiles names the files whose patterns apply to their folder and below.
var ruleFiles = [...]string{gitIgnore: ".gitignore", residentIgnore: ".residentignore", gitAttributes: ".gitattributes"}

const (
	gitIgnore = iota
	residentIgnore
	gitAttributes
)

// ruleTexts is the content of one folder's ruleFiles.
type ruleTexts [len(ruleFiles)]string

func decode(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text)
}

// asMeant adds to each line of a .residentignore what its writer may have meant, where git's syntax would
// match nothing: "./private", "private\keys", an indented or quoted name, a comment after it, a path from
// the top. dir is the file's folder, with a final slash. This can only hide more.
func asMeant(text, dir string) string {
	var b strings.Builder
	text = strings.ReplaceAll(text, "\x00", "") // PowerShell appends UTF-16 to a file of any encoding
	for line := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == '\r' || c == '\n' }) {
		b.WriteString(line + "\n")
		meant, _, _ := strings.Cut(strings.ReplaceAll(line, "\t", " "), " #")
		meant = strings.ReplaceAll(strings.Trim(strings.TrimSpace(meant), "\"'\uFEFF"), `\`, "/")
		if meant == "" || meant[0] == '#' || meant[0] == '!' || escape().MatchString(line) {
			continue
		}
		meant = strings.ToValidUTF8(meant, "*") // a letter in some other encoding
		name := path.Clean(meant)
		if strings.HasPrefix(meant, "./") || strings.HasPrefix(meant, "../") {
			name = path.Join(dir, meant)
		}
		if inside, ok := strings.CutPrefix(name, dir); ok {
			name = "/" + inside
		}
		if strings.HasSuffix(meant, "/") {
			name += "/"
		}
		if name != line {
			b.WriteString(name + "\n")
		}
	}
	return b.String()
}

// escape matches a backslash that takes a sign as it is, unlike one between folders.
var escape = lazy.Regexp(`\\[ #![\]?]|^\\\*`)

// A base is the folder of a rule file. Paths are relative to the outermost folder
// whose rules count.
type base struct {
	length int // of the folder's path, with its slash
	fold   git.Folding
}

func (b base) relative(path string) string { return b.fold.Apply(path[b.length:]) }

// ignoreRules is an ignore file, linked to the weaker ones above it.
type ignoreRules struct {
	base
	files, folders *gitignore.Matcher
	weaker         *ignoreRules
}

func (r *ignoreRules) with(text string, at base) *ignoreRules {
	if strings.TrimSpace(text) == "" {
		return r
	}
	text = at.fold.Patterns(text)

	// A folder is judged as a file would be if no pattern ended in a slash.
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if pattern, ok := strings.CutSuffix(strings.TrimRight(line, " \r"), "/"); ok {
			if strings.HasSuffix(pattern, " ") && !strings.HasSuffix(pattern, `\ `) {
				pattern = pattern[:len(pattern)-1] + `\ `
			}
			lines[i] = pattern
		}
	}
	return &ignoreRules{base: at, files: git.Matcher(text), folders: git.Matcher(strings.Join(lines, "\n")), weaker: r}
}

func (r *ignoreRules) ignores(path string, isFolder bool) bool {
	for ; r != nil; r = r.weaker {
		matcher := r.files
		if isFolder {
			matcher = r.folders
		}
		if match := matcher.MatchDetail(r.relative(path)); match.Matched {
			return match.Ignored
		}
	}
	return false
}
