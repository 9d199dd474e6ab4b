// Package syntax reduces one file to what resolving names needs: its scopes,
// declarations and references, in the same terms for every language.
//
// One walk serves every language, and a table for each says what its node types
// mean. A [File] depends on its text alone and never changes, so it can be shared.
package syntax

import "sort"

// A File is what one source file declares and refers to. Positions are byte offsets.
type File struct {
	Path     string
	Language *Language
	// Package is the name in a Go file's package clause.
	Package string
	Scope   *Scope
	// Decls lists the declarations that a search can start from; see [isListed].
	Decls []*Decl
	// Attached holds, by name, the members that are declared outside their
	// type, and Impls the blocks that declare them in Rust.
	Attached map[string][]*Decl
	Impls    []*Decl
	// Derived lists the types that have bases.
	Derived []*Decl
	// Globals are what a TypeScript file declares for every other.
	Globals []*Decl
	// Assigned are the members that are assigned to from outside their class.
	Assigned []*Expr
	// Narrowed holds, by the name that is tested, where a test such as isinstance holds, and the type that it gives.
	Narrowed map[string][]*Decl
	// Implied are the references that do not spell the name that they refer to.
	Implied []Name

	// names are in order. Once the file has been encoded, its coder has them.
	names                            []Name
	coder                            *coder
	loops                            []loopSpan // in order
	text, comments, doubtful, markup []Span     // in order, without overlap
}

// A Span is the bytes from Start up to End.
type Span struct{ Start, End int32 }

// Holds reports whether a position is in the span.
func (s Span) Holds(pos int32) bool { return s.Start <= pos && pos < s.End }

// A Name is an identifier that declares something, refers to something, or both.
type Name struct {
	Span
	Decl *Decl
	Ref  *Expr
}

// IsText reports whether a position is in a comment or a string.
func (f *File) IsText(pos int32) bool { return overlaps(f.text, Span{pos, pos + 1}) }

// TextAt returns the comment or string that holds a position, for which [File.IsText] holds.
func (f *File) TextAt(pos int32) (s Span, isComment bool) {
	i := sort.Search(len(f.text), func(i int) bool { return f.text[i].End > pos })
	return f.text[i], overlaps(f.comments, Span{pos, pos + 1})
}

// IsMarkup reports whether a position is in the page around the code of a template.
func (f *File) IsMarkup(pos int32) bool { return overlaps(f.markup, Span{pos, pos + 1}) }

// IsDoubtful reports whether a span touches code that may have been misread:
// a syntax error, or the body of a macro.
func (f *File) IsDoubtful(s Span) bool { return overlaps(f.doubtful, s) }

func overlaps(spans []Span, s Span) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > s.Start })
	return i < len(spans) && spans[i].Start < s.End
}

// A Scope is a region in which names are declared.
type Scope struct {
	File   *File
	Parent *Scope
	// Owner is the function, type or namespace that the scope is of. A block has none.
	Owner *Decl
	Names map[string][]*Decl
	// Wildcards are the modules and types whose members are all imported.
	Wildcards []*Expr
	// Receiver is the value whose members a Kotlin lambda or extension names without a dot.
	Receiver *Expr
}

// HoldsMembers reports whether the scope is the body of a type.
func (s *Scope) HoldsMembers() bool {
	return s.Owner != nil && s.Owner.Members == s && s.Owner.Kind != Namespace
}

// IsTop reports whether the scope is that of a file or namespace.
func (s *Scope) IsTop() bool { return s.Parent == nil || s.Owner != nil && s.Owner.Kind == Namespace }

// Function returns the innermost function around the scope, or nil.
func (s *Scope) Function() *Decl {
	for ; s != nil; s = s.Parent {
		if s.Owner != nil && s.Owner.Kind == Function {
			return s.Owner
		}
	}
	return nil
}

// A Kind is the sort of thing that a declaration declares.
type Kind uint8

// The kinds of declaration.
const (
	Variable Kind = iota // also a constant, field or enum member
	Parameter
	Function
	Class // also a struct, enum or record
	Interface
	Object // an object literal
	Impl   // a block of members for a type that is declared elsewhere
	TypeAlias
	TypeParameter
	Import // also an export under another name
	Namespace
)

// Flags qualify a declaration.
type Flags uint32

