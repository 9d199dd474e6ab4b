package secrets

import "strings"

// followers holds, for each letter, the letters that commonly follow it. These 270 pairs
// are 97% of those in the words of open source code, and 40% of those in random text.
var followers = [26]string{
	"bcdfgiklmnprstuvy", "aeilorsu", "acehiklorstuy", "adeilorsu", "abcdefghilmnopqrstvwxy", "aefilortuy",
	"aeghilnorsu", "aeiort", "abcdefglmnoprstvxz", "e", "eis", "adeilopstuvy", "abeilmopsu",
	"acdefgiklnostuvy", "abcdfgiklmnoprstuvw", "aehiloprstuy", "u", "acdefgiklmnoprstuvy", "acehiklmopstuy",
	"acehilorstuy", "abcdegilmnprst", "aeio", "aehinors", "ceipt", "einps", "e",
}

// The levels of noise. A name such as Qwen2.5-7B-Instruct stays under the first, and
// eight, twelve and twenty random letters and digits nearly always reach one each.
const (
	someNoise   = 5
	randomNoise = 8
	issuedNoise = 14
)

// noise scores the least readable stretch of text. Neighbours that people rarely write add
// to the score, and those that they often write take from it. Taking the worst stretch
// keeps a readable prefix, such as "django-insecure-", from hiding what follows.
func noise(text string) int {
	best, score := 0, 0
	for i := 1; i < len(text); i++ {
		score = max(0, score+pairNoise(text, i))
		best = max(best, score)
	}
	if isHex(text) { // its few letters make common pairs by chance
		return max(best, len(text)*3/4)
	}
	if best < issuedNoise && isSignedKey(text) {
		return issuedNoise
	}
	return best
}

// isSignedKey matches a long key with so many signs that few of its letters are neighbours.
// Code and regular expressions have as many, but also words or backslashes.
func isSignedKey(text string) bool {
	const minSize, maxSize, manySigns = 48, 128, 9
	return minSize <= len(text) && len(text) <= maxSize && signKinds(text) >= manySigns && !strings.ContainsAny(text, `\"`) &&
		wordBytes(splitWords(text))*3 < len(text)
}

// pairNoise scores text[i-1] and text[i] as neighbours.
func pairNoise(text string, i int) int {
	const odd, unusual, usual = 2, 1, -1
	a, b := text[i-1], text[i]
	switch {
	case isSeparator(b):
		return 2 * usual
	case isSeparator(a), !isAlnum(a) && !isAlnum(b), a >= 0x80, b >= 0x80:
		return 0
	case !isAlnum(a), !isAlnum(b):
		return unusual
	case isDigit(a) && isDigit(b):
		return 0
	case isDigit(a), isDigit(b):
		return odd
	case isLower(a) && isUpper(b): // a camel hump has a word on each side
		if i >= 3 && isLetter(text[i-3]) && isLower(text[i-2]) && i+1 < len(text) && isLower(text[i+1]) {
			return 0
		}
		return odd
	case isUpper(a) && isLower(b) && i >= 2 && isUpper(text[i-2]):
		return odd
	case strings.IndexByte(followers[(a|0x20)-'a'], b|0x20) < 0:
		return odd
	}
	return usual
}

// hasStrewnCapitals reports whether text changes case as no name does: after one small
// letter that follows a sign or a capital, or in a word of two letters after capitals.
func hasStrewnCapitals(text string) bool {
	for i := 1; i < len(text); i++ {
		afterOne := isUpper(text[i]) && isLower(text[i-1]) && (i < 2 || !isLower(text[i-2]))
		inTwo := i >= 2 && isLower(text[i]) && isUpper(text[i-1]) && (isUpper(text[i-2]) || text[i-2] == '+') && (i+1 == len(text) || !isLower(text[i+1]))
		if afterOne || inTwo {
			return true
		}
	}
	return false
}

// isWord reports whether a run of letters can be read, allowing for a rare pair in a compound.
func isWord(word string) bool {
	level := noise(word)
	return len(word) >= 3 && level < someNoise && level*2 <= len(word) && strings.ContainsAny(word, "aeiouy")
}

// isMostlyWords reports whether three quarters of text are in its readable words.
func isMostlyWords(text string, words []string) bool {
	return wordBytes(words)*4 >= len(text)*3 && !hasStrewnCapitals(text)
}

func wordBytes(words []string) int {
	size := 0
	for _, word := range words {
		if isWord(word) {
			size += len(word)
		}
	}
	return size
}

// isHex reports whether text is eight or more hexadecimal digits, with letters and digits among them.
func isHex(text string) bool {
	return len(text) >= 8 && all(text, isHexDigit) && !all(text, isDigit) && !all(text, isLetter)
}

// isCounting reports whether text mostly counts or repeats, as 123456abcdef and 1111-1111 do.
func isCounting(text string) bool {
	steps := 0
	if len(text) >= 10 && len(strings.Trim(text, text[:4]+"-")) == 0 && !isHex(text) {
		return true
	}
	for i := 1; i < len(text); i++ {
		if text[i]-text[i-1]+1 <= 2 { // up, down or the same
			steps++
		}
	}
	return steps >= 5 && steps*10 >= len(text)*7
}

// signKinds counts the different ASCII signs in text, separators aside.
func signKinds(text string) int {
	var seen [128]bool
	kinds := 0
	for _, c := range []byte(text) {
		if c < 0x80 && !isAlnum(c) && !isSeparator(c) && !seen[c] {
			seen[c] = true
			kinds++
		}
	}
	return kinds
}
