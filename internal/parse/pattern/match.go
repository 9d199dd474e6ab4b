package pattern

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"resident/internal/parse/grammar"
)

// longestHeader bounds the text that a rule is tried on.
const longestHeader = 400

// A match is a rule with what it found. Either span may be empty.
type match struct {
	*rule
	name, owner grammar.Span
}

// match tries rules, or the nested ones if there are none, on the statement
// that starts at an offset with the given line.
func (r *reader) match(rules []*rule, offset int, line string) (match, bool) {
	inCode := rules == nil
	if inCode {
		rules = r.nested
	}
	header := r.code[offset:min(len(r.code), offset+longestHeader)]
	for _, rule := range rules {
		if inCode && !strings.Contains(line, rule.Nested) {
			continue
		}
		groups := rule.expression.FindStringSubmatchIndex(header)
		if groups == nil {
			continue
		}
		m := match{rule: rule}
		for i, group := range rule.expression.SubexpNames() {
			switch start, end := offset+groups[2*i], offset+groups[2*i+1]; {
			case start == end:
			case group == "owner":
				m.owner, _ = r.lastName(start, end)
			case group == "name":
				name, qualifier := r.lastName(start, end)
				m.name, m.owner = name, cmp.Or(m.owner, qualifier)
			}
		}
		if !slices.Contains(r.reserved, r.spelling(m.name)) {
			return m, true
		}
	}
	return match{}, false
}

// lastName returns the last two parts of a name such as `a."b".c`, without quotes.
func (r *reader) lastName(start, end int) (name, qualifier grammar.Span) {
	if r.Dotted {
		return r.trimmed(start, end, "\"`"), grammar.Span{}
	}
	for _, part := range []*grammar.Span{&name, &qualifier} {
		text := strings.TrimRight(r.code[start:end], ".:")
		end = start + strings.LastIndexAny(text, ".:") + 1
		*part = r.trimmed(end, start+len(text), "\"`[]")
	}
	return name, qualifier
}

// trimmed returns the span between two offsets without the quotes around it.
func (r *reader) trimmed(start, end int, quotes string) grammar.Span {
	opened := strings.TrimLeft(r.code[start:end], quotes)
	bare := strings.TrimRight(opened, quotes)
	if bare == "" || strings.ContainsFunc(bare, unicode.IsSpace) {
		return grammar.Span{}
	}
	return grammar.Span{Start: uint32(end - len(opened)), End: uint32(end - len(opened) + len(bare))}
}

func (r *reader) spelling(s grammar.Span) string { return r.code[s.Start:s.End] }
