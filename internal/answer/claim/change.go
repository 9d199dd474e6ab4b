package claim

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"resident/internal/answer/held"
	"resident/internal/base/lines"
	"resident/internal/base/prose"
	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/snapshot/change"
)

// The heads of a change's sections.
const (
	ChangeHead   = "## The change: files, new lines and definitions"
	RemovedHead  = "## Lines that it removed"
	UneditedHead = "## Check first: some of those lines, which it has not edited"
)

// A Change accounts for every changed file, and says how many of the changed lines the agent has.
//
//	Change: N files FROM, +N -N lines, of which +N -N are shown.[ No room for N more names ...]
//	PATH STATUS ...
//	FOLDER/ N
type Change struct {
	// From says what the tree is compared with, as in "since commit 0123456789".
	From                  string
	Files, Added, Removed int
	NewShown, OldShown    int
	// Unlisted counts the names that it removed or redefined and that no [Count] has.
	Unlisted int
	// Summaries has a line for each of the first files, and Folders counts the others.
	Summaries []string
	Folders   Folders
}

func (Change) paths() []string { return nil }

// Write implements [Claim].
func (c Change) Write() format.Block {
	text := fmt.Sprintf("Change: %s %s, +%d -%d lines, of which +%d -%d are shown.",
		prose.Count(c.Files, "file"), c.From, c.Added, c.Removed, c.NewShown, c.OldShown)
	if c.Unlisted > 0 {
		text += " No room for " + prose.Count(c.Unlisted, "more name") +
			" removed or redefined: give a larger budget, or a `path`."
	}
	items := each(append([]string{text}, c.Summaries...), func(line string) format.Item { return format.Item{Label: line} })
	return format.Block{Head: ChangeHead, Items: append(items, c.Folders.Write().Items...)}
}

var changeCounts = regexp.MustCompile(`^Change: ([\d,]+) files? (.*), \+(\d+) -(\d+) lines, ` +
	`of which \+(\d+) -(\d+) are shown\.(?: No room for ([\d,]+))?`)

func readChange(_ string, b *body) Claim {
	var c Change
	if m := changeCounts.FindStringSubmatch(b.line()); m != nil {
		c = Change{
			Files: number(m[1]), From: m[2], Added: number(m[3]), Removed: number(m[4]),
			NewShown: number(m[5]), OldShown: number(m[6]), Unlisted: number(m[7]),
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
	removed := slices.Concat(All[Removed](a.Claims)...)
	found := Change{Files: len(a.Change.Files), Unlisted: unlisted(a)}
	for _, f := range a.Change.Files {
		for _, h := range f.Hunks {
			found.Added, found.Removed = found.Added+change.Length(h.Now), found.Removed+change.Length(h.Was)
			for line := h.Now.Start; line <= h.Now.End && f.Tree != nil && !f.Pending; line++ {
				found.NewShown += 1 - a.hidden(f.Path, line)
			}
			old := oldLinesOf(a.Change, f, h)
			if len(removed) > 0 && removed[0] == old {
				removed = removed[1:]
			} else if old.Text == "" || !a.Held.Has(held.Key(f.Path, old.Text)) {
				continue
			}
			found.OldShown += lines.Of(old.Text).Count()
		}
	}
	counts := func(c Change) [6]int {
		return [...]int{c.Files, c.Added, c.Removed, c.NewShown, c.OldShown, c.Unlisted}
	}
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

// unlisted counts the names that the change broke, and that the answer does not count the lines of.
func unlisted(a *Answer) (n int) {
	listed := map[string]bool{}
	for _, c := range All[Count](a.Claims) {
		for _, name := range c.Names {
			listed[name.Text] = listed[name.Text] || c.Head == BrokenHead
		}
	}
	for _, name := range a.Change.Broken {
		if !listed[name.Text] {
			n++
		}
	}
	return n
}

// Removed are lines that the base has and the tree has not, in the change's order.
//
//	PATH before LINE, N lines     followed by those lines
type Removed []OldLines

// OldLines are what a hunk removed, before a line of the tree.
type OldLines struct {
	Path   string
	Before int
	Text   string
}

// oldLinesOf returns what a hunk removed, as it would be read back. A pasted diff's lines are never sent.
func oldLinesOf(c *change.Change, f *change.File, h change.Hunk) OldLines {
	text := f.OldText(h)
	if text == "" || c.Base == "" {
		return OldLines{}
	}
	return OldLines{f.Path, h.Now.Start, strings.TrimSuffix(text, "\n") + "\n"}
}

func (Removed) paths() []string { return nil }

// Write implements [Claim].
func (all Removed) Write() format.Block {
	return format.Block{Head: RemovedHead, Items: each(all, func(o OldLines) format.Item {
		return format.Item{Form: format.Counted, Label: format.Path(o.Path) + " before " + strconv.Itoa(o.Before), Text: o.Text}
	})}
}

func readRemoved(_ string, b *body) Claim {
	var all Removed
	for l := range b.lines() {
		text, path := b.counted(l.rest), l.word()
		l.skip("before ")
		all = append(all, OldLines{path, l.number(), text})
	}
	return all
}

// Check implements [Claim].
func (all Removed) Check(_ context.Context, a *Answer) error {
	for i := 0; a.Change != nil && i < len(a.Change.Files); i++ {
		for _, h := range a.Change.Files[i].Hunks {
			if len(all) > 0 && all[0] == oldLinesOf(a.Change, a.Change.Files[i], h) {
				all = all[1:]
			}
		}
	}
	if len(all) > 0 {
		return fmt.Errorf("%s: lines are said to be removed, but were not", all[0].Path)
	}
	return nil
}

// Unedited has, by path, lines outside the change that hold a name that it removed or redefined.
//
//	PATH LINE ...
type Unedited map[string][]int

func (Unedited) paths() []string { return nil }

// Write implements [Claim].
func (u Unedited) Write() format.Block { return writeNumbers(UneditedHead, u) }

func readUnedited(_ string, b *body) Claim { return Unedited(readNumbers(b)) }

// Check implements [Claim].
func (u Unedited) Check(_ context.Context, a *Answer) error {
	for path, numbers := range u {
		f := a.Find(path)
		for _, n := range numbers {
			holds := func(name change.Name) bool { return search.Word(name.Text).Index(f.Lines.Line(n)) >= 0 }
			if a.Change == nil || f == nil || n < 1 || n > f.Lines.Count() || a.Change.Edits(path, n) ||
				!slices.ContainsFunc(a.Change.Broken, holds) {
				return fmt.Errorf("%s: line %d is said to hold a removed or redefined name unedited, but does not", path, n)
			}
		}
	}
	return nil
}
