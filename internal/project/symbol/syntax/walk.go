package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// A rule reads one type of node, and returns the expression that it is. The
// walk goes on into whatever children the rule has not read.
type rule func(w *walk, n *node) *Expr

// A pattern declares the names in one type of node.
type pattern func(w *walk, n *node, b binding)

// A binding is what a pattern is matched against.
type binding struct {
	kind       Kind
	typ, value *Expr
	// whole is the declaration that holds the pattern.
	whole *node
	// unset says that the names have no value yet, as against one that is not known.
	unset bool
	// assigns says that the names are declared elsewhere.
	assigns bool
	flags   Flags
}

// part returns the binding for a part of the value, which pick selects.
func (b binding) part(pick func(*Expr) *Expr) binding {
	if b.typ != nil {
		b.typ, b.value = nil, wrap(Instance, b.typ)
	}
	b.value, b.unset = pick(b.value), false
	return b
}

type walk struct {
	file  *File
	text  string
	scope *Scope
	kept  map[string]string
	// later runs once every name of the file has been declared.
	later []func()
	// outer holds the names that a Python function declares global or nonlocal.
	outer map[scopedName]bool
	// template and component are those of a Vue or Svelte file.
	template   *template
	component  *Decl
	usesLombok bool
	// count is of the nodes read. The walk reads no more once cancelled has returned err.
	count     int
	cancelled func() error
	err       error
}

type scopedName struct {
	scope *Scope
	name  string
}

func (w *walk) run(root *node) {
	f := w.file
	switch {
	case f.Language == unresolved:
		w.findText(root)
	case w.template != nil:
		w.readComponent(root, w.template)
	default:
		w.read(root)
	}
	if w.err != nil {
		return
	}
	for _, step := range w.later {
		step()
	}
	for _, d := range f.Decls {
		if d.Members != nil && d.Bases != nil && d.Kind != Impl {
			f.Derived = append(f.Derived, d)
		}
	}
	f.Decls = slices.DeleteFunc(f.Decls, func(d *Decl) bool { return !isListed(d) })
	slices.SortStableFunc(f.names, func(a, b Name) int { return cmp.Compare(a.Start, b.Start) })
	f.text, f.comments, f.doubtful = merged(f.text), merged(f.comments), merged(f.doubtful)
	f.nestLoops()
}

// isListed reports whether a declaration may be a definition, or another name for one. The rest
// are reached only from their uses, so that most of a function's body need never be decoded.
func isListed(d *Decl) bool {
	family := d.File().Language.Family
	switch {
	case d.Kind == Parameter:
		return d.Is(Destructured)
	case d.Name == "":
		return family == JavaScript && d.Kind == Function && d.Values != nil
	case d.Kind != Variable || d.Scope.HoldsMembers() || d.Owner != nil || d.Scope.Function() == nil:
		return true
	case len(d.Values) != 1 || d.Values[0].Value == nil:
		return family == JavaScript
	}
	op := d.Values[0].Value.Op
	return family == JavaScript || op == Literal || family == Python && (op == Nth || op == Call && d.Values[0].Value.Args != nil)
}

func merged(spans []Span) (out []Span) {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	for _, s := range spans {
		if last := len(out) - 1; last >= 0 && s.Start <= out[last].End {
			out[last].End = max(out[last].End, s.End)
		} else {
			out = append(out, s)
		}
	}
	return out
}

// findText marks the comments and plain strings of a language that has no
// table. A string of one word may name a method, and "$" or a brace may interpolate.
func (w *walk) findText(n *node) {
	switch text := w.spelling(n); {
	case n.isComment():
		comment(w, n)
	case len(n.children) == 0 && strings.Contains(n.kind, "string") &&
		strings.Contains(text, " ") && !strings.ContainsAny(text, "${"):
		w.file.text = append(w.file.text, n.Span)
	default:
		for _, c := range n.children {
			w.findText(c)
		}
	}
}

