package intent

import (
	"slices"
	"strings"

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
	definitionWords = wordset.Of(`defined declared implemented located definition definitions declaration implementation define defines declares`)
)

func (in *Intent) findLookup() Lookup {
	if !in.Brief || len(in.Names) == 0 || in.Code != "" {
		return NoLookup
	}
	kind := OfDefinition
	words := token().FindAllString(in.Prose, -1)
	for i, text := range words {
		word := strings.ToLower(text)
		switch {
		case slices.ContainsFunc(in.Names, func(n Name) bool { return strings.TrimRight(n.Text, "?!") == text }):
		case definitionWords.Has(word):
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
