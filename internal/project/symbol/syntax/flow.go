package syntax

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
)

// What a variable can hold besides what it is first given: by a later turn of a loop,
// by a test of its type, or by a change that is made through another name.

type loopSpan struct {
	Span
	// outer is the index of the loop around it, or -1.
	outer int32
}

// repeats marks a loop.
func repeats(w *walk, n *node) *Expr {
	w.file.loops = append(w.file.loops, loopSpan{Span: n.Span})
	return nil
}

func (f *File) nestLoops() {
	slices.SortFunc(f.loops, func(a, b loopSpan) int { return cmp.Compare(a.Start, b.Start) })
	for i := range f.loops {
		f.loops[i].outer = f.loopHolding(f.loops[i].Start, int32(i-1))
	}
}

// loopHolding returns the first of a loop and those around it that holds a position, or -1.
func (f *File) loopHolding(pos, i int32) int32 {
	for i >= 0 && !f.loops[i].Holds(pos) {
		i = f.loops[i].outer
	}
	return i
}

// LoopAt returns the outermost loop that holds a position and starts at from or later. It is empty if there is none.
func (f *File) LoopAt(pos, from int32) (found Span) {
	last := sort.Search(len(f.loops), func(i int) bool { return f.loops[i].Start > pos }) - 1
	for i := f.loopHolding(pos, int32(last)); i >= 0 && f.loops[i].Start >= from; i = f.loops[i].outer {
		found = f.loops[i].Span
	}
	return found
}

// onVariable runs a step, once all is declared, on the variable of this file that a name refers to.
func (w *walk) onVariable(name *Expr, step func(*Decl)) {
	w.later = append(w.later, func() {
		for s := name.Scope; s != nil; s = s.Parent {
			if found := s.Names[name.Name]; found != nil && (s == name.Scope || !s.HoldsMembers()) {
				if d := found[0]; d.Kind == Variable || d.Kind == Parameter {
					step(d)
				}
				return
			}
		}
	})
}

var (
	// readers lists the functions and methods that neither change a collection nor keep it.
	readers = wordset.Of(`len enumerate sorted reversed zip any all sum min max list tuple set copy values keys items
		length forEach map flatMap filter find findIndex some every includes slice join at get pop shift`)
	adders = wordset.Of("append appendleft add extend insert update setdefault push unshift splice set")
)

// dynamicName reads a name in a language whose lists take any element, and notes if this use may add one.
func dynamicName(w *walk, n *node) *Expr {
	e, whole := ident(w, n), n
	for whole.parent != nil && strings.HasPrefix(whole.parent.kind, "subscript") && whole.parent.children[0] == whole {
		whole = whole.parent
	}
	var member string
	if outer := whole.parent; whole.field == "object" {
		member = w.spelling(outer.children[len(outer.children)-1])
	} else if outer.is("argument_list") {
		member = w.spelling(outer.parent.children[0])
	}
	switch {
	case whole.field == "right" && strings.HasPrefix(whole.parent.kind, "for_"):
	case whole.field == "object" && !adders.Has(member), whole.field != "object" && readers.Has(member):
	case whole != n && whole.field != "left" && whole.field != "object":
	default:
		w.onVariable(e, func(d *Decl) { d.Flags |= Shared })
	}
	return e
}

// guard matches the functions that, by convention, test the type of their first argument.
var guard = lazy.Regexp(`^(?:is[A-Z_]|assertIs|assert_is|hasattr$|type$)`)

// narrow records that a test gives its subject a type, which is nil if it is not known.
func (w *walk) narrow(subject, typ *Expr, test *node) {
	if subject == nil || subject.Op != Ident && subject.Op != Member {
		return
	}
	reach := w.guarded(test)
	if w.file.Narrowed == nil {
		w.file.Narrowed = map[string][]*Decl{}
	}
	w.file.Narrowed[subject.Name] = append(w.file.Narrowed[subject.Name], &Decl{Pos: reach.Start, Span: reach, Type: typ})
}

// guarded returns where a test may be known to hold: the branch that it opens, or else the rest of its function.
func (w *walk) guarded(test *node) Span {
	n := test
	for n.parent.is("parenthesized_expression") || n.parent.is("boolean_operator") ||
		n.parent.is("binary_expression") && !strings.Contains(w.between(n.End, n.parent.End), "==") {
		n = n.parent
	}
	if n.field == "condition" && n.parent.first("consequence") != nil {
		return Span{test.End, n.parent.first("consequence").End}
	}
	if test.is("case_clause") || test.is("when_entry") {
		return test.Span
	}
	rest := Span{n.Start, int32(len(w.text))}
	if n.parent.is("conditional_expression") { // in Python, its first branch stands before it
		rest.Start = n.parent.Start
	}
	if f := w.scope.Function(); f != nil {
		rest.End = f.Span.End
	}
	return rest
}

// assignMember records that a member is assigned to from outside its class.
func (w *walk) assignMember(e *Expr) {
	if e != nil && e.Op == Member {
		w.file.Assigned = append(w.file.Assigned, e)
	}
}
