package syntax

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"

	"resident/internal/parse/filetype"
	"resident/internal/parse/worker"
)

// A node is a named node of a syntax tree. It lives only while its file is read.
type node struct {
	Span
	kind, field string
	parent      *node
	children    []*node
	// read says that the walk has dealt with the node, and found it to be expr.
	read bool
	expr *Expr
}

// Parse reads a file whose type has a grammar. Its errors are those of [worker.Tree].
func Parse(ctx context.Context, path string, t *filetype.Type, text string) (*Encoded, error) {
	f, err := parse(ctx, path, t, text)
	if err != nil {
		return nil, err
	}
	return encode(f), nil
}

func parse(ctx context.Context, path string, t *filetype.Type, text string) (*File, error) {
	f := &File{Path: path, Language: LanguageOf(t.Name), Attached: map[string][]*Decl{}}
	f.Scope = &Scope{File: f}
	w, script := &walk{file: f, text: text, scope: f.Scope, kept: map[string]string{}, cancelled: ctx.Err}, text
	if f.Language == vue || f.Language == svelte {
		w.template = scanTemplate(text, f.Language == svelte)
		script, t = w.template.script(t.Embeds(text))
	} else if strings.HasSuffix(path, ".erb") {
		script, f.markup = erbScript(text)
		f.text, f.comments = slices.Clone(f.markup), slices.Clone(f.markup)
	}
	switch t.Name {
	case "typescript":
		script = repairTypeScript(script)
	case "kotlin":
		script = repairKotlin(script)
	}
	flat, err := worker.Tree(ctx, t.Name, script)
	if err != nil {
		return nil, err
	}
	if len(flat) > 0 {
		w.run(link(flat, namesOf(t)))
	}
	if w.err != nil {
		return nil, w.err
	}
	return f, nil
}

// grammarNames spells out a grammar's numbers.
type grammarNames struct {
	grammar       *sitter.Language
	kinds, fields sync.Map
}

var grammars sync.Map // by language name

func namesOf(t *filetype.Type) *grammarNames {
	names, _ := grammars.LoadOrStore(t.Name, &grammarNames{grammar: t.Grammar.Load()})
	return names.(*grammarNames)
}

func spell(cache *sync.Map, number uint16, ask func() string) string {
	name, ok := cache.Load(number)
	if !ok {
		name, _ = cache.LoadOrStore(number, ask())
	}
	return name.(string)
}

// link turns nodes in preorder into a tree, and returns its root.
func link(flat []worker.Node, names *grammarNames) *node {
	nodes := make([]node, len(flat))
	for i, f := range flat {
		n := &nodes[i]
		n.Span = Span{int32(f.Start), int32(f.End)}
		n.kind = spell(&names.kinds, f.Symbol, func() string { return names.grammar.SymbolName(sitter.Symbol(f.Symbol)) })
		n.field = spell(&names.fields, f.Field, func() string { return names.grammar.FieldName(int(f.Field)) })
		for c := i + 1; c <= i+int(f.Descendants); c += 1 + int(flat[c].Descendants) {
			if nodes[c].parent == nil { // false only in a garbled tree
				nodes[c].parent = n
				n.children = append(n.children, &nodes[c])
			}
		}
	}
	return &nodes[0]
}

func (n *node) isComment() bool { return strings.HasSuffix(n.kind, "comment") }

func (n *node) is(kind string) bool { return n != nil && n.kind == kind }

// sibling returns the node just after n, or with a step of -1 just before it, if it is of a kind.
func (n *node) sibling(step int, kind string) *node {
	if n == nil || n.parent == nil {
		return nil
	}
	all := n.parent.children
	i, _ := slices.BinarySearchFunc(all, n.Start, func(c *node, start int32) int { return cmp.Compare(c.Start, start) })
	if i += step; i < 0 || i >= len(all) || !all[i].is(kind) {
		return nil
	}
	return all[i]
}

// all returns the nodes that a path selects below n. A path is a list of
// alternatives, each a chain of steps joined by "/". A step is a field, "@type",
// "*" for any child, "_" for one in no field, or "." for the node itself.
func (n *node) all(path string) (found []*node) {
	for chain := range strings.FieldsSeq(path) {
		found = n.follow(chain, found)
	}
	return found
}

func (n *node) follow(chain string, found []*node) []*node {
	if n == nil {
		return found
	}
	if chain == "" || chain == "." {
		return append(found, n)
	}
	step, rest, _ := strings.Cut(chain, "/")
	for _, c := range n.children {
		if step == c.field || step[0] == '@' && step[1:] == c.kind || (step == "*" || step == "_" && c.field == "") && !c.isComment() {
			found = c.follow(rest, found)
		}
	}
	return found
}

// first returns the first node that a path selects, or nil.
func (n *node) first(path string) *node {
	if found := n.all(path); len(found) > 0 {
		return found[0]
	}
	return nil
}

// last returns the last node that a path selects, or nil.
func (n *node) last(path string) *node {
	if found := n.all(path); len(found) > 0 {
		return found[len(found)-1]
	}
	return nil
}
