// Package search finds the lines of a text that match a query.
package search

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"golang.org/x/text/unicode/norm"

	"resident/internal/base/lines"
	"resident/internal/base/word"
)

// A Query finds matches within lines.
type Query struct {
	literal string
	whole   bool
	words   []uint64 // the hashes of a whole-word query's words
	regex   *regexp.Regexp
	// composes is set if the query has letters that Unicode spells in two ways. It is then in NFC, and so matched.
	composes bool
}

// Word matches text where it [word.StandsAlone]. In ASCII that is what
// `git grep -wF` finds.
func Word(text string) Query {
	q := Substring(text)
	q.whole = true
	// A filter knows neither the words of the other spelling, nor those of the next line.
	if !q.composes && !strings.Contains(text, "\n") {
		eachWord(text, func(hash uint64) { q.words = append(q.words, hash) })
	}
	return q
}

// Substring matches text anywhere.
func Substring(text string) Query {
	composed := norm.NFC.String(text)
	return Query{literal: composed, composes: composed != text || !norm.NFD.IsNormalString(text)}
}

// Regex matches an RE2 expression. Its error does not repeat the expression.
func Regex(expr string) (Query, error) {
	q := Substring(expr)
	re, err := regexp.Compile(q.literal)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return Query{}, errors.New(bad.Code.String())
	} else if err != nil {
		return Query{}, fmt.Errorf("compile: %w", err)
	}
	q.literal, _ = re.LiteralPrefix()
	q.regex = re
	return q, nil
}

// Index returns the offset of the first match in one line, or -1.
func (q Query) Index(line string) int {
	if q.composes && !norm.NFC.IsNormalString(line) {
		composed := norm.NFC.String(line)
		at := q.Index(composed)
		// The offset is exact if all that precedes the match is decomposed.
		if before := norm.NFD.String(composed[:max(0, at)]); at > 0 && strings.HasPrefix(line, before) {
			return len(before)
		}
		return min(at, len(line))
	}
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
	if q.composes && !norm.NFC.IsNormalString(text.String()) {
		text = lines.Of(norm.NFC.String(text.String()))
	}
	return q.appendLines(nil, text, 1, text.Count())
}

func (q Query) appendLines(found []int, text lines.Text, first, last int) []int {
	for n := first; n <= last; n++ {
		if q.literal != "" {
			offset := q.next(text.Slice(1, last), text.Offset(n))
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
		if !q.whole || word.StandsAlone(text, start, end) {
			return start
		}
		for from = start + 1; from < len(text) && word.IsByte(text[from-1]) && word.IsByte(text[from]); {
			from++
		}
	}
}
