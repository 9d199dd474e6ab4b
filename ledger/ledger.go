// Package ledger extracts a file's atoms and works out which of them a shown
// form of that file still owes.
//
// An atom is an exact string that an agent cannot afford to lose. The atoms of
// a file depend on that file alone.
package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/parse/filetype"
	"resident/segment"
)

// An Atom is an exact string of a file. It never spans lines.
type Atom struct {
	Text string
	// Line is where the file first defines the atom, or else first holds it.
	Line    int
	Kind    Kind
	Defined bool
}

// Kind is the sort of string that an atom is.
type Kind uint8

// The kinds of atom.
const (
	Identifier Kind = iota
	Path
	Error // an error's name or code, or "raise X"
	URL
	Number // a number or a version
	Hash
	Command
)

var kindNames = [...]string{"identifier", "path", "error", "url", "number", "hash", "command"}

// String returns the kind's name in lower case.
func (k Kind) String() string {
	if int(k) < len(kindNames) {
		return kindNames[k]
	}
	return fmt.Sprintf("kind(%d)", uint8(k))
}

// A Source is a text to take atoms from.
type Source struct {
	// Path tells code from prose and configuration. It is not opened.
	Path string
	Text string
	// Definitions are atoms whatever their shape, if they stand whole on their
	// lines. In half-written code a parser may find a name inside a word.
	Definitions []segment.Definition
}

// Extract returns the distinct atoms of src, ordered by line.
// It takes time linear in the text.
func Extract(src Source) []Atom {
	const bytesPerAtom = 96 // a guess that spares most regrowth
	s := scanner{
		text:  src.Text,
		line:  1,
		seen:  make(map[string]struct{}, len(src.Text)/bytesPerAtom),
		atoms: make([]Atom, 0, len(src.Text)/bytesPerAtom+len(src.Definitions)),
	}
	source := lineIndex{text: lines.Of(src.Text), words: map[int]*wordIndex{}}
	for _, d := range src.Definitions {
		if _, ok := s.seen[d.Name]; !ok && source.holds(d.Name, d.Line) {
			s.seen[d.Name] = struct{}{}
			s.atoms = append(s.atoms, Atom{Text: d.Name, Line: d.Line, Kind: nameKind(d.Name), Defined: true})
		}
	}
	if lines.EndInCR(s.text) {
		// Comments and keys go by its own lines, but every atom is on line 1.
		s.text, s.counted = strings.ReplaceAll(s.text, "\r", "\n"), len(s.text)
	}
	t := filetype.Of(src.Path, s.text)
	base := t.MarksAt(src.Path).Base
	s.settings = base == config
	s.unparsed = !t.HasDefinitions() && t.Name == "" && (base == code || base == config && t.Kind.IsSource())
	s.program, s.changelog, s.builtins = base == code, base == prose && filetype.RoleOf(src.Path) == filetype.History, t.Builtins
	t.Regions(src.Path, s.text, s.scanOutsideNotice)
	slices.SortStableFunc(s.atoms, func(a, b Atom) int { return cmp.Compare(a.Line, b.Line) })
	return slices.Clip(s.atoms)
}
