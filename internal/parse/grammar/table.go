package grammar

import (
	"cmp"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"

	"resident/internal/parse/treesitter"
)

// A table is a language's entry with names turned into the grammar's numbers.
type table struct {
	grammar *sitter.Language
	// types is indexed by symbol. Aliases give one type several symbols.
	types []*nodeType
	// unknown lists the node types and fields that the grammar does not have.
	unknown []string
}

type nodeType struct {
	id                       string
	role                     Role
	name, owner, value, body path
	special                  func(w *walk, n *treesitter.Node, it item, in scope) bool
	fields                   path
	binder                   path
	identifier, qualified    bool
}

// A path is a list of alternatives, each a chain of steps.
type path [][]step

// A step selects children by field and type. The zero step selects all.
type step struct {
	field uint16
	is    *nodeType
}

// errorType makes a stretch that failed to parse a region like any other, so
// that the declarations in it are still found.
var errorType = &nodeType{id: "ERROR", role: Region}

func (t *table) typeOf(n *treesitter.Node) *nodeType {
	if symbol := int(n.Symbol()); symbol < len(t.types) {
		return t.types[symbol]
	}
	return errorType
}

func (g *Grammar) compiled() *table {
	g.once.Do(func() { g.table = compile(g) })
	return g.table
}

type compiler struct {
	*table
	named map[string]*nodeType
}

func compile(g *Grammar) *table {
	c := compiler{&table{grammar: g.Load()}, map[string]*nodeType{}}
	for symbol := range c.grammar.SymbolCount() {
		id := c.grammar.SymbolName(sitter.Symbol(symbol))
		if c.named[id] == nil {
			c.named[id] = &nodeType{id: id}
		}
		c.types = append(c.types, c.named[id])
	}
	for list, r := range g.Rules {
		for _, t := range c.lookup(list) {
			t.role, t.special = r.Role, r.Special
			t.owner, t.value, t.body, t.fields = c.path(r.Owner), c.path(r.Value), c.path(r.Body), c.path(r.Fields)
			if r.Role >= Function && r.Name != "-" {
				t.name = c.path(cmp.Or(r.Name, "name"))
			}
		}
	}
	for list, to := range g.Binders {
		for _, t := range c.lookup(list) {
			t.binder = c.path(to)
		}
	}
	for _, t := range c.lookup(g.Identifiers) {
		t.identifier = true
	}
	for _, t := range c.lookup(g.Qualified) {
		t.qualified = true
	}
	return c.table
}

func (c compiler) lookup(list string) (types []*nodeType) {
	for id := range strings.FieldsSeq(list) {
		t := c.named[id]
		if t == nil {
			c.unknown = append(c.unknown, id)
			t = &nodeType{id: id}
		}
		types = append(types, t)
	}
	return types
}

func (c compiler) path(spec string) (p path) {
	for alternative := range strings.FieldsSeq(spec) {
		var chain []step
		for part := range strings.SplitSeq(alternative, "/") {
			var s step
			field, id, typed := strings.Cut(part, "@")
			if typed {
				s.is = c.lookup(id)[0]
			}
			if field != "" && field != "*" {
				if s.field = treesitter.Field(c.grammar, field); s.field == 0 {
					c.unknown = append(c.unknown, field+":")
				}
			}
			chain = append(chain, s)
		}
		p = append(p, chain)
	}
	return p
}

// find returns the nodes that p selects, starting among nodes.
func (t *table) find(nodes []treesitter.Node, p path) (found []*treesitter.Node) {
	for _, chain := range p {
		found = t.follow(found, nodes, chain)
	}
	return found
}

func (t *table) follow(found []*treesitter.Node, nodes []treesitter.Node, chain []step) []*treesitter.Node {
	s := chain[0]
	for i := range nodes {
		n := &nodes[i]
		switch {
		case s.field != 0 && s.field != n.Field(), s.is != nil && s.is != t.typeOf(n):
		case len(chain) == 1:
			found = append(found, n)
		default:
			found = t.follow(found, n.Children(), chain[1:])
		}
	}
	return found
}
