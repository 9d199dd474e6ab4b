package verdict

import (
	"regexp"
	"strings"
	"unicode"

	"resident/internal/base/lazy"
)

// delimiters match what could end a block, begin another part of the prompt, or
// be read by a server as a control token of the common chat templates. Each has
// three groups: an opening, backslashes, and the rest.
var delimiters = []func() *regexp.Regexp{
	lazy.Regexp(`(\[)(\\*)(/?SEG|/?INST\])`),
	lazy.Regexp(`(<)(\\*)(\|\w+\|>|｜[^｜\s]+｜>|/?think>|/?s>|(?:start|end)_of_turn>)`),
	lazy.Regexp(`(USER INTENT)(\\*)(:)`),
}

// escape makes delimiters plain text by putting a backslash into each, as in
// [\/SEG]. One that has backslashes already gets another, so that [unescape]
// gives back exactly the text.
func escape(text string) string {
	for _, delimiter := range delimiters {
		text = delimiter().ReplaceAllString(text, `$1$2\$3`)
	}
	return text
}

func unescape(text string) string {
	for _, delimiter := range delimiters {
		text = delimiter().ReplaceAllStringFunc(text, func(match string) string {
			return strings.Replace(match, `\`, "", 1)
		})
	}
	return text
}

// tidy gives a text Unix line endings and takes off the blank lines around it,
// which weaken Paritok's compression. The first line keeps its indentation.
func tidy(text string) string {
	text = strings.TrimRightFunc(strings.ReplaceAll(text, "\r\n", "\n"), unicode.IsSpace)
	blank := text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsSpace))]
	return text[strings.LastIndexByte(blank, '\n')+1:]
}

// printable removes control characters, which a terminal would act on.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}
