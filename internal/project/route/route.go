// Package route reads the HTTP routes that one file declares and the URLs that it
// requests, and matches the two. What it reads depends on that file alone, so it can
// be stored. Package graph joins the files: it follows mounted routers and constants.
//
// A path is a template: "${name}" stands for what the code computes.
package route

import (
	"slices"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/base/word"
	"resident/internal/parse/filetype"
	"resident/internal/project/symbol"
	"resident/segment"
)

// A Role is what a declaration does.
type Role uint8

// The roles.
const (
	Endpoint    Role = iota // serves a path
	Group                   // puts its path before those that it encloses, binds or mounts
	Router                  // a group that belongs to nothing until it is mounted
	Application             // a router that need not be mounted
)

// A Declaration is a route, or a prefix of some.
type Declaration struct {
	Role Role
	// Methods are in capitals. Without any, it serves all.
	Methods []string
	Path    string
	// Name is what code can ask for its URL by. A group's goes before those of its routes.
	Name string
	// Line is where it is declared, and Range is all of it, with any handler that is written in place.
	Line int
	lines.Range
	// Handler is the line of the function that it decorates, or 0.
	Handler int
	// Controller and Action name the class and method that serve it, where the framework goes
	// by names. Folders may come before the class, and without an Action the class picks one.
	Controller, Action string

	// Parent is the index of its group in the file, or -1. Without one, Receiver is the router
	// that it is declared on, and Holders are the lines of the definitions that it can be mounted by.
	Parent   int
	Receiver string
	Holders  []int
	// Mounts are the names in a group's arguments, and Module the file that one of them spells.
	Mounts []string
	Module string
	// Replaces says that the group's path takes the place of that of the router it mounts.
	Replaces bool

	rails railsScope
}

// MayDeclare reports whether a framework of the table is for a file's language.
func MayDeclare(path string) bool {
	return slices.ContainsFunc(frameworks, func(f framework) bool { return f.isFor(path) })
}

func (f framework) isFor(path string) bool {
	return slices.Contains(strings.Fields(f.languages), filetype.ByPath(path).Name)
}

// Read returns a file's declarations in order. It asks for the file's definitions only if it may have any.
func Read(path string, text lines.Text, definitions func() []segment.Definition) []Declaration {
	rules := map[string][]rule{}
	for _, f := range frameworks {
		shows := func(sign string) bool { return strings.Contains(text.String(), sign) || strings.Contains(path, sign) }
		if f.isFor(path) && slices.ContainsFunc(strings.Fields(f.signs), shows) {
			for names, r := range f.rules {
				for name := range strings.FieldsSeq(names) {
					rules[name] = append(rules[name], r)
				}
			}
		}
	}
	if len(rules) == 0 && !nextFile().MatchString(path) {
		return nil
	}
	r := reader{source: newSource(path, text), bound: map[string]int{}}
	r.definitions = definitions()
	r.within = symbol.WithinEach(r.definitions, text.Count())
	resume := 0 // nothing is declared within a handler
	for start, end := range word.All(r.code) {
		if start == 0 || r.code[start-1] == '\n' {
			r.statement = text.At(start)
		}
		if start < resume {
			continue
		}
		if named := rules[r.code[start:end]]; named != nil {
			resume = r.apply(r.newCall(span{start, end}), named)
		} else if router, ok := r.routerArgument(end); ok {
			c := r.newCall(span{start, end})
			c.on, c.binds = r.code[router.start:r.skip(router.start, nameBytes)], ""
			c.end = c.closes
			r.apply(c, []rule{passedRouter(router)})
		}
	}
	return append(r.found, r.nextRoutes()...)
}

// A reader gathers the declarations of one file.
type reader struct {
	*source
	found []Declaration
	// open are the groups around the present place, and ends where each of them ends.
	open, ends []int
	// bound gives the group that a variable was last given.
	bound map[string]int
	// statement is the line on which the present top-level statement starts.
	statement int
	routers   map[string]bool // see routerArgument
}

// apply reads a call by the first rule that takes it, and returns the offset from which to go on.
func (r *reader) apply(c *call, rules []rule) int {
	if c == nil {
		return 0
	}
	for len(r.open) > 0 && r.ends[len(r.open)-1] <= c.start {
		r.open, r.ends = r.open[:len(r.open)-1], r.ends[:len(r.open)-1]
	}
	line, parent := r.lines.At(c.start), -1
	if len(r.open) > 0 {
		parent = r.open[len(r.open)-1]
	}
	if i, ok := r.bound[c.on]; ok && i > parent && r.sees(line, r.found[i].Line) {
		parent = i
	}
	if parent >= 0 {
		c.parent = r.found[parent]
	}
	for _, rule := range rules {
		declared := rule(c)
		for _, d := range declared {
			d.Line, d.Range, d.Parent = line, lines.Range{Start: line, End: r.lines.At(c.end - 1)}, parent
			r.add(c, d)
		}
		if len(declared) > 0 && declared[len(declared)-1].Role == Endpoint {
			return c.closes
		} else if len(declared) > 0 {
			break
		}
	}
	return 0
}

// sees reports whether a variable that is given a value on one line is the one that another line names.
func (r *reader) sees(line, given int) bool {
	d := r.within[given]
	return d == nil || d.Kind != segment.Function || line <= d.End
}

func (r *reader) add(c *call, d Declaration) {
	if d.Role >= Router {
		d.Parent = -1
	} else if d.Parent < 0 {
		d.Receiver = c.on
	}
	if d.Parent < 0 {
		d.Holders = []int{d.Line, r.statement}
		if within := r.within[d.Line]; within != nil {
			d.Holders = append(d.Holders, within.Line)
		}
	}
	switch {
	case d.Role == Endpoint && c.decorated != nil:
		d.Handler = c.decorated.Line
	case d.Role == Endpoint:
		d.End = r.lines.At(c.closes - 1) // the rest of its chain may be other routes
	default:
		r.open, r.ends = append(r.open, len(r.found)), append(r.ends, c.end)
		if c.binds != "" {
			r.bound[c.binds] = len(r.found)
		}
	}
	r.found = append(r.found, d)
}
