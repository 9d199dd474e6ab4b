package plan

import (
	"context"

	"resident/internal/answer/claim"
	"resident/internal/base/parallel"
	"resident/internal/project/symbol"
	"resident/internal/snapshot"
)

// A Mention is every line that holds a name.
type Mention struct {
	Name string
	// Lines are those of resident files, in order, and InSkipped counts the others.
	Lines     []Line
	InSkipped int
}

// Search finds the lines that hold each name, as the head of a [claim.Count] means it.
func (in *Input) Search(ctx context.Context, head string, names ...string) ([]Mention, error) {
	if len(names) == 0 {
		return nil, nil
	}
	mentions, finders := make([]Mention, len(names)), make([]func(*snapshot.File) []int, len(names))
	for n, name := range names {
		mentions[n].Name, finders[n] = name, claim.Finder(head, name)
	}
	type hit struct {
		name  int
		lines []int
	}
	files := in.Snapshot.Files()
	hits := make([][]hit, len(files))
	err := parallel.Each(ctx, len(files), nil, func(i int) error {
		for n, find := range finders {
			if lines := find(files[i]); lines != nil {
				hits[i] = append(hits[i], hit{n, lines})
			}
		}
		return nil
	})
	for i := range files {
		for _, h := range hits[i] {
			m := &mentions[h.name]
			if i >= len(in.Files) {
				m.InSkipped += len(h.lines)
				continue
			}
			for _, line := range h.lines {
				m.Lines = append(m.Lines, Line{i, line})
			}
		}
	}
	return mentions, err
}

// Tally counts a mention's lines, and those that the agent will not have. It is for use within [Sheet.Say].
func (s *Sheet) Tally(m Mention) claim.Name {
	name := claim.Name{Text: m.Name, Lines: len(m.Lines) + m.InSkipped, Hidden: m.InSkipped, InSkipped: m.InSkipped}
	for _, l := range m.Lines {
		if !s.InView(l) {
			name.Hidden++
		}
	}
	return name
}

// Count says of each mention whether every line is shown, and if not how many are left out.
func (s *Sheet) Count(head string, mentions ...Mention) {
	s.Spend(len(mentions) * MentionTokens)
	s.Say(func() claim.Claim {
		c := claim.Count{Head: head}
		for _, m := range mentions {
			c.Names = append(c.Names, s.Tally(m))
		}
		return c
	})
}

// MentionTokens is what a name costs in a count, as "build_request(12)".
const MentionTokens = 7

// Uses are a definition, and how each line that holds its name bears on it.
type Uses struct {
	symbol.Symbol
	Lines []symbol.Line
}

// LinesOf returns the resident lines of one relation, in order.
func (in *Input) LinesOf(u Uses, relation symbol.Relation) (lines []Line) {
	for _, l := range u.Lines {
		if i, ok := in.IndexOf(l.File.Path); ok && l.Relation == relation && l.Shown() {
			lines = append(lines, Line{i, l.Number})
		}
	}
	return lines
}

// CountUses says how many of each symbol's lines are shown, and which of those only may be uses.
func (s *Sheet) CountUses(all ...Uses) {
	for _, u := range all {
		s.Remark("Uses are read from the source. " + symbol.Unseen(u.Symbol))
	}
	possible := claim.Possible{}
	s.Say(func() claim.Claim {
		symbols := make(claim.Symbols, len(all))
		for n, u := range all {
			symbols[n].Symbol = u.Symbol
			for _, l := range u.Lines {
				symbols[n].Lines[l.Relation]++
				if i, ok := s.IndexOf(l.File.Path); !ok || !s.InView(Line{i, l.Number}) {
					continue
				}
				symbols[n].Shown[l.Relation]++
				if l.Relation == symbol.Possible {
					possible[l.File.Path] = append(possible[l.File.Path], l.Number)
				}
			}
		}
		return symbols
	})
	s.Say(func() claim.Claim { return possible })
}
