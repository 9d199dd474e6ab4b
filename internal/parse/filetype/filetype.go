// Package filetype is the one table of file types. It tells from a path what a
// file is written in, how to read it and what it is for.
package filetype

import "resident/internal/parse/grammar"

// A Type is an entry of the table. Every list in it is separated by spaces.
type Type struct {
	// Name is the language that users see. It is empty for a type that is only
	// told apart, and split like any other text.
	Name string
	Kind Kind
	// Role is what such a file is for, unless its folder says otherwise.
	Role Role
	// Marks may be nil, and then [MarksOf] guesses.
	Marks *Marks

	// Grammar, or else Sections, says where a file may be cut. With neither, it
	// is cut on blank lines and indentation.
	Grammar  *grammar.Grammar
	Sections Sections

	// files lists extensions, with their dot, and whole file names, in lower case.
	files string
	// ambiguous lists extensions that also mean other things, as in ".env.ru".
	// Such a file is parsed as the language, but not trusted to be source.
	ambiguous string
	// interpreters lists the programs of a "#!" line, without version numbers.
	interpreters string
	// claims, if set, takes a file whose extension is another type's.
	claims func(extension, text string) bool
}

// A Kind says whether a file is source, and how it writes a literal value.
type Kind uint8

// The kinds of file.
const (
	Unknown  Kind = iota // only its content can tell
	Code                 // source in which a bare word is a name, and never a value
	Script               // source whose values may be bare
	Text                 // source that may write a value in any way, as documents do
	Settings             // configuration or data, whose values may be bare
	Binary
)

// IsSource reports whether people write such files, so that size is no sign of data.
func (k Kind) IsSource() bool { return k == Code || k == Script || k == Text }

// Sections names a way to cut a file without a grammar.
type Sections uint8

// The ways to cut a file without a grammar.
const (
	MarkdownHeadings Sections = iota + 1
	UnderlinedHeadings
	DiffHunks
)

// Marks are just enough of a language to tell its comments and strings from the
// rest. A wrong guess can only change whether a plain capitalised or hyphenated
// word counts as an atom.
type Marks struct {
	Base      Reading  // how to read what stands outside comments and strings
	Line      []string // these open a comment that ends with the line
	Block     bool     // has /* */ comments
	Quotes    string   // these delimit a string within one line
	Multiline []string // these delimit a string of any length
}

// A Reading says what words are: "a-b" is a subtraction in code, a name in
// configuration and a word in prose.
type Reading uint8

// The readings.
const (
	AsCode Reading = iota
	AsConfig
	AsProse
	AsLiteral // within a string; no file has it for its base
)
