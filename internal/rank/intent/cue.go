package intent

import (
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

var (
	// These always ask about the uses of what follows them.
	sureVerbs = wordset.Of(`rename renames renaming callers caller construct constructs constructed instantiate instantiates
		references usages usage occurrences mentions subclasses`)
	// These do after "who" or before "of", and otherwise may be plain English.
	verbs = wordset.Of(`call calls calling use uses invoke invokes reference mention implement implements implementations
		subclass override overrides extend extends implementers import imports delete remove replace inline deprecate`)
	askers      = wordset.Of(`who what which where all every`)
	participles = wordset.Of(`called used defined declared constructed referenced invoked imported renamed`)
	auxiliaries = wordset.Of(`is are get gets`)

	fillers = wordset.Of(`site sites of to that which the a an all every both`)
	kinds   = wordset.Of(`function method class type struct interface field property attribute variable constant parameter
		argument option flag macro functions methods classes types fields properties variables`)
	conjunctions = wordset.Of(`and or ,`)
	enders       = wordset.Of(`to into in on at of from with without for by as outside inside across when where if so but
		that which it this them is are do does everywhere anywhere . ? ! : ; (`)

	token = lazy.Regexp(name + `|[,.?!:;(]`)
)

// In a long text most of those words are there by chance. These phrases are not.
var request = lazy.Regexp(`(?i)\b(?:rename|who (?:calls|uses)|(?:callers|call sites|usages|uses) of|references to) [^\n]{1,120}`)

var implementers = lazy.Regexp(`(?i)\b(?:(?:who|what|which)(?: \w+)? (?:implement|subclass|override|extend)e?s?|(?:implementations|implementers|subclasses|overrides) of) `)

func cue(text string, sure bool) Name {
	if sure {
		return Name{text, true, Asked}
	}
	return Name{Text: text}
}

// cued returns the words that a question asks about the uses of, as in "rename
// send" and "where is flush called".
func cued(prose string) []Name {
	const reach = 2 // how far back a word such as "who" counts
	words := token().FindAllString(prose, -1)
	lower := make([]string, len(words))
	for i, word := range words {
		lower[i] = strings.ToLower(word)
	}
	var names []Name
	for i, word := range lower {
		switch {
		case participles.Has(word) && i > 0:
			subject, sure := i-1, i > 1 && auxiliaries.Has(lower[i-2])
			if auxiliaries.Has(lower[subject]) && subject > 0 {
				subject--
			}
			if !enders.Has(lower[subject]) {
				names = append(names, cue(words[subject], sure))
			}
		case sureVerbs.Has(word) || verbs.Has(word):
			sure := sureVerbs.Has(word) || slices.ContainsFunc(lower[max(0, i-reach):i], askers.Has) ||
				i+1 < len(lower) && (lower[i+1] == "of" || lower[i+1] == "sites")
			for _, at := range objects(lower, i+1) {
				names = append(names, cue(words[at], sure))
			}
		}
	}
	return names
}

// objects returns where the names stand in the noun phrase that opens at start:
// "send", "the async method send", "the send and close methods".
func objects(words []string, start int) []int {
	for start < len(words) && (fillers.Has(words[start]) || verbs.Has(words[start]) || sureVerbs.Has(words[start])) {
		start++
	}
	end := start
	for end < len(words) && !enders.Has(words[end]) {
		end++
	}
	if n := slices.IndexFunc(words[start:end], kinds.Has); n >= 0 && start+n+1 < end && !conjunctions.Has(words[start+n+1]) {
		start += n + 1
	}
	var found []int
	for i := start; i < end && !fillers.Has(words[i]) && !verbs.Has(words[i]) && !sureVerbs.Has(words[i]); i++ {
		if conjunctions.Has(words[i]) {
			continue
		}
		// "Rename send and update the docs" goes on with another clause.
		if i > start && i+1 < end && fillers.Has(words[i+1]) {
			break
		}
		found = append(found, i)
		if i+1 < end && !conjunctions.Has(words[i+1]) {
			break
		}
	}
	return found
}
