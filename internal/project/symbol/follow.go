package symbol

import (
	"slices"

	"resident/internal/base/search"
	"resident/internal/project/symbol/syntax"
	"resident/segment"
)

// Where to search for the other names of a target.

// An alias is a name to search for, in one file or in all.
type alias struct {
	name string
	only *source
	// doubtful says that the name may stand for something else, so that an unresolved use of it says nothing.
	doubtful bool
}

// mostAliases bounds the names that one file is searched for, each of which costs a pass over it.
const mostAliases = 200

// findAliases queues the other names that a file gives to what it knows as word.
func (c *collector) findAliases(s *source, word string) {
	f := s.tree()
	if f == nil || s.family != c.family {
		return
	}
	for _, d := range f.Decls {
		named := firstValue(d)
		if d.Kind == syntax.TypeAlias {
			named = d.Type
		}
		switch {
		case d.Kind == syntax.Function:
			if isScripted(d) && slices.ContainsFunc(d.Values, func(a syntax.Assignment) bool { return mentions(a.Value, word) }) {
				c.addCarrier(s, d)
			}
		case (d.Name != word || isMember(d) || d.Is(syntax.Exported)) && (named.Head() == word || isScripted(d) && mentions(named, word)):
			c.addAlias(s, d)
		}
	}
}

func (c *collector) addAlias(s *source, d *syntax.Decl) {
	if d.Name == c.Name || d.Name == "_" || d.Name == "" || !c.isAlias(d) || c.ofAlias(d) < Possible {
		return
	}
	if d.Name == syntax.DefaultExport && c.family == syntax.JavaScript {
		if d.Is(syntax.Exported) && c.isNew(carrier{s, d.Name}) {
			c.examineImporters(s)
			c.queue(alias{name: d.Name, doubtful: true})
		}
		return
	}
	// A key such as "onClick" in a function's own object says nothing of other objects' keys.
	isOption := d.Scope.HoldsMembers() && d.Scope.Function() != nil && !isHandedOut(d.Scope.Owner)
	a := alias{name: d.Name, doubtful: isOption || c.ofAlias(d) == Possible}
	isUnexported := c.family == syntax.JavaScript && d.Kind == syntax.Import && !d.Is(syntax.Exported|syntax.Public)
	if d.Is(syntax.Private) || d.Scope.Function() != nil && !isMember(d) || isUnexported || a.doubtful && !isScripted(d) {
		a.only = s
	} else if !a.doubtful {
		c.public[a.name] = true
	}
	c.queue(a)
}

func (c *collector) queue(a alias) {
	if c.queued[a] {
		return
	}
	if c.counts[a.only]++; c.counts[a.only] > mostAliases {
		c.result.Partial = true
		return
	}
	c.queued[a], c.pending = true, append(c.pending, a)
}

// A carrier is a name in a file by which other files get the target without spelling any of its names:
// a default export, or a function that returns it.
type carrier struct {
	file *source
	name string
}

func (c *collector) isNew(key carrier) bool {
	isNew := !c.carriers[key]
	c.carriers[key] = true
	return isNew
}

// addCarrier looks into the callers of a function, if it returns the target, alone or in a tuple.
func (c *collector) addCarrier(s *source, f *syntax.Decl) {
	name := f.Name
	if holder := c.holderOf(f); holder != nil {
		name = holder.Name
	}
	carries := func(a syntax.Assignment) bool {
		parts := append(slices.Concat(c.tuples(a.Value)...), a.Value)
		return slices.ContainsFunc(parts, func(e *syntax.Expr) bool { return isName(e) && c.ofRef(e) == Use })
	}
	if c.isField() || c.Kind == segment.Type || !slices.ContainsFunc(f.Values, carries) || !c.isNew(carrier{s, name}) {
		return
	}
	c.examineImporters(s)
	if name != "" {
		c.unexamined = append(c.unexamined, sources(c.holding(name), func(s *source) bool { return s.family == c.family })...)
	}
}

func (c *collector) examineImporters(of *source) {
	for _, p := range c.importersOf(of) {
		c.unexamined = append(c.unexamined, c.byPath[p])
	}
}

// findReceivers queues the names under which a file gets the target from a carrier.
func (c *collector) findReceivers(s *source) {
	f := s.tree()
	if f == nil {
		return
	}
	for _, n := range f.Implied {
		if n.Ref.Name == syntax.DefaultExport && c.isExporter(n.Ref) {
			c.add(place{s, s.Lines.At(int(n.Start))}, c.ofRef(n.Ref), c.Name)
		}
	}
	for _, d := range f.Decls {
		switch v := firstValue(d); {
		case v == nil:
		case d.Kind == syntax.Function:
			if v.Op == syntax.Call && c.isCallable() {
				c.addCarrier(s, d)
			}
			if v.Op == syntax.Module && c.isExporter(v) { // a route's "() => import(…)", which names nothing
				c.add(place{s, s.Lines.At(int(v.Pos))}, Possible, c.Name)
			}
		case v.Op == syntax.Module, v.Op == syntax.Member && v.Name == syntax.DefaultExport:
			if c.isExporter(v) {
				c.addAlias(s, d)
			}
		case v.Op == syntax.Nth, v.Op == syntax.Call && (c.loads(v) || c.isResultOf(v)):
			c.addAlias(s, d)
		}
	}
}

// isExporter reports whether a module, or the one that a member is taken from, has the target as its default export.
func (c *collector) isExporter(e *syntax.Expr) bool {
	if e.Op == syntax.Member {
		e = e.X
	}
	return slices.ContainsFunc(c.valueOf(e), func(m value) bool {
		return len(m.files) == 1 && c.carriers[carrier{m.files[0], syntax.DefaultExport}]
	})
}

// loads reports whether a call is given a function that imports an exporter of the target.
func (c *collector) loads(e *syntax.Expr) bool {
	switch {
	case e == nil, e.Op == syntax.Argument, e.Op == syntax.Callback:
		return false
	case e.Op == syntax.Module:
		return c.isExporter(e)
	case e.Op == syntax.Literal && e.Decl.Kind == syntax.Object:
		return slices.ContainsFunc(e.Decl.Members.Names["loader"], func(d *syntax.Decl) bool { return c.loads(firstValue(d)) })
	case e.Op == syntax.Literal:
		return c.loads(firstValue(e.Decl))
	}
	return c.loads(e.X) || slices.ContainsFunc(e.Args, c.loads)
}

// holders returns the files in which a name may stand for the target, with their lines that hold it.
func (c *collector) holders(a alias) []holder {
	if a.only != nil {
		return []holder{{a.only, a.only.Matches(search.Word(a.name))}}
	}
	return slices.DeleteFunc(slices.Clone(c.holding(a.name)), func(h holder) bool {
		// The keyword is in most files, and a use of it by name in few.
		isKeyword := a.name == syntax.DefaultExport && a.name != c.Name && h.family == c.family && !h.namesDefault()
		return a.name != c.Name && h.family != c.family || isKeyword || c.ignores(h.source)
	})
}
