package syntax

import (
	"encoding/binary"
	"maps"
	"slices"
)

// Encoded is a [File] as the cache on disk holds it. It is only ever read by the build that wrote it.
type Encoded struct {
	// Words are the file's strings. Data is varints: each field in turn, with a number for each pointer.
	Words                []string
	Data                 []byte
	Exprs, Decls, Scopes int
}

// Encode returns a file without its path and language.
func Encode(f *File) *Encoded {
	c := &coder{file: f, numbers: map[any]int{}}
	c.run()
	return &Encoded{c.words, c.data, len(c.exprs.seen), len(c.decls.seen), len(c.scopes.seen)}
}

// Decode returns the file that was encoded.
func (e *Encoded) Decode(path string, l *Language) *File {
	c := &coder{file: &File{Path: path, Language: l}, words: e.Words, data: e.Data, decodes: true}
	c.exprs.all, c.decls.all, c.scopes.all = make([]Expr, e.Exprs), make([]Decl, e.Decls), make([]Scope, e.Scopes)
	c.run()
	return c.file
}

// A coder goes through the fields of a file, and either writes or reads each. So one list of them serves both ways.
type coder struct {
	file    *File
	decodes bool
	words   []string
	data    []byte
	// numbers holds those of the strings and pointers that have been written.
	numbers map[any]int
	exprs   table[Expr]
	decls   table[Decl]
	scopes  table[Scope]
}

// A table numbers the values of one type from 1, in the order in which they are first pointed to.
type table[T any] struct {
	all  []T // when decoding
	seen []*T
	done int
}

func (c *coder) run() {
	f := c.file
	c.word(&f.Package)
	c.scope(&f.Scope)
	for _, list := range []*[]*Decl{&f.Decls, &f.Impls, &f.Derived, &f.Globals} {
		each(c, list, c.decl)
	}
	c.byName(&f.Attached)
	c.byName(&f.Narrowed)
	each(c, &f.Assigned, c.expr)
	each(c, &f.Implied, c.name)
	each(c, &f.names, c.name)
	each(c, &f.loops, func(l *loopSpan) { c.span(&l.Span); number(c, &l.outer) })
	for _, list := range []*[]Span{&f.text, &f.comments, &f.doubtful, &f.markup} {
		each(c, list, c.span)
	}
	for c.exprs.fill(c.exprFields)+c.decls.fill(c.declFields)+c.scopes.fill(c.scopeFields) > 0 {
		continue // each may point to more of the others
	}
}

func (c *coder) exprFields(e *Expr) {
	number(c, &e.Op)
	number(c, &e.Want)
	number(c, &e.N)
	number(c, &e.Pos)
	c.word(&e.Name)
	c.expr(&e.X)
	each(c, &e.Args, c.expr)
	c.scope(&e.Scope)
	c.decl(&e.Decl)
}

func (c *coder) declFields(d *Decl) {
	c.word(&d.Name)
	number(c, &d.Kind)
	number(c, &d.Flags)
	number(c, &d.Pos)
	number(c, &d.From)
	c.span(&d.Span)
	c.scope(&d.Scope)
	c.scope(&d.Members)
	c.expr(&d.Type)
	c.expr(&d.Owner)
	c.expr(&d.Context)
	c.expr(&d.For)
	each(c, &d.Values, c.assignment)
	each(c, &d.Bases, c.expr)
	each(c, &d.Params, c.decl)
	each(c, &d.TypeParams, c.decl)
}

func (c *coder) scopeFields(s *Scope) {
	if c.decodes {
		s.File = c.file
	}
	c.scope(&s.Parent)
	c.decl(&s.Owner)
	c.byName(&s.Names)
	each(c, &s.Wildcards, c.expr)
	c.expr(&s.Receiver)
}

func (c *coder) assignment(a *Assignment) {
	c.expr(&a.Value)
	c.span(&a.Reach)
	c.decl(&a.In)
}

func (c *coder) name(n *Name) {
	c.span(&n.Span)
	c.decl(&n.Decl)
	c.expr(&n.Ref)
}

func (c *coder) span(s *Span) {
	number(c, &s.Start)
	number(c, &s.End)
}

func (c *coder) expr(p **Expr)   { pointer(c, &c.exprs, p) }
func (c *coder) decl(p **Decl)   { pointer(c, &c.decls, p) }
func (c *coder) scope(p **Scope) { pointer(c, &c.scopes, p) }

// fill visits the values that have been pointed to since it last ran, and counts them.
func (t *table[T]) fill(visit func(*T)) (count int) {
	for ; t.done < len(t.seen); t.done, count = t.done+1, count+1 {
		visit(t.seen[t.done])
	}
	return count
}

// code writes n and returns it, or else returns the next number that was written.
func (c *coder) code(n int) int {
	if !c.decodes {
		c.data = binary.AppendUvarint(c.data, uint64(n))
		return n
	}
	v, size := binary.Uvarint(c.data)
	c.data = c.data[size:]
	return int(v)
}

func number[T ~uint8 | ~int16 | ~int32 | ~uint32](c *coder, p *T) {
	if n := c.code(int(*p)); c.decodes {
		*p = T(n)
	}
}

func (c *coder) word(p *string) {
	if c.decodes {
		*p = c.words[c.code(0)]
		return
	}
	if _, ok := c.numbers[*p]; !ok {
		c.numbers[*p], c.words = len(c.words), append(c.words, *p)
	}
	c.code(c.numbers[*p])
}

func pointer[T any](c *coder, t *table[T], p **T) {
	if !c.decodes {
		if *p != nil && c.numbers[*p] == 0 {
			t.seen = append(t.seen, *p)
			c.numbers[*p] = len(t.seen)
		}
		c.code(c.numbers[*p])
	} else if n := c.code(0); n > 0 {
		if *p = &t.all[n-1]; n > len(t.seen) {
			t.seen = append(t.seen, *p)
		}
	}
}

// count codes a length, or -1 for nil.
func (c *coder) count(length int, isNil bool) int {
	if isNil {
		length = -1
	}
	return c.code(length+1) - 1
}

func each[T any](c *coder, list *[]T, visit func(*T)) {
	if n := c.count(len(*list), *list == nil); c.decodes && n >= 0 {
		*list = make([]T, n)
	}
	for i := range *list {
		visit(&(*list)[i])
	}
}

func (c *coder) byName(m *map[string][]*Decl) {
	var names []string
	if n := c.count(len(*m), *m == nil); !c.decodes {
		names = slices.Sorted(maps.Keys(*m))
	} else if n >= 0 {
		names, *m = make([]string, n), make(map[string][]*Decl, n)
	}
	for i := range names {
		c.word(&names[i])
		decls := (*m)[names[i]]
		if each(c, &decls, c.decl); c.decodes {
			(*m)[names[i]] = decls
		}
	}
}
