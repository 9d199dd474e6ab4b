// Package graph links the parts of a project: a definition to the code that uses it, a
// handler to its route, and a route to the code that requests its URL.
//
// Each call has one graph, which is filled on demand from facts that are kept with each
// file. Three walks use it: [Graph.Callers], [Graph.Callees] and [Graph.Tests].
package graph

import (
	"cmp"
	"context"
	"path"
	"sort"
	"strings"
	"sync"

	"resident/internal/base/lazy"
	"resident/internal/project/history"
	"resident/internal/project/imports"
	"resident/internal/project/runner"
	"resident/internal/project/symbol"
	"resident/internal/snapshot"
	"resident/segment"
)

// A Graph is of one state of a tree. It is not safe for concurrent use, nor for use after an error.
type Graph struct {
	// files are the project's own, in order of path: nothing vendored, generated or skipped.
	files   []*snapshot.File
	code    func() []*snapshot.File
	byPath  map[string]*snapshot.File
	folders runner.Tree
	symbols *symbol.Resolver
	imports *imports.Resolver
	history *history.History

	// ctx and err are those of the walk in progress. Once it is cancelled, every lookup finds nothing.
	ctx context.Context
	err error

	holders  map[string][]snapshot.Holder
	held     map[wordIn]bool
	imported map[*snapshot.File][]imports.Import
	layouts  map[*snapshot.File]*layout
	defined  map[string][]Node
	routes   []*Route // nil until they are needed
	// routesOn has the routes whose declarations hold each line; see [declaration.holds].
	routesOn map[place][]*Route
	// routesBy has the indexes of the routes, by their [route.URL.Key].
	routesBy map[string][]int
}

// New returns the graph of some files, given their resolver. The history may be nil.
func New(files []*snapshot.File, symbols *symbol.Resolver, h *history.History) *Graph {
	g := &Graph{
		byPath: make(map[string]*snapshot.File, len(files)), folders: runner.NewTree(files),
		symbols: symbols, imports: symbols.Imports(), history: cmp.Or(h, &history.History{}),
		holders: map[string][]snapshot.Holder{}, defined: map[string][]Node{}, imported: map[*snapshot.File][]imports.Import{},
		layouts: map[*snapshot.File]*layout{}, routesOn: map[place][]*Route{}, held: map[wordIn]bool{},
		routesBy: map[string][]int{},
	}
	g.code = sync.OnceValue(g.findCode)
	for _, f := range snapshot.InPathOrder(files) {
		g.byPath[f.Path] = f
		if f.Readable && f.Skip == "" {
			g.files = append(g.files, f)
		}
	}
	return g
}

// failed notes an error, and reports whether the walk must stop.
func (g *Graph) failed(err error) bool {
	g.err = cmp.Or(g.err, err, g.ctx.Err())
	return g.err != nil
}

// A Node is a route, or else a definition, or else a whole file.
type Node struct {
	File       *snapshot.File
	Definition segment.Definition
	Route      *Route
}

// Name is how an answer calls the node.
func (n Node) Name() string {
	switch {
	case n.Route != nil:
		return n.Route.String()
	case n.Definition.Name != "":
		return n.Symbol().Qualified()
	}
	return n.File.Path
}

// Symbol returns that of a definition.
func (n Node) Symbol() symbol.Symbol { return symbol.Of(n.File.Path, n.Definition) }

// A Type is the way in which one node leads to another.
type Type uint8

// The types of link.
const (
	Uses     Type = iota // it names a definition, or imports or renders a file
	Serves               // it is a route, and the other its handler
	Requests             // it spells a route's URL or name
)

// A Link says that From leads to To.
type Link struct {
	Type     Type
	From, To Node
	// Line, in From's file, is the evidence.
	Line int
	Sure bool
	// chance is how likely the link is to be real, from 0 to 1.
	chance float64
}

// into returns the links that lead to a node. Unless exact, none of the uses is sure and
// those of a very common name are not all there, but no file is parsed for them.
func (g *Graph) into(n Node, exact bool) []Link {
	switch {
	case n.Route != nil:
		return g.requests(n)
	case n.Definition.Name == "":
		return g.fileUses(n, exact)
	}
	return append(g.served(n), g.uses(n, exact)...)
}