func (w *walk) spelling(n *node) string {
	if n == nil {
		return ""
	}
	return w.text[n.Start:n.End]
}

// keep returns one copy of a name, since a File must not hold on to the text.
func (w *walk) keep(name string) string {
	kept, ok := w.kept[name]
	if !ok {
		kept = strings.Clone(name)
		w.kept[kept] = kept
	}
	return kept
}

// between returns the text from one position to another, without space around it.
func (w *walk) between(from, to int32) string { return strings.TrimSpace(w.text[from:max(from, to)]) }

// read applies a node's rule, once.
func (w *walk) read(n *node) *Expr {
	if n == nil {
		return nil
	}
	if n.read {
		return n.expr
	}
	const checkEvery = 1024 // nodes, of about a microsecond each
	if w.count++; w.count%checkEvery == 0 {
		w.err = w.cancelled()
	}
	if n.read = true; w.err != nil {
		return nil
	}
	switch rule := w.file.Language.rules[n.kind]; {
	case rule != nil:
		n.expr = rule(w, n)
	case n.isComment():
		return comment(w, n)
	case n.kind == "ERROR":
		w.file.doubtful = append(w.file.doubtful, n.Span)
	}
	w.readChildren(n)
	return n.expr
}

func (w *walk) readChildren(n *node) {
	for _, c := range n.children {
		w.read(c)
	}
}

func (w *walk) readAll(nodes []*node) []*Expr {
	exprs := make([]*Expr, len(nodes))
	for i, n := range nodes {
		exprs[i] = w.read(n)
	}
	return exprs
}

// readType reads a node that stands where a type must.
func (w *walk) readType(n *node) *Expr { return asType(w.read(n)) }

func (w *walk) readTypes(nodes []*node) []*Expr {
	exprs := w.readAll(nodes)
	for _, e := range exprs {
		asType(e)
	}
	return exprs
}

func asType(e *Expr) *Expr {
	switch {
	case e == nil:
	case e.Op == Ident:
		e.Want = AType
	case e.Op == Member, e.Op == Index:
		asType(e.X)
	}
	return e
}

// skip keeps the walk out of a node, so that nothing is known of its words.
func skip(n *node) {
	if n != nil {
		n.read = true
	}
}

// within reads in a new scope.
func (w *walk) within(owner *Decl, read func()) {
	outer := w.scope
	w.scope = &Scope{File: w.file, Parent: outer, Owner: owner}
	read()
	w.scope = outer
}

// refer records that the identifier n refers to something.
func (w *walk) refer(op Op, x *Expr, n *node) *Expr {
	if n == nil {
		return nil
	}
	n.read = true
	return w.referAt(op, x, n.Span)
}

func (w *walk) referAt(op Op, x *Expr, at Span) *Expr {
	e := &Expr{Op: op, X: x, Name: w.keep(w.text[at.Start:at.End]), Pos: at.Start, Scope: w.scope}
	w.file.names = append(w.file.names, Name{Span: at, Ref: e})
	return e
}

// newDecl makes a declaration that is in no scope's names. name may be nil.
func (w *walk) newDecl(kind Kind, name, whole *node) *Decl {
	d := &Decl{Kind: kind, Name: w.keep(w.spelling(name)), Pos: whole.Start, Span: whole.Span, Scope: w.scope}
	if name != nil {
		name.read, d.Pos = true, name.Start
		w.file.names = append(w.file.names, Name{Span: name.Span, Decl: d})
	}
	w.file.Decls = append(w.file.Decls, d)
	return d
}

// declare adds a declaration to the current scope.
func (w *walk) declare(kind Kind, name, whole *node) *Decl {
	d := w.newDecl(kind, name, whole)
	w.scope.add(d)
	return d
}

func (s *Scope) add(d *Decl) {
	if d.Name == "" {
		return
	}
	if s.Names == nil {
		s.Names = map[string][]*Decl{}
	}
	d.Scope, s.Names[d.Name] = s, append(s.Names[d.Name], d)
}

