package syntax

import "strings"

func (w *walk) jsModule(source *node) *Expr {
	if source == nil {
		return nil
	}
	skip(source)
	comment(w, source)
	e := w.module(strings.Trim(w.spelling(source), `"'`))
	e.Pos = source.Start
	return e
}

func jsImport(w *walk, n *node) *Expr {
	from := w.jsModule(n.first("source @import_require_clause/source"))
	for _, name := range n.all("@import_clause/@identifier") {
		w.alias(w.spelling(name), name, n, &Expr{Op: Member, X: from, Name: DefaultExport, Scope: w.scope})
	}
	for _, name := range n.all("@import_clause/@namespace_import/* @import_require_clause/@identifier") {
		w.alias(w.spelling(name), name, n, from)
	}
	for _, s := range n.all("@import_clause/@named_imports/*") {
		w.alias(w.spelling(s.first("alias name")), s.first("alias"), n, w.refer(Member, from, s.first("name")))
	}
	return nil
}

func (w *walk) jsExportAs(name string, at, whole *node, target *Expr) {
	w.alias(name, at, whole, target).Flags |= Exported
}

func jsExport(w *walk, n *node) *Expr {
	from, op := w.jsModule(n.first("source")), Member
	if from == nil {
		op = Ident
	}
	for _, s := range n.all("@export_clause/*") {
		name, target := w.spelling(s.first("alias name")), w.refer(op, from, s.first("name"))
		if from != nil || s.first("alias") != nil {
			w.jsExportAs(name, s.first("alias"), n, target)
		} else if scope := w.scope; target != nil {
			w.later = append(w.later, func() { publish(scope.Names[name], scope) })
		}
	}
	declaration, before := n.first("declaration"), len(w.file.Decls)
	w.read(declaration)
	publish(w.file.Decls[before:], w.scope)
	switch name := n.first("@namespace_export/*"); {
	case name != nil:
		w.jsExportAs(w.spelling(name), name, n, from)
	case n.first("@export_clause") != nil:
	case from != nil:
		w.scope.Wildcards = append(w.scope.Wildcards, from)
	case declaration == nil:
		w.jsExportAs(DefaultExport, nil, n, w.read(n.first("value _")))
	case strings.HasSuffix(w.between(n.Start, declaration.Start), "default"):
		w.jsExportAs(DefaultExport, nil, n, &Expr{Op: Ident, Name: w.keep(w.spelling(declaration.first("name"))), Pos: n.End, Scope: w.scope})
	}
	return nil
}

// publish marks those of some declarations that a scope has as its exports.
func publish(decls []*Decl, s *Scope) {
	for _, d := range decls {
		if d.Scope == s {
			d.Flags |= Public
		}
	}
}
