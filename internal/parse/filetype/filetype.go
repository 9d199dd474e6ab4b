// Package filetype is the one table of file types. It tells from a path what a
// file is written in, how to read it and what it is for.
package filetype

import (
	"resident/internal/base/wordset"
	"resident/internal/parse/grammar"
	"resident/internal/parse/pattern"
)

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

	// Builtins, if set, are the language's own words, such as None, which would be
	// atoms by their shape and say nothing about a file.
	Builtins wordset.Set

	// One of Grammar, Patterns and Sections says where a file may be cut. With
	// none, it is cut on blank lines and indentation.
	Grammar  *grammar.Grammar
	Patterns *pattern.Language
	Sections Sections
	// Embeds, if set, finds the parts of a text that are in other languages, in
	// order. Where there are any, the text is cut and defines names as they do.
	Embeds func(text string) []Embedded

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

// HasDefinitions reports whether the names that such a file defines are read.
func (t *Type) HasDefinitions() bool { return t.Grammar != nil || t.Patterns != nil || t.Embeds != nil }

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
