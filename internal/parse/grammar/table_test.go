package grammar

import "testing"

func TestEntriesNameOnlyWhatTheirGrammarHas(t *testing.T) {
	for _, l := range languages {
		if unknown := l.compiled().unknown; len(unknown) > 0 {
			t.Errorf("the %s grammar has no %q", l.Name, unknown)
		}
	}
}
