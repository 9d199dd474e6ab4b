package plan

import (
	"context"
	"slices"

	"resident/internal/base/parallel"
	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/rank/intent"
	"resident/internal/snapshot"
	"resident/segment"
)

// A Mention reports on one identifier that the intent names.
type Mention struct {
	Name string
	// Lines counts the lines that hold it, and Hidden those that are not shown.
	Lines, Hidden int
	// InSkipped counts the hidden lines that are in skipped files.
	InSkipped int
}

// A mention is every line that holds a name.
type mention struct {
	name      string
	lines     []fileLine
	inSkipped int
	tokens    int
}

type fileLine struct{ file, line int }

const (
	// maxNames bounds the search; a pasted log can hold thousands.
	maxNames = 100
	// Mentions are the answer to "rename X", and may take most of the room. In
	// a report they compete with the ranked evidence, which finds more causes.
	briefMentionPercent  = 70
	reportMentionPercent = 3
)

func (p *Planner) findMentions(ctx context.Context) error {
	names := p.Intent.Names
	p.unsearched = max(0, len(names)-maxNames)
	names = names[:len(names)-p.unsearched]
	if len(names) == 0 {
		return nil
	}
	queries := make([]search.Query, len(names))
	for n, name := range names {
		queries[n] = search.Word(name.Text)
	}
	type found struct {
		name  int
		lines []int
	}
	all := p.Snapshot.Files()
	byFile := make([][]found, len(all))
	err := parallel.Each(ctx, len(all), nil, func(i int) error {
		for n, q := range queries {
			if lines := all[i].Matches(q); lines != nil {
				byFile[i] = append(byFile[i], found{n, lines})
			}
		}
		return nil
	})
	mentions, defined := make([]mention, len(names)), make([]bool, len(names))
	for i := range all {
		for _, hit := range byFile[i] {
			m := &mentions[hit.name]
			if i >= len(p.files) {
				m.inSkipped += len(hit.lines)
				continue
			}
			for _, line := range hit.lines {
				m.lines = append(m.lines, fileLine{i, line})
				m.tokens += p.files[i].TokensOf(line, line) + format.VerbatimTokens
			}
			defined[hit.name] = defined[hit.name] || defines(p.files[i], names[hit.name])
		}
	}
	for n, name := range names {
		m := mentions[n]
		m.name = name.Text
		// That no line holds a name answers a question, but is noise in a report.
		if (name.Sure || defined[n]) && (p.Intent.Brief || len(m.lines)+m.inSkipped > 0) {
			p.mentions = append(p.mentions, m)
		}
	}
	slices.SortStableFunc(p.mentions, func(a, b mention) int { return a.tokens - b.tokens })
	return err
}

func defines(f *snapshot.Analysed, name intent.Name) bool {
	return slices.ContainsFunc(f.Definitions, func(d segment.Definition) bool { return d.Name == name.Text })
}

// admitMentions shows every line of a name or none, cheapest name first.
func (s *selection) admitMentions(limit int) (tight bool) {
	percent := reportMentionPercent
	if s.Intent.Brief {
		percent = briefMentionPercent
	}
	limit = s.spent + (limit-s.spent)*percent/100
	for _, m := range s.mentions {
		cost, file := 0, -1
		for _, l := range m.lines {
			cost += s.cost(l.file, l.line, l.line)
			if l.file == file {
				cost -= s.blockTokens(file) // the file's header is paid once
			}
			file = l.file
			if s.spent+cost > limit {
				break
			}
		}
		if cost > 0 && s.spent+cost > limit {
			tight = s.Intent.Brief
			continue
		}
		for _, l := range m.lines {
			s.show(l.file, l.line, l.line, "it mentions "+m.name)
		}
	}
	return tight
}

func (s *selection) reportMentions() []Mention {
	report := make([]Mention, len(s.mentions))
	for i, m := range s.mentions {
		report[i] = Mention{Name: m.name, Lines: len(m.lines) + m.inSkipped, Hidden: m.inSkipped, InSkipped: m.inSkipped}
		for _, l := range m.lines {
			if !s.isVerbatim(l.file, l.line, l.line) {
				report[i].Hidden++
			}
		}
	}
	return report
}
