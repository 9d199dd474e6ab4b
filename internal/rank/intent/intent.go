// Package intent reads what an agent is trying to do: a question, or a whole
// bug report with its code, stack traces and form headings.
package intent

import (
	"strings"
	"unicode/utf8"

	"resident/internal/base/lazy"
)

// An Intent is a text with its parts told apart.
type Intent struct {
	// Text is the intent as it was given.
	Text string
	// Words are guesses at the code's own. They guide the ranking, and are not names.
	Words []string
	// Title is the first line that is not a form's.
	Title string
	// Prose and Code divide the whole text, title included, without a form's boilerplate.
	Prose, Code string
	// Brief is set for a question or an instruction, as against a report.
	Brief bool
	// Places are the files that the text points at, in order.
	Places []Place
	// Names are the identifiers that it names, without repeats.
	Names []Name
	// Quotes are the phrases of a question that stand in quotes, as an error message does.
	Quotes []string
	Lookup Lookup
	// Implementers is set when a question asks what implements, extends or overrides its names.
	Implementers bool
	// Overview is set if the text may be about the tree as a whole.
	Overview *Overview
	// Exemplars are the existing things that a new one is to be like.
	Exemplars []Exemplar
}

// A question fits in a few lines; a report does not.
const briefBytes = 400

var (
	lineEnds    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	htmlComment = lazy.Regexp(`(?s)<!--.*?-->`)
	codeSpan    = lazy.Regexp("`+[^`]+`+")
	// Headings and check boxes come from the form that a reporter filled in.
	formLine = lazy.Regexp(`^(#{1,6} .{0,60}|\*\*[^*]{0,60}\*\*:?|[-*] \[[ xX]\] .*)$`)
)

// Parse reads an intent.
func Parse(given string, words ...string) *Intent {
	text := strings.TrimSpace(lineEnds.Replace(given))
	in := &Intent{Text: given, Words: words, Brief: utf8.RuneCountInString(text) <= briefBytes, Places: findPlaces(text)}
	in.Title = titleOf(text)
	if !in.Brief {
		text = htmlComment().ReplaceAllString(text, "")
	}
	var prose, code strings.Builder
	fenced := false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(trimmed, "```") && strings.Count(trimmed, "```") == 1:
			fenced = !fenced
		case fenced || strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t") || strings.HasPrefix(trimmed, ">>>"):
			code.WriteString(line)
		case !in.Brief && prose.Len() > 0 && formLine().MatchString(trimmed):
		default:
			prose.WriteString(line)
		}
	}
	in.Prose, in.Code = prose.String(), code.String()
	in.Names = in.findNames()
	in.Quotes = in.findQuotes()
	in.Implementers = in.Brief && implementers().MatchString(in.Prose)
	in.Lookup = in.findLookup()
	in.Overview, in.Exemplars = in.findOverview(), in.findExemplars()
	return in
}

// Spans returns the code spans of the prose, without their backticks.
func (in *Intent) Spans() []string {
	spans := codeSpan().FindAllString(in.Prose, -1)
	for i, span := range spans {
		spans[i] = strings.Trim(span, "` ")
	}
	return spans
}
