package imports

import (
	"path"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/project/manifest"
	"resident/internal/snapshot"
)

var (
	rustUse    = lazy(`^\s*(?:pub(?:\(\w+\))? )?use\s+([\w:]*)`)
	rustMember = lazy(`[{,]\s*(\w+(?:::\w+)*)`)
)

// readRust spells out "use a::{b, c}".
func readRust(f *snapshot.File) (h Header) {
	for n := 1; n <= min(f.Lines.Count(), headLines); n++ {
		m := rustUse().FindStringSubmatch(f.Lines.Line(n))
		if m == nil {
			continue
		}
		at := lines.Range{Start: n, End: n}
		for at.End < f.Lines.Count() && !strings.Contains(f.Lines.Line(at.End), ";") {
			at.End++
		}
		h.Statements = append(h.Statements, Statement{Range: at, Module: m[1]})
		for _, member := range rustMember().FindAllStringSubmatch(f.Lines.Slice(at.Start, at.End), -1) {
			h.Statements = append(h.Statements, Statement{Range: at, Module: m[1] + member[1]})
		}
		n = at.End
	}
	return h
}

func (r *Resolver) rustModule(from, name string) Target {
	first, rest, _ := strings.Cut(strings.Trim(separators.Replace(name), "/"), "/")
	if first == "crate" {
		return Target{Paths: r.longest(path.Join(r.home(from), "src"), rest)}
	}
	for _, m := range r.Manifests().In(manifest.Cargo) {
		if first != "" && strings.ReplaceAll(m.Name, "-", "_") == first {
			return Target{Paths: r.longest(path.Join(m.Dir, "src"), rest)}
		}
	}
	return Target{}
}
