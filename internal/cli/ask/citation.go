package ask

import (
	"cmp"
	"io/fs"
	"strconv"
	"strings"
	"unicode"

	"resident/internal/base/lazy"
	"resident/internal/base/prose"
)

// Citation is a path:line in an answer that points at nothing in the tree.
type Citation struct {
	Text   string `json:"citation"`
	Reason string `json:"reason"`
}

const (
	// longestPath bounds the search backwards from a line number.
	longestPath = 300
	// openers are what a path may follow, in prose or Markdown.
	openers = " \t`\"'“‘«（，。：、([{<*,;:|=—"
)

var (
	lineRange = lazy.Regexp(`:L?(\d+)(?:[-–]L?(\d+))?`)
	lastWord  = lazy.Regexp(`[\pL\pN_.@+~/\\-]+$`)
	pathLike  = lazy.Regexp(`[./][A-Za-z][\w-]*$`)
	// Other things are written name:number too: URLs, hosts with their ports,
	// container images, and slices such as s[p.start:3].
	notAPath = lazy.Regexp(`(?:://\S*|(?:^|[^\w./-])[\w.-]+\.(?:com|org|net|io|dev|local|internal)(?:/[\w/-]*)?|\w\[[\w.]*)$`)
)

// flagCitations returns the citations in text that name no file, or lines that
// their file lacks, each once.
func flagCitations(text string, lines func(string) (int, bool)) []Citation {
	flagged := []Citation{}
	seen := map[string]bool{}
	for line := range strings.Lines(text) {
		for _, m := range lineRange().FindAllStringSubmatchIndex(line, -1) {
			first, last := line[m[2]:m[3]], ""
			if m[4] >= 0 {
				last = line[m[4]:m[5]]
			}
			path, reason := check(line[max(m[0]-longestPath, 0):m[0]], first, cmp.Or(last, first), lines)
			if c := (Citation{path + line[m[0]:m[1]], reason}); reason != "" && !seen[c.Text] {
				seen[c.Text] = true
				flagged = append(flagged, c)
			}
		}
	}
	return flagged
}

// check judges a citation, given the text before its colon. The reason is
// empty if it is sound, or is no citation at all.
func check(before, first, last string, lines func(string) (int, bool)) (path, reason string) {
	before = strings.TrimRight(before, "`*")
	path, n, ok := findFile(before, lines)
	if !ok {
		path = lastWord().FindString(before)
		if !pathLike().MatchString(path) || notAPath().MatchString(before) {
			return "", ""
		}
		return path, "no such file in the tree"
	}
	// A number too large to parse comes back as the largest there is.
	start, _ := strconv.Atoi(first)
	end, _ := strconv.Atoi(last)
	switch {
	case start > n || end > n:
		return path, "the file has " + prose.PlainCount(n, "line")
	case start < 1 || end < start:
		return path, "not a range of lines"
	}
	return path, ""
}

// findFile returns the longest ending of before that is a file. Only the tree
// can say where a path starts, since one may hold spaces and brackets.
func findFile(before string, lines func(string) (int, bool)) (path string, n int, ok bool) {
	mayStart := true
	for i, r := range before {
		if mayStart {
			clean := strings.TrimPrefix(strings.ReplaceAll(before[i:], `\`, "/"), "./")
			if fs.ValidPath(clean) {
				if n, ok := lines(clean); ok {
					return before[i:], n, true
				}
			}
		}
		// An underscore opens emphasis only at the start of a word, and Chinese
		// and Japanese put no space before one.
		mayStart = strings.ContainsRune(openers, r) || (r == '_' && mayStart) || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
	}
	return "", 0, false
}
