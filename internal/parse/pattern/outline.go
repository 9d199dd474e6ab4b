package pattern

import (
	"cmp"
	"slices"
	"strings"

	"resident/internal/parse/grammar"
)

const (
	// maxDepth bounds nesting, and so how often splitting measures the same lines.
	maxDepth = 48
	none     = -1
)

// A statement is one whose end has not been reached. Lines are counted from 0.
type statement struct {
	first, indent int
	// named is the line of its name, which a return type may push down.
	named int
	// until is a line that it is known to reach, and exact says that it goes no further.
	until int
	exact bool
	// rules are those for the statements within. They are nil within code.
	rules []*rule
	// parent and depth are the parent and the depth of cuts for the statements within.
	parent grammar.Span
	depth  int
	// definition is an index into Definitions, or none.
	definition int
	// alone says that it has a segment to itself.
	alone bool
}

// A reader gathers the outline of one text.
type reader struct {
	grammar.Outline
	*Language
	text, code string
	lines      []line
	// open starts with the file itself.
	open []statement
	// last is the last line of code read, and lead the first of the annotations
	// that end there, or none.
	last, lead int
	// ended is the function that was closed last, if no statement has followed it.
	ended int
	// firm says that the next cut must be firm, because a function has just ended.
	firm bool
}

// Outline returns the cuts and definitions of text, whose lines end in "\n".
// Code is a copy of it, which may be overwritten, after [Hide].
func (l *Language) Outline(text string, code []byte) grammar.Outline {
	l.once.Do(l.compile)
	grammar.SpellInASCII(code)
	r := &reader{Language: l, text: text, code: string(code), last: none, lead: none, ended: none}
	r.lines = splitLines(text, r.code)
	r.open = []statement{{named: none, until: len(r.lines), rules: l.rules, definition: none}}
	for i, line := range r.lines {
		if line.text == "" {
			continue
		}
		for !r.continues(r.top(), i) {
			r.close()
		}
		if top := r.top(); r.isTail(line) || i <= top.named && line.indent == top.indent || len(r.open) > maxDepth {
			top.reach(r.lines, i)
			r.inlineMembers(top, i)
		} else {
			r.start(i)
		}
		r.last = i
	}
	for len(r.open) > 1 {
		r.close()
	}
	r.SortDefinitions()
	return r.Outline
}

func (r *reader) top() *statement { return &r.open[len(r.open)-1] }

func (r *reader) continues(s *statement, i int) bool {
	l := r.lines[i]
	if i <= s.until || s.exact {
		return i <= s.until
	}
	return l.indent > s.indent || l.text[0] == inString || l.indent == s.indent && r.isTail(l)
}

// isTail reports whether a line can only continue a statement.
func (r *reader) isTail(l line) bool {
	if l.startsWithAny("{})]" + string(inString)) {
		return true
	}
	first := l.firstWord()
	// In "end: 3" and "end = 3" the word is a name.
	rest := strings.TrimLeft(l.text[len(first):], " ")
	return slices.Contains(r.tails, first) && !strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "=")
}

// reach extends the statement to the closer of a bracket that line i opens. Only
// a closer that is indented as the statement is can be trusted, since a bracket
// in a literal that was not recognised upsets the count.
func (s *statement) reach(lines []line, i int) {
	if closer := lines[i].closes; !s.exact && lines[closer].indent == s.indent && lines[closer].startsWithAny("})]") {
		s.until = max(s.until, closer)
	}
}

func (r *reader) close() {
	s := *r.top()
	r.open = r.open[:len(r.open)-1]
	r.ended = none
	if s.definition != none {
		d := &r.Definitions[s.definition]
		d.End = max(d.End, uint32(r.last+1))
		if d.Kind == Function {
			r.ended = s.definition
		}
	}
	r.firm = r.firm || s.alone
}

// start opens the statement on line i.
func (r *reader) start(i int) {
	outer, l := *r.top(), r.lines[i]
	s := statement{first: i, indent: l.indent, until: i, parent: outer.parent, depth: outer.depth + 1, definition: none}
	s.reach(r.lines, i)
	from := r.leadStart(i)
	m, found := r.match(outer.rules, l.offset, l.text)
	switch {
	case found:
		r.declare(&s, m, from)
	case outer.rules != nil && slices.ContainsFunc(r.leads, func(lead string) bool { return strings.HasPrefix(l.text, lead) }):
		r.lead = from
		r.open = append(r.open, s)
		return
	case outer.exact && i == outer.until: // a closer such as "@end"
	default:
		r.cut(from, outer.depth, false)
	}
	if outer.rules != nil {
		r.lead = none
	}
	r.ended = none
	if outer.exact {
		s.until = min(s.until, outer.until)
	}
	r.open = append(r.open, s)
}

