package claim

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/parallel"
	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/snapshot"
)

// The heads of a [Count]. Under TracedHead a name stands for all its spellings, and skipped files are not searched.
// Under the others it is a whole word.
const (
	MentionsHead = "## Mentions of names in the intent"
	TracedHead   = "## Names traced through resident files, in any case and with any separators"
)

// A Count says how many lines of the tree hold each of some names, and how many of those the agent does not have.
//
//	Every line shown: NAME(LINES) ...
//	On no line: NAME ...
//	Lines left out, which a call such as ... gives: NAME(HIDDEN of LINES[; skipped files hold N]) ...
type Count struct {
	Head  string
	Names []Name
}

// A Name is on so many Lines, of which some are Hidden. Those InSkipped files are among the hidden.
type Name struct {
	Text                     string
	Lines, Hidden, InSkipped int
}

// Finder returns the search for the lines that hold a name, as a head means it.
func Finder(head, name string) func(*snapshot.File) []int {
	if head != TracedHead {
		query := search.Word(name)
		return func(f *snapshot.File) []int { return f.Matches(query) }
	}
	spelling := search.NewSpelling(name)
	return func(f *snapshot.File) []int {
		if f.Skip != "" {
			return nil
		}
		if found, fit := spelling.Lines(f.Lines); fit == search.Distinct {
			return found
		}
		return nil
	}
}

func (Count) paths() []string { return nil }

// Write implements [Claim].
func (c Count) Write() format.Block {
	var complete, absent, partial []string
	call := ""
	for _, n := range c.Names {
		switch name := word(n.Text); {
		case n.Lines == 0:
			absent = append(absent, name)
		case n.Hidden == 0:
			complete = append(complete, fmt.Sprintf("%s(%d)", name, n.Lines))
		default:
			entry := fmt.Sprintf("%s(%d of %d", name, n.Hidden, n.Lines)
			if n.InSkipped > 0 {
				entry += fmt.Sprintf("; skipped files hold %d", n.InSkipped)
			}
			if partial = append(partial, entry+")"); call == "" {
				call = c.callFor(n.Text)
			}
		}
	}
	b := format.Block{Head: c.Head}
	labelled(&b, "Every line shown:", complete)
	labelled(&b, "On no line:", absent)
	labelled(&b, "Lines left out, which a call such as list_atoms "+call+" gives:", partial)
	return b
}

// callFor returns the arguments with which list_atoms gives a name's lines.
func (c Count) callFor(name string) string {
	match := ""
	if c.Head == TracedHead {
		name, match = "(?i)"+strings.Join(each(search.Parts(name), regexp.QuoteMeta), ".?"), `,"match":"regex"`
	}
	query, _ := json.Marshal(name) // a string always marshals
	return `{"query":` + string(query) + match + "}"
}

// The groups of an entry are the name, the hidden lines, all the lines, and those in skipped files.
var countEntry = lazy.Regexp(`("(?:[^"\\]|\\.)*"|\S+?)` +
	`(?:\((?:(\d+) of )?(\d+)(?:; skipped files hold (\d+))?\))?(?: |$)`)

func readCount(head string, b *body) Claim {
	c := Count{Head: head}
	for l := range b.lines() {
		l.label()
		for _, m := range countEntry().FindAllStringSubmatch(l.rest, -1) {
			if name, err := strconv.Unquote(m[1]); err == nil && m[1][0] == '"' {
				m[1] = name
			}
			c.Names = append(c.Names,
				Name{Text: m[1], Hidden: number(m[2]), Lines: number(m[3]), InSkipped: number(m[4])})
		}
	}
	return c
}

// Check searches again for each name.
func (c Count) Check(ctx context.Context, a *Answer) error {
	files := a.Files()
	return parallel.Each(ctx, len(c.Names), nil, func(n int) error {
		said := c.Names[n]
		found, find := Name{Text: said.Text}, Finder(c.Head, said.Text)
		for i, f := range files {
			lines := find(f)
			found.Lines, found.Hidden = found.Lines+len(lines), found.Hidden+a.hidden(f.Path, lines...)
			if i >= len(a.Resident) {
				found.InSkipped += len(lines)
			}
		}
		if found != said {
			return fmt.Errorf("%s is said to be on %d lines with %d not shown, but is on %d with %d not shown",
				said.Text, said.Lines, said.Hidden, found.Lines, found.Hidden)
		}
		return nil
	})
}
