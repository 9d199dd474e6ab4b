package walk

import (
	"strings"

	"github.com/git-pkgs/gitignore"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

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
