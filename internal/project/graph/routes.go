package graph

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"resident/internal/base/parallel"
	"resident/internal/base/search"
	"resident/internal/project/route"
	"resident/internal/snapshot"
	"resident/segment"
)

// A Route is an endpoint with the prefixes of the groups and mounts above it.
type Route struct {
	declaration
	path, name string
	url        route.URL
}

// String returns such as "POST /api/pots/:id", in the framework's own notation.
func (r *Route) String() string { return cmp.Or(strings.Join(r.Methods, "|"), "ANY") + " " + r.path }

func (r *Route) node() Node { return Node{File: r.file, Route: r} }

func (r *Route) serves(method string) bool {
	return method == "" || r.Methods == nil || slices.Contains(r.Methods, method) ||
		method == route.Writes && !slices.Equal(r.Methods, []string{"GET"})
}

// only returns the route as it serves one of its methods.
func (r *Route) only(method string) *Route {
	narrowed := *r.Declaration
	narrowed.Methods = []string{method}
	return &Route{declaration{r.file, &narrowed}, r.path, r.name, r.url}
}

// isAction reports whether a definition has the names of the route's class and method. In a view
// without an action, each HTTP method has its own.
func (r *Route) isAction(d segment.Definition) bool {
	isMethod := r.Action == "" && route.IsMethod(d.Name) && r.serves(strings.ToUpper(d.Name))
	return r.Controller != "" && lastName(r.Controller) == lastName(d.Parent) && (r.Action == d.Name || isMethod)
}

// isOf reports whether a definition has the name of the route's class, or is a member of one that has.
func (r *Route) isOf(d segment.Definition) bool {
	return lastName(r.Controller) == d.Name || lastName(r.Controller) == lastName(d.Parent)
}

func (r *Route) isDecorating(d segment.Definition) bool {
	return r.Handler == d.Line && d.Kind != segment.Type
}

// A declaration is one of a file's.
type declaration struct {
	file *snapshot.File
	*route.Declaration
}

// holds reports whether a line is in the declaration of an endpoint, which has or names its handler.
func (d declaration) holds(line int) bool {
	return d.Role == route.Endpoint && d.Handler == 0 && d.Start <= line && line <= d.End
}

func declarationsIn(f *snapshot.File) (all []declaration) {
	if !route.MayDeclare(f.Path) || isTest(f) {
		return nil
	}
	read := *snapshot.Fact(f, "routes", func() *[]route.Declaration {
		return new(route.Read(f.Path, f.Lines, func() []segment.Definition { return outlineOf(f) }))
	})
	for i := range read {
		all = append(all, declaration{f, &read[i]})
	}
	return all
}

// allRoutes returns those that the tree declares, outside its tests.
func (g *Graph) allRoutes() []*Route {
	if g.routes != nil {
		return g.routes
	}
	g.routes = []*Route{}
	byFile := make([][]declaration, len(g.files))
	read := func(i int) error { byFile[i] = declarationsIn(g.files[i]); return nil }
	if g.failed(parallel.Each(g.ctx, len(byFile), nil, read)) {
		return nil
	}
	all := slices.Concat(byFile...)
	m := mounts{Graph: g, by: map[place][]declaration{}, known: map[declaration][]prefix{}}
	for _, d := range all {
		m.add(d)
	}
	for _, d := range all {
		if d.Role != route.Endpoint || g.failed(nil) {
			continue
		}
		for _, p := range m.prefixes(d) {
			r := &Route{declaration: d, path: p.path, url: route.ParseRoute(p.path, !p.open)}
			if d.Name != "" {
				r.name = p.name
			}
			g.routesBy[r.url.Key()] = append(g.routesBy[r.url.Key()], len(g.routes))
			g.routes = append(g.routes, r)
			for at := (place{d.file, d.Start}); d.holds(at.line); at.line++ {
				g.routesOn[at] = append(g.routesOn[at], r)
			}
		}
	}
	return g.routes
}

// A place is a line of a file, or with line 0 the whole file.
type place struct {
	file *snapshot.File
	line int
}

// mounts works out the whole paths of declarations.
type mounts struct {
	*Graph
	// by lists the groups that mount the definition at a place.
	by    map[place][]declaration
	known map[declaration][]prefix
}

// A prefix is the whole path and name of a declaration. It is open if more may stand before it.
type prefix struct {
	path, name string
	open       bool
	// replaces is that of the last group.
	replaces bool
}

