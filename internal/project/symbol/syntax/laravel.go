package syntax

import (
	"strings"

	"resident/internal/base/lazy"
)

// The names that Laravel makes of a project's own.

var (
	// laravelForwarders matches the bases that pass calls on to an object of another class.
	laravelForwarders = lazy.Regexp(`(Facade|Resource|ResourceCollection)$`)
	// eloquentMethod matches the name of a query scope or of an accessor.
	eloquentMethod = lazy.Regexp(`^scope([A-Z]\w*)$|^[gs]et([A-Z]\w*)Attribute$`)
	// eloquentRelation matches the body of a method whose name is that of a property too.
	eloquentRelation = lazy.Regexp(`\$this\s*->\s*(has(One|Many)|belongsTo|morph(To|One|Many|edBy))`)
	bladeComponent   = lazy.Regexp(`<(?:x-|livewire:)(?:[\w-]+\.)*([\w-]+)`)
	laravelActions   = strings.Fields("index create store show edit update destroy")
)

// eloquentNames generates the names under which a model's method d is called.
func (w *walk) eloquentNames(d *Decl, n *node) {
	switch m := eloquentMethod().FindStringSubmatch(d.Name); {
	case m != nil && m[1] != "":
		w.generate(d, Function, uncapitalize(m[1]), 0)
	case m != nil:
		w.generate(d, Variable, Separated(m[2], "_"), 0)
	case d.Type.Head() == "Attribute":
		w.generate(d, Variable, Separated(d.Name, "_"), 0)
	case eloquentRelation().MatchString(w.spelling(n.first("body"))):
		w.generate(d, Variable, d.Name, 0)
	}
}

// laravelCall reads a route to the usual actions of a controller, or the dispatch of a job.
func (w *walk) laravelCall(n *node, call *Expr) {
	switch name := n.first("name"); w.spelling(name) {
	case "resource", "apiResource":
		if len(call.Args) > 1 && call.Args[1] != aBuiltin && w.spelling(n.first("scope")) == "Route" {
			for _, action := range laravelActions {
				w.imply(Member, call.Args[1], action, name.Span)
			}
		}
	case "dispatch":
		if n.is("scoped_call_expression") && call.X != nil {
			w.imply(Member, call.X.X, "handle", name.Span)
		}
	}
}

// phpMarkup is the page around the code of a PHP file. That of Blade has code of its own, and tags for classes.
func phpMarkup(w *walk, n *node) *Expr {
	if w.file.markup = append(w.file.markup, n.Span); !strings.HasSuffix(w.file.Path, ".blade.php") {
		return comment(w, n)
	}
	for _, m := range bladeComponent().FindAllStringSubmatchIndex(w.spelling(n), -1) {
		at := span(int(n.Start)+m[2], int(n.Start)+m[3])
		w.imply(Member, nil, pascal(w.text[at.Start:at.End]), at)
	}
	return nil
}
