package plan

import (
	"context"
	"slices"

	"resident/internal/format"
	"resident/internal/parse/filetype"
	"resident/internal/project/symbol"
	"resident/internal/snapshot/change"
	"resident/segment"
)

// fewOfPlainName is how many lines a plain word may show. Past that, most are about something else.
const fewOfPlainName = 12

// A changedSymbol is a changed function with a common name, and the lines that refer to it.
type changedSymbol struct {
	resolved
	isBroken bool
}

// resolveChanged tells the uses of changed functions with plain names from the other lines that hold those words.
func (p *Planner) resolveChanged(ctx context.Context) error {
	const mostBroken, mostEdited = 12, 3 // each costs a pass over the files that hold it
	resolver := symbol.NewResolver(p.Snapshot.Files())
	resolve := func(f *change.File, t change.Touched) error {
		if t.Kind != segment.Function || change.IsCompound(t.Name) || f.Tree == nil || f.Pending || f.Tree.Index.Role != filetype.Source {
			return nil
		}
		s := symbol.Undefined(change.Qualified(t.Definition))
		if s.Path = f.Path; t.Touch != change.Removed {
			s.Line = t.Line
		}
		result, err := resolver.Lines(ctx, s)
		if err == nil && slices.ContainsFunc(result.Lines, func(l symbol.Line) bool { return l.Shown() && l.Number != s.Line }) {
			r := resolved{Symbol: s, lines: result.Lines, ofChange: true}
			p.symbols, p.changed = append(p.symbols, r), append(p.changed, changedSymbol{r, t.Touch != change.Edited})
		}
		return err
	}
	for _, name := range p.broken {
		if len(name.Lines) > fewOfPlainName && name.Definition.Name == name.Text && len(p.changed) < mostBroken {
			if err := resolve(name.File, name.Definition); err != nil {
				return err
			}
		}
	}
	most := len(p.changed) + mostEdited
	for _, f := range p.Change.Files {
		for _, t := range f.Definitions {
			if t.Touch == change.Edited && len(p.changed) < most {
				if err := resolve(f, t); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// admitBroken shows all the lines of each broken name or none, and counts those of as many names as fit.
func (s *selection) admitBroken(c *Change, limit int) (whole bool) {
	const perName = 2 * format.MentionTokens // with its two counts
	c.Unreported = max(0, len(s.broken)-max(0, limit-s.spent)/perName)
	s.spent += (len(s.broken) - c.Unreported) * format.MentionTokens
	whole = c.Unreported == 0
	var common []change.Name
	admit := func(name change.Name) {
		all := make([]fileLine, len(name.Lines))
		for i, l := range name.Lines {
			all[i] = fileLine{l.File, l.Number}
		}
		whole = s.admitLines(all, limit, "it holds "+name.Text+", which the change removed or redefined") && whole
	}
	for _, name := range s.broken[:len(s.broken)-c.Unreported] {
		if change.IsCompound(name.Text) || len(name.Lines) <= fewOfPlainName {
			admit(name)
			s.pointAtUnedited(c, name, limit)
		} else if !s.Auto {
			common = append(common, name)
		}
	}
	whole = s.admitChangedSymbols(limit) && whole
	for _, name := range common {
		admit(name)
	}
	return whole
}

// pointAtUnedited lists all of a name's lines that the change has not reached, or none.
// They are its likeliest faults, and would be hard to find among the ranked lines.
func (s *selection) pointAtUnedited(c *Change, name change.Name, limit int) {
	const most, perLine = 40, 3 // lines, and tokens
	unedited := slices.DeleteFunc(slices.Clone(name.Lines), func(l change.Line) bool { return c.Edits(s.files[l.File].Path, l.Number) })
	cost := len(unedited) * perLine
	for i, l := range unedited {
		if c.Unedited[s.files[l.File].Path] == nil && (i == 0 || unedited[i-1].File != l.File) {
			cost += s.pathTokens(l.File)
		}
	}
	if len(unedited) > most || s.spent+cost > limit {
		return
	}
	s.spent += cost
	for _, l := range unedited {
		if path := s.files[l.File].Path; !slices.Contains(c.Unedited[path], l.Number) {
			c.Unedited[path] = append(c.Unedited[path], l.Number)
		}
	}
}

// admitChangedSymbols shows each symbol's lines of one relation all or not at all, the surest relation first.
func (s *selection) admitChangedSymbols(limit int) (whole bool) {
	// An edit that keeps the signature breaks no caller for certain, so its uses get only this much.
	const editedTokens = 300
	whole = true
	for _, relation := range []symbol.Relation{symbol.Definition, symbol.Use, symbol.Possible} {
		for _, c := range s.changed {
			var all []fileLine
			for _, l := range c.lines {
				if i, ok := s.indexOf(l.File.Path); ok && l.Relation == relation {
					all = append(all, fileLine{i, l.Number})
				}
			}
			if c.isBroken {
				whole = s.admitLines(all, limit, "it refers to "+c.Qualified()+", which the change removed or redefined") && whole
			} else if relation != symbol.Possible {
				s.admitLines(all, min(limit, s.spent+editedTokens), "it refers to "+c.Qualified()+", which the change edited")
			}
		}
	}
	return whole
}
