package rank

import (
	"slices"
	"strings"

	"resident/internal/base/wordset"
	"resident/internal/parse/filetype"
	"resident/internal/rank/intent"
)

// cues are the words by which a title asks for a role.
var cues = map[filetype.Role]wordset.Set{
	filetype.Test:    wordset.Of(`test tests tested testcase specs fixtures flaky`),
	filetype.Docs:    wordset.Of(`doc docs documentation documented readme guide tutorial manual faq`),
	filetype.Config:  wordset.Of(`config configuration configured ci workflow workflows dockerfile makefile dependency dependencies pinned`),
	filetype.Example: wordset.Of(`example examples benchmark benchmarks demo`),
	filetype.History: wordset.Of(`changelog released`),
}

var (
	// "Outside the tests" asks for anything but them.
	negations = wordset.Of(`outside except excluding ignoring besides apart`)
	// "Config reload" and "test runner" are parts of the product, though a "test class" is not.
	machinery = wordset.Of(`reload reloads reloading loader loading parser parsing struct class object validation injection runner resolver resolution generator`)
)

// wantedRoles reads from a title whether it is about tests, docs or config. A
// report on the product often has such a word in passing, so there it must lead.
func wantedRoles(in *intent.Intent) (wanted [filetype.History + 1]bool) {
	const lead, negated = 3, 3 // words
	words := strings.Fields(strings.ToLower(in.Title))
	for i, word := range words {
		words[i] = strings.Trim(word, `.,:;?!()[]"'`)
	}
	for i, word := range words {
		if !in.Brief && i == lead {
			break
		}
		isMachinery := i+1 < len(words) && machinery.Has(words[i+1]) && word+" "+words[i+1] != "test class"
		if isMachinery || slices.ContainsFunc(words[max(0, i-negated):i], negations.Has) {
			continue
		}
		for role, cue := range cues {
			wanted[role] = wanted[role] || cue.Has(word)
		}
	}
	return wanted
}
