// Package grammar reduces a file's syntax tree to an outline: where it may be
// cut and what it defines.
//
// One walk serves every language. A language's entry in package filetype tells
// it the role of each node type and where names stand.
package grammar

import (
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"

	"resident/internal/parse/treesitter"
)

// A Grammar is a tree-sitter grammar and what its node types mean. Every list in
// it is separated by spaces.
//
// A path selects nodes below a node. It is a list of alternatives, each a chain
// of steps joined by "/". A step is "field", "@type", "field@type" or "*".
type Grammar struct {
	// Sample is a valid file that defines the one name "sample".
	Sample string

	// Load returns the tree-sitter grammar.
	Load func() *sitter.Language
	// Prepare overwrites what would confuse the grammar. It moves no byte.
	Prepare func(text []byte)
	// Preprocessed says that the text is written for the C preprocessor, which
	// takes the place of Prepare.
	Preprocessed bool
	// Layout, if set, lets function bodies go unparsed.
	Layout *Layout

	// Rules are keyed by lists of node types.
	Rules map[string]Rule
	// Identifiers lists the node types that are names.
	Identifiers string
	// Binders give the path from a node that holds names, such as a pattern, to them.
	Binders map[string]string
	// Qualified lists the node types in which the last child is a name and the
	// one before it is its parent.
	Qualified string
	// Hints are strings of which every nested definition holds one. The walk
	// leaves out whatever part of a function has none.
	Hints []string
	// Suites lists the functions whose callback holds members, as "describe" does.
	Suites string

	once  sync.Once
	table *table
}

// A Role is what a node type means to the walk.
type Role uint8

// The roles. Those from Function on have a name to read.
const (
	Opaque  Role = iota // code, searched only for nested definitions
	Ignored             // a keyword or closer, which joins what precedes it
	Leading             // a comment, attribute or decorator, which joins what follows it
	Label               // such as "public:", which opens the next member's segment
	Body                // its children are members of its parent
	Region              // holds members and may be cut between them, as #if does
	Branch              // a statement that may hold members, as "if" does
	Wrapper             // stands for the declaration inside it, as "export" does
	Group               // declares several things under one keyword
	Parens              // stands for the expression that is its first child

	Function  // has a segment to itself
	Prototype // a function without code
	Macro     // a function that has a segment to itself if it is tall
	Class     // a type, whose fields stay together
	Module    // a namespace, whose statements may be cut apart
	Variable  // a constant, variable, field or enum member
	Lambda    // a function as a value
	Record    // an object literal
	Call      // a call, whose callbacks and object literals may hold members
)

// A Rule says how to read one node type.
type Rule struct {
	Role Role
	// Name is the path to the names defined: "name" if empty, none if "-".
	// For a call it leads to the function called.
	Name string
	// Owner is the path to a receiver, or to the type that is being extended.
	Owner string
	// Value is the path to what a variable is given, or to a call's operands.
	Value string
	// Body, if set, is the path to a part without which a function is only a
	// prototype, a type is only mentioned and a variable is only a parameter.
	Body string
	// Fields is the path to the fields that a type declares in its header.
	Fields string
	// Special, if set, runs first and reports whether it dealt with the node.
	Special func(w *walk, n *treesitter.Node, it item, in scope) bool
}

func listed(list, word string) bool {
	for entry := range strings.FieldsSeq(list) {
		if entry == word {
			return true
		}
	}
	return false
}
