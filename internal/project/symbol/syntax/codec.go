package syntax

import (
	"encoding/binary"
	"maps"
	"slices"
	"sort"
	"strings"
	"sync"
)

// Encoded is a [File] as the cache on disk holds it, for package flat. Most of a file is references
// that no question touches, so each is decoded, with what it points to, only when it is asked for.
type Encoded struct {
	// data is varints: the fields of the file, and then of each value, with a number for each pointer or string.
	data []byte
	// exprs, decls and scopes say where in data each value starts, and words where in text each string ends.
	exprs, decls, scopes, words []int32
	text                        string
	names                       []encodedName // in order
}

type encodedName struct {
	Span
	decl, ref int32
}

// Weight returns about how many bytes the file takes once all of it is decoded.
func (e *Encoded) Weight() int64 {
	const expr, decl, scope = 100, 300, 300 // with their lists and maps
	return int64(len(e.data) + expr*len(e.exprs) + decl*len(e.decls) + scope*len(e.scopes))
}

func encode(f *File) *Encoded {
	c := newCoder(f, &Encoded{words: []int32{0}})
	c.numbers = map[any]int{}
	c.fileFields()
	for _, n := range f.names {
		c.names = append(c.names, encodedName{n.Span, int32(c.decls.number(c, n.Decl)), int32(c.exprs.number(c, n.Ref))})
	}
	c.drain()
	c.text = c.written.String()
	return c.Encoded
}

// Decode returns the file that was encoded, which keeps reading from e.
func (e *Encoded) Decode(path string, l *Language) *File {
	c := newCoder(&File{Path: path, Language: l}, e)
	c.decodes, c.file.coder, c.strings = true, c, make([]string, len(e.words))
	c.fileFields()
	c.drain()
	return c.file
}

// NamesAt returns what the identifier that covers a position stands for.
func (f *File) NamesAt(pos int32) (names []Name) {
	c := f.coder
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, n := range c.names[sort.Search(len(c.names), func(i int) bool { return c.names[i].End > pos }):] {
		if !n.Holds(pos) {
			break
		}
		names = append(names, Name{n.Span, c.decls.value(int(n.decl)), c.exprs.value(int(n.ref))})
	}
	c.drain()
	return names
}

// A coder goes through fields, and either writes or reads each. So one list of them serves both ways.
type coder struct {
	*Encoded
	file   *File
	exprs  table[Expr]
	decls  table[Decl]
	scopes table[Scope]

	// numbers holds those of the strings and pointers that have been written.
	numbers map[any]int
	written strings.Builder

	decodes bool
	mu      sync.Mutex
	at      int32 // in data
	strings []string
}

func newCoder(f *File, e *Encoded) *coder {
	c := &coder{Encoded: e, file: f}
	c.exprs = table[Expr]{starts: &e.exprs, values: make([]*Expr, len(e.exprs))}
	c.decls = table[Decl]{starts: &e.decls, values: make([]*Decl, len(e.decls))}
	c.scopes = table[Scope]{starts: &e.scopes, values: make([]*Scope, len(e.scopes))}
	return c
}

// A table numbers the values of one type from 1. A nil pointer is 0.
type table[T any] struct {
	starts *[]int32
	values []*T
	// pending holds the indexes of the values whose fields are yet to be written or read.
	pending []int
}

func (t *table[T]) number(c *coder, v *T) int {
	if v != nil && c.numbers[v] == 0 {
		t.pending, t.values, *t.starts = append(t.pending, len(t.values)), append(t.values, v), append(*t.starts, 0)
		c.numbers[v] = len(t.values)
	}
	return c.numbers[v]
}

func (t *table[T]) value(number int) *T {
	if number == 0 {
		return nil
	}
	if t.values[number-1] == nil {
		t.values[number-1], t.pending = new(T), append(t.pending, number-1)
	}
	return t.values[number-1]
}

func (t *table[T]) pointer(c *coder, p **T) {
	if c.decodes {
		*p = t.value(c.code(0))
	} else {
		c.code(t.number(c, *p))
	}
}

func (t *table[T]) drain(c *coder, fields func(*T)) {
	for len(t.pending) > 0 {
		i := t.pending[len(t.pending)-1]
		if t.pending = t.pending[:len(t.pending)-1]; c.decodes {
			c.at = (*t.starts)[i]
		} else {
			(*t.starts)[i] = int32(len(c.data))
		}
		fields(t.values[i])
	}
}

// drain codes the pending values, and those that they point to.
func (c *coder) drain() {
	for len(c.exprs.pending)+len(c.decls.pending)+len(c.scopes.pending) > 0 {
		c.exprs.drain(c, c.exprFields)
		c.decls.drain(c, c.declFields)
		c.scopes.drain(c, c.scopeFields)
	}
}

func (c *coder) fileFields() {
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
	each(c, &f.loops, func(l *loopSpan) { c.span(&l.Span); number(c, &l.outer) })
	for _, list := range []*[]Span{&f.text, &f.comments, &f.doubtful, &f.markup} {
		each(c, list, c.span)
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

func (c *coder) expr(p **Expr)   { c.exprs.pointer(c, p) }
func (c *coder) decl(p **Decl)   { c.decls.pointer(c, p) }
func (c *coder) scope(p **Scope) { c.scopes.pointer(c, p) }

// code writes n and returns it, or else returns the next number that was written.
func (c *coder) code(n int) int {
	if !c.decodes {
		c.data = binary.AppendUvarint(c.data, uint64(n))
		return n
	}
	v, size := binary.Uvarint(c.data[c.at:])
	c.at += int32(size)
	return int(v)
}

// number must not store while it encodes, since files share a few constant expressions.
func number[T ~uint8 | ~int16 | ~int32 | ~uint32](c *coder, p *T) {
	if n := c.code(int(*p)); c.decodes {
		*p = T(n)
	}
}

func (c *coder) word(p *string) {
	if !c.decodes && *p != "" && c.numbers[*p] == 0 {
		c.written.WriteString(*p)
		c.numbers[*p], c.words = len(c.words), append(c.words, int32(c.written.Len()))
	}
	if !c.decodes {
		c.code(c.numbers[*p])
	} else if n := c.code(0); n > 0 {
		if c.strings[n] == "" { // a copy, since callers keep names, and the text may be on disk
			c.strings[n] = strings.Clone(c.text[c.words[n-1]:c.words[n]])
		}
		*p = c.strings[n]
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