func (m mounts) add(d declaration) {
	for _, name := range d.Mounts {
		nodes, _ := m.meant(d.file, d.lineOf(name), name)
		for _, n := range nodes {
			at := place{n.File, n.Definition.Line}
			m.by[at] = append(m.by[at], d)
		}
	}
	if d.Module == "" {
		return
	}
	paths := m.imports.Resolve(d.file.Path, d.Module).Paths
	for folder := d.file.Path; folder != "." && paths == nil; { // it may be a plain path from any folder above
		if folder = path.Dir(folder); m.byPath[path.Join(folder, d.Module)] != nil {
			paths = []string{path.Join(folder, d.Module)}
		}
	}
	for _, p := range paths {
		m.by[place{file: m.byPath[p]}] = append(m.by[place{file: m.byPath[p]}], d)
	}
}

// lineOf returns the line of the declaration that holds a name.
func (d declaration) lineOf(name string) int {
	for line := d.Start; line <= d.End; line++ {
		if search.Word(name).Index(d.file.Lines.Line(line)) >= 0 {
			return line
		}
	}
	return max(1, d.Line-1) // the receiver of a chain
}

// groupsOf returns the groups that a declaration stands directly under.
func (m mounts) groupsOf(d declaration) []declaration {
	if d.Parent >= 0 {
		return m.layoutOf(d.file).declarations[d.Parent:][:1]
	}
	for _, line := range append(slices.Clone(d.Holders), 0) {
		if groups := m.by[place{d.file, line}]; groups != nil && !slices.Contains(groups, d) {
			return groups
		}
	}
	if d.Receiver != "" { // which another file may have made
		nodes, _ := m.meant(d.file, d.lineOf(d.Receiver), d.Receiver)
		for _, n := range nodes {
			for _, group := range m.layoutOf(n.File).declarations {
				if group.Line == n.Definition.Line && group.Role != route.Endpoint {
					return []declaration{group}
				}
			}
		}
	}
	return nil
}

func (m mounts) prefixes(d declaration) []prefix {
	const most = 8 // places where one router is mounted, lest nested ones multiply
	if found, ok := m.known[d]; ok {
		return found
	}
	m.known[d] = nil // which ends a cycle
	var above, found []prefix
	for _, group := range m.groupsOf(d) {
		above = append(above, m.prefixes(group)...)
	}
	if above == nil {
		above = []prefix{{path: route.DefaultPrefix(d.file.Path), open: d.Role == route.Router || d.Receiver != ""}}
	}
	own := m.expand(d.file, d.lineOf, d.Path)
	for _, p := range above[:min(len(above), most)] {
		if !p.replaces || d.Role != route.Router {
			p.path = route.Join(p.path, own)
		}
		// Django's namespace of a mount is most often that of the application too.
		p.name, p.replaces = strings.TrimSuffix(p.name, d.Name[:strings.LastIndex(d.Name, ":")+1])+d.Name, d.Replaces
		if !slices.Contains(found, p) {
			found = append(found, p)
		}
	}
	m.known[d] = found
	return found
}

// served returns the links from the routes that a definition handles by a decorator or by its name.
func (g *Graph) served(n Node) (links []Link) {
	d := n.Definition
	for _, r := range g.allRoutes() {
		switch {
		case r.file == n.File && r.isDecorating(d):
		case !r.isAction(d) && lastName(r.Controller) != d.Name || g.controller(r).File != n.File:
			continue
		case r.isAction(d) && r.Action == "":
			r = r.only(strings.ToUpper(d.Name))
		}
		links = append(links, Link{Type: Serves, From: r.node(), To: n, Line: r.Line, Sure: true, chance: 1})
	}
	return links
}

// controller returns the class that a route names. Of several it is the one that the route's
// file imports, or that lies in the folders which the route gives.
func (g *Graph) controller(r *Route) (best Node) {
	fold := strings.NewReplacer("_", "")
	most := -1
	for _, n := range g.named(lastName(r.Controller)) {
		score := 0
		if g.sees(r.file, n.File) || n.File == r.file {
			score++
		}
		stem := strings.ToLower(fold.Replace(strings.TrimSuffix(n.File.Path, path.Ext(n.File.Path))))
		if strings.Contains(r.Controller, "/") && strings.HasSuffix(stem, strings.ToLower(fold.Replace(r.Controller))) {
			score += 2
		}
		if score > most && n.Definition.Kind == segment.Type && !isTest(n.File) {
			best, most = n, score
		}
	}
	return best
}
