package graph

import (
	"slices"
	"strings"

	"resident/internal/project/route"
	"resident/internal/snapshot"
)

func requestsIn(f *snapshot.File) *route.Requests {
	return snapshot.Fact(f, "requests", func() *route.Requests { return route.ReadRequests(f.Path, f.Lines) })
}

// routesFor returns the routes that a request for a URL would best fit. The method may be empty.
func (g *Graph) routesFor(method, url string) (routes []*Route, sure bool) {
	request, best, all := route.ParseRequest(url), route.Fit(1), g.allRoutes()
	var candidates []int
	for _, key := range request.Keys() {
		candidates = append(candidates, g.routesBy[key]...)
	}
	slices.Sort(candidates)
	for _, i := range slices.Compact(candidates) {
		r := all[i]
		switch fit := r.url.Fit(request); {
		case !r.serves(method):
		case fit > best:
			routes, best = []*Route{r}, fit
		case fit == best:
			routes = append(routes, r)
		}
	}
	return routes, best.Sure()
}

// requests returns the links from the code that spells a route's URL, or asks for it by name.
func (g *Graph) requests(n Node) (links []Link) {
	r, name := n.Route, lastName(n.Route.name)
	holders := slices.Concat(g.holding(r.url.Word()), g.holding(name))
	if helper, ok := strings.CutSuffix(name, "_path"); ok {
		holders = append(holders, g.holding(helper+"_url")...)
	}
	seen := map[*snapshot.File]bool{}
	for _, h := range holders {
		if seen[h.File] {
			continue
		}
		seen[h.File] = true
		for _, request := range requestsIn(h.File).Requests {
			if g.failed(nil) {
				return nil
			}
			fits, sure := g.fits(r, h.File, request)
			declares := func(d declaration) bool {
				return d.Line == request.Line || d.Line+1 == request.Line && request.Method == ""
			}
			if !fits || !g.isUse(h.File, request.Line) || slices.ContainsFunc(g.layoutOf(h.File).declarations, declares) {
				continue
			}
			l := Link{Type: Requests, From: g.at(h.File, request.Line), To: n, Line: request.Line, Sure: sure, chance: 1}
			if !sure {
				l.chance = farChance
			}
			links = append(links, l)
		}
	}
	return links
}

// fits reports whether a request may be for a route, and whether it surely is.
func (g *Graph) fits(r *Route, f *snapshot.File, request route.Request) (fits, sure bool) {
	switch {
	case !r.serves(request.Method):
		return false, false
	case request.Name != "":
		return request.Name == r.name, route.IsMethod(request.Method) || r.Methods == nil
	case !strings.Contains(request.URL, r.url.Word()) && !strings.Contains(request.URL, "${") && request.Client == "":
		return false, false
	}
	url := g.expand(f, func(string) int { return request.Line }, request.URL)
	if !strings.Contains(url, "//") {
		url = g.baseURL(f, request) + url
	}
	if r.url.Fit(route.ParseRequest(url)) == 0 {
		return false, false
	}
	best, sure := g.routesFor(request.Method, url)
	fits = slices.ContainsFunc(best, func(other *Route) bool {
		return other.file == r.file && other.Line == r.Line && other.path == r.path
	})
	return fits, sure && route.IsMethod(request.Method) && len(best) == 1
}

// baseURL returns what the client of a request puts before each URL, or "".
func (g *Graph) baseURL(f *snapshot.File, request route.Request) string {
	if request.Client == "" || isTest(f) {
		return ""
	}
	clients, _ := g.meant(f, request.Line, request.Client)
	for _, client := range append(clients, Node{File: f}) {
		for _, c := range requestsIn(client.File).Constants {
			isItsOwn := client.Definition.Start <= c.Line && c.Line <= client.Definition.End ||
				strings.Contains(client.File.Lines.Line(c.Line), request.Client+".defaults")
			if c.Name == route.BaseURL && isItsOwn {
				return g.expand(client.File, func(string) int { return c.Line }, c.Path) + "/"
			}
		}
	}
	return ""
}

// expand fills in the constants of a template: a name at its start, or in capitals. lineOf says where a name stands.
func (g *Graph) expand(f *snapshot.File, lineOf func(string) int, template string) string {
	return route.Expand(template, func(reference string) (string, bool) {
		name := lastName(reference)
		if name == "" || !strings.HasPrefix(template, "${"+reference) && name != strings.ToUpper(name) {
			return "", false
		}
		values := constants(f, name)
		if values == nil && !isTest(f) {
			nodes, _ := g.meant(f, lineOf(name), name)
			for _, n := range nodes {
				values = append(values, constants(n.File, name)...)
			}
		}
		if values = slices.Compact(values); len(values) != 1 || strings.Contains(values[0], "${"+reference) {
			return "", false
		}
		return values[0], true
	})
}

// constants returns the paths that a name is given in a file.
func constants(f *snapshot.File, name string) (values []string) {
	for _, c := range requestsIn(f).Constants {
		if c.Name == name {
			values = append(values, c.Path)
		}
	}
	return values
}
