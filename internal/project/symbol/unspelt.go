package symbol

import (
	"path"
	"slices"
	"strings"

	"resident/internal/project/symbol/syntax"
)

// The uses of a symbol that do not spell its name.

// collectImplied adds the lines that imply a name, as "super(…)" does that of a base.
func (c *collector) collectImplied(a alias) {
	files := sources(c.holding(a.name), func(s *source) bool { return s.family == c.family })
	language, words := syntax.Spellings(c.family, a.name)
	for _, word := range words {
		files = append(files, sources(c.holding(word), func(s *source) bool { return syntax.LanguageOf(s.typ.Name) == language })...)
	}
	if c.decls != nil && a.name == languageOf(c.decls[0]).Constructor {
		for _, owner := range c.types {
			for _, class := range c.subtypes(owner) {
				files = append(files, sources(c.holding(class.Name), func(s *source) bool { return s.family == c.family })...)
			}
		}
	}
	files = slices.DeleteFunc(files, func(s *source) bool { return a.only != nil && s != a.only })
	for _, f := range c.parse(files) {
		s := c.byPath[f.Path]
		for _, n := range f.Implied {
			if n.Ref.Name != a.name {
				continue
			}
			if relation := c.ofRef(n.Ref); relation >= Possible {
				c.add(place{s, s.Lines.At(int(n.Start))}, relation, s.Text[n.Start:n.End])
			}
		}
	}
}

// add records a line that has the target under another word.
func (c *collector) add(p place, relation Relation, word string) {
	c.found[p] = max(c.found[p], relation)
	if word != c.Name && !slices.Contains(c.result.Aliases, word) {
		c.result.Aliases = append(c.result.Aliases, word)
	}
}

// collectStandIns adds the uses of each declaration that stands for the target, such as a generated getter.
// seen holds those that have been followed.
func (c *collector) collectStandIns(seen map[*syntax.Decl]bool) {
	files := sources(c.holding(c.Name), func(s *source) bool { return s.family == c.family })
	for _, f := range c.parse(append(files, c.components(c.Name)...)) {
		for _, d := range f.Decls {
			most := Other
			switch {
			case d.For == nil, seen[d], slices.Contains(c.decls, d):
			case slices.Contains(c.decls, d.For.Decl):
				most = Use
			case d.For.Name == c.Name:
				most = c.ofRef(d.For)
			}
			if most >= Possible {
				seen[d] = true
				c.collectStandIn(d, most, seen)
			}
		}
	}
}

func (c *collector) collectStandIn(d *syntax.Decl, most Relation, seen map[*syntax.Decl]bool) {
	t := &target{Resolver: c.Resolver, Symbol: c.candidateOf(d).Symbol, decls: []*syntax.Decl{d}, family: c.family, types: c.owners(d)}
	inner := t.gather(seen)
	for p, relation := range inner.found {
		// Another language has no reason to spell a property but after a dot.
		isStray := d.Is(syntax.Outward) && p.file.family != c.family && !strings.Contains(p.file.Lines.Line(p.line), "."+d.Name)
		if relation >= Possible && !isStray && !t.ignores(p.file) {
			c.add(p, min(relation, most), d.Name)
		}
	}
}

// ignores reports whether the target is a name that a file's language never uses.
func (t *target) ignores(s *source) bool {
	return len(t.decls) == 1 && t.decls[0].Is(syntax.Outward) && syntax.LanguageOf(s.typ.Name) == languageOf(t.decls[0])
}

// components returns the Vue and Svelte files that are a component of a name, which they need not hold.
func (r *Resolver) components(name string) (files []*source) {
	for _, s := range r.files {
		if extension := path.Ext(s.Path); (extension == ".vue" || extension == ".svelte") && syntax.ComponentName(s.Path) == name {
			files = append(files, s)
		}
	}
	return files
}
