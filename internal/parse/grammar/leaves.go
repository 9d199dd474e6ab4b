package grammar

import (
	"slices"
	"strings"

	"resident/internal/parse/treesitter"
)

// The grammars name their node types alike, so a part of the name tells an
// identifier or a literal without a list for each language.
var (
	leafTypes = []string{
		"identifier", "name", "variable", "constant", "symbol", "word",
		"literal", "string", "str_text", "integer", "float", "number",
	}
	// These are prose, keywords or punctuation, whatever else their names say.
	otherTypes = []string{"comment", "boolean", "null", "escape", "string_start", "string_end"}
)

func isAnyOf(id string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(id, part) })
}

// Leaves returns an outline whose names are the distinct identifiers and literals
// among the leaves of text's whole tree. It can end the process, as [Grammar.Outline] can.
func (g *Grammar) Leaves(text []byte, limit int) Outline {
	t := g.compiled()
	type class struct{ leaf, other bool }
	classes := map[*nodeType]class{}
	seen := map[string]bool{}
	var leaves []Definition
	var visit func(n *treesitter.Node)
	visit = func(n *treesitter.Node) {
		nodeType := t.typeOf(n)
		c, known := classes[nodeType]
		if !known {
			c = class{isAnyOf(nodeType.id, leafTypes), isAnyOf(nodeType.id, otherTypes)}
			classes[nodeType] = c
		}
		if c.other {
			return
		}
		children := n.Children()
		for i := range children {
			visit(&children[i])
		}
		if spelling := text[n.Start():n.End()]; c.leaf && len(children) == 0 && len(spelling) > 0 && !seen[string(spelling)] {
			seen[string(spelling)] = true
			leaves = append(leaves, Definition{Name: Span{uint32(n.Start()), uint32(n.End())}})
		}
	}
	treesitter.Parse(t.grammar, text, limit, visit)
	return Outline{Definitions: leaves}
}
