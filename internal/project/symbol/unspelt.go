package symbol

import (
	"cmp"
	"slices"
	"strings"

	"resident/internal/project/symbol/syntax"
)

// The uses of a symbol that do not spell its name.

// collectImplied adds the lines that imply a name, as "super(…)" does that of a base.
func (c *collector) collectImplied(a alias) {
	files := sources(c.holders(a), c.isRelated)
	ending, words := syntax.Spellings(c.family, a.name)
	for _, word := range words {
		files = append(files, sources(c.holding(word), func(s *source) bool {
			return c.isRelated(s) && strings.HasSuffix(s.Path, ending)
		})...)
	}
	if c.decls != nil && a.name == languageOf(c.decls[0]).Constructor {
		for _, owner := range c.types {
			for _, class := range c.hierarchyOf(owner).subtypes {
				files = append(files, sources(c.holding(class.Name), c.isRelated)...)
			}
		}
	}
	files = slices.DeleteFunc(files, func(s *source) bool { return s.isPlain || a.only != nil && s != a.only })
	for _, s := range c.each(files) {
		for _, n := range cmp.Or(s.tree(), &syntax.File{}).Implied {
			if n.Ref.Name != a.name {
				continue
			}
			if relation := c.ofRef(n.Ref); relation >= Possible {
				c.add(place{s, s.Lines.At(int(n.Start))}, relation, cmp.Or(s.Text[n.Start:n.End], c.Name))
			}
		}
	}
}

// collectStandIns adds the uses of each declaration that stands for the target, such as a generated getter.
// seen holds those that have been followed.
func (c *collector) collectStandIns(seen map[*syntax.Decl]bool) {
	files := sources(c.holding(c.Name), func(s *source) bool { return c.isRelated(s) && !s.isPlain })
	var standIns []*target
	limits := map[*target]Relation{}
	for _, s := range c.each(append(files, c.components(c.Name)...)) {
		for _, d := range cmp.Or(s.tree(), &syntax.File{}).Decls {
			most := Other
			switch {
			case d.For == nil, seen[d], slices.Contains(c.decls, d):
			case slices.Contains(c.decls, d.For.Decl):
				most = Use
			case isName(d.For) && (d.For.Name == c.Name || c.aliases[d.For.Name]):
				most = c.ofRef(d.For)
			}
			if most >= Possible {
				t := c.targetFor(d)
				seen[d], limits[t], standIns, c.targets = true, most, append(standIns, t), append(c.targets, t)
			}
		}
	}
	for _, t := range standIns {
		c.collectStandIn(t, limits[t], seen)
	}
}

func (c *collector) collectStandIn(t *target, most Relation, seen map[*syntax.Decl]bool) {
	d, inner := t.decls[0], t.gather(seen)
	for p, relation := range inner.found {
		// Another language has no reason to spell a property but after a dot.
		isStray := d.Is(syntax.Outward) && !c.isRelated(p.file) &&
			!strings.Contains(p.file.Lines.Line(p.line), "."+d.Name)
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
		if (s.typ.Name == "vue" || s.typ.Name == "svelte") && syntax.ComponentName(s.Path) == name {
			files = append(files, s)
		}
	}
	return files
}

func (t *target) isRelated(s *source) bool { return s.family == t.family }
