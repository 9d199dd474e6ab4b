package claim

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/prose"
	"resident/internal/format"
	"resident/internal/snapshot/change"
)

// ChangeHead is the head of a [Change].
const ChangeHead = "## The change"

// Pasted is the From of a [Change] that is a diff in the intent.
const Pasted = "in the pasted diff"

// A Change accounts for every changed file. Unless it was pasted, it says how many of
// the changed lines the agent has from a [Diff], in this residency or an earlier one.
//
//	Change: N files FROM, +N -N lines[, of which +N -N are shown].
//	PATH STATUS ...
//	FOLDER/ N
type Change struct {
	// From says what the tree is compared with, as in "since commit 0123456789".
	From                  string
	Files, Added, Removed int
	NewShown, OldShown    int
	// Summaries has a line for each of the first files, and Folders counts the others.
	Summaries []string
	Folders   Folders
}

func (Change) paths() []string { return nil }

// Write implements [Claim].
func (c Change) Write() format.Block {
	text := fmt.Sprintf("Change: %s %s, +%d -%d lines", prose.Count(c.Files, "file"), c.From, c.Added, c.Removed)
	if c.From != Pasted {
		text += fmt.Sprintf(", of which +%d -%d are shown", c.NewShown, c.OldShown)
	}
	items := each(append([]string{text + "."}, c.Summaries...), func(line string) format.Item {
		return format.Item{Label: line}
	})
	return format.Block{Head: ChangeHead, Items: append(items, c.Folders.Write().Items...)}
}

var changeCounts = lazy.Regexp(`^Change: ([\d,]+) files? (.*?), \+(\d+) -(\d+) lines` +
	`(?:, of which \+(\d+) -(\d+))?`)

func readChange(_ string, b *body) Claim {
	var c Change
	if m := changeCounts().FindStringSubmatch(b.line()); m != nil {
		c = Change{
			Files: number(m[1]), From: m[2], Added: number(m[3]), Removed: number(m[4]),
			NewShown: number(m[5]), OldShown: number(m[6]),
		}
	}
	for l := range b.lines() {
		whole := l.rest
		if path := l.word(); strings.HasSuffix(path, "/") {
			c.Folders = append(c.Folders, Entry{path, l.number()})
		} else {
			c.Summaries = append(c.Summaries, whole)
		}
	}
	return c
}

// Check implements [Claim].
func (c Change) Check(_ context.Context, a *Answer) error {
	if (a.Change == nil) != (c.From == "") {
		return errors.New("a change is left out, or there is none")
	} else if a.Change == nil {
		return nil
	}
	found := Change{Files: len(a.Change.Files)}
	for _, f := range a.Change.Files {
		added, removed := f.Counts()
		found.Added, found.Removed = found.Added+added, found.Removed+removed
	}
	all := a.Change.Patches()
	shown := slices.DeleteFunc(slices.Clone(all), func(p change.Patch) bool { return !a.Held.Has(PatchKey(p)) })
	for _, d := range All[Diff](a.Claims) {
		shown = append(shown, d.Among(all)...)
	}
	for _, p := range shown {
		found.NewShown, found.OldShown = found.NewShown+p.Added, found.OldShown+p.Removed
	}
	counts := func(c Change) [5]int { return [...]int{c.Files, c.Added, c.Removed, c.NewShown, c.OldShown} }
	if counts(c) != counts(found) {
		return fmt.Errorf("the change is said to count %v, but counts %v", counts(c), counts(found))
	}
	return c.checkFiles(a.Change)
}

func (c Change) checkFiles(truth *change.Change) error {
	entries, paths := slices.Clone(c.Folders), each(truth.Files, func(f *change.File) string { return f.Path })
	for _, summary := range c.Summaries {
		l := line{summary}
		path := l.word()
		if i, found := slices.BinarySearch(paths, path); !found || !l.skip(string(truth.Files[i].Status)) {
			return fmt.Errorf("%s: not changed as is said", path)
		}
		entries = append(entries, Entry{path, 1})
	}
	return checkEntries(paths, entries)
}
