package claim

import (
	"context"
	"errors"
	"slices"

	"resident/internal/format"
)

// StaleHead is the head of [Stale].
const StaleHead = "## Held, but changed on disk since"

// Stale lists every file that the agent holds and that is no longer as it was.
//
//	changed: PATH ...
//	no longer resident: PATH ...
type Stale struct{ Changed, Gone []string }

func (Stale) paths() []string { return nil }

// Write implements [Claim].
func (s Stale) Write() format.Block {
	b := format.Block{Head: StaleHead}
	labelled(&b, "changed:", each(s.Changed, format.Path))
	labelled(&b, "no longer resident:", each(s.Gone, format.Path))
	return b
}

func readStale(_ string, b *body) Claim {
	var s Stale
	for l := range b.lines() {
		if l.label() == "changed" {
			s.Changed = l.words()
		} else {
			s.Gone = l.words()
		}
	}
	return s
}

// Check implements [Claim].
func (s Stale) Check(_ context.Context, a *Answer) error {
	if changed, gone := a.Held.Changes(a.Snapshot); !slices.Equal(changed, s.Changed) || !slices.Equal(gone, s.Gone) {
		return errors.New("the list of held files that have changed is wrong")
	}
	return nil
}
