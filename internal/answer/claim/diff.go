package claim

import (
	"context"
	"errors"
	"strings"

	"resident/internal/answer/held"
	"resident/internal/format"
	"resident/internal/snapshot/change"
)

// DiffHead is the head of a [Diff].
const DiffHead = "## Diff"

// A Diff is some of a change's patches, whole and in order, as a unified diff. No line of one can pass for a head.
type Diff string

// DiffOf writes some patches, which are in order.
func DiffOf(patches []change.Patch) Diff {
	var text strings.Builder
	for i, p := range patches {
		if i == 0 || patches[i-1].File != p.File {
			text.WriteString(p.Header())
		}
		text.WriteString(p.Text)
	}
	return Diff(text.String())
}

// PatchKey stands for a patch that an agent holds. Its line numbers do not count, since later edits move it.
func PatchKey(p change.Patch) uint64 {
	_, body, _ := strings.Cut(p.Text, "\n")
	return held.Key(p.Path, body)
}

func (Diff) paths() []string { return nil }

// Write implements [Claim].
func (d Diff) Write() format.Block {
	b := format.Block{Head: DiffHead}
	for line := range strings.Lines(string(d)) {
		b.Items = append(b.Items, format.Item{Label: strings.TrimSuffix(line, "\n")})
	}
	return b
}

func readDiff(_ string, b *body) Claim {
	before := b.rest
	for range b.lines() { //nolint:revive // It only moves on.
	}
	return Diff(before[:len(before)-len(b.rest)])
}

// Among returns those of a change's patches that the diff has.
func (d Diff) Among(all []change.Patch) (shown []change.Patch) {
	rest := string(d)
	for _, p := range all {
		after, ok := rest, true
		if shown == nil || shown[len(shown)-1].File != p.File {
			after, ok = strings.CutPrefix(rest, p.Header())
		}
		if ok && strings.HasPrefix(after, p.Text) {
			shown, rest = append(shown, p), after[len(p.Text):]
		}
	}
	return shown
}

// Check implements [Claim].
func (d Diff) Check(_ context.Context, a *Answer) error {
	if a.Change == nil || DiffOf(d.Among(a.Change.Patches())) != d {
		return errors.New("the diff is not that of the change")
	}
	return nil
}
