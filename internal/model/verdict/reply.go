package verdict

import (
	"strings"
	"unicode"

	"resident/internal/base/lazy"
	"resident/internal/base/tokens"
	"resident/ledger"
)

const closeTag = "[/SEG]"

var (
	// openTag must begin a line: within a sentence it is talk about the format.
	openTag = lazy.Regexp(`(?m)^[ \t]*\[SEG\b[^\]\n]*\]`)
	// anyTag also matches a tag that was cut short.
	anyTag = lazy.Regexp(`\[/?SEG\b`)
	// fileMarker is Paritok's stand-in for a file's header. The model is sent
	// none, so the name is a guess.
	fileMarker = lazy.Regexp(`(?m)^[ \t]*\[file: [^\]\n]*\][ \t]*(\n|$)`)
	// markerWords are the fixed words and the counts of Paritok's other markers
	// of omission. The names that a marker lists must still be the source's.
	markerWords = lazy.Regexp(`\[(?:lines? L?\d+(?:[-–]L?\d+)?:?|body: \d+(?: lines?)?|imports:|` +
		`\d+ (?:lines (?:unchanged|elided)|more (?:matches in|entries)|tests collected))|× \d+\]`)
)

var (
	cutOff = failure(CutOff, "the reply stopped before its end: give the model a larger window and set --judge-window to match, or set --judge-model to one that follows instructions")
	// unusable is the answer to a blank reply and to nonsense alike.
	unusable = failure(Empty, "the reply was blank or not in the form asked for: check --judge-model, and set --judge-prompts if it is Paritok's")
)

// parseBlock reads a reply that should be one [SEG]…[/SEG] block, perhaps after
// some reasoning or inside a code fence.
func parseBlock(p prompt, reply string) Answer {
	reply = strings.TrimSpace(reply)
	if !strings.HasPrefix(reply, "[SEG") {
		// Some chat templates open the reasoning themselves.
		if _, after, ok := strings.Cut(reply, "</think>"); ok {
			reply = after
		} else if strings.HasPrefix(reply, "<think>") {
			return cutOff
		}
	}
	open := openTag().FindStringIndex(reply)
	if open == nil {
		return unusable
	}
	// The last closing tag counts, for a model may quote one without its escape.
	rest := reply[open[1]:]
	end := strings.LastIndex(rest, closeTag)
	if end < 0 {
		return cutOff
	}
	switch body, after := rest[:end], rest[end+len(closeTag):]; {
	case strings.Trim(after, "` \r\n") != "" && strings.Contains(unescape(p.content), closeTag):
		return cutOff // even the last tag may be a quote
	case strings.TrimSpace(body) == "":
		return Answer{Outcome: Dropped}
	case hasStrayTag(p, body):
		return unusable
	default:
		return Answer{Outcome: Kept, Body: body}
	}
}

// hasStrayTag reports whether body holds a tag that cannot be a quote from the source.
func hasStrayTag(p prompt, body string) bool {
	return anyTag().MatchString(body) && !anyTag().MatchString(unescape(p.content))
}

// compare classes a body that the model offered in place of p's content.
func compare(p prompt, body string) Answer {
	source := unescape(p.content)
	if p.numbered {
		body = stripLineNumbers(printable(body), p.content)
	}
	body = fileMarker().ReplaceAllStringFunc(unescape(printable(body)), func(marker string) string {
		if strings.Contains(source, strings.TrimSpace(marker)) {
			return marker
		}
		return ""
	})
	body = tidy(body)
	if !strings.ContainsFunc(body, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return unusable
	}

	answer := Answer{Outcome: Kept, Body: body}
	atoms := ledger.Extract(ledger.Source{Path: p.path, Text: markerWords().ReplaceAllString(body, " ")})
	switch {
	case len(ledger.Missing(atoms, source)) > 0:
		answer.Outcome = InventedAtoms
		answer.why = "the reply held names that the source does not: set --judge-model to a model that copies exactly"
	case tokens.Count(body) >= tokens.Count(source):
		answer.Outcome = NoGain
	}
	return answer
}
