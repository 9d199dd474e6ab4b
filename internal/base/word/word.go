// Package word is the one rule for where a word starts and ends.
package word

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// A Script groups the characters that can make up one word. Chinese, Japanese
// and Korean prose sets a name against the next word with no space, so a
// change of script ends a word.
type Script uint8

// The scripts.
const (
	None Script = iota
	Spaced
	Unspaced
)

var isWordByte = func() (t [256]bool) {
	for c := range t {
		t[c] = c == '_' || c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
	}
	return t
}()

// IsByte reports whether c is an ASCII letter, digit or underscore.
func IsByte(c byte) bool { return isWordByte[c] }

// ScriptOf returns the script of a letter, digit, mark or underscore, or else None.
func ScriptOf(r rune) Script {
	const firstCJK = 0x2E80
	switch {
	case r < utf8.RuneSelf:
		if isWordByte[r] {
			return Spaced
		}
		return None
	case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r):
		return None
	case r >= firstCJK:
		return Unspaced
	}
	return Spaced
}

// End returns the end of the word that starts at i, or i if none does.
func End(text string, i int) int {
	current := None
	for i < len(text) {
		if c := text[i]; c < utf8.RuneSelf {
			if !isWordByte[c] || current == Unspaced {
				break
			}
			current = Spaced
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		s := ScriptOf(r)
		if s == None || current != None && s != current {
			break
		}
		current = s
		i += size
	}
	return i
}

// All yields the start and end of every word of text.
func All(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for i := 0; i < len(text); {
			if c := text[i]; c < utf8.RuneSelf && !isWordByte[c] {
				i++
				continue
			}
			end := End(text, i)
			if end == i {
				_, size := utf8.DecodeRuneInString(text[i:])
				i += size
				continue
			}
			if !yield(i, end) {
				return
			}
			i = end
		}
	}
}

// IsBoundary reports whether offset i falls outside every word of text.
func IsBoundary(text string, i int) bool {
	if i == 0 || i == len(text) {
		return true
	}
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i:])
	s := ScriptOf(before)
	return s == None || s != ScriptOf(after)
}

// StandsAlone reports whether no word of text runs into text[start:end]. Within
// an unspaced script nothing shows where words end, so any part of a run does.
func StandsAlone(text string, start, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	first, _ := utf8.DecodeRuneInString(text[start:end])
	last, _ := utf8.DecodeLastRuneInString(text[start:end])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return !runsInto(before, first) && !runsInto(after, last)
}

func runsInto(outer, inner rune) bool {
	return ScriptOf(outer) == Spaced && ScriptOf(inner) != Unspaced
}
