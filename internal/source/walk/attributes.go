package walk

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/git-pkgs/gitignore"

	"resident/internal/source/git"
)

// attributeNames are the git attributes that bear on how a file is read or stored.
var attributeNames = [...]string{
	generatedAttr: "linguist-generated", vendoredAttr: "linguist-vendored",
	encodingAttr: "encoding", checkoutEncodingAttr: "working-tree-encoding",
	textAttr: "text", crlfAttr: "crlf", eolAttr: "eol", identAttr: "ident",
}

const (
	generatedAttr = iota
	vendoredAttr
	encodingAttr
	checkoutEncodingAttr
	textAttr
	crlfAttr // the old name of textAttr
	eolAttr
	identAttr
)

// The values of an attribute that is given as "name" and as "-name".
const (
	setValue   = "true"
	unsetValue = "false"
)

// attributeSet is what some attributes files say of each of attributeNames.
type attributeSet [len(attributeNames)]*attributeRules

// with adds a stronger file.
func (files attributeSet) with(text string, at base) attributeSet {
	for i, name := range attributeNames {
		files[i] = files[i].with(name, text, at)
	}
	return files
}

// attributeRules is what one file says of one attribute, linked to the weaker files.
type attributeRules struct {
	base
	matcher *gitignore.Matcher
	values  []string // one for each of the matcher's lines
	weaker  *attributeRules
}

func (r *attributeRules) with(attribute, text string, at base) *attributeRules {
	if !strings.Contains(text, attribute) && (attribute != "text" || !strings.Contains(text, "binary")) {
		return r
	}
	var patterns, values []string
	macros := map[string]string{"binary": "-text"}
	for line := range strings.Lines(text) {
		pattern, assignments := cutPattern(strings.TrimSpace(line))
		if pattern == "" || pattern[0] == '#' || pattern[0] == '!' {
			continue
		}
		for assignment := range strings.FieldsSeq(assignments) {
			assignment = cmp.Or(macros[assignment], assignment)
			value, ok := valueOf(attribute, assignment)
			if macro, isMacro := strings.CutPrefix(pattern, "[attr]"); ok && isMacro {
				macros[macro] = assignment
			} else if ok {
				patterns, values = append(patterns, at.fold.Patterns(pattern)), append(values, value)
			}
		}
	}
	return &attributeRules{base: at, matcher: git.Matcher(strings.Join(patterns, "\n")), values: values, weaker: r}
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

// valueOf reads an assignment. "!name" gives the empty value, which is no value.
func valueOf(attribute, assignment string) (value string, ok bool) {
	name, value, _ := strings.Cut(assignment, "=")
	switch name {
	case "!" + attribute:
		return "", true
	case "-" + attribute:
		return unsetValue, true
	}
	return cmp.Or(value, setValue), name == attribute
}

func (r *attributeRules) value(path string) (value string, ok bool) {
	for ; r != nil; r = r.weaker {
		if match := r.matcher.MatchDetail(r.relative(path)); match.Ignored {
			return r.values[match.Line-1], true
		}
	}
	return "", false
}

func (s *scope) attribute(which int, path string) string {
	value, ok := s.infoAttrs[which].value(path)
	if !ok {
		value, _ = s.attrs[which].value(path)
	}
	return value
}

// attributes fills in those of a file in the folder.
func (s *scope) attributes(e *Entry, name string) {
	if s.attrs == (attributeSet{}) && s.infoAttrs == (attributeSet{}) {
		return
	}
	path := s.path + name
	e.Generated, e.Vendored = stateOf(s.attribute(generatedAttr, path)), stateOf(s.attribute(vendoredAttr, path))
	for _, which := range []int{encodingAttr, checkoutEncodingAttr} {
		if value := s.attribute(which, path); value != "" && value != setValue && value != unsetValue {
			e.Encoding = value
		}
	}
}

func stateOf(value string) Attr {
	switch value {
	case "":
		return Unspecified
	case unsetValue:
		return Unset
	}
	return Set
}
