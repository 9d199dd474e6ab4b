package format

import (
	"strconv"
	"strings"

	"resident/ledger"
	"resident/pager"
)

// Marks that more than one tool's result has.
const (
	// AlteredNote opens the note that says why a file's text is not its bytes.
	AlteredNote = "unsafe to edit from: "
	LostLabel   = "lost:"
	// Ellipsis ends a line that is cut short.
	Ellipsis = " …"
)

// Path writes a path as one word. It is also a ref to the whole file.
func Path(path string) string {
	if strings.Contains(path, " ") {
		return strconv.Quote(path)
	}
	return pager.Ref{Path: path}.String()
}

// FileBlock opens a file's block in any tool's result. altered says why its text is not the file's bytes.
func FileBlock(path string, altered []string, notes ...string) Block {
	if len(altered) > 0 {
		notes = append(notes, AlteredNote+strings.Join(altered, ", "))
	}
	b := Block{Head: "# " + Path(path), Path: path}
	if len(notes) > 0 {
		b.Head += " (" + strings.Join(notes, "; ") + ")"
	}
	return b
}

// Lost lists the atoms that the compressed text above it lacks.
func Lost(atoms []ledger.Atom) Item { return Item{Label: LostLabel, List: Atoms(atoms)} }

// Atom spells an atom as an entry of a list.
func Atom(a ledger.Atom) string {
	// A defined name may be a whole sentence, as a Kotlin test's is, and must not pass for a label.
	if a.Kind == ledger.Command || a.Defined && strings.Contains(a.Text, " ") {
		return "`" + a.Text + "`"
	}
	return a.Text
}

// Atoms spells each atom.
func Atoms(atoms []ledger.Atom) []string {
	list := make([]string, len(atoms))
	for i, a := range atoms {
		list[i] = Atom(a)
	}
	return list
}
