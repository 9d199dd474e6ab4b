package symbol

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"sort"
	"strings"

	"resident/internal/base/search"
	"resident/internal/project/symbol/syntax"
	"resident/segment"
)

// Lines returns every line that holds a symbol's name, or uses it under another.
// It fails only when ctx is done.
func (r *Resolver) Lines(ctx context.Context, s Symbol) (*Result, error) {
	r.ctx, r.targets = ctx, nil
	if s.Name == "" {
		return &Result{}, nil
	}
	c := r.targetOf(s).gather(map[*syntax.Decl]bool{})
	c.finish()
	return c.result, r.err
}

// gather collects the lines of a target. seen is for [collector.collectStandIns].
func (t *target) gather(seen map[*syntax.Decl]bool) *collector {
	c := &collector{
		target: t, found: map[place]Relation{}, result: &Result{Unresolved: map[string]bool{}},
		queued: map[alias]bool{}, counts: map[*source]int{}, carriers: map[carrier]bool{}, aliases: map[string]bool{},
	}
	t.targets, t.public = append(t.targets, t), map[string]bool{}
	c.queue(alias{name: t.Name})
	for _, p := range t.outlined {
		c.found[p] = Definition
	}
	if t.outlined != nil { // a component's file need not hold its name
		c.findAliases(t.outlined[0].file, t.Name)
	}
	for i := 0; i < len(c.pending); i++ {
		c.collect(c.pending[i])
		c.collectImplied(c.pending[i])
		for c.unexamined != nil {
			files := c.unexamined
			c.unexamined = nil
			for _, s := range c.each(files) {
				c.findReceivers(s)
			}
		}
	}
	c.collectStandIns(seen)
	c.collectConstructions(seen)
	c.collectDjango()
	return c
}

// targetOf finds the declarations of a symbol.
func (r *Resolver) targetOf(s Symbol) *target {
	t := &target{Resolver: r, Symbol: s}
	file := r.byPath[s.Path]
	if file == nil {
		t.family = familyByPath(s.Path)
		return t
	}
	if t.family = file.family; r.parse([]*source{file}) == nil {
		t.family = syntax.Unresolved
	}
	all := r.candidates(query{name: s.Name, unit: file})
	if at := slices.IndexFunc(all, func(c candidate) bool { return c.Path == s.Path && (c.Line == s.Line || c.isMadeBy(s.Parent)) }); at >= 0 {
		t.Kind = all[at].Kind
		for _, c := range all {
			if c.unit != all[at].unit || c.Parent != all[at].Parent {
				continue
			}
			t.outlined = append(t.outlined, place{r.byPath[c.Path], c.Line})
			if c.decl != nil {
				t.decls, t.types = append(t.decls, c.decl), append(t.types, r.owners(c.decl)...)
			}
		}
	}
	t.types = slices.Compact(t.types)
	// A field that a subclass assigns is its base's.
	if len(t.decls) == 1 && t.decls[0].Is(syntax.Implicit) {
		for _, f := range r.field(value{form: object, decl: t.types[0]}, s.Name) {
			if f.decl != t.decls[0] {
				t.decls, t.types = append(t.decls, f.decl), append(t.types, r.owners(f.decl)...)
			}
		}
	}
	return t
}

// targetFor returns the target of one declaration.
func (r *Resolver) targetFor(d *syntax.Decl) *target {
	return &target{Resolver: r, Symbol: r.candidateOf(d).Symbol, decls: []*syntax.Decl{d}, family: familyOf(d), types: r.owners(d)}
}

type place struct {
	file *source
	line int
}

// A collector gathers the lines of one target.
type collector struct {
	*target
	found map[place]Relation
	// pending lists every name to search for, those done too. counts has their number for each file.
	pending []alias
	queued  map[alias]bool
	counts  map[*source]int
	// unexamined are the files that may get the target from one of the carriers.
	unexamined []*source
	carriers   map[carrier]bool
	// aliases are the other names that lines were found under.
	aliases map[string]bool
	result  *Result
}

// collect relates the lines that hold a name: all of them for the target's own,
// and for an alias those that may refer to the target.
func (c *collector) collect(a alias) {
	holders := c.holders(a)
	for i, s := range c.each(sources(holders, func(*source) bool { return true })) {
		for _, n := range holders[i].lines {
			relation := c.ofLine(s, n, a)
			if a.name == c.Name || relation >= Possible {
				c.add(place{s, n}, relation, a.name)
			}
			if a.name == c.Name && c.found[place{s, n}] == Possible && s.code && (s.family == syntax.Unresolved || s.tree() == nil) {
				c.result.Unresolved[s.Path] = true
			}
		}
		c.findAliases(s, a.name)
	}
}

// add records a line that has the target under some word.
func (c *collector) add(p place, relation Relation, word string) {
	c.found[p] = max(c.found[p], relation)
	if word != c.Name {
		c.aliases[word] = true
	}
}