// The flags.
const (
	Getter       Flags = 1 << iota // a function that is read like a field
	Variadic                       // a function whose number of arguments may vary
	Implicit                       // a field that only an assignment declares
	Optional                       // a member that an implementation may lack
	Exported                       // a name for importers alone, which the file's own code does not see
	Private                        // an import that only its own file sees, or a member that is not inherited
	Extension                      // a function that is called as a member of its first argument, or of its Context
	Property                       // a member that can be overridden, and be set, read or called by its name
	Outward                        // a generated name that only other languages use
	Forwards                       // a class that may pass on the calls that it has no member for
	Public                         // a name that a JavaScript module exports as it is
	Shared                         // a variable whose list may gain elements
	Destructured                   // a variable that a pattern takes from a member
	Wrapped                        // a function whose decorator may change its result
	Fixture                        // a function whose result pytest passes to parameters of its name
	Injected                       // such a parameter
)

// A Decl is a declaration.
type Decl struct {
	Name  string // empty if it is anonymous
	Kind  Kind
	Flags Flags
	// Pos is where the name stands, and From where it starts to be visible.
	Pos, From int32
	Span      Span
	Scope     *Scope
	// Type is a variable's declared type, a function's result, or what a named type stands for.
	Type *Expr
	// Values are what a variable is given, a function returns, or an import names.
	Values []Assignment
	// Owner is the type of a member that is declared outside it.
	Owner *Expr
	// Context is what an object literal is expected to be, where it stands, or the receiver of a Kotlin function.
	Context *Expr
	// For is what a generated accessor, or a Ruby alias, stands for.
	For *Expr
	// Bases are what a type extends, implements or embeds, or a type parameter's bounds.
	Bases              []*Expr
	Members            *Scope
	Params, TypeParams []*Decl
}

// File returns the file of the declaration.
func (d *Decl) File() *File { return d.Scope.File }

// Is reports whether the declaration has a flag.
func (d *Decl) Is(f Flags) bool { return d.Flags&f != 0 }

// An Assignment gives a variable a value, which is nil if it is not known.
type Assignment struct {
	Value *Expr
	// Reach runs from the assignment to the end of its block.
	Reach Span
	// In is the function that makes it.
	In *Decl
}

// An Op is the form of an expression.
type Op uint8

// The forms. Types are expressions too.
const (
	Ident    Op = iota // Name, as Scope sees it at Pos
	Member             // X.Name
	Label              // Name as a key of a literal of X, or a named argument of X
	Call               // X(Args)
	Index              // X[Args], or a generic type with its arguments
	Instance           // a value of the type X
	TypeOf             // the type of the value X
	Each               // what iterating over X yields
	Key                // the first variable of Go's range over X
	Nth                // part N of the tuple X
	Await              // what X resolves to
	Enter              // what Python's "with X" binds
	Argument           // what the call X declares its argument N to be
	Callback           // what the function X declares its parameter N to be
	Receiver           // the receiver that the function type X declares, if it has one
	Payload            // field N of the enum variant X
	Either             // one of Args
	Tuple              // all of Args
	Sequence           // a list whose elements are Args[0]
	Mapping            // a map from Args[0] to Args[1]
	Self               // the receiver of the method around Scope
	Super              // the same, as its bases see it
	Module             // the module that the file of Scope imports as Name
	Literal            // the function, type or object Decl
	Builtin            // a string, number or the like
	Nothing            // null
)

// LastArgument is the N of the [Argument] that a lambda after the parentheses is.
const LastArgument = -1

// A Want narrows the declarations that a name can refer to.
type Want uint8

// What a name can be required to be.
const (
	Anything Want = iota
	AFunction
	AValue // anything but a function
	AType
	AFixture
)

// An Expr is an expression or a type. A nil one is not known.
type Expr struct {
	Op   Op
	Want Want
	// N is, for a name that is called, one more than its number of arguments if that is plain to see.
	N     int16
	Pos   int32
	Name  string
	X     *Expr
	Args  []*Expr
	Scope *Scope
	Decl  *Decl
}

// Head returns the name that a type is known by: "B" for a.B[C].
func (e *Expr) Head() string {
	for e != nil && e.Op == Index {
		e = e.X
	}
	if e == nil {
		return ""
	}
	return e.Name
}
