package route

import (
	"strings"

	"resident/internal/base/lazy"
)

// goHandle reads Handle("POST /pots", h), and the Handle("POST", "/pots", h) of gin and chi.
func goHandle(c *call) []Declaration {
	if len(c.args) < 2 || strings.Contains(c.code[c.start:c.closes], "StripPrefix") && c.on != "" {
		return group(Group, "").when(func(c *call) bool { return len(c.args) > 1 })(c) // StripPrefix has the path
	}
	if len(c.args) > 2 {
		return endpoint("1", "0")(c)
	}
	d := Declaration{Path: c.path("0"), Methods: methodsIn(c.list("Methods")...)}
	if method, path, ok := strings.Cut(d.Path, " "); ok {
		d.Methods, d.Path = methodsIn(method), strings.TrimSpace(path)
	}
	if !strings.ContainsAny(d.Path, "/$") {
		return nil
	}
	d.Path = strings.TrimSuffix(d.Path, "{$}")
	return []Declaration{d}
}

var goRouter = lazy.Regexp(`(\w+)(?: \*?| := )` +
	`(?:gin\.(?:Engine|I?Route|Default|New\()|chi\.(?:Router|Mux)|http\.ServeMux|echo\.(?:Echo|Group|New\())`)

// routerArgument returns the router that the Go call whose name ends at i is given, as addPotRoutes(v1) is.
func (r *reader) routerArgument(i int) (span, bool) {
	if r.language != "go" || !r.at(i, "(") || r.lines.At(i) == r.statement { // which would be its declaration
		return span{}, false
	}
	if r.routers == nil {
		r.routers = map[string]bool{}
		for _, m := range goRouter().FindAllStringSubmatch(r.code, -1) {
			r.routers[m[1]] = true
		}
	}
	for _, arg := range r.split(r.inside(i)) {
		end := r.skip(arg.start, nameBytes)
		name := r.code[arg.start:end]
		if _, bound := r.bound[name]; (bound || r.routers[name]) && (end == arg.end || r.at(end, ".Group(")) {
			return arg, true
		}
	}
	return span{}, false
}

// passedRouter mounts the routes of a function on the router, or the new group of it, that the function is given.
func passedRouter(router span) rule {
	return func(c *call) []Declaration {
		d := Declaration{Role: Group, Mounts: []string{c.name}}
		if open := strings.IndexByte(c.code[router.start:router.end], '('); open >= 0 {
			d.Path, _ = c.template(router.start + open + 1)
		}
		return []Declaration{d}
	}
}
