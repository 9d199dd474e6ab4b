// Package search finds the lines of a text that match a query.
package search

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"resident/internal/base/lines"
)

// A Query finds matches within lines.
type Query struct {
	literal string
	whole   bool
	words   []uint64 // the hashes of a whole-word query's words
	regex   *regexp.Regexp
}

// Word matches text where no ASCII letter, digit or underscore touches it,
// as `git grep -wF` does.
func Word(text string) Query {
	q := Query{literal: text, whole: true}
	eachWord(text, func(hash uint64) { q.words = append(q.words, hash) })
	return q
}

// Substring matches text anywhere.
func Substring(text string) Query { return Query{literal: text} }

// Regex matches an RE2 expression. Its error does not repeat the expression.
func Regex(expr string) (Query, error) {
	re, err := regexp.Compile(expr)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return Query{}, errors.New(bad.Code.String())
	} else if err != nil {
		return Query{}, fmt.Errorf("compile: %w", err)
	}
	prefix, _ := re.LiteralPrefix()
	return Query{literal: prefix, regex: re}, nil
}

// Index returns the offset of the first match in one line, or -1.
func (q Query) Index(line string) int {
	if q.regex == nil {
		return q.next(line, 0)
	}
	if m := q.regex.FindStringIndex(strings.TrimRight(line, "\r\n")); m != nil {
		return m[0]
	}
	return -1
}

// Lines returns the numbers of the lines that match.
func (q Query) Lines(text lines.Text) []int {
	var found []int
	for n := 1; n <= text.Count(); n++ {
		if q.literal != "" {
			offset := q.next(text.String(), text.Offset(n))
			if offset < 0 {
				break
			}
			n = text.At(offset)
		}
		if q.regex == nil || q.Index(text.Line(n)) >= 0 {
			found = append(found, n)
		}
	}
	return found
}

func (q Query) next(text string, from int) int {
	for {
		i := strings.Index(text[from:], q.literal)
		if i < 0 {
			return -1
		}
		start, end := from+i, from+i+len(q.literal)
		if !q.whole || (start == 0 || !isWordByte[text[start-1]]) && (end == len(text) || !isWordByte[text[end]]) {
			return start
		}
		for from = start + 1; from < len(text) && isWordByte[text[from-1]]; {
			from++
		}
	}
}
