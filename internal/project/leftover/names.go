package leftover

import (
	"regexp"
	"slices"

	"resident/internal/parse/filetype"
	"resident/internal/project/symbol"
	"resident/internal/snapshot/analysis"
	"resident/internal/snapshot/change"
	"resident/segment"
)

// findUndefined finds the names that the added lines take from a module or type of the tree that lacks them.
func (k *check) findUndefined() {
	found, checked := map[symbol.Reference][]Line{}, 0
	var order []symbol.Reference
	for _, f := range k.Files {
		if f.Now.File == nil || filetype.ByPath(f.Path).Kind != filetype.Code {
			continue
		}
		for _, h := range f.Hunks {
			for n := h.Now.Start; n <= h.Now.End; n++ {
				if checked++; checked > mostLines {
					k.UncheckedLines++
					continue
				}
				line := Line{f.Now.File, n}
				for _, r := range k.references(k.now, line) {
					if r.Binding >= symbol.Lacking && !slices.Contains(found[r], line) {
						if found[r] = append(found[r], line); len(found[r]) == 1 {
							order = append(order, r)
						}
					}
				}
			}
		}
	}
	for _, r := range order {
		if k.mayCheck(r.Name) && (r.Binding == symbol.Missing || k.isNowhere(r.Name, found[r])) {
			k.Findings = append(k.Findings, Finding{Symbol: symbol.Symbol{Name: r.Name, Parent: r.From},
				Cause: Undefined, Sure: found[r]})
		}
	}
}

// isNowhere reports whether no code but some lines holds a name, and they only read it. Then nothing
// adds it at run time.
func (k *check) isNowhere(name string, lines []Line) bool {
	assigned := regexp.MustCompile(regexp.QuoteMeta(name) + `\s*(?:[|?]*=[^=]|:)|["':]` + regexp.QuoteMeta(name))
	return !slices.ContainsFunc(k.holding(k.now.files, name), func(l symbol.Line) bool {
		return !slices.Contains(lines, Line{l.File, l.Number}) || assigned.MatchString(l.File.Lines.Line(l.Number))
	})
}

// findUnused finds the definitions that a removed line used, and that no line uses now.
func (k *check) findUnused() {
	// A name on more lines than this is in use, or too common to resolve for so small a gain.
	const fewLines, mostWords = 8, 500
	seen := map[string]bool{}
	for _, f := range k.Files {
		if filetype.RoleOf(f.Path).IsProse() {
			continue
		}
		for _, h := range f.Hunks {
			for _, word := range words().FindAllString(f.Was.Text(h.Was), -1) {
				if seen[word] || k.written[word] || len(seen) == mostWords {
					continue
				}
				seen[word] = true
				if all := k.holding(k.now.files, word); len(all) <= fewLines {
					k.findUnusedAmong(word, all)
				}
			}
		}
	}
}

// findUnusedAmong takes all the lines that hold a name.
func (k *check) findUnusedAmong(name string, all []symbol.Line) {
	for _, l := range all {
		if l.File.Skip != "" {
			continue
		}
		outline := keep(k, func() (*analysis.Outline, error) { return l.File.Parse(k.ctx) })
		if outline == nil {
			return
		}
		d := symbol.Within(outline.Definitions, l.Number)
		if d == nil || d.Name != name || d.Line != l.Number {
			continue
		}
		s := symbol.Of(l.File.Path, *d)
		isUse := func(use symbol.Line) bool {
			isInside := use.File == l.File && d.Start <= use.Number && use.Number <= d.End
			return use.Relation >= symbol.Possible && !isInside
		}
		if !slices.ContainsFunc(k.lines(k.now, s), isUse) && k.wasUsed(s) {
			k.Unused = append(k.Unused, Line{l.File, l.Number})
		}
	}
}

// wasUsed reports whether a line that the change removed referred to a definition, which it kept.
func (k *check) wasUsed(s symbol.Symbol) bool {
	if f := k.byNewPath[s.Path]; f != nil {
		i := slices.IndexFunc(f.Was.Definitions, func(d segment.Definition) bool {
			return change.Qualified(d) == s.Qualified()
		})
		if i < 0 {
			return false
		}
		s = symbol.Of(f.OldPath(), f.Was.Definitions[i])
	}
	return slices.ContainsFunc(k.lines(k.was, s), func(l symbol.Line) bool {
		_, isKept := k.kept(Line{l.File, l.Number})
		return !isKept && (l.Relation == symbol.Use || l.Relation == symbol.Possible && change.IsCompound(s.Name))
	})
}