// leadStart returns the first line of the comments and annotations above line i.
func (r *reader) leadStart(i int) int {
	from := i
	for from > 0 && r.lines[from-1].comment {
		from--
	}
	if r.lead != none && r.top().rules != nil && from == r.last+1 {
		return r.lead
	}
	return from
}

// declare makes a declaration of s, whose lead starts at line from.
func (r *reader) declare(s *statement, m match, from int) {
	outer := r.top()
	if m.name != (grammar.Span{}) {
		s.named = s.first + strings.Count(r.text[r.lines[s.first].offset:m.name.Start], "\n")
		s.until = max(s.until, s.named)
	}
	// Within such a declaration each search would read the same lines again.
	if m.End != nil && !slices.ContainsFunc(r.open, func(s statement) bool { return s.exact }) {
		s.until, s.exact = max(s.named, m.End(r.lines, s.first)), true
	}
	s.rules = m.members
	if m.Kind == Type && m.Members == nil {
		s.rules = r.rules
	}
	if s.rules != nil {
		s.depth = outer.depth
	}
	parent := cmp.Or(m.owner, outer.parent)
	s.parent = cmp.Or(m.name, parent)
	// A signature in an interface and a type on one line are too small to stand alone.
	tall := s.until > s.first || r.hasBody(s)
	s.alone = outer.rules != nil && m.Kind != Value && (tall || m.Kind == Function && r.hasCode(s.first))
	if r.Clauses && r.ended != none && m.Kind == Function && r.spelling(r.Definitions[r.ended].Name) == r.spelling(m.name) {
		s.definition, s.alone, r.firm = r.ended, outer.rules != nil, false
		r.cut(from, s.depth, false)
		return
	}
	r.cut(from, outer.depth, s.alone)
	if m.name != (grammar.Span{}) {
		s.definition = len(r.Definitions)
		line := uint32(s.named + 1)
		r.Definitions = append(r.Definitions, grammar.Definition{
			Name: m.name, Parent: parent, Kind: m.Kind, Line: line, Start: uint32(from + 1), End: line,
		})
	}
	r.inlineMembers(s, s.first)
}

// hasBody reports whether the next line of code belongs to s.
func (r *reader) hasBody(s *statement) bool {
	for i := s.first + 1; i < len(r.lines); i++ {
		if r.lines[i].text != "" {
			return r.continues(s, i)
		}
	}
	return false
}

// hasCode reports whether a function on one line is more than a signature.
func (r *reader) hasCode(i int) bool {
	text := r.lines[i].text
	return r.Clauses || strings.Contains(text, "=>") || strings.Contains(text, "{") && !strings.HasSuffix(text, "{}")
}

// inlineMembers defines the members of s that follow its opening bracket on line i,
// as in "enum E { a, b }".
func (r *reader) inlineMembers(s *statement, i int) {
	l := r.lines[i]
	start := strings.IndexAny(l.text, cmp.Or(r.Opener, "{")) + 1
	if s.rules == nil || start == 0 {
		return
	}
	for at, depth := start, 0; at < len(l.text) && depth >= 0; at++ {
		c := l.text[at]
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		if depth < 0 || depth == 0 && strings.IndexByte(",;}", c) >= 0 || at == len(l.text)-1 {
			end := l.offset + at + 1
			member := strings.TrimLeft(l.text[start:at+1], " \t")
			m, found := r.match(s.rules, end-len(member), member)
			if line := uint32(i + 1); found && m.name != (grammar.Span{}) && int(m.name.End) <= end && member != "" {
				r.Definitions = append(r.Definitions, grammar.Definition{Name: m.name, Parent: s.parent, Kind: m.Kind, Line: line, Start: line, End: line})
			}
			start = at + 1
		}
	}
}

// cut allows a segment to start at a line.
func (r *reader) cut(line, depth int, firm bool) {
	// The annotations that lead a declaration may have had cuts within them.
	for len(r.Cuts) > 0 && int(r.Cuts[len(r.Cuts)-1].Line) > line+1 {
		r.firm = r.firm || r.Cuts[len(r.Cuts)-1].Firm
		r.Cuts = r.Cuts[:len(r.Cuts)-1]
	}
	if last := len(r.Cuts) - 1; last < 0 || int(r.Cuts[last].Line) <= line {
		r.Cuts = append(r.Cuts, grammar.Cut{Line: uint32(line + 1), Depth: uint16(depth), Firm: firm || r.firm})
		r.firm = false
	}
}
