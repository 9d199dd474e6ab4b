package plan

import (
	"context"
	"path"
	"slices"
	"strings"

	"resident/internal/base/parallel"
	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/rank/intent"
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
	claim     claim
	lines     []fileLine
	inSkipped int
	tokens    int
}

// A claim is how much room a name's lines may take.
type claim uint8

const (
	incidental claim = iota // a common word that the intent has in passing: its lines are only counted
	named
	asked // the lines are the answer
)

type fileLine struct{ file, line int }

const (
	// maxNames bounds the search; a pasted log can hold thousands.
	maxNames = 100
	// Mentions are the answer to "rename X", and may take most of the room. In
	// a report they compete with the ranked evidence, which finds more causes.
	briefMentionPercent  = 70
	reportMentionPercent = 3
	// A long text may be an instruction, or a report that uses "rename" in passing.
	askedMentionPercent = 40
	// fewLines is how many lines even an incidental word may show.
	fewLines = 8
	// Under an automatic budget a report lists only this many names that are not shown.
	mostCounted = 8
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
	mentions, defined := make([]mention, len(names)), map[string][]definition{}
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
			for _, d := range p.files[i].Definitions() {
				if d.Name == names[hit.name].Text {
					defined[d.Name] = append(defined[d.Name], definition{i, d})
				}
			}
		}
	}
	p.classify(names, mentions, defined)
	return err
}

// classify keeps the mentions that are worth reporting, cheapest first, and finds the definitions that are asked about.
func (p *Planner) classify(names []intent.Name, mentions []mention, defined map[string][]definition) {
	var wanted []definition
	resolved := map[string]bool{} // both parts of each "Type.method" that the tree defines
	for _, name := range names {
		owner, member := name.Member()
		if found := p.members(owner, defined[member]); found != nil {
			resolved[name.Text], resolved[owner], resolved[member] = true, true, true
			if p.Intent.Brief || name.Emphasis == intent.Asked {
				wanted = append(wanted, found...)
			}
		}
	}
	for n, name := range names {
		m, isDefined := mentions[n], defined[name.Text] != nil
		isAsked := name.Emphasis == intent.Asked || p.Intent.Lookup == intent.OfDefinition && !resolved[name.Text]
		if isAsked && !resolved[name.Text] {
			wanted = append(wanted, defined[name.Text]...)
		}
		switch owner, member := name.Member(); {
		case owner != "" && defined[member] != nil && (resolved[name.Text] || m.lines == nil):
			continue // its uses are spelled in other ways, so only the member's count is true to them
		case !name.Sure && !isDefined:
			continue
		case !p.Intent.Brief && len(m.lines)+m.inSkipped == 0:
			continue // that no line holds a name answers a question, but is noise in a report
		case isAsked:
			m.claim = asked
		case isDistinctive(name.Text) || len(m.lines) <= fewLines || isDefined && name.Emphasis == intent.Marked:
			m.claim = named
		}
		m.name = name.Text
		p.mentions = append(p.mentions, m)
	}
	slices.SortStableFunc(p.mentions, func(a, b mention) int { return a.tokens - b.tokens })
	p.showDefinitions(wanted)
}

// members returns the definitions that belong to a type or a module.
func (p *Planner) members(owner string, all []definition) (found []definition) {
	for _, d := range all {
		folder, base := path.Split(p.files[d.file].Path)
		inModule := d.Parent == "" && (strings.TrimSuffix(base, path.Ext(base)) == owner || path.Base(folder) == owner)
		if owner != "" && (d.Parent == owner || inModule) {
			found = append(found, d)
		}
	}
	return found
}

// admitMentions shows every line of a name or none, cheapest name first. Names
// that are asked about may go up to limit, and others only to allowed.
func (s *selection) admitMentions(limit, allowed int) (tight bool) {
	share := func(limit, percent int) int { return s.spent + (limit-s.spent)*percent/100 }
	limits := map[claim]int{named: share(allowed, reportMentionPercent), asked: share(limit, askedMentionPercent)}
	switch {
	case s.Auto && s.lookup == intent.OfDefinition:
		limits[named], limits[asked] = allowed, allowed
	case s.Intent.Brief:
		limits[named], limits[asked] = share(allowed, briefMentionPercent), share(limit, briefMentionPercent)
	}
	tight = s.admitSymbols(limits[asked]) && !s.Auto
	for _, m := range s.mentions {
		room := limits[m.claim]
		if s.Auto && m.claim == asked && !isDistinctive(m.name) {
			room = min(room, s.spent+questionAllowance.evidence) // most lines of a common word are about something else
		}
		if m.claim == incidental {
			continue
		}
		before := s.spent
		if !s.admitLines(m.lines, room, "it mentions "+m.name) {
			tight = tight || s.Intent.Brief && !s.Auto
			continue
		}
		for _, l := range m.lines {
			s.admitEnclosing(l, room)
		}
		s.answers = append(s.answers, m.lines...)
		if m.claim == asked {
			s.askedTokens += s.spent - before
		}
	}
	return tight
}

// admitLines shows all of some lines, which are in order, if they fit under limit.
func (s *selection) admitLines(all []fileLine, limit int, reason string) bool {
	cost, file := 0, -1
	for _, l := range all {
		cost += s.cost(l.file, l.line, l.line)
		if l.file == file && !s.held(file).Has(l.line, l.line) {
			cost -= s.blockTokens(file) // the file's header is paid once
		}
		file = l.file
		if cost > 0 && s.spent+cost > limit {
			return false
		}
	}
	for _, l := range all {
		s.show(l.file, l.line, l.line, reason)
	}
	return true
}

// admitContext shows the line before and after each shown mention, as far as
// limit allows, so that an edit can be placed without another call.
func (s *selection) admitContext(limit int) {
	for _, l := range s.answers {
		text := s.files[l.file].Lines
		start, end := max(1, l.line-1), min(text.Count(), l.line+1)
		for start > 1 && text.IsBlank(start) {
			start--
		}
		for end < text.Count() && text.IsBlank(end) {
			end++
		}
		if s.spent+s.cost(l.file, start, end) <= limit {
			s.show(l.file, start, end, "it stands beside a mention")
		}
	}
}

// admitEnclosing shows the first line of the function that a line is in, if it fits.
func (s *selection) admitEnclosing(l fileLine, limit int) {
	line, _, ok := s.signature(candidate{file: l.file, start: l.line})
	if ok && s.spent+s.cost(l.file, line, line) <= limit {
		s.show(l.file, line, line, signatureReason)
	}
}

// reportMentions counts each name's lines, and the names that it says nothing of.
func (s *selection) reportMentions() (report []Mention, unreported int) {
	counted := 0
	for _, m := range s.mentions {
		r := Mention{Name: m.name, Lines: len(m.lines) + m.inSkipped, Hidden: m.inSkipped, InSkipped: m.inSkipped}
		for _, l := range m.lines {
			if !s.isInView(l) {
				r.Hidden++
			}
		}
		if s.Auto && !s.Intent.Brief && m.claim != asked && r.Hidden > 0 {
			counted++
			if counted > mostCounted {
				unreported++
				continue
			}
		}
		report = append(report, r)
	}
	return report, unreported + s.unsearched
}
