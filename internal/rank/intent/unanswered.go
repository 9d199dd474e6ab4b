package intent

import (
	"slices"
	"strings"
	"unicode"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

// These words are in nearly every English sentence, and in few of another language.
var englishWords = wordset.Of(`the this that these those is are were be been does did has have
	how what where when why who which with without from for of and or not it its to can could should would
	there any every all you we our my like add give show`)

// MayNotBeEnglish reports whether a question seems to be in a language whose wording is not read: it has none of
// the commonest English words, and either has other letters than A to Z or is mostly of words that the tree lacks.
// Of its words that were looked for, so many are absent.
func (in *Intent) MayNotBeEnglish(absent, asked int) bool {
	prose := codeSpan().ReplaceAllString(in.Prose, "")
	words := strings.FieldsFunc(strings.ToLower(prose), func(r rune) bool { return !unicode.IsLetter(r) })
	if !in.Brief || slices.ContainsFunc(words, englishWords.Has) {
		return false
	}
	const fewest = 2 // one absent word is more likely a slip
	isForeign := func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }
	return strings.ContainsFunc(prose, isForeign) || absent >= fewest && 2*absent >= asked
}

const edited = `(?:changed|modified|edited|touched|added|removed|deleted|introduced|written|wrote|authored|committed|` +
	`renamed|broke|broken|merged|reverted|created|updated)`

// Only the past tense is a cue: "who changes the flag" and "when is it added" are about the code.
var asksHistory = lazy.Regexp(`(?i)` + strings.Join([]string{
	`\bwho (?:last |first |originally |recently )?` + edited + `\b`,
	`\bwho(?: is|'s| was) the (?:original )?(?:author|maintainer)\b`,
	`\b(?:when|why) (?:was|were) [^?\n]{1,80}\b` + edited + `\b`,
	`\b(?:when|why) did [^?\n]{1,80}\b(?:change|get ` + edited + `)\b`,
	`\bwhen did (?:we|you|they|someone) (?:last |first )?(?:add|remove|introduce|drop|rename|switch|start|stop)\b`,
	`\b(?:which|what) (?:commit|pull request|pr|release|version)s? (?:last |first )?` + edited + `\b`,
	`\bin (?:which|what) commit\b|\bgit blame\b|\b(?:git|commit|revision) history of\b`,
	`\blast (?:person|one|commit) (?:to|that|who)\b`,
}, "|"))

// AsksHistory reports whether a question is about who changed something, when or why, which no file says.
func (in *Intent) AsksHistory() bool { return in.Brief && asksHistory().MatchString(in.Prose) }
