package symbol

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"resident/internal/base/search"
	"resident/internal/project/symbol/syntax"
)

// Lines returns every line that holds a symbol's name, or uses it under another.
// It fails only when ctx is done.
func (r *Resolver) Lines(ctx context.Context, s Symbol) (*Result, error) {
	r.ctx = ctx
	if s.Name == "" {
		return &Result{}, nil
	}
	c := r.targetOf(s).gather(map[*syntax.Decl]bool{})
	c.finish()
	return c.result, r.err
}

// gather collects the lines of a target. seen is for [collector.collectStandIns].
func (t *target) gather(seen map[*syntax.Decl]bool) *collector {
	c := &collector{target: t, found: map[place]Relation{}, result: &Result{Unresolved: map[string]bool{}}}
	c.pending = []alias{{name: t.Name}}
	for _, p := range t.outlined { // a component's file need not hold its name
		c.found[p] = Definition
		c.findAliases(p.file, t.Name)
	}
	for i := 0; i < len(c.pending); i++ {
		c.collect(c.pending[i])
		c.collectImplied(c.pending[i])
	}
	c.collectStandIns(seen)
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
	all := r.candidates(query{name: s.Name})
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

type place struct {
	file *source
	line int
}

// An alias is a name to search for, in one file or in all.
type alias struct {
	name string
	only *source
}

// A collector gathers the lines of one target.
type collector struct {
	*target
	found map[place]Relation
	// pending lists every name to search for, those done too.
	pending []alias
	// exporters are the files whose default export is the target.
	exporters []*source
	result    *Result
}

// collect relates the lines that hold a name: all of them for the target's own,
// and for an alias those that may refer to the target.
func (c *collector) collect(a alias) {
	word := a.name
	holders := slices.DeleteFunc(slices.Clone(c.holding(word)), func(h holder) bool {
		return word != c.Name && h.family != c.family || a.only != nil && h.source != a.only || c.ignores(h.source)
	})
	c.parse(sources(holders, func(s *source) bool { return s.code }))
	for _, h := range holders {
		s, unresolved := h.source, false
		for _, n := range h.lines {
			relation := c.ofLine(s, n, word)
			if word != c.Name && relation < Use && (relation < Possible || a.only == nil && !c.mayUseAlias(s, n, word)) {
				continue
			}
			if word != c.Name && !slices.Contains(c.result.Aliases, word) {
				c.result.Aliases = append(c.result.Aliases, word)
			}
			unresolved = unresolved || relation == Possible && (s.family == syntax.Unresolved || s.tree() == nil)
			c.found[place{s, n}] = max(c.found[place{s, n}], relation)
		}
		if unresolved && word == c.Name {
			c.result.Unresolved[s.Path] = true
		}
		c.findAliases(s, word)
	}
}

// mayUseAlias reports whether a doubtful line has an alias as a member of something unknown.
func (c *collector) mayUseAlias(s *source, line int, word string) bool {
	return c.family == syntax.Python || c.family == syntax.JavaScript && strings.Contains(s.Lines.Line(line), "."+word)
}

// ofLine returns how the occurrences of a word on one line bear on the target.
func (c *collector) ofLine(s *source, n int, word string) Relation {
	if slices.Contains(c.outlined, place{s, n}) {
		return Definition
	}
	if !s.code {
		return Text
	}
	f := s.tree()
	if f == nil {
		return Possible
	}
	relation, q := Text, search.Word(word)
	line := syntax.Span{Start: int32(s.Lines.Offset(n)), End: int32(s.Lines.Offset(n + 1))}
	for at := int(line.Start); ; at += len(word) {
		i := q.Index(s.Text[at:line.End])
		if i < 0 {
			return relation
		}
		at += i
		found := c.ofWord(f, int32(at), word)
		if found == Other && f.IsDoubtful(line) && (c.family == syntax.Unresolved || c.family == s.family) {
			found = Possible
		}
		relation = max(relation, found)
	}
}

// ofWord returns how the word at one position bears on the target. It is text
// or another symbol only where the syntax says so.
func (c *collector) ofWord(f *syntax.File, at int32, word string) Relation {
	names := f.NamesAt(at)
	switch {
	case c.family == syntax.JavaScript && f.IsMarkup(at):
		return Possible
	case len(names) == 0 && f.IsText(at):
		return Text
	case len(names) == 0 && f.Language.Family != syntax.Unresolved && c.family != syntax.Unresolved && f.Language.Family != c.family:
		return Other
	case len(names) == 0:
		return Possible
	}
	relation := Other
	for _, n := range names {
		if int(n.End-n.Start) != len(word) { // a part of a longer name, such as $word
			continue
		}
		if n.Ref != nil && word != c.Name && c.resolve(n.Ref)[0].decl == nil && !c.resolve(n.Ref)[0].outside && n.Ref.Op == syntax.Member {
			relation = max(relation, Possible)
		}
		if n.Decl != nil && n.Decl.Is(syntax.Implicit) && len(names) > 1 && c.ofDecl(n.Decl) == Definition && !slices.Contains(c.decls, n.Decl) {
			continue // it assigns to its base's field
		}
		relation = max(relation, c.ofName(n, f))
	}
	return relation
}

// findAliases queues the other names that a file gives to what it knows as word.
func (c *collector) findAliases(s *source, word string) {
	f := s.tree()
	if f == nil || s.family != c.family {
		return
	}
	for _, d := range f.Decls {
		named := d.Type
		if len(d.Values) == 1 {
			named = d.Values[0].Value
		}
		if d.Name != word && (named.Head() == word || named != nil && named.Decl != nil && named.Decl.Name == word) {
			c.addAlias(s, d)
		}
	}
}

func (c *collector) addAlias(s *source, d *syntax.Decl) {
	if d.Name == c.Name || d.Name == "_" || d.Name == "" || !c.isAlias(d) || c.ofAlias(d) < Possible {
		return
	}
	a := alias{name: d.Name}
	if d.Is(syntax.Private) || d.Scope.Function() != nil || c.ofAlias(d) == Possible || c.family == syntax.JavaScript && d.Kind == syntax.Import && !d.Is(syntax.Exported) {
		a.only = s
	}
	if d.Name == syntax.DefaultExport && d.Is(syntax.Exported) {
		if !slices.Contains(c.exporters, s) {
			c.exporters = append(c.exporters, s)
			c.findImporters(s)
		}
	} else if !slices.Contains(c.pending, a) {
		c.pending = append(c.pending, a)
	}
}

// findImporters queues the names under which files import a default export.
// They need not hold its name, but they do spell its file's, folder's or package's.
func (c *collector) findImporters(exporter *source) {
	stem, _, _ := strings.Cut(path.Base(exporter.Path), ".")
	words := []string{stem}
	if stem == "index" || stem == "main" || exporter.dir == "." {
		words = append(words, path.Base(exporter.dir), `..`, `'.'`, `"."`, `'./'`, `"./"`)
		for _, p := range c.imports.Manifests().Above(exporter.Path) {
			if p.Name != "" {
				words = append(words, p.Name)
			}
		}
	}
	importers := slices.DeleteFunc(slices.Clone(c.files), func(s *source) bool {
		return s.family != syntax.JavaScript || !slices.ContainsFunc(words, func(word string) bool { return spellsModule(s.Text, word) })
	})
	for _, f := range c.parse(importers) {
		for _, d := range f.Decls {
			if len(d.Values) != 1 || d.Values[0].Value == nil {
				continue
			}
			if v := d.Values[0].Value; (v.Op == syntax.Module || v.Op == syntax.Member && v.Name == syntax.DefaultExport) && c.isAlias(d) && c.ofAlias(d) == Use {
				c.addAlias(c.byPath[f.Path], d)
			}
		}
	}
}

// spellsModule reports whether a text has a string that ends in a word, but for an extension or a slash.
func spellsModule(text, word string) bool {
	if strings.ContainsAny(word, `'"`) {
		return strings.Contains(text, word)
	}
	return slices.ContainsFunc([]string{`'`, `"`, `/'`, `/"`, ".js", ".ts", ".mjs", ".cjs", ".vue", ".svelte"}, func(end string) bool { return strings.Contains(text, word+end) })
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
		l := Line{File: p.file.File, Number: p.line, Relation: c.found[p], Within: Within(c.definitions(p.file), p.line)}
		if text := p.file.Lines.Line(p.line); parent != "" && strings.Contains(text, parent) {
			l.Qualified = qualified.Index(strings.ReplaceAll(spellings.Replace(strings.ReplaceAll(text, c.Name+"(", c.Name+" ")), "#", ".")) >= 0
		}
		c.result.Lines = append(c.result.Lines, l)
	}
	slices.Sort(c.result.Aliases)
}
