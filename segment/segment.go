// Package segment splits one file on its syntax and names its definitions.
package segment

// MaxTokens bounds a segment, in o200k_base tokens. Segments are made of whole
// lines, so a single line that is longer stands alone and exceeds it.
const MaxTokens = 3000

// A File is the result of splitting one text.
type File struct {
	// Language is as [Language] returns it.
	Language string
	// Segments are in file order and cover every byte once. An empty text has none.
	Segments []Segment
	// Fallback says why a file in a language with definitions was split as plain text.
	// It is empty otherwise.
	Fallback string
}

// A Segment is a run of whole lines that holds whole declarations, or a part
// of one that exceeds [MaxTokens].
type Segment struct {
	// Start and End are the first and last line, counted from 1. Only "\n" ends a line.
	Start, End int
	// Text is those lines, line endings included.
	Text string
	// Definitions are those whose name stands in this segment, in file order.
	Definitions []Definition
}

// A Definition is a name that a file declares.
type Definition struct {
	// Name is exactly as it stands on Line.
	Name string
	// Parent names the enclosing type, module or function, or a method's receiver.
	Parent string
	Kind   Kind
	// Line is where the name stands.
	Line int
	// Start and End are the lines of the whole declaration, with its comments
	// and decorators. They may reach beyond the segment, as a class does.
	Start, End int
}

// Kind is the sort of thing that a definition declares.
type Kind uint8

// The kinds of definition.
const (
	Value    Kind = iota // a constant, variable, field or enum member
	Function             // a function, method or macro
	Type                 // a class, struct, interface, trait, enum, alias or module
)

// String returns "value", "function" or "type".
func (k Kind) String() string {
	switch k {
	case Function:
		return "function"
	case Type:
		return "type"
	}
	return "value"
}
