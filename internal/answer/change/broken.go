package change

import (
	"context"
	"slices"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/parse/filetype"
	"resident/internal/project/symbol"
	"resident/internal/snapshot/change"
	"resident/segment"
)

// fewOfPlainName is how many lines a plain word may show. Past that, most are about something else.
const fewOfPlainName = 12

// A changedSymbol is a changed function with a common name, and the lines that refer to it.
type changedSymbol struct {
	plan.Uses
	isBroken bool
}

// resolveChanged tells the uses of changed functions with plain names from the other lines that hold those words.
func (p *affected) resolveChanged(ctx context.Context) error {
	const mostBroken, mostEdited = 12, 3 // each costs a pass over the files that hold it
	resolve := func(f *change.File, t change.Touched) error {
		if t.Kind != segment.Function || change.IsCompound(t.Name) || f.Tree == nil || f.Pending || f.Tree.Index.Role != filetype.Source {
			return nil
		}
		s := symbol.Undefined(change.Qualified(t.Definition))
		if s.Path = f.Path; t.Touch != change.Removed {
			s.Line = t.Line
		}
		result, err := p.Resolver().Lines(ctx, s)
		if err == nil && slices.ContainsFunc(result.Lines, func(l symbol.Line) bool { return l.Shown() && l.Number != s.Line }) {
			p.changed = append(p.changed, changedSymbol{plan.Uses{Symbol: s, Lines: result.Lines}, t.Touch != change.Edited})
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
func (s *report) admitBroken(room plan.Room) {
	const perName = 2 * plan.MentionTokens // with its two counts
	broken := s.affected.broken[:min(len(s.affected.broken), room.Left()/perName)]
	s.said.Unlisted = len(s.affected.broken) - len(broken)
	mentions := make([]plan.Mention, len(broken))
	for n, name := range broken {
		mentions[n] = plan.Mention{Name: name.Text, InSkipped: name.InSkipped}
		for _, l := range name.Lines {
			mentions[n].Lines = append(mentions[n].Lines, plan.Line{File: l.File, Number: l.Number})
		}
	}
	s.Count(claim.BrokenHead, mentions...)
	s.Say(func() claim.Claim { return s.unedited })
	var common []plan.Mention
	admit := func(m plan.Mention) {
		room.ShowAll(m.Lines, "it holds "+m.Name+", which the change removed or redefined")
	}
	for n, name := range broken {
		if change.IsCompound(name.Text) || len(name.Lines) <= fewOfPlainName {
			admit(mentions[n])
			s.pointAtUnedited(name, room)
		} else if !s.Auto {
			common = append(common, mentions[n])
		}
	}
	s.admitChangedSymbols(room)
	for _, m := range common {
		admit(m)
	}
}

// pointAtUnedited lists all of a name's lines that the change has not reached, or none.
// They are its likeliest faults, and would be hard to find among the ranked lines.
func (s *report) pointAtUnedited(name change.Name, room plan.Room) {
	const most, perLine = 40, 3 // lines, and tokens
	unedited := slices.DeleteFunc(slices.Clone(name.Lines), func(l change.Line) bool { return s.Change.Edits(s.Files[l.File].Path, l.Number) })
	cost := len(unedited) * perLine
	for i, l := range unedited {
		if s.unedited[s.Files[l.File].Path] == nil && (i == 0 || unedited[i-1].File != l.File) {
			cost += s.PathTokens(l.File)
		}
	}
	if len(unedited) > most || !room.Fits(cost) {
		return
	}
	s.Spend(cost)
	for _, l := range unedited {
		if path := s.Files[l.File].Path; !slices.Contains(s.unedited[path], l.Number) {
			s.unedited[path] = append(s.unedited[path], l.Number)
		}
	}
}

// admitChangedSymbols shows each symbol's lines of one relation all or not at all, the surest relation first.
func (s *report) admitChangedSymbols(room plan.Room) {
	// An edit that keeps the signature breaks no caller for certain, so its uses get only this much.
	const editedTokens = 300
	for _, relation := range []symbol.Relation{symbol.Definition, symbol.Use, symbol.Possible} {
		for _, c := range s.affected.changed {
			all, why := s.LinesOf(c.Uses, relation), "it refers to "+c.Qualified()+", which the change "
			if c.isBroken {
				room.ShowAll(all, why+"removed or redefined")
			} else if relation != symbol.Possible {
				room.AtMost(editedTokens).ShowAll(all, why+"edited")
			}
		}
	}
	var uses []plan.Uses
	for _, c := range s.affected.changed {
		uses = append(uses, c.Uses)
	}
	s.CountUses(uses...)
}
