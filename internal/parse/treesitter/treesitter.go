// Package treesitter parses text with tree-sitter in bounded memory and gives cheap
// access to the tree.
//
// The tree-sitter module's own Node costs a cgo call for each property and a map
// entry for each node. Here one call yields all the children of a node.
//
// A parse can end the process, so outside tests only a parser child calls [Parse].
package treesitter

// #include "tree.h"
import "C"

import (
	"sync"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"
)

// ExitMemory is the exit status of a process whose parse passed its memory limit.
const ExitMemory = C.resident_exit_memory

// ErrorSymbol is the symbol of a node that the grammar could not place.
const ErrorSymbol = 1<<16 - 1

// arena guards the process's one block of parser memory.
var arena sync.Mutex

// Parse calls visit with the root of text's tree. Nodes are valid until visit
// returns. If they take more than limit bytes, the process exits with [ExitMemory].
func Parse(language *sitter.Language, text []byte, limit int, visit func(root *Node)) {
	arena.Lock()
	defer arena.Unlock()
	C.resident_arena_open(C.size_t(limit))
	defer C.resident_arena_close()
	root := C.resident_parse(pointer(language), (*C.char)(unsafe.Pointer(unsafe.SliceData(text))), C.uint32_t(len(text)))
	if root != nil {
		visit((*Node)(root))
	}
}

// Field returns the number of the named field, or 0 if the language has none such.
func Field(language *sitter.Language, name string) uint16 {
	terminated := append([]byte(name), 0)
	return uint16(C.ts_language_field_id_for_name(pointer(language), (*C.char)(unsafe.Pointer(&terminated[0])), C.uint32_t(len(name))))
}

// pointer unwraps a language, whose only field is the address of the C grammar.
func pointer(language *sitter.Language) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(language))
}

// A Node is a named node of a tree.
type Node C.resident_node

// Start returns the offset of the node's first byte.
func (n *Node) Start() int { return int(n.start) }

// End returns the offset after the node's last byte.
func (n *Node) End() int { return int(n.end) }

// Symbol returns the number of the node's type.
func (n *Node) Symbol() uint16 { return uint16(n.symbol) }

// Field returns the number of the field that the node fills in its parent, or 0.
func (n *Node) Field() uint16 { return uint16(n.field) }

// Children returns the node's named children in order.
func (n *Node) Children() []Node {
	children := C.resident_children((*C.resident_node)(n))
	return unsafe.Slice((*Node)(children.nodes), children.count)
}
