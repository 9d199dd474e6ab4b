package worker

import (
	"context"
	"encoding/binary"
	"io"

	"resident/internal/parse/grammar"
	"resident/internal/parse/treesitter"
)

// maxDepth cuts off a tree, so that those who walk it can recurse. Only
// generated expressions come near it.
const maxDepth = 1000

// A Node is a named node of a syntax tree.
type Node struct {
	Start, End uint32
	// Symbol and Field are the grammar's numbers for its type and its place in its parent.
	Symbol, Field uint16
	// Descendants counts the nodes below it, which follow it at once.
	Descendants uint32
}

// Tree parses the whole of text in a child, and returns its named nodes in
// preorder. Its errors are those of [Outline].
func Tree(ctx context.Context, language, text string) (nodes []Node, err error) {
	_, err = shared().outline(ctx, request{job: treeJob, language: language, text: text, tree: &nodes})
	return nodes, err
}

// nodeWords is the size of a node on the wire, where a tree is a count and then
// plain numbers: package binary would take a slice of structs by reflection.
const nodeWords = 4

func writeTree(w io.Writer, g *grammar.Grammar, text []byte) error {
	if g.Prepare != nil {
		g.Prepare(text)
	}
	var words []uint32
	var visit func(n *treesitter.Node, depth int)
	visit = func(n *treesitter.Node, depth int) {
		words = append(words, uint32(n.Start()), uint32(n.End()), uint32(n.Symbol())<<16|uint32(n.Field()), 0)
		below := len(words)
		if depth < maxDepth {
			children := n.Children()
			for i := range children {
				visit(&children[i], depth+1)
			}
		}
		words[below-1] = uint32((len(words) - below) / nodeWords)
	}
	treesitter.Parse(g.Load(), text, memoryLimit(len(text)), func(root *treesitter.Node) { visit(root, 0) })
	return send(w, uint32(len(words)/nodeWords), words)
}

// readTree reads the tree of a text of size bytes, taking nothing on trust.
func readTree(r io.Reader, size int) ([]Node, error) {
	var count uint32
	if err := binary.Read(r, order, &count); err != nil {
		return nil, err
	}
	const leastNodeBytes = 16 // of the parser's memory
	if int(count) > memoryLimit(size)/leastNodeBytes {
		return nil, ErrCrashed
	}
	words := make([]uint32, count*nodeWords)
	if err := binary.Read(r, order, words); err != nil {
		return nil, err
	}
	nodes := make([]Node, count)
	for i := range nodes {
		w := words[i*nodeWords:]
		if w[0] > w[1] || int(w[1]) > size || w[3] >= count-uint32(i) {
			return nil, ErrCrashed
		}
		nodes[i] = Node{w[0], w[1], uint16(w[2] >> 16), uint16(w[2]), w[3]}
	}
	return nodes, nil
}
