package walk

import (
	"strconv"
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
	text = at.fold.Apply(text)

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

// attributeRules is what a .gitattributes says of one attribute, linked to the
// weaker files above it.
type attributeRules struct {
	base
	matcher *gitignore.Matcher
	states  []Attr // one for each of the matcher's lines
	weaker  *attributeRules
}

func (r *attributeRules) with(attribute, text string, at base) *attributeRules {
	if !strings.Contains(text, attribute) {
		return r
	}
	var patterns []string
	var states []Attr
	for line := range strings.Lines(text) {
		pattern, assignments := cutPattern(strings.TrimSpace(line))
		if pattern == "" || pattern[0] == '#' || pattern[0] == '!' || strings.HasPrefix(pattern, "[attr]") {
			continue
		}
		for assignment := range strings.FieldsSeq(assignments) {
			if state, ok := stateOf(attribute, assignment); ok {
				patterns, states = append(patterns, at.fold.Apply(pattern)), append(states, state)
			}
		}
	}
	return &attributeRules{base: at, matcher: git.Matcher(strings.Join(patterns, "\n")), states: states, weaker: r}
}

// cutPattern splits a line of .gitattributes after its pattern, which may be
// quoted as in C.
func cutPattern(line string) (pattern, rest string) {
	if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
		pattern, _ = strconv.Unquote(quoted)
		// A matcher takes one pattern a line.
		return strings.ReplaceAll(pattern, "\n", "?"), line[len(quoted):]
	}
	if end := strings.IndexAny(line, " \t"); end >= 0 {
		return line[:end], line[end:]
	}
	return line, ""
}

func stateOf(attribute, assignment string) (state Attr, ok bool) {
	switch name, value, _ := strings.Cut(assignment, "="); {
	case name == "!"+attribute:
		return Unspecified, true
	case name == "-"+attribute, name == attribute && value == "false":
		return Unset, true
	default:
		return Set, name == attribute
	}
}

func (r *attributeRules) state(path string) Attr {
	for ; r != nil; r = r.weaker {
		if match := r.matcher.MatchDetail(r.relative(path)); match.Ignored {
			return r.states[match.Line-1]
		}
	}
	return Unspecified
}
