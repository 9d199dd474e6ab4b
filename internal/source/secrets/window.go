package secrets

import "strings"

const (
	// nameReach is how far from its keyword gitleaks looks for an assigned value:
	// 20 bytes of name, then quotes, spaces and an operator.
	nameReach = 36
	// maxDepth is how far into a token its keyword can stand, with room to spare:
	// OpenAI's is the deepest, at 85 bytes.
	maxDepth = 200
	// maxValue bounds the search for the end of a password.
	maxValue = 1024
	// maxString bounds a quoted value, which may be a key of 4,096 bits in base64.
	maxString = 4096
	// maxContext is a long line, and keeps a minified one from being read for each keyword.
	maxContext = 200
	// maxPadding allows for aligned columns and deep indentation.
	maxPadding = 64
)

// A run is a stretch of token bytes.
type run struct {
	start, end int
	tokenLike  bool
}

// runAt returns the rest of the run that holds i.
func (s *scan) runAt(i int) run {
	if s.longRun.start <= i && i < s.longRun.end {
		return s.longRun
	}
	r := run{start: i, end: i}
	digits, letters, longest := 0, 0, 0
	for ; r.end < len(s.text) && isToken(s.text[r.end]); r.end++ {
		switch c := s.text[r.end]; {
		case isLetter(c):
			letters++
			longest = max(longest, letters)
		case isDigit(c):
			letters, digits = 0, digits+1
		default:
			letters = 0
		}
	}
	// The shortest token has 10 bytes. One without digits is a long stretch of letters.
	r.tokenLike = r.end-i >= 10 && digits > 0 || longest >= 20
	if r.end-i > maxDepth {
		r.tokenLike = true
		s.longRun = r
	}
	return r
}

// window returns the text in which the rule could match around the keyword at
// text[start:end], or zeros if it cannot. A window ends where a run does, which
// lets a rule match before any delimiter, not just those that gitleaks lists.
func (r *rule) window(s *scan, start, end int) (from, to int) {
	switch r.layout {
	case command:
		return s.commandWindow(r, start, end)
	case markup:
		if !r.path().MatchString(s.name) {
			return 0, 0
		}
		return max(0, start-1), end + indexAnyOrEnd(s.ahead(end, maxDepth), "\n")
	}
	from = s.back(start, maxDepth, isToken)
	if start-from == maxDepth && !strings.ContainsAny(s.text[from:start], "=:|") {
		return 0, 0 // a chance occurrence inside encoded data
	}
	if from < start && s.at(from-1) == '\\' {
		from++ // the n of \n is not part of what follows
	}
	reach := nameReach
	if r.layout == token && end-start < 6 {
		reach = 0 // a short keyword is a token's prefix; a long one may be a vendor's name
	}
	for i := from; i <= end+reach && i < len(s.text); i++ {
		if isToken(s.text[i]) {
			next := s.runAt(i)
			i = next.end
			if next.tokenLike {
				to = next.end
			}
		}
	}
	if r.layout == assigned {
		from = max(0, from-nameReach) // some take the value's prefix as their keyword
	}
	return from, to
}

// commandWindow returns a curl command with its continuation lines.
func (s *scan) commandWindow(r *rule, start, end int) (from, to int) {
	if !isBlank(s.at(end)) {
		return 0, 0
	}
	cmd := s.ahead(end, maxValue)
	if next := strings.Index(cmd, "curl "); next >= 0 {
		cmd = cmd[:next]
	}
	to = end
	for line := range strings.Lines(cmd) {
		to += len(line)
		if !strings.HasSuffix(strings.TrimRight(line, " \r\n"), `\`) {
			break
		}
	}
	short, long := "-H", "--header"
	if r.ID == "curl-auth-user" {
		short, long = "-u", "--user"
	}
	if cmd = s.text[end:to]; !strings.Contains(cmd, short) && !strings.Contains(cmd, long) {
		return 0, 0
	}
	return start, to
}