// ofLine returns how the occurrences of a name on one line bear on the target.
func (c *collector) ofLine(s *source, n int, a alias) Relation {
	// Where no syntax says otherwise, a word may be the target. That of an alias must be where the alias is known.
	f, isOwn := s.tree(), a.name == c.Name || a.only != nil || c.family == syntax.Python && !a.doubtful
	if s.code && f == nil && isOwn {
		return Possible
	}
	relation, q := Text, search.Word(a.name)
	line := syntax.Span{Start: int32(s.Lines.Offset(n)), End: int32(s.Lines.Offset(n + 1))}
	for at := int(line.Start); !c.stopped(); at += len(a.name) {
		i := q.Index(s.Text[at:line.End])
		if i < 0 {
			break
		}
		at += i
		switch {
		case !strings.HasPrefix(s.Text[at:line.End], a.name): // another Unicode normal form, which some languages equate
			if s.code {
				return max(relation, Possible)
			}
			return relation
		case s.code && f != nil:
			found := c.ofWord(s, int32(at), a, isOwn)
			if found == Other && isOwn && f.IsDoubtful(line) && (c.family == syntax.Unresolved || c.family == s.family) {
				found = Possible
			}
			relation = max(relation, found)
		case isOwn && relation == Text:
			relation = c.ofDocument(s, at, a.name)
		}
	}
	return relation
}

// ofWord returns how the word at one position bears on the target. It is text
// or another symbol only where the syntax says so.
func (c *collector) ofWord(s *source, at int32, a alias, isOwn bool) Relation {
	f := s.tree()
	names := f.NamesAt(at)
	switch {
	case len(names) == 0 && !isOwn:
		return Text
	case c.family == syntax.JavaScript && f.IsMarkup(at):
		return Possible
	case len(names) == 0 && f.IsText(at):
		return c.ofText(s, f, at, a.name)
	case len(names) == 0 && s.family != syntax.Unresolved && c.family != syntax.Unresolved && s.family != c.family:
		return c.ofOtherLanguage()
	case len(names) == 0:
		return Possible
	}
	relation := Other
	for _, n := range names {
		if int(n.End-n.Start) != len(a.name) { // a part of a longer name, such as $word
			continue
		}
		if n.Decl != nil && n.Decl.Is(syntax.Implicit) && len(names) > 1 && c.ofDecl(n.Decl) == Definition && !c.declares(n.Decl) {
			continue // it assigns to its base's field
		}
		relation = max(relation, c.ofName(n, f))
	}
	return relation
}

// collectConstructions adds, for a constructor of Python or JavaScript, the calls of the classes that have it.
func (c *collector) collectConstructions(seen map[*syntax.Decl]bool) {
	if c.types == nil || !isScripted(c.types[0]) || c.Name != "__init__" && c.Name != "__new__" && c.Name != "constructor" {
		return
	}
	var classes []*target
	for _, class := range c.hierarchyOf(c.types[0]).subtypes {
		if found := c.field(value{form: object, decl: class}, c.Name); found != nil && c.declares(found[0].decl) && class.Name != "" {
			t := c.targetFor(class)
			t.onlyCalls, classes, c.targets = true, append(classes, t), append(c.targets, t)
		}
	}
	for _, t := range classes[:min(len(classes), mostAliases)] {
		for p, relation := range t.gather(seen).found {
			if relation == Use || relation == Possible {
				c.add(p, relation, t.Name)
			}
		}
	}
	c.result.Partial = c.result.Partial || len(classes) > mostAliases
}

// finish puts the lines in order, each with its enclosing definition.
func (c *collector) finish() {
	places := slices.SortedFunc(maps.Keys(c.found), func(a, b place) int { return cmp.Or(cmp.Compare(a.file.Path, b.file.Path), a.line-b.line) })
	parent := c.Parent[strings.LastIndex(c.Parent, ".")+1:]
	if parent == "" && c.family == syntax.Go {
		parent = path.Base(path.Dir(c.Path))
	} else if parent == "" {
		parent, _, _ = strings.Cut(path.Base(c.Path), ".")
	}
	qualified := search.Word(parent + "." + c.Name)
	for _, p := range places {
		l := Line{File: p.file.File, Number: p.line, Relation: c.found[p]}
		if text := p.file.Lines.Line(p.line); parent != "" && strings.Contains(text, parent) {
			l.Qualified = qualified.Index(strings.ReplaceAll(spellings.Replace(strings.ReplaceAll(text, c.Name+"(", c.Name+" ")), "#", ".")) >= 0
		}
		c.result.Lines = append(c.result.Lines, l)
	}
	c.result.Aliases = slices.Sorted(maps.Keys(c.aliases))
	var files []*source
	for _, p := range places {
		files = append(files, p.file)
	}
	files = slices.Compact(files)
	c.outline(files)
	rest := c.result.Lines
	for _, s := range files {
		count := sort.Search(len(rest), func(i int) bool { return rest[i].File != s.File })
		enclose(rest[:count], c.definitions(s))
		rest = rest[count:]
	}
}

// enclose gives each of a file's lines, which are in order, the innermost definition that holds it.
func enclose(lines []Line, definitions []segment.Definition) {
	for i := range definitions {
		d := &definitions[i]
		first := sort.Search(len(lines), func(i int) bool { return lines[i].Number >= d.Start })
		for n := first; n < len(lines) && lines[n].Number <= d.End; n++ {
			if outer := lines[n].Within; outer == nil || d.End-d.Start < outer.End-outer.Start {
				lines[n].Within = d
			}
		}
	}
}
