package feature

import (
	"context"
	"slices"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/base/lines"
	"resident/internal/base/search"
	"resident/internal/parse/filetype"
	"resident/internal/project/imports"
)

const (
	// Each name is a search of the whole tree.
	mostNamed, mostSiblings = 4, 3
	// A name on more lines is a part of the application, and no sibling of a new thing.
	mostSiblingLines = 60
	// tracePercent of the evidence is kept for the lines of traced names that no excerpt has.
	tracePercent = 7
)

// trace finds every line of the names that the intent has, and of the likeliest siblings. The siblings come last.
func (a *answer) trace(ctx context.Context) ([]plan.Mention, error) {
	var seen []search.Spelling
	for _, e := range a.exemplars { // which are accounted for file by file
		seen = append(seen, search.NewSpelling(e.Name))
	}
	var names []string
	add := func(name string) {
		if !slices.ContainsFunc(seen, func(s search.Spelling) bool { return s.In(name) == search.Distinct }) {
			names, seen = append(names, name), append(seen, search.NewSpelling(name))
		}
	}
	for _, m := range a.Mentions[:min(mostNamed, len(a.Mentions))] {
		add(m.Name)
	}
	named := len(names)
	for _, name := range a.ranking.Siblings {
		if a.exemplars == nil && len(names) < named+mostSiblings {
			add(name)
		}
	}
	found, err := a.Search(ctx, claim.TracedHead, names...)
	siblings := slices.DeleteFunc(found[named:], func(m plan.Mention) bool { return len(m.Lines) > mostSiblingLines })
	return found[:named+len(siblings)], err
}

// closeTraces shows the lines of each traced name that are in the product itself and are not in view, or none of them.
// Those in tests, docs and migrations are only counted.
func (a *answer) closeTraces(s *plan.Sheet, room plan.Room) {
	for _, m := range a.traced {
		var hidden []plan.Line
		for _, l := range m.Lines {
			if !s.InView(l) && isProduct(a.Files[l.File].Path) {
				hidden = append(hidden, l)
			}
		}
		why := "it holds the traced name " + m.Name
		if !room.ShowAll(hidden, why) {
			continue
		}
		for _, l := range hidden {
			if f := a.Files[l.File]; !imports.Read(f.File).Holds(l.Number) {
				around := plan.Around(f.Lines, lines.Range{Start: l.Number, End: l.Number})
				room.Show(l.File, around.Start, around.End, why)
			}
		}
	}
}

// isProduct reports whether a file is code, settings or the source locale.
func isProduct(path string) bool {
	role := filetype.RoleOf(path)
	return filetype.LayerOf(path) != filetype.Migration && (role == filetype.Source || role == filetype.Config)
}
