package plan

import (
	"cmp"
	"context"
	"slices"

	"resident/internal/project/symbol"
	"resident/internal/rank/intent"
	"resident/internal/snapshot"
	"resident/segment"
)

// A Symbol reports on a definition whose uses the intent asks about.
type Symbol struct {
	symbol.Symbol
	// Shown and Lines count its lines by relation.
	Shown, Lines [symbol.Definition + 1]int
}

// A resolved is a definition, and how each line that holds its name bears on it.
type resolved struct {
	symbol.Symbol
	lines []symbol.Line
	// bare is set if the intent gives no owner. Every line of such a name is shown if they fit.
	bare bool
	// ofChange is set if a change touches it, and so admits its lines.
	ofChange bool
}

// findSymbols resolves the names whose uses are asked for.
func (p *Planner) findSymbols(ctx context.Context) error {
	// Each costs a pass over the files that hold it. A name with more meanings is better served by its every line.
	const mostSymbols, mostMeanings = 6, 3
	if p.Intent.Lookup == intent.OfDefinition {
		return nil
	}
	var resolver *symbol.Resolver
	for _, name := range p.Intent.Names[:min(len(p.Intent.Names), maxNames)] {
		owner, _ := name.Member()
		isResolved := slices.ContainsFunc(p.symbols, func(r resolved) bool { return r.Name == name.Text })
		if name.Emphasis != intent.Asked || isResolved || owner == "" && isDistinctive(name.Text) && !p.Intent.Implementers {
			continue
		}
		if resolver == nil {
			resolver = symbol.NewResolver(p.Snapshot.Files())
		}
		found, err := resolver.Find(ctx, name.Text)
		if err != nil {
			return err
		}
		if len(found) > mostMeanings || len(p.symbols)+len(found) > mostSymbols {
			continue
		}
		for _, s := range found {
			if p.Intent.Implementers && s.Kind == segment.Type {
				s = p.tellingMethod(s)
			}
			result, err := resolver.Lines(ctx, s)
			if err != nil {
				return err
			}
			p.symbols = append(p.symbols, resolved{Symbol: s, lines: result.Lines, bare: owner == "" && (!p.Intent.Implementers || s.Kind == segment.Type)})
		}
	}
	// The other lines of a common name are now known to be about something else.
	p.mentions = slices.DeleteFunc(p.mentions, func(m mention) bool {
		return slices.ContainsFunc(p.symbols, func(r resolved) bool {
			return r.Name == m.name && !r.bare && (!isDistinctive(m.name) || p.Intent.Implementers) || r.Parent == m.name && m.claim == incidental
		})
	})
	return nil
}

// tellingMethod returns the method of a Go type that has the longest name, or else the type.
// In Go an implementation need not name its interface, so it is found by such a method.
func (p *Planner) tellingMethod(t symbol.Symbol) symbol.Symbol {
	f := p.Snapshot.Find(t.Path)
	if f == nil || f.Language != "go" {
		return t
	}
	best := t
	for _, d := range f.Definitions() {
		if d.Parent == t.Name && d.Kind == segment.Function && (best == t || len(d.Name) > len(best.Name)) {
			best = symbol.Of(f.Path, d)
		}
	}
	return best
}

// admitSymbols shows each symbol's lines of one relation all or not at all, the surest relation first.
func (s *selection) admitSymbols(limit int) (tight bool) {
	relations := []symbol.Relation{symbol.Definition, symbol.Use, symbol.Possible, symbol.Text}
	if s.Intent.Implementers {
		relations = relations[:1]
	}
	reasons := [...]string{symbol.Definition: "it defines ", symbol.Use: "it uses ", symbol.Possible: "it may use ", symbol.Text: "it mentions "}
	before := s.spent
	var shown []fileLine
	for _, relation := range relations {
		for _, r := range s.symbols {
			var lines []fileLine
			for _, l := range r.lines {
				if i, ok := s.indexOf(l.File.Path); ok && l.Relation == relation && l.Shown() && !r.ofChange {
					lines = append(lines, fileLine{i, l.Number})
				}
			}
			if s.admitLines(lines, limit, reasons[relation]+r.Qualified()) {
				shown = append(shown, lines...)
			} else {
				tight = true
			}
		}
	}
	for _, l := range shown {
		s.admitEnclosing(l, limit)
	}
	s.answers, s.askedTokens = append(s.answers, shown...), s.askedTokens+s.spent-before
	return tight
}

func (p *Planner) indexOf(path string) (int, bool) {
	return slices.BinarySearchFunc(p.files, path, func(f *snapshot.Analysed, path string) int { return cmp.Compare(f.Path, path) })
}

// reportSymbols counts each symbol's lines, and returns those in view that only may be uses.
func (s *selection) reportSymbols() (report []Symbol, possible map[string][]int) {
	possible = map[string][]int{}
	for _, r := range s.symbols {
		counts := Symbol{Symbol: r.Symbol}
		for _, l := range r.lines {
			counts.Lines[l.Relation]++
			if i, ok := s.indexOf(l.File.Path); !ok || !s.isInView(fileLine{i, l.Number}) {
				continue
			}
			counts.Shown[l.Relation]++
			if path := l.File.Path; l.Relation == symbol.Possible && !slices.Contains(possible[path], l.Number) {
				possible[path] = append(possible[path], l.Number)
			}
		}
		report = append(report, counts)
	}
	return report, possible
}
