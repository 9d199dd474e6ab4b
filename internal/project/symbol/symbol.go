// Package symbol tells which of the lines that hold a name refer to one definition.
//
// It needs no build and keeps no index. Package syntax reduces each file that a
// question touches to its declarations and references, which are cached with that state
// of the file. One resolver then follows scopes, imports and types across them.
// Whatever it cannot follow is [Possible]; docs/code.md has the promises.
//
//	r := symbol.NewResolver(snapshot.Files())
//	candidates, err := r.Find(ctx, "Head.Close") // or symbol.Of(path, definition)
//	result, err := r.Lines(ctx, candidates[0])
package symbol

import (
	"resident/internal/base/word"
	"resident/internal/snapshot"
	"resident/segment"
)

// A Symbol is a definition.
type Symbol struct {
	// Parent names what encloses it, with dots between the levels. It may be empty.
	Name, Parent string
	Kind         segment.Kind
	// Path and Line are where its name stands. If nothing is defined there, as
	// after a removal, every line that refers to no other symbol is [Possible].
	Path string
	Line int
}

// Of returns the symbol of a definition in a file.
func Of(path string, d segment.Definition) Symbol {
	return Symbol{Name: withoutSetter(d.Name), Parent: d.Parent, Kind: d.Kind, Path: path, Line: d.Line}
}

// Qualified returns "Parent.Name", or the name alone.
func (s Symbol) Qualified() string { return qualify(s.Parent, s.Name) }

// Query returns the query that finds this symbol alone.
func (s Symbol) Query() string { return s.Path + "#" + s.Qualified() }

// withoutSetter returns "name" for Ruby's "name=", since a getter and its setter are one symbol.
func withoutSetter(name string) string {
	if n := len(name) - 1; n > 0 && name[n] == '=' && word.IsByte(name[n-1]) {
		return name[:n]
	}
	return name
}

func qualify(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

// A Relation says how a line bears on a symbol. A line with several has the greatest.
type Relation uint8

// The relations.
const (
	Text       Relation = iota // a comment, string or document
	Other                      // another symbol of that name
	Possible                   // it may refer to the symbol
	Use                        // it refers to the symbol, under any alias
	Definition                 // it defines, overrides or implements the symbol
)

func (r Relation) String() string {
	return [...]string{"text", "other", "possible", "use", "definition"}[r]
}

// A Line holds a symbol's name, or an alias of it.
type Line struct {
	File     *snapshot.File
	Number   int
	Relation Relation
	// Within is the innermost definition that holds the line, or nil.
	Within *segment.Definition
	// Qualified says that the line spells the name after its parent's, as "Head.Close" does.
	Qualified bool
}

// Shown reports whether the line is worth reading, as against counting.
func (l Line) Shown() bool { return l.Relation >= Possible || l.Relation == Text && l.Qualified }

// A Result is every line that holds a symbol's name or an alias, in order of path and number.
type Result struct {
	Lines []Line
	// Aliases are the other names that the symbol is used under, in order.
	Aliases []string
	// Unresolved holds the paths of the files whose lines are [Possible] only because their
	// language has no resolver, or they could not be parsed.
	Unresolved map[string]bool
	// Partial says that the symbol has more other names than were followed.
	Partial bool
}

// Within returns the innermost of a file's definitions that holds a line, or nil.
func Within(definitions []segment.Definition, line int) (found *segment.Definition) {
	for i := range definitions {
		if d := &definitions[i]; d.Start <= line && line <= d.End && (found == nil || d.End-d.Start < found.End-found.Start) {
			found = d
		}
	}
	return found
}

// WithinEach returns [Within] for every line of a file, by its number.
func WithinEach(definitions []segment.Definition, lineCount int) []*segment.Definition {
	found := make([]*segment.Definition, lineCount+1)
	for i, d := range definitions {
		for line := d.Start; line <= min(d.End, lineCount); line++ {
			if outer := found[line]; outer == nil || d.End-d.Start < outer.End-outer.Start {
				found[line] = &definitions[i]
			}
		}
	}
	return found
}
