package question

import (
	"context"
	"slices"

	"resident/internal/answer/plan"
	"resident/internal/project/symbol"
	"resident/internal/rank/intent"
	"resident/segment"
)

// A resolved is a definition whose uses the intent asks about.
type resolved struct {
	plan.Uses
	// bare is set if the intent gives no owner. Every line of such a name is shown if they fit.
	bare bool
}

// findSymbols resolves the names whose uses are asked for.
func (e *Evidence) findSymbols(ctx context.Context) error {
	// Each costs a pass over the files that hold it. A name with more meanings is better served by its every line.
	const mostSymbols, mostMeanings = 6, 3
	if e.Intent.Lookup == intent.OfDefinition {
		return nil
	}
	for _, name := range e.Intent.Names[:min(len(e.Intent.Names), maxNames)] {
		owner, _ := name.Member()
		isResolved := slices.ContainsFunc(e.symbols, func(r resolved) bool { return r.Name == name.Text })
		if name.Emphasis != intent.Asked || isResolved ||
			owner == "" && isDistinctive(name.Text) && !e.Intent.Implementers {
			continue
		}
		found, err := e.Resolver().Find(ctx, name.Text)
		if err != nil {
			return err
		}
		if len(found) > mostMeanings || len(e.symbols)+len(found) > mostSymbols {
			continue
		}
		for _, s := range found {
			if e.Intent.Implementers && s.Kind == segment.Type {
				s = e.tellingMethod(s)
			}
			result, err := e.Resolver().Lines(ctx, s)
			if err != nil {
				return err
			}
			bare := owner == "" && (!e.Intent.Implementers || s.Kind == segment.Type)
			e.symbols = append(e.symbols, resolved{plan.Uses{Symbol: s, Lines: result.Lines}, bare})
		}
	}
	// The other lines of a common name are now known to be about something else.
	e.Mentions = slices.DeleteFunc(e.Mentions, func(m Mention) bool {
		return slices.ContainsFunc(e.symbols, func(r resolved) bool {
			isSame := r.Name == m.Name && !r.bare && (!isDistinctive(m.Name) || e.Intent.Implementers)
			return isSame || r.Parent == m.Name && m.interest == incidental
		})
	})
	return nil
}

// tellingMethod returns the method of a Go type that has the longest name, or else the type.
// In Go an implementation need not name its interface, so it is found by such a method.
func (e *Evidence) tellingMethod(t symbol.Symbol) symbol.Symbol {
	f := e.Find(t.Path)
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
func (e *Evidence) admitSymbols(room plan.Room) (shown []plan.Line) {
	relations := []symbol.Relation{symbol.Definition, symbol.Use, symbol.Possible, symbol.Text}
	if e.Intent.Implementers {
		relations = relations[:1]
	}
	reasons := [...]string{
		symbol.Definition: "it defines ", symbol.Use: "it uses ", symbol.Possible: "it may use ",
		symbol.Text: "it mentions ",
	}
	for _, relation := range relations {
		for _, r := range e.symbols {
			if lines := e.LinesOf(r.Uses, relation); room.ShowAll(lines, reasons[relation]+r.Qualified()) {
				shown = append(shown, lines...)
			}
		}
	}
	for _, l := range shown {
		room.ShowEnclosing(l)
	}
	return shown
}
