package intent

import (
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

// A Lookup is a question that its names alone answer, with no ranking.
type Lookup uint8

// The kinds of lookup.
const (
	NoLookup     Lookup = iota
	OfDefinition        // "where is send defined", or a bare name
	OfUses              // "who calls send", "rename send to post"
)

// These add nothing to a lookup's names.
var (
	lookupWords = wordset.Of(`find show list locate give get look up me please can i you is are was it its s in for
		everywhere anywhere code codebase repo repository project file files source named value signature live lives const enum trait module`)
	messageWords    = wordset.Of(`error warning message string text log printed prints raised raises thrown throws logged logs does come comes from`)
	definitionWords = wordset.Of(`defined declared implemented located definition definitions declaration implementation define defines declares`)
)

// An apostrophe within a word, as in "doesn't", neither opens nor closes a quote.
var quotation = lazy.Regexp("\"([^\"\n]+)\"|“([^”\n]+)”|`([^`\n]+)`|\\B'((?:[^'\n]|\\b'\\b)+)'\\B")

func (in *Intent) findQuotes() (quotes []string) {
	const shortest = 10 // bytes; shorter phrases are everywhere
	if !in.Brief {
		return nil
	}
	for _, m := range quotation().FindAllStringSubmatch(in.Prose, -1) {
		if text := strings.TrimSpace(strings.Join(m[1:], "")); len(text) >= shortest && strings.Contains(text, " ") {
			quotes = append(quotes, text)
		}
	}
	return quotes
}

func (in *Intent) findLookup() Lookup {
	if !in.Brief || len(in.Names)+len(in.Quotes) == 0 || in.Code != "" {
		return NoLookup
	}
	kind := OfDefinition
	prose := in.Prose
	for _, quote := range in.Quotes {
		prose = strings.ReplaceAll(prose, quote, "")
	}
	words := token().FindAllString(prose, -1)
	for i, text := range words {
		word := strings.ToLower(text)
		switch {
		case slices.ContainsFunc(in.Names, func(n Name) bool { return strings.TrimRight(n.Text, "?!") == text }):
		case definitionWords.Has(word) || in.Quotes != nil && messageWords.Has(word):
		case sureVerbs.Has(word) || verbs.Has(word) || participles.Has(word):
			kind = OfUses
		case i > 0 && words[i-1] == "to" && kind == OfUses: // a rename's new name
		case len(word) == 1 || lookupWords.Has(word) || askers.Has(word) || fillers.Has(word) || kinds.Has(word) || conjunctions.Has(word):
		default:
			return NoLookup
		}
	}
	return kind
}