// attach records a member that is declared outside its type.
func (w *walk) attach(d *Decl, owner *Expr) {
	d.Owner, w.file.Attached[d.Name] = owner, append(w.file.Attached[d.Name], d)
}

// alias declares a name for something else. at is the node that spells it, if any does.
func (w *walk) alias(name string, at, whole *node, target *Expr) *Decl {
	d := w.newDecl(Import, at, whole)
	d.Name, d.Values = w.keep(name), []Assignment{{Value: target}}
	w.scope.add(d)
	return d
}

func (w *walk) module(name string) *Expr {
	return &Expr{Op: Module, Name: w.keep(name), Scope: w.scope}
}

// bind declares the names of a pattern. What is no pattern is read as an expression.
func (w *walk) bind(n *node, b binding) {
	if n == nil {
		return
	}
	if pattern := w.file.Language.patterns[n.kind]; pattern != nil {
		n.read = true
		pattern(w, n, b)
		w.readChildren(n)
	}
	w.read(n)
}

// assignment returns the record of a statement that gives a variable a value.
func (w *walk) assignment(b binding) Assignment {
	block := b.whole.parent
	if block.is("expression_statement") {
		block = block.parent
	}
	a := Assignment{Value: b.value, Reach: Span{b.whole.End, b.whole.End}, In: w.scope.Function()}
	if block.is("block") || block.is("statement_block") || block.is("module") || block.is("program") ||
		block.is("compound_statement") || block.is("body_statement") {
		a.Reach.End = block.End
	}
	return a
}

// variable is the pattern of a plain name.
func variable(w *walk, n *node, b binding) {
	if b.assigns {
		w.reassign(w.refer(Ident, nil, n), b)
		return
	}
	d := w.declare(b.kind, n, b.whole)
	d.Type, d.Flags = b.typ, b.flags
	if !b.unset {
		d.Values = []Assignment{w.assignment(b)}
	}
	if b.kind == Parameter || w.file.Language.ordered && !w.scope.IsTop() && !w.scope.HoldsMembers() {
		d.From = b.whole.End
	}
}

// reassign adds a value to the variable that a name refers to.
func (w *walk) reassign(name *Expr, b binding) {
	a := w.assignment(b)
	w.onVariable(name, func(d *Decl) { d.Values = append(d.Values, a) })
}

// assignField handles "self.name = value", which declares the field unless its class does.
func (w *walk) assignField(class *Decl, name *node, b binding) {
	a, spelling := w.assignment(b), w.keep(w.spelling(name))
	w.later = append(w.later, func() {
		if class.Members.Names[spelling] == nil {
			d := &Decl{Name: spelling, Flags: Implicit, Pos: name.Start, Span: b.whole.Span}
			class.Members.add(d)
			w.file.Decls = append(w.file.Decls, d)
			w.file.names = append(w.file.names, Name{Span: name.Span, Decl: d})
		}
		if d := class.Members.Names[spelling][0]; d.Kind == Variable {
			d.Type, d.Values = cmp.Or(d.Type, b.typ), append(d.Values, a)
		}
	})
}

// Class returns the innermost type whose body holds the scope, or nil.
func (s *Scope) Class() *Decl {
	for ; s != nil; s = s.Parent {
		if s.HoldsMembers() {
			return s.Owner
		}
	}
	return nil
}

// wrap applies an operation to an expression. What is not known stays so.
func wrap(op Op, x *Expr) *Expr {
	if x == nil {
		return nil
	}
	return &Expr{Op: op, X: x}
}

func nth(x *Expr, n int) *Expr {
	if x == nil {
		return nil
	}
	return &Expr{Op: Nth, X: x, N: int16(n)}
}

func unknown(*Expr) *Expr { return nil }

var (
	aBuiltin = &Expr{Op: Builtin}
	aNothing = &Expr{Op: Nothing}
)
