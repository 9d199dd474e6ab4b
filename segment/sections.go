package segment

import (
	"strings"

	"resident/internal/parse/grammar"
)

// sections gathers a cut at each heading that has text between it and the last.
type sections struct {
	cuts []grammar.Cut
	// bare says that only blank lines have followed the last heading.
	bare bool
}

func (c *sections) heading(line int) {
	if !c.bare {
		c.cuts = append(c.cuts, grammar.Cut{Line: uint32(line + 1), Firm: true})
	}
	c.bare = true
}

// markdownCuts finds the headings outside code fences and front matter.
func (s *source) markdownCuts() []grammar.Cut {
	var found sections
	fence := ""
	for i := s.frontMatterEnd(); i < s.lineCount(); i++ {
		line := strings.TrimSpace(s.line(i))
		// Four spaces make a line code.
		indented := strings.HasPrefix(s.line(i), "    ") || strings.HasPrefix(s.line(i), "\t")
		mark := leadingRun(line)
		rest := line[len(mark):]
		switch {
		case line == "":
		case fence != "":
			if strings.HasPrefix(mark, fence) && rest == "" {
				fence = ""
			}
		case strings.HasPrefix(mark, "~~~"), strings.HasPrefix(mark, "```") && !strings.Contains(rest, "`"):
			fence, found.bare = mark, false
		case !indented && mark[0] == '#' && len(mark) <= len("######") && (rest == "" || rest[0] == ' ' || rest[0] == '\t'):
			found.heading(i)
		case !indented && s.blank(i-1) && rest != "" && s.ruled(i+1, "=-", 2):
			found.heading(i)
			i++
		default:
			found.bare = false
		}
	}
	return found.cuts
}

// frontMatterEnd returns the line after a block of metadata that opens the text, or 0.
func (s *source) frontMatterEnd() int {
	if opener := s.line(0); opener == "---" || opener == "+++" {
		for i := 1; i < s.lineCount(); i++ {
			if s.line(i) == opener {
				return i + 1
			}
		}
	}
	return 0
}

// restructuredCuts finds the titles of reStructuredText, each with its overline
// and the link targets above it.
func (s *source) restructuredCuts() []grammar.Cut {
	const adornments, shortest = "=-~^\"'`#*+:._", 3
	var found sections
	target := -1
	for i := 0; i < s.lineCount(); i++ {
		title := i
		if s.ruled(i, adornments, shortest) {
			title++
		}
		switch line := s.line(i); {
		case s.blank(i):
			continue
		case strings.HasPrefix(line, ".. _") && strings.HasSuffix(line, ":"):
			if target < 0 {
				target = i
			}
			continue
		case s.blank(i-1) && !s.blank(title) && s.ruled(title+1, adornments, shortest):
			if target < 0 {
				target = i
			}
			found.heading(target)
			i = title + 1
		default:
			found.bare = false
		}
		target = -1
	}
	return found.cuts
}

// ruled reports whether a line is only one of marks, at least least times over.
func (s *source) ruled(i int, marks string, least int) bool {
	line := strings.TrimRight(s.line(i), " \t")
	return len(line) >= least && strings.IndexByte(marks, line[0]) >= 0 && leadingRun(line) == line
}

// leadingRun returns the start of line that repeats its first byte.
func leadingRun(line string) string {
	n := 0
	for n < len(line) && line[n] == line[0] {
		n++
	}
	return line[:n]
}

// diffCuts finds each file and each hunk. A file's header stays with its first hunk.
func (s *source) diffCuts() (cuts []grammar.Cut) {
	starts := func(i int, prefix string) bool { return strings.HasPrefix(s.line(i), prefix) }
	inHeader := false
	for i := range s.lineCount() {
		cut := false
		switch {
		case starts(i, "diff "), starts(i, "Index: "):
			cut, inHeader = true, true
		// A removed "-- a" and an added "++ b" look like a header, but for the hunk after.
		case starts(i, "--- ") && starts(i+1, "+++ ") && starts(i+2, "@@"):
			cut, inHeader = !inHeader, true
		case starts(i, "@@"):
			cut, inHeader = !inHeader, false
		}
		if cut {
			cuts = append(cuts, grammar.Cut{Line: uint32(i + 1), Firm: true})
		}
	}
	return cuts
}
