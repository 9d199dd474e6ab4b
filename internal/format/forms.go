package format

import (
	"strconv"
	"strings"

	"resident/internal/base/lines"
	"resident/ledger"
	"resident/pager"
)

// The heads of a residency's sections.
const (
	MentionsHead  = "## Mentions of names in the intent"
	SymbolsHead   = `## Symbols, and how many of their lines are shown. list_atoms with match "symbol" gives more`
	PossibleHead  = "## Shown lines that only may be uses"
	BestHead      = "## Read first"
	AbsentHead    = "## Words of the intent that no resident file holds"
	ChangedHead   = "## Held, but changed on disk since"
	HeldHead      = "## Relevant, and held already"
	LeadsHead     = "## Leads: ranked next, not shown. Page as path:A-B"
	UnfitHead     = "## Relevant, but did not fit"
	NamesHead     = "## Files by name only"
	FoldersHead   = "## Other files, counted by folder"
	SkippedHead   = "## Skipped files, outside the coverage"
	SummariesHead = "## Summaries of skipped files"

	ChangeHead   = "## The change: files, new lines and definitions"
	OldLinesHead = "## Lines that it removed"
	BrokenHead   = "## Lines that hold a name that it removed or redefined"
	UneditedHead = "## Check first: some of those lines, which it has not edited"
)

// The notes that give a file's depth, and labels that the verifier looks for.
const (
	DefinitionsNote = "definitions"
	ExcerptsNote    = "excerpts"
	NewAtomsNote    = "only atoms not held"

	LeftOutLabel    = "Lines left out"
	ChangedLabel    = "changed:"
	GoneLabel       = "no longer resident:"
	LostLabel       = "lost:"
	CompressedLabel = " compressed, not verbatim"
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
		notes = append(notes, "unsafe to edit from: "+strings.Join(altered, ", "))
	}
	b := Block{Head: "# " + Path(path), Path: path}
	if len(notes) > 0 {
		b.Head += " (" + strings.Join(notes, "; ") + ")"
	}
	return b
}

// Tombstone stands for the lines of a ref.
func Tombstone(ref pager.Ref, atoms []ledger.Atom) Item {
	return Item{Label: "[" + ref.Label() + "]", List: Atoms(atoms)}
}

// Compressed is a model's text for the lines of a ref.
func Compressed(ref pager.Ref, body string) Item {
	return Item{Form: Counted, Label: "[" + ref.Label() + "]" + CompressedLabel, Text: body}
}

// Lost lists the atoms that the compressed text above it lacks.
func Lost(atoms []ledger.Atom) Item { return Item{Label: LostLabel, List: Atoms(atoms)} }

// Place spells some lines and their name as an entry of a file's list.
func Place(r lines.Range, name string) string {
	if strings.ContainsAny(name, " \"") { // a heading, which must not pass for further entries
		name = strconv.Quote(name)
	}
	return strconv.Itoa(r.Start) + "-" + strconv.Itoa(r.End) + " " + name
}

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
