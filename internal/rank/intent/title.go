package intent

import (
	"strings"

	"resident/internal/base/lazy"
)

var (
	// unread is what nobody reads a report for: comments, front matter and fenced code.
	unread = lazy.Regexp("(?s)<!--.*?-->|^\\s*---\r?\n.*?\n---|```.*?```")
	// heading matches a Markdown heading or a bold line. Its groups are the mark and the text.
	heading = lazy.Regexp(`^(#{1,6} |\*\*)\s*([^*]*?)[\s*#:]*$`)
	// formLabel matches what the common issue forms call their first fields.
	formLabel = lazy.Regexp(`(?i)^\W*(describe\b.*|what('s| is| happened| did| went)\b.*|` +
		`((bug|issue|problem|feature) )?(description|summary|report|request|details)|bug|issue|problem|environment|steps to reproduce)\W*$`)
	// noAnswer matches a check box, a rule, and GitHub's mark for a field left empty.
	noAnswer = lazy.Regexp(`^([-*] \[[ xX]\].*|[-=*_]*|_No response_)$`)
)

// titleOf returns the first line of an intent that its writer wrote, as against the form that they filled in.
func titleOf(intent string) string {
	if !strings.Contains(intent, "\n") {
		return intent
	}
	lines := strings.Split(unread().ReplaceAllString(intent, ""), "\n")
	marks := map[string]int{}
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
		if m := heading().FindStringSubmatch(lines[i]); m != nil {
			marks[m[1]]++
		}
	}
	for _, line := range lines {
		if m := heading().FindStringSubmatch(line); m != nil {
			// A title is the only heading of its level, and a form has several.
			if marks[m[1]] == 1 && m[2] != "" && !formLabel().MatchString(m[2]) {
				return m[2]
			}
		} else if !noAnswer().MatchString(line) {
			return line
		}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(intent), "\n")
	return strings.TrimSpace(first)
}
