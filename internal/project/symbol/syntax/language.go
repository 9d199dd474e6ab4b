package syntax

import (
	"strings"

	"resident/internal/base/wordset"
)

// A Family is the languages whose files can refer to each other.
type Family uint8

// The families.
const (
	Unresolved Family = iota // only its comments and strings are told apart
	Go
	Python
	JavaScript // and TypeScript, Vue and Svelte
	Java       // and Kotlin
	CSharp
	Rust
	PHP
	Ruby
)

// A Language is the table for one family: how to read its trees, and the facts
// about it that the resolver needs.
type Language struct {
	Family Family
	// Dynamic says that a variable without a declared type takes that of each
	// value that it is given, and a function that of each value that it returns.
	Dynamic bool
	// BareMembers says that a method names its type's members without a receiver.
	BareMembers bool
	// Structural says that a type implements an interface by having its members.
	Structural bool
	// FixedArity says that a call must give exactly the declared arguments.
	FixedArity bool
	// Receivers says that lambdas and extensions have implicit receivers, as in Kotlin.
	Receivers bool
	// Constructor is the name of the method that making an object calls, if it is not that of its class.
	Constructor string

	// These name types of the standard library. A Wrapper stands for its
	// arguments, and an Opaque type may hold anything. A Global may be extended, and a Builtin never is.
	Sequences, Mappings, Tuples, Futures, Wrappers, Opaque, Builtins, Globals wordset.Set
	// These name members of sequences and maps, by what they give: an element,
	// the same collection, or a map's values, keys or pairs.
	GiveElement, GiveSame, GiveValues, GiveKeys, GivePairs wordset.Set
	// TakeCallback names the members that pass each element to a function.
	TakeCallback wordset.Set

	rules    map[string]rule
	patterns map[string]pattern
	// ordered says that a local name is visible only after its declaration.
	ordered bool
}

// LanguageOf returns the table for a language, as package filetype names it.
func LanguageOf(name string) *Language {
	switch name {
	case "go":
		return golang
	case "python":
		return python
	case "javascript", "typescript", "tsx":
		return javascript
	case "java":
		return java
	case "csharp":
		return csharp
	case "rust":
		return rust
	case "kotlin":
		return kotlin
	case "php":
		return php
	case "ruby":
		return ruby
	case "vue":
		return vue
	case "svelte":
		return svelte
	}
	return unresolved
}

var unresolved = &Language{}

// byType spreads a table whose keys are lists of node types.
func byType[T any](table map[string]T) map[string]T {
	spread := map[string]T{}
	for list, entry := range table {
		for kind := range strings.FieldsSeq(list) {
			spread[kind] = entry
		}
	}
	return spread
}
