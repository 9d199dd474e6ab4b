// Package claim is the closed set of things that a residency can say of a tree.
//
// Each claim is one block of the body. Its file holds its form, its reader and its checker, and
// the table below names its head. Text that no reader takes, or that does not write back to the
// same bytes, is no residency.
package claim

import (
	"context"
	"fmt"
	"strings"

	"resident/internal/format"
)

// A Claim is a statement that can be written, read back and checked against the tree.
type Claim interface {
	Write() format.Block
	// Check reports how the claim is false. It may rely on the others of its answer, which are checked too.
	Check(context.Context, *Answer) error
	// paths returns the files that the claim names.
	paths() []string
}

type reader func(head string, b *body) Claim

// readers has every head that a section may have. One that ends in a space goes on with a title.
var readers = map[string]reader{
	fileHead:           readExcerpt,
	FirstHead:          readPlaces,
	LeadsHead:          readPlaces,
	HeldHead:           readPlaces,
	SeeHead:            readPlaces,
	MentionsHead:       readCount,
	TracedHead:         readCount,
	AbsentHead:         readAbsent,
	LinksHead:          readLinks,
	SymbolsHead:        readSymbols,
	PossibleHead:       readPossible,
	HoldersHead:        readHolders,
	GuideHead:          readGuides,
	LayoutHead:         readLayout,
	SignaturesHead:     readSignatures,
	ChangeHead:         readChange,
	DiffHead:           readDiff,
	LeftBehindHead:     readLeftBehind,
	TestsHead:          readTests,
	StaleHead:          readStale,
	FoldersHead:        readFolders,
	SkippedHead:        readSkipped,
	SummariesHead:      readSummaries,
	format.CaveatsHead: readCaveats,
}

// Required returns the empty form of each claim that an answer makes even by leaving it out:
// one with no list of changed files, say, claims that there are none.
func Required() []Claim {
	return []Claim{Stale{}, Skipped(nil), Caveats(nil), Change{}}
}

// Read returns the claims of a residency's body.
func Read(text string) (claims []Claim, err error) {
	for b := (&body{rest: text}); b.rest != ""; {
		before := b.rest
		head := b.line()
		read := readerOf(head)
		if read == nil {
			return nil, fmt.Errorf("no claim has the head %.80q", head)
		}
		c := read(head, b)
		// Readers are lenient, since this catches whatever they skipped or misread.
		if c.Write().String() != before[:len(before)-len(b.rest)] {
			return nil, fmt.Errorf("%.200s: its lines are not in their form", strings.TrimLeft(head, "# "))
		}
		claims = append(claims, c)
	}
	return claims, nil
}

func readerOf(head string) reader {
	if read := readers[head]; read != nil {
		return read
	}
	for known, read := range readers {
		if strings.HasSuffix(known, " ") && strings.HasPrefix(head, known) {
			return read
		}
	}
	return nil
}

// All returns the claims of one type.
func All[T Claim](claims []Claim) (found []T) {
	for _, c := range claims {
		if c, ok := c.(T); ok {
			found = append(found, c)
		}
	}
	return found
}

// Named returns the files that some claims name, which an answer need not count as well.
func Named(claims []Claim) map[string]bool {
	named := map[string]bool{}
	for _, c := range claims {
		for _, path := range c.paths() {
			named[path] = true
		}
	}
	return named
}
