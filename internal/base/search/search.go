// Package search finds the lines of a text that match a query.
package search

import (
	"errors"
	"fmt"
	"math/bits"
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
	if !q.composes { // or else the other spelling has other words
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
		if !q.whole || word.StandsAlone(text, start, end) {
			return start
		}
		for from = start + 1; from < len(text) && word.IsByte(text[from-1]) && word.IsByte(text[from]); {
			from++
		}
	}
}

// A Filter is a Bloom filter of a text's words. A report names dozens of
// identifiers, and with it each is looked for only in the files that hold it.
type Filter []uint64

// NewFilter records the words of text.
func NewFilter(text string) Filter {
	// Source has a new word about every 50 bytes, so each gets 12 bits or more.
	const bytesPerSlot = 256
	f := make(Filter, 1<<bits.Len(uint(len(text)/bytesPerSlot)))
	eachWord(text, func(hash uint64) {
		slot, mask := f.place(hash)
		*slot |= mask
	})
	return f
}

// MayMatch reports false only if q matches nowhere in the text.
func (f Filter) MayMatch(q Query) bool {
	for _, hash := range q.words {
		if slot, mask := f.place(hash); *slot&mask != mask {
			return false
		}
	}
	return true
}

func (f Filter) place(hash uint64) (*uint64, uint64) {
	return &f[int(hash>>20)&(len(f)-1)], 1<<(hash>>58) | 1<<(hash>>52&63) | 1<<(hash>>46&63)
}

func eachWord(text string, visit func(hash uint64)) {
	for i := 0; i < len(text); i++ {
		if !word.IsByte(text[i]) {
			continue
		}
		var hash uint64
		for ; i < len(text) && word.IsByte(text[i]); i++ {
			hash = hash*31 + uint64(text[i])
		}
		visit(hash * 0x9E3779B97F4A7C15)
	}
}
