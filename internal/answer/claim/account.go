package claim

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"resident/internal/format"
)

// The heads of the sections that account for the files that are not shown.
const (
	FoldersHead   = "## Other files, counted by folder"
	SkippedHead   = "## Skipped files, outside the coverage"
	SummariesHead = "## Summaries of skipped files"
)

// An Entry names one file, or counts those under a folder that no other entry takes.
type Entry struct {
	// Path ends in "/" for a folder. The root is "./".
	Path  string
	Count int
}

// String returns the entry as it stands in a list: PATH, or FOLDER/ (N).
func (e Entry) String() string {
	if strings.HasSuffix(e.Path, "/") {
		return fmt.Sprintf("%s (%d)", format.Path(e.Path), e.Count)
	}
	return format.Path(e.Path)
}

func (l *line) entries() (entries []Entry) {
	for l.rest != "" {
		e := Entry{Path: l.word(), Count: 1}
		if strings.HasSuffix(e.Path, "/") {
			e.Count = l.number()
		}
		entries = append(entries, e)
	}
	return entries
}

// checkEntries gives each path to its own entry or else its nearest folder's, and expects that to use up the counts.
func checkEntries(paths []string, entries []Entry) error {
	left := map[string]int{}
	for _, e := range entries {
		left[e.Path] += e.Count
	}
	for _, file := range paths {
		entry := file
		for _, ok := left[entry]; !ok; _, ok = left[entry] {
			if entry == "./" {
				return fmt.Errorf("%s: not accounted for", file)
			}
			if entry, _ = path.Split(strings.TrimSuffix(entry, "/")); entry == "" {
				entry = "./"
			}
		}
		left[entry]--
	}
	for _, e := range entries {
		if left[e.Path] != 0 {
			return fmt.Errorf("%s: its count is off by %d", e.Path, left[e.Path])
		}
	}
	return nil
}

// Folders count the resident files that no other claim names. Without them, the header has their number.
//
//	FOLDER/ N
type Folders []Entry

func (Folders) paths() []string { return nil }

// Write implements [Claim].
func (f Folders) Write() format.Block {
	return format.Block{Head: FoldersHead, Items: each(f, func(e Entry) format.Item {
		return format.Item{Label: format.Path(e.Path) + " " + strconv.Itoa(e.Count)}
	})}
}

func readFolders(_ string, b *body) Claim {
	var f Folders
	for l := range b.lines() {
		f = append(f, Entry{l.word(), l.number()})
	}
	return f
}

// Check implements [Claim].
func (f Folders) Check(_ context.Context, a *Answer) error {
	var rest []string
	named := Named(a.Claims)
	for _, file := range a.Resident {
		if !named[file.Path] && !a.Held.Of(file).Complete {
			rest = append(rest, file.Path)
		}
	}
	return checkEntries(rest, f)
}

// Skipped accounts for every file that is not resident, by the reason.
//
//	REASON: ENTRY ...
type Skipped []Reason

// A Reason is the skipped files that share one.
type Reason struct {
	Reason  string
	Entries []Entry
}

func (Skipped) paths() []string { return nil }

// Write implements [Claim].
func (s Skipped) Write() format.Block {
	b := format.Block{Head: SkippedHead}
	for _, r := range s {
		labelled(&b, reasonLabel(r.Reason)+":", each(r.Entries, Entry.String))
	}
	return b
}

// reasonLabel keeps a colon in a reason from passing for its end.
func reasonLabel(reason string) string { return strings.ReplaceAll(reason, ": ", ", ") }

func readSkipped(_ string, b *body) Claim {
	var s Skipped
	for l := range b.lines() {
		s = append(s, Reason{l.label(), l.entries()})
	}
	return s
}

// Check implements [Claim].
func (s Skipped) Check(_ context.Context, a *Answer) error {
	if len(s) == 0 && (a.Coverage.Level == CoverEvidence || a.Held.Accounts(a.Snapshot)) {
		return nil
	}
	byReason := map[string][]string{}
	for _, f := range a.Skipped {
		reason := reasonLabel(f.Skip)
		byReason[reason] = append(byReason[reason], f.Path)
	}
	for _, r := range s {
		if err := checkEntries(byReason[r.Reason], r.Entries); err != nil {
			return fmt.Errorf("skipped as %s: %w", r.Reason, err)
		}
		delete(byReason, r.Reason)
	}
	for _, f := range a.Skipped {
		if byReason[reasonLabel(f.Skip)] != nil {
			return fmt.Errorf("%s: not accounted for", f.Path)
		}
	}
	return nil
}

// Summaries stand for some skipped files.
//
//	Summary of PATH, N lines     followed by those lines
type Summaries []Summary

// A Summary is the one that was made of a file when it was read.
type Summary struct{ Path, Text string }

const summaryLabel = "Summary of "

func (Summaries) paths() []string { return nil }

// Write implements [Claim].
func (all Summaries) Write() format.Block {
	return format.Block{Head: SummariesHead, Items: each(all, func(s Summary) format.Item {
		return format.Item{Form: format.Counted, Label: summaryLabel + format.Path(s.Path), Text: s.Text}
	})}
}

func readSummaries(_ string, b *body) Claim {
	var all Summaries
	for l := range b.lines() {
		text := b.counted(l.rest)
		l.rest = l.rest[:max(0, strings.LastIndex(l.rest, ","))]
		l.skip(summaryLabel)
		all = append(all, Summary{l.word(), text})
	}
	return all
}

// Check implements [Claim].
func (all Summaries) Check(_ context.Context, a *Answer) error {
	for _, s := range all {
		if f := a.file(s.Path); f == nil || strings.TrimSuffix(f.Summary, "\n")+"\n" != s.Text {
			return fmt.Errorf("%s: that is not its summary", s.Path)
		}
	}
	return nil
}

// Caveats are the lines that say what the call did not search, in the form of [format.Caveats].
type Caveats []format.Item

// CaveatsOf returns the claim for a call's caveats.
func CaveatsOf(caveats format.Caveats) (c Caveats) {
	for _, b := range caveats.Blocks() {
		c = append(c, b.Items...)
	}
	return c
}

func (Caveats) paths() []string { return nil }

// Write implements [Claim].
func (c Caveats) Write() format.Block { return format.Block{Head: format.CaveatsHead, Items: c} }

func readCaveats(_ string, b *body) Claim {
	var c Caveats
	for l := range b.lines() {
		c = append(c, format.Item{Label: l.rest})
	}
	return c
}

// Check implements [Claim].
func (c Caveats) Check(_ context.Context, a *Answer) error {
	if c.Write().String() != CaveatsOf(a.Caveats).Write().String() {
		return errors.New("the list of what was not searched is wrong")
	}
	return nil
}
