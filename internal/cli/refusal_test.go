package cli

import (
	"testing"

	"resident/internal/engine"
)

func TestArgumentsAreSpelledAsFlags(t *testing.T) {
	for want, a := range map[string]engine.Argument{
		"--budget 4100": {Name: "budget", Value: 4100},
		`--exclude ./docs --exclude './it'\''s $HOME'`: {Name: "exclude", Value: []string{"./docs", "./it's $HOME"}},
		"": {Name: "path", Value: "src"},
	} {
		if got := asFlags(a); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
