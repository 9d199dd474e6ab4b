package secrets

import "strings"

func isDigit(c byte) bool  { return c-'0' < 10 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func isName(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' || c == '.' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

func isHexDigit(c byte) bool { return isDigit(c) || (c|0x20)-'a' < 6 }
func isWordByte(c byte) bool { return c > ' ' && !isQuote(c) }
func isLineEnd(c byte) bool  { return c == '\n' || c == '\r' }

// isSeparator covers what stands between the words of a name, a path or a sentence.
func isSeparator(c byte) bool {
	return c == '-' || c == '_' || c == '.' || c == '/' || c == ':' || c == '\\' || c <= ' '
}

// isToken covers the alphabets of all token formats, webhook URLs included.
func isToken(c byte) bool {
	switch c {
	case '_', '-', '.', '+', '/', '=', '~', '%', ':', '@', '|':
		return true
	}
	return isAlnum(c)
}

// at returns the byte at i, or a line break outside the text.
func (s *scan) at(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return '\n'
}

// forward returns the end of the bytes of a class that start at i, taking at most limit.
func (s *scan) forward(i, limit int, class func(byte) bool) int {
	for end := min(len(s.text), i+limit); i < end && class(s.text[i]); {
		i++
	}
	return i
}

// back returns the start of the bytes of a class that end at i, taking at most limit.
func (s *scan) back(i, limit int, class func(byte) bool) int {
	for start := max(0, i-limit); i > start && class(s.text[i-1]); {
		i--
	}
	return i
}

// ahead returns at most limit bytes from i.
func (s *scan) ahead(i, limit int) string {
	return s.text[min(i, len(s.text)):min(i+limit, len(s.text))]
}

// lineBefore returns the part of its line that precedes i, up to maxContext bytes.
func (s *scan) lineBefore(i int) string {
	before := s.text[max(0, i-maxContext):i]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// restOfLine returns the part of its line from i on, up to maxValue bytes.
func (s *scan) restOfLine(i int) string {
	rest := s.ahead(i, maxValue)
	return strings.TrimSuffix(rest[:indexOrEnd(rest, "\n")], "\r")
}

// nextLine returns the start of the line after the one that holds i, or the end of a line that is too long.
func (s *scan) nextLine(i int) int {
	return min(i+indexOrEnd(s.ahead(i, maxValue), "\n")+1, len(s.text))
}

func (s *scan) pastBlanks(i int) int { return s.forward(i, maxPadding, isBlank) }

// pastSpace also passes line breaks.
func (s *scan) pastSpace(i int) int {
	return s.forward(i, 2*maxPadding, func(c byte) bool { return c <= ' ' })
}

func indexOrEnd(text, part string) int {
	if i := strings.Index(text, part); i >= 0 {
		return i
	}
	return len(text)
}

func indexAnyOrEnd(text, chars string) int {
	if i := strings.IndexAny(text, chars); i >= 0 {
		return i
	}
	return len(text)
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// splitWords returns the runs of letters in text, split at camel humps, in lower case.
func splitWords(text string) []string {
	var words []string
	for i := 0; i < len(text); {
		if !isLetter(text[i]) {
			i++
			continue
		}
		start := i
		for i++; i < len(text) && isLetter(text[i]); i++ {
			nextIsLower := i+1 < len(text) && isLetter(text[i+1]) && !isUpper(text[i+1])
			if isUpper(text[i]) && (!isUpper(text[i-1]) || nextIsLower) {
				break
			}
		}
		words = append(words, strings.ToLower(text[start:i]))
	}
	return words
}

func isASCII(text string) bool { return all(text, func(c byte) bool { return c < 0x80 }) }

// all reports whether every byte of text is of the class.
func all(text string, class func(byte) bool) bool {
	for i := range len(text) {
		if !class(text[i]) {
			return false
		}
	}
	return true
}

func not(has func(string) bool) func(string) bool {
	return func(word string) bool { return !has(word) }
}