// outlineOf returns a file's definitions. It cannot be cancelled, since what is derived from them is kept.
func outlineOf(f *snapshot.File) []segment.Definition {
	if !f.Readable {
		return nil
	}
	outline, _ := f.Parse(context.Background()) // which is never done
	return outline.Definitions
}

var request = lazy.Regexp(`^(?:([A-Za-z]+) +)?((?:https?:/)?/\S*)$`)

// Find returns what a query can mean: the routes for "POST /pots/7", the files whose paths end in
// it, or else the definitions of Name, Type.Name or file#Name. It fails only when ctx is done.
func (g *Graph) Find(ctx context.Context, query string) (nodes []Node, _ error) {
	g.ctx, query = ctx, strings.TrimSpace(query)
	if m := request().FindStringSubmatch(query); m != nil {
		method := strings.ToUpper(m[1])
		routes, _ := g.routesFor(method, m[2])
		for _, r := range routes {
			if r.Methods == nil && method != "" {
				r = r.only(method)
			}
			nodes = append(nodes, r.node())
		}
		return nodes, g.err
	}
	if f := g.byPath[path.Clean(query)]; f != nil {
		return []Node{{File: f}}, nil
	}
	for _, f := range g.files {
		if strings.HasSuffix(f.Path, "/"+query) && path.Ext(query) != "" {
			nodes = append(nodes, Node{File: f})
		}
	}
	if nodes != nil {
		return nodes, nil
	}
	symbols, err := g.symbols.Find(ctx, query)
	for _, s := range symbols {
		nodes = append(nodes, g.nodeOf(s))
	}
	return nodes, err
}

func (g *Graph) nodeOf(s symbol.Symbol) Node {
	n := Node{File: g.byPath[s.Path]}
	n.Definition = segment.Definition{Name: s.Name, Parent: s.Parent, Kind: s.Kind, Line: s.Line}
	n.Definition.Start, n.Definition.End = s.Line, s.Line // unless the outline has it
	all := outlineOf(n.File)
	first := sort.Search(len(all), func(i int) bool { return all[i].Line >= s.Line })
	for i := first; i < len(all) && all[i].Line == s.Line; i++ {
		if all[i].Name == s.Name {
			n.Definition = all[i]
		}
	}
	return n
}

// A layout says what stands on each line of a file, since a file may be asked about each of them.
type layout struct {
	within       []*segment.Definition
	imports      *imports.Header
	declarations []declaration
	// inRoute has the lines that a declaration holds, which is known without reading the tree's other routes.
	inRoute map[int]bool
}

func (g *Graph) layoutOf(f *snapshot.File) *layout {
	if g.layouts[f] == nil {
		l := &layout{symbol.WithinEach(outlineOf(f), f.Lines.Count()), imports.Read(f), declarationsIn(f), map[int]bool{}}
		for _, d := range l.declarations {
			for line := d.Start; d.holds(line); line++ {
				l.inRoute[line] = true
			}
		}
		g.layouts[f] = l
	}
	return g.layouts[f]
}

// at returns the innermost node around a line: a definition, a route whose handler is written in place, or the file.
func (g *Graph) at(f *snapshot.File, line int) Node {
	n, l := Node{File: f}, g.layoutOf(f)
	if d := l.within[line]; d != nil {
		n.Definition = *d
	}
	if !l.inRoute[line] {
		return n
	}
	g.allRoutes()
	for _, r := range g.routesOn[place{f, line}] {
		if n.Definition.Start <= r.Start {
			return r.node()
		}
	}
	return n
}

// owner returns the type that a definition is a member of.
func (g *Graph) owner(n Node) (Node, bool) {
	for _, d := range outlineOf(n.File) {
		if d.Kind == segment.Type && d.Name == lastName(n.Definition.Parent) && d != n.Definition {
			return Node{File: n.File, Definition: d}, true
		}
	}
	return Node{}, false
}
