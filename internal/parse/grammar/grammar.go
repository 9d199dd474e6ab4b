// Package grammar knows the languages that Resident parses, and reduces a
// file's syntax tree to an outline: where it may be cut and what it defines.
//
// One walk serves every language. A language tells it the role of each node
// type and where names stand, in one entry of the table in languages.go.
package grammar

import (
	"slices"
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"

	"resident/internal/parse/treesitter"
)

// A Language is a grammar and what its node types mean. Every list in it is
// separated by spaces.
//
// A path selects nodes below a node. It is a list of alternatives, each a chain
// of steps joined by "/". A step is "field", "@type", "field@type" or "*".
type Language struct {
	// Name is the name that users see.
	Name string
	// Sample is a valid file that defines the one name "sample".
	Sample string

	// files lists extensions, with their dot, and whole file names, in lower case.
	files string
	// interpreters lists the programs of a "#!" line, without version numbers.
	interpreters string
	grammar      func() *sitter.Language
	// prepare overwrites what would confuse the grammar. It moves no byte.
	prepare func(text []byte)
	// layout, if set, lets function bodies go unparsed.
	layout *layout

	// rules are keyed by lists of node types.
	rules map[string]rule
	// identifiers lists the node types that are names.
	identifiers string
	// binders give the path from a node that holds names, such as a pattern, to them.
	binders map[string]string
	// qualified lists the node types in which the last child is a name and the
	// one before it is its parent.
	qualified string
	// hints are strings of which every nested definition holds one. The walk
	// leaves out whatever part of a function has none.
	hints []string
	// suites lists the functions whose callback holds members, as "describe" does.
	suites string

	once  sync.Once
	table *table
}

// A role is what a node type means to the walk.
type role uint8

const (
	opaque  role = iota // code, searched only for nested definitions
	ignored             // a keyword or closer, which joins what precedes it
	leading             // a comment, attribute or decorator, which joins what follows it
	label               // such as "public:", which opens the next member's segment
	body                // its children are members of its parent
	region              // holds members and may be cut between them, as #if does
	branch              // a statement that may hold members, as "if" does
	wrapper             // stands for the declaration inside it, as "export" does
	group               // declares several things under one keyword
	parens              // stands for the expression that is its first child

	function  // has a segment to itself
	prototype // a function without code
	macro     // a function that has a segment to itself if it is tall
	class     // a type, whose fields stay together
	module    // a namespace, whose statements may be cut apart
	variable  // a constant, variable, field or enum member
	lambda    // a function as a value
	record    // an object literal
	call      // a call, whose callbacks and object literals may hold members
)

// A rule says how to read one node type.
type rule struct {
	role role
	// name is the path to the names defined: "name" if empty, none if "-".
	// For a call it leads to the function called.
	name string
	// owner is the path to a receiver, or to the type that is being extended.
	owner string
	// value is the path to what a variable is given, or to a call's operands.
	value string
	// body, if set, is the path to a part without which a function is only a
	// prototype, a type is only mentioned and a variable is only a parameter.
	body string
	// fields is the path to the fields that a type declares in its header.
	fields string
	// special, if set, runs first and reports whether it dealt with the node.
	special func(w *walk, n *treesitter.Node, it item, in scope) bool
}

// All returns every language, in a fixed order.
func All() []*Language { return slices.Clone(languages) }

// Named returns the language with that name, or nil.
func Named(name string) *Language {
	if i := slices.IndexFunc(languages, func(l *Language) bool { return l.Name == name }); i >= 0 {
		return languages[i]
	}
	return nil
}

// ForFile returns the language of a lower-case file name or extension, or nil.
func ForFile(name string) *Language { return byFile()[name] }

// ForInterpreter returns the language that a program runs, or nil.
func ForInterpreter(program string) *Language {
	for _, l := range languages {
		if listed(l.interpreters, program) {
			return l
		}
	}
	return nil
}

var byFile = sync.OnceValue(func() map[string]*Language {
	index := map[string]*Language{}
	for _, l := range languages {
		for name := range strings.FieldsSeq(l.files) {
			index[name] = l
		}
	}
	return index
})

func listed(list, word string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}
