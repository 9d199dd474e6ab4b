package claim

import (
	"context"
	"fmt"
	"strconv"

	"resident/internal/base/lines"
	"resident/internal/format"
)

// The heads of [Places].
const (
	FirstHead = "## Read first"
	LeadsHead = "## Leads: ranked next, not shown. Page as path:A-B"
	HeldHead  = "## Relevant, and held already"
	// SeeHead goes on with a title, which says what the places are and holds no text from the tree.
	SeeHead = "## See also: "
)

// Places point at lines that exist. Under [HeldHead], the agent has them already.
// Their order and their names are a guide, and no claim.
//
//	PATH A-B NAME A-B NAME ...
type Places struct {
	Head string
	List []Place
}

// A Place is some lines of a file, and what they are.
type Place struct {
	Path string
	lines.Range
	Name string
}

// Entry is what the place adds to its file's line.
func (p Place) Entry() string {
	return strconv.Itoa(p.Start) + "-" + strconv.Itoa(p.End) + " " + word(p.Name)
}

func (p Places) paths() []string { return each(p.List, func(p Place) string { return p.Path }) }

// Write gives one line to each file, in the order of their first places.
func (p Places) Write() format.Block {
	b, lineOf := format.Block{Head: p.Head}, map[string]int{}
	for _, place := range p.List {
		if _, ok := lineOf[place.Path]; !ok {
			lineOf[place.Path] = len(b.Items)
			b.Items = append(b.Items, format.Item{Label: format.Path(place.Path)})
		}
		item := &b.Items[lineOf[place.Path]]
		item.List = append(item.List, place.Entry())
	}
	return b
}

func readPlaces(head string, b *body) Claim {
	p := Places{Head: head}
	for l := range b.lines() {
		for path := l.word(); l.rest != ""; {
			p.List = append(p.List, Place{path, l.span(), l.word()})
		}
	}
	return p
}

// Check implements [Claim].
func (p Places) Check(_ context.Context, a *Answer) error {
	for _, at := range p.List {
		switch f := a.Find(at.Path); {
		case f == nil || at.Start < 1 || at.Start > at.End || at.End > f.Lines.Count():
			return fmt.Errorf("%s: lines %d-%d are pointed at, but do not exist", at.Path, at.Start, at.End)
		case p.Head == HeldHead && !a.Held.Of(f).Has(at.Start, at.End):
			return fmt.Errorf("%s: lines %d-%d are said to be held, but are not", at.Path, at.Start, at.End)
		}
	}
	return nil
}
