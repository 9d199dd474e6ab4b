package terms

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// plainLetters spells each accented Latin letter in ASCII, and each combining
// accent as nothing, since people and identifiers often leave accents out.
var plainLetters = sync.OnceValue(func() map[rune]string {
	// These have no decomposition.
	plain := map[rune]string{
		'ß': "ss", 'æ': "ae", 'Æ': "Ae", 'œ': "oe", 'Œ': "Oe", 'ø': "o", 'Ø': "O", 'ł': "l", 'Ł': "L", 'đ': "d", 'Đ': "D", 'ı': "i",
	}
	const firstAccented, lastAccented = 0xC0, 0x1EFF // from Latin-1 to the letters of Vietnamese
	for r := rune(firstAccented); r <= lastAccented; r++ {
		if isAccent(r) {
			plain[r] = ""
		} else if first := norm.NFD.String(string(r))[:1]; unicode.Is(unicode.Latin, r) && first[0] < utf8.RuneSelf {
			plain[r] = first
		}
	}
	return plain
})

// isAccent covers the block of combining diacritical marks.
func isAccent(r rune) bool { return 0x300 <= r && r <= 0x36F }

func startsAccented(text string) bool {
	if text == "" || text[0] < utf8.RuneSelf || text[0] > 0xE1 { // the last first byte of plainLetters
		return false
	}
	r, _ := utf8.DecodeRuneInString(text)
	_, ok := plainLetters()[r]
	return ok
}

// readAccented reads a Latin word that has accents as if it had none.
func (w *Word) readAccented(text string) int {
	var plain strings.Builder
	start, i := w.Start, w.Start
	for i < len(text) && classes[text[i]] != other {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r < utf8.RuneSelf {
			plain.WriteRune(r)
		} else if letters, ok := plainLetters()[r]; ok {
			plain.WriteString(letters)
		} else {
			break
		}
		i += size
	}
	w.Start, w.Parts = 0, w.Parts[:0]
	w.readASCII(plain.String())
	w.Start = start
	return i
}
