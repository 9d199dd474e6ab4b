package question

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/format"
	"resident/internal/rank/intent"
)

// A Mention is every line that holds a name of the intent.
type Mention struct {
	plan.Mention
	interest interest
	tokens   int
}

// An interest is how much an intent wants a name's lines.
type interest uint8

const (
	incidental interest = iota // a common word that it has in passing: its lines are only counted
	named
	asked // the lines are the answer
)

// maxNames bounds the search; a pasted log can hold thousands.
const maxNames = 100

func (e *Evidence) findMentions(ctx context.Context) error {
	names := e.Intent.Names[:min(len(e.Intent.Names), maxNames)]
	e.unsearched = len(e.Intent.Names) - len(names)
	texts := make([]string, len(names))
	for n, name := range names {
		texts[n] = name.Text
	}
	found, err := e.Search(ctx, claim.MentionsHead, texts...)
	mentions, defined := make([]Mention, len(found)), map[string][]definition{}
	for n, m := range found {
		mentions[n].Mention = m
		for i, l := range m.Lines {
			f := e.Files[l.File]
			mentions[n].tokens += f.TokensOf(l.Number, l.Number) + format.VerbatimTokens
			if i > 0 && m.Lines[i-1].File == l.File {
				continue
			}
			for _, d := range f.Definitions() {
				if d.Name == m.Name {
					defined[d.Name] = append(defined[d.Name], definition{l.File, d})
				}
			}
		}
	}
	e.classify(names, mentions, defined)
	return err
}

// classify keeps the mentions that are worth reporting, cheapest first, and finds the definitions that are asked about.
func (e *Evidence) classify(names []intent.Name, mentions []Mention, defined map[string][]definition) {
	const fewLines = 8 // so many are shown even of an incidental word
	var wanted []definition
	resolved := map[string]bool{} // both parts of each "Type.method" that the tree defines
	for _, name := range names {
		owner, member := name.Member()
		if found := e.members(owner, defined[member]); found != nil {
			resolved[name.Text], resolved[owner], resolved[member] = true, true, true
			if e.Intent.Brief || name.Emphasis == intent.Asked {
				wanted = append(wanted, found...)
			}
		}
	}
	for n, name := range names {
		m, isDefined := mentions[n], defined[name.Text] != nil
		isAsked := name.Emphasis == intent.Asked || e.Intent.Lookup == intent.OfDefinition && !resolved[name.Text]
		if isAsked && !resolved[name.Text] {
			wanted = append(wanted, defined[name.Text]...)
		}
		switch owner, member := name.Member(); {
		case owner != "" && defined[member] != nil && (resolved[name.Text] || m.Lines == nil):
			continue // its uses are spelled in other ways, so only the member's count is true to them
		case !name.Sure && !isDefined:
			continue
		case !e.Intent.Brief && len(m.Lines)+m.InSkipped == 0:
			continue // that no line holds a name answers a question, but is noise in a report
		case isAsked:
			m.interest = asked
		case isDistinctive(name.Text) || len(m.Lines) <= fewLines || isDefined && name.Emphasis == intent.Marked:
			m.interest = named
		}
		e.Mentions = append(e.Mentions, m)
	}
	slices.SortStableFunc(e.Mentions, func(a, b Mention) int { return a.tokens - b.tokens })
	e.pickDefinitions(wanted)
}

// members returns the definitions that belong to a type or a module.
func (e *Evidence) members(owner string, all []definition) (found []definition) {
	for _, d := range all {
		folder, base := path.Split(e.Files[d.file].Path)
		inModule := d.Parent == "" && (strings.TrimSuffix(base, path.Ext(base)) == owner || path.Base(folder) == owner)
		if owner != "" && (d.Parent == owner || inModule) {
			found = append(found, d)
		}
	}
	return found
}

// mentionRooms are for the lines of the names that an intent only has, and of those that it asks for.
type mentionRooms struct{ named, asked plan.Room }

// mentionRooms takes the first from the room for the evidence, and the second from the whole sheet.
func (e *Evidence) mentionRooms(s *plan.Sheet, evidence plan.Room) mentionRooms {
	const (
		// Mentions are the answer to "rename X", and may take most of the room.
		briefPercent = 70
		// In a report they compete with the ranked evidence, which finds more causes.
		reportPercent = 3
		// A long text may be an instruction, or a report that uses "rename" in passing.
		askedPercent = 40
	)
	if e.Intent.Brief {
		return mentionRooms{evidence.Share(briefPercent), s.Room().Share(briefPercent)}
	}
	return mentionRooms{evidence.AtMost(evidence.Left() * reportPercent / 100), s.Room().Share(askedPercent)}
}

// admitMentions shows every line of a name or none, cheapest name first. It returns the
// lines, and the tokens of those that were asked for.
func (e *Evidence) admitMentions(s *plan.Sheet, rooms mentionRooms) (shown []plan.Line, askedTokens int) {
	before := s.Spent()
	shown = e.admitSymbols(rooms.asked)
	askedTokens = s.Spent() - before
	for _, m := range e.Mentions {
		room := rooms.asked
		switch {
		case m.interest == incidental:
			continue
		case m.interest == named:
			room = rooms.named
		case !isDistinctive(m.Name):
			room = room.Allow(questionAllowance.Evidence) // most lines of a common word are about something else
		}
		before := s.Spent()
		if !room.ShowAll(m.Lines, "it mentions "+m.Name) {
			continue
		}
		for _, l := range m.Lines {
			room.ShowEnclosing(l)
		}
		if shown = append(shown, m.Lines...); m.interest == asked {
			askedTokens += s.Spent() - before
		}
	}
	return shown, askedTokens
}

// report has the sheet count the lines of each symbol and name, and says what else an answer from this evidence must.
func (e *Evidence) report(s *plan.Sheet) {
	const mostLeftOut = 8 // names of a report that an automatic budget counts and does not show
	if slices.ContainsFunc(e.Intent.Names, func(n intent.Name) bool { return n.Emphasis == intent.Asked }) {
		s.Ceiling = 0 // even a follow-up shows every line that it asks for
	}
	if e.Intent.AsksHistory() {
		s.Remark("Resident cannot say who changed a line, when or why: " +
			"run `git blame -L A,B -- FILE`, `git log -L A,B:FILE` or `git log -S TEXT`.")
	}
	var uses []plan.Uses
	for _, r := range e.symbols {
		uses = append(uses, r.Uses)
	}
	s.CountUses(uses...)
	s.Spend(len(e.Mentions) * plan.MentionTokens)
	s.Say(func() claim.Claim {
		count, leftOut := claim.Count{Head: claim.MentionsHead}, 0
		for _, m := range e.Mentions {
			name := s.Tally(m.Mention)
			if s.Auto && !e.Intent.Brief && m.interest != asked && name.Hidden > 0 {
				if leftOut++; leftOut > mostLeftOut {
					continue
				}
			}
			count.Names = append(count.Names, name)
		}
		if n := e.unsearched + len(e.Mentions) - len(count.Names); n > 0 {
			s.Remark(fmt.Sprintf("The mentions of %d more names are not reported; list_atoms finds them.", n))
		}
		return count
	})
}
