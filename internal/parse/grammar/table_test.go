package grammar_test

import (
	"testing"

	"resident/internal/parse/filetype"
)

func TestEntriesNameOnlyWhatTheirGrammarHas(t *testing.T) {
	for _, entry := range filetype.All() {
		if entry.Grammar != nil && len(entry.Grammar.Unknown()) > 0 {
			t.Errorf("the %s grammar has no %q", entry.Name, entry.Grammar.Unknown())
		}
	}
}
