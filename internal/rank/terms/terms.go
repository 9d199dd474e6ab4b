// Package terms turns text into the hashed words that ranking compares.
package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Term is the hash of a stemmed word or of a whole name.
type Term uint32

// A Word is one identifier, or one word of prose.
type Word struct {
	Start, End int
	// Key stands for the whole word, ignoring case and underscores, so that
	// max_size, maxSize and MAX_SIZE agree. It never equals a part.
	Key Term
	// Parts are the stems of its sub-words. They are valid until the next word.
	Parts []Term
	// Compound is set when the word has several sub-words.
	Compound bool
}

// Longer words are encoded data.
const maxWordBytes = 96

const (
	fnvOffset = 14695981039346656037
	fnvPrime  = 1099511628211
)

type class uint8

const (
	other class = iota
	lower
	upper
	digit
	underscore
	wide // a byte of a character beyond ASCII
)

var classes = func() (t [256]class) {
	for c := range t {
		switch {
		case c >= utf8.RuneSelf:
			t[c] = wide
		case unicode.IsLower(rune(c)):
			t[c] = lower
		case unicode.IsUpper(rune(c)):
			t[c] = upper
		case unicode.IsDigit(rune(c)):
			t[c] = digit
		case c == '_':
			t[c] = underscore
		}
	}
	return t
}()

// Scan calls visit for each word of text, in one pass.
func Scan(text string, visit func(*Word)) {
	w := &Word{Parts: make([]Term, 0, 16)}
	for i := 0; i < len(text); {
		c := classes[text[i]]
		if c == other {
			i++
			continue
		}
		w.Start, w.Parts = i, w.Parts[:0]
		if c != wide {
			i = w.readASCII(text)
		}
		if startsAccented(text[i:]) {
			i = w.readAccented(text)
		} else if c == wide {
			i = w.readWide(text)
		}
		if w.End = i; len(w.Parts) > 0 {
			visit(w)
		}
	}
}

// readASCII splits at underscores, humps and digits: "parseHTTPDate2" has the
// sub-words parse, http, date and 2.
func (w *Word) readASCII(text string) int {
	key := uint64(fnvOffset)
	subwords := 0
	i := w.Start
	for i < len(text) {
		c := classes[text[i]]
		if c == other || c == wide {
			break
		}
		if c == underscore {
			i++
			continue
		}
		start := i
		for i < len(text) && classes[text[i]] == c {
			i++
		}
		if c == upper && i < len(text) && classes[text[i]] == lower {
			if i-start > 1 {
				i--
			} else {
				for i < len(text) && classes[text[i]] == lower {
					i++
				}
			}
		}
		if i-w.Start > maxWordBytes {
			w.Parts = w.Parts[:0]
			continue
		}
		hash := uint64(fnvOffset)
		for _, b := range []byte(text[start:i]) {
			hash = (hash ^ uint64(b|0x20)) * fnvPrime
			key = (key ^ uint64(b|0x20)) * fnvPrime
		}
		subwords++
		if n := i - start; n > 2 || n == 2 && c != digit {
			w.Parts = append(w.Parts, stem(text[start:i], hash))
		}
	}
	w.Key, w.Compound = ^fold(key), subwords > 1
	return i
}

// readWide reads letters beyond ASCII. Chinese and Japanese have no spaces,
// so each pair of neighbouring characters counts as a word.
func (w *Word) readWide(text string) int {
	const firstCJK = 0x2E80
	key := uint64(fnvOffset)
	var previous rune
	i := w.Start
	for i < len(text) && classes[text[i]] == wide {
		r, size := utf8.DecodeRuneInString(text[i:])
		if !unicode.IsLetter(r) {
			if i == w.Start {
				return i + size
			}
			break
		}
		i += size
		key = (key ^ uint64(unicode.ToLower(r))) * fnvPrime
		if r >= firstCJK && previous >= firstCJK {
			w.Parts = append(w.Parts, fold((uint64(previous)<<32|uint64(r))*fnvPrime))
		}
		previous = r
	}
	w.Key, w.Compound = ^fold(key), len(w.Parts) > 1
	if len(w.Parts) == 0 {
		w.Parts = append(w.Parts, fold(key))
	}
	return i
}

func fold(hash uint64) Term { return Term((hash ^ hash>>29) * 0x9E3779B97F4A7C15 >> 32) }

var separators = strings.NewReplacer("-", "_", ".", "_", " ", "_")

// Name returns the key and parts of a name. "dry-run" is read as "dry_run".
func Name(name string) (key Term, parts []Term) {
	if strings.ContainsAny(name, "-. ") {
		name = separators.Replace(name)
	}
	Scan(name, func(w *Word) {
		key = w.Key
		parts = append(parts, w.Parts...)
	})
	return key, parts
}

// Pair returns one term for two that stand side by side.
func Pair(a, b Term) Term { return fold((uint64(a)<<32 | uint64(b)) * fnvPrime) }
