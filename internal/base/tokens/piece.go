package tokens

import (
	"unicode"
	"unicode/utf8"
)

// A class is the set of character groups of the o200k_base pattern that a
// character is in. Marks and letters without case are both upper and lower.
type class uint8

const (
	upper   class = 1 << iota // \p{Lu} \p{Lt} \p{Lm} \p{Lo} \p{M}
	lower                     // \p{Ll} \p{Lm} \p{Lo} \p{M}
	number                    // \p{N}
	space                     // \s
	newline                   // \r \n
	symbol                    // [^\s\p{L}\p{N}]
	lead                      // [^\r\n\p{L}\p{N}]
)

func classify(r rune) class {
	switch {
	case r == '\r' || r == '\n':
		return space | newline
	case unicode.IsLetter(r):
		if unicode.IsLower(r) {
			return lower
		}
		if unicode.IsUpper(r) || unicode.IsTitle(r) {
			return upper
		}
		return upper | lower
	case unicode.IsSpace(r):
		return space | lead
	case unicode.IsNumber(r):
		return number
	case unicode.IsMark(r):
		return upper | lower | symbol | lead
	}
	return symbol | lead
}

// asciiClass is zero for the bytes of longer characters.
var asciiClass = func() (table [256]class) {
	for r := range rune(utf8.RuneSelf) {
		table[r] = classify(r)
	}
	return table
}()

// classAt returns the class and width of the character at text[i], or zeros at
// the end of text.
func classAt(text string, i int) (class, int) {
	if i >= len(text) {
		return 0, 0
	}
	if c := asciiClass[text[i]]; c != 0 {
		return c, 1
	}
	r, width := utf8.DecodeRuneInString(text[i:])
	return classify(r), width
}

// skip returns the end of the run of characters in group that starts at text[i].
func skip(text string, i int, group class) int {
	for i < len(text) {
		if asciiClass[text[i]]&group != 0 {
			i++
			continue
		}
		if text[i] < utf8.RuneSelf {
			break
		}
		c, width := classAt(text, i)
		if c&group == 0 {
			break
		}
		i += width
	}
	return i
}

// pieceEnd returns the end of the piece that starts at text[start]. No token
// spans two pieces. It matches what o200k_base's pattern would, whose
// alternatives are, in order:
//
//	lead? upper* lower+ contraction?
//	lead? upper+ lower* contraction?
//	number{1,3}
//	" "? symbol+ [\r\n/]*
//	space* newline+
//	space+ (?!\S)
//	space+
func pieceEnd(text string, start int) int {
	first, width := asciiClass[text[start]], 1
	if first == 0 {
		first, width = classAt(text, start)
	}
	i := start + width
	switch {
	case first == lower:
		return contractionEnd(text, skip(text, i, lower))
	case first&lead == 0 && first&upper != 0:
		end, _ := wordEnd(text, start)
		return contractionEnd(text, end)
	case first == number:
		return numberEnd(text, i)
	}

	var second class
	if i < len(text) {
		if second = asciiClass[text[i]]; second == 0 {
			second, _ = classAt(text, i)
		}
	}
	switch {
	case first&lead != 0 && second == lower:
		return contractionEnd(text, skip(text, i, lower))
	case first&lead != 0 && (first|second)&upper != 0:
		end, hasLower := wordEnd(text, i)
		if !hasLower && first&lower != 0 {
			end = i // A mark is a word by the first alternative, which wins.
		}
		return contractionEnd(text, end)
	case first&symbol != 0 || text[start] == ' ' && second&symbol != 0:
		i = skip(text, i, symbol)
		for i < len(text) && (text[i] == '\n' || text[i] == '\r' || text[i] == '/') {
			i++
		}
		return i
	}
	return spaceEnd(text, start)
}

// wordEnd matches upper* lower+ at text[i], or failing that upper*.
func wordEnd(text string, i int) (end int, hasLower bool) {
	for {
		for i < len(text) && asciiClass[text[i]] == upper {
			i++
		}
		c, width := classAt(text, i)
		switch {
		case c == lower:
			return skip(text, i, lower), true
		case c&upper == 0 && hasLower:
			return end, true
		case c&upper == 0:
			return i, false
		}
		i += width
		if c&lower != 0 {
			end, hasLower = i, true
		}
	}
}

func contractionEnd(text string, i int) int {
	if i+1 < len(text) && text[i] == '\'' {
		return i + contractionLen(text[i+1:])
	}
	return i
}

// contractionLen returns the length, with its apostrophe, of the contraction
// that rest completes, or zero.
func contractionLen(rest string) int {
	const caseBit = 'a' - 'A'
	var second byte
	if len(rest) > 1 {
		second = rest[1] | caseBit
	}
	switch first := rest[0] | caseBit; {
	case first == 's', first == 't', first == 'm', first == 'd':
		return 2
	case (first == 'r' || first == 'v') && second == 'e', first == 'l' && second == 'l':
		return 3
	}
	return 0
}

// numberEnd matches the digits that may follow a first one.
func numberEnd(text string, i int) int {
	for range 2 {
		c, width := classAt(text, i)
		if c != number {
			break
		}
		i += width
	}
	return i
}

// spaceEnd matches white space up to its last line break. Without one, it
// leaves the last space to whatever follows.
func spaceEnd(text string, start int) int {
	i, last, afterBreak := start, start, 0
	for i < len(text) {
		c, width := asciiClass[text[i]], 1
		if c == 0 {
			c, width = classAt(text, i)
		}
		if c&space == 0 {
			break
		}
		last = i
		i += width
		if c&newline != 0 {
			afterBreak = i
		}
	}
	switch {
	case afterBreak > 0:
		return afterBreak
	case i == len(text) || last == start:
		return i
	}
	return last
}
