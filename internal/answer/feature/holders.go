package feature

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/answer/question"
	"resident/internal/base/lines"
	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/parse/filetype"
)

const (
	// exemplarTokens is what an automatic budget shows of the exemplars: a
	// typical one's own file, and the lines that wire it in.
	exemplarTokens = 7000
	// exemplarPercent of the room at most, since the ranking finds what all of the kind share.
	exemplarPercent = 70
	// Names may take half of the room, since a file that is missed ships a broken feature.
	holdersShare = 2
	// mostHolderTokens names some 600 files. A name that is in more is a common word.
	mostHolderTokens = 6000
	mostSpellings    = 12
	// crowd is how many holders make a folder of data one of translations or the like, where one stands for all.
	crowd = 6
)

// A holding is a holder, and how likely it is that one more of the kind must touch it.
type holding struct {
	holder
	tier tier
}

type tier uint8

const (
	wiring    tier = iota // source and settings that name the exemplar
	own                   // source that is named after it
	aside                 // docs, tests and data
	redundant             // change logs, and all but one of a crowd
	byChance
)

// holdings returns an exemplar's holders by tier, and within one those with the fewest lines first.
func holdings(in *plan.Input, e exemplar) []holding {
	all, groups := make([]holding, len(e.Holders)), map[string][]int{}
	for n, h := range e.Holders {
		all[n] = holding{h, aside}
		role := filetype.RoleOf(h.Path)
		switch {
		case max(h.InText, h.InPath) == search.Embedded:
			all[n].tier = byChance
		case role == filetype.History || filetype.IsBuilt(h.Path):
			all[n].tier = redundant
		case h.File >= len(in.Files) || role != filetype.Source && role != filetype.Config:
		case h.InPath == search.Distinct:
			all[n].tier = own
		default:
			all[n].tier = wiring
		}
		if !filetype.ByPath(h.Path).Kind.IsSource() && all[n].tier < redundant {
			key := path.Dir(h.Path) + "/*" + path.Ext(h.Path)
			groups[key] = append(groups[key], n)
		}
	}
	for _, group := range groups {
		if len(group) < crowd {
			continue
		}
		original := max(0, slices.IndexFunc(group, func(n int) bool { return strings.HasPrefix(path.Base(all[n].Path), "en.") }))
		for _, n := range slices.Delete(group, original, original+1) {
			all[n].tier = redundant
		}
	}
	slices.SortStableFunc(all, func(a, b holding) int { return cmp.Or(cmp.Compare(a.tier, b.tier), len(a.Lines)-len(b.Lines)) })
	return all
}

// admitExemplars names the files that hold each exemplar, and shows what it can of them.
func admitExemplars(s *plan.Sheet, exemplars []exemplar) {
	for n, e := range exemplars {
		room, all := s.Room().Share(100/(len(exemplars)-n)), holdings(s.Input, e)
		named := nameHolders(s, all, min(mostHolderTokens, room.Left()/holdersShare))
		showHolders(s, all, room.Share(exemplarPercent).Allow(exemplarTokens/len(exemplars)), "it holds the model's name, "+e.Name)
		s.Say(func() claim.Claim { return sortHolders(s, e, all, named) })
	}
}

// nameHolders spends what naming the first holders costs, and returns how many there is room for.
func nameHolders(s *plan.Sheet, all []holding, room int) (named int) {
	const sectionTokens, rangeTokens = 130, 4
	spent := sectionTokens
	for _, h := range all {
		cost := format.EntryTokens(h.Path)
		if h.tier < redundant {
			cost += rangeTokens
		}
		if spent+cost > room {
			break
		}
		spent, named = spent+cost, named+1
	}
	s.Spend(spent)
	return named
}

// showHolders shows the lines that wire the exemplar in, its own files, and then the rest, while there is room.
func showHolders(s *plan.Sheet, all []holding, room plan.Room, why string) {
	const longestLine, longestOwn = 150, 2500 // tokens
	each := func(t tier, visit func(h holding)) {
		for _, h := range all {
			if h.tier == t && h.File < len(s.Files) && s.Files[h.File].Text != "" {
				visit(h)
			}
		}
	}
	showLines := func(t tier, room plan.Room, widen func(text lines.Text, line int) lines.Range) {
		each(t, func(h holding) {
			if h.InPath == search.Distinct {
				return // its opening says more than its scattered lines
			}
			for _, line := range h.Lines {
				f := s.Files[h.File]
				if r := widen(f.Lines, line); h.InText == search.Distinct && f.TokensOf(line, line) <= longestLine && room.Show(h.File, r.Start, r.End, why) {
					room.ShowEnclosing(plan.Line{File: h.File, Number: line})
				}
			}
		})
	}
	alone := func(_ lines.Text, line int) lines.Range { return lines.Range{Start: line, End: line} }
	showFiles := func(t tier, room plan.Room, longest int) {
		var files []int
		each(t, func(h holding) {
			if h.InPath == search.Distinct {
				files = append(files, h.File)
			}
		})
		slices.SortStableFunc(files, func(a, b int) int { return s.Files[a].Tokens() - s.Files[b].Tokens() })
		for n, file := range files {
			f := s.Files[file]
			x := question.WithoutLicence(s.Input, plan.Candidate{File: file, Range: lines.Range{Start: 1, End: f.Lines.Count()}})
			most := min(longest, room.Left()/(len(files)-n)-s.BlockTokens(file)-2*format.TombstoneTokens)
			for x.End >= x.Start && f.TokensOf(x.Start, x.End) > most {
				x.End--
			}
			const shortest = 15 // lines; less of a longer file is only its imports
			if x.End >= x.Start && (x.End == f.Lines.Count() || x.End-x.Start >= shortest) {
				room.Show(file, x.Start, x.End, why)
			}
		}
	}
	showLines(wiring, room.Share(55), alone)
	showFiles(own, room.Share(65), longestOwn)
	showLines(aside, room.Share(25), alone)
	showLines(wiring, room, statement)
	showFiles(aside, room, longestOwn/4)
}

// statement returns a line with the block that it opens, if that is short, or else with its neighbours.
func statement(text lines.Text, line int) lines.Range {
	const longest = 25 // lines
	indent := func(n int) int { return len(text.Line(n)) - len(strings.TrimLeft(text.Line(n), " \t")) }
	end := line + 1
	for end < text.Count() && end-line < longest && (text.IsBlank(end) || indent(end) > indent(line)) {
		end++
	}
	return lines.Range{Start: max(1, line-1), End: min(end, text.Count())}
}

// sortHolders sorts an exemplar's holders by what is shown of them. Only the first few are named.
func sortHolders(s *plan.Sheet, e exemplar, all []holding, named int) claim.Holders {
	const folders = 8
	c := claim.Holders{Name: e.Name, Files: len(all), Unread: e.Unread, Named: map[claim.Sight][]claim.Place{}}
	c.Spellings = e.Spellings[:min(len(e.Spellings), mostSpellings)]
	for _, h := range all[:named] {
		isResident := h.File < len(s.Files)
		hidden := slices.DeleteFunc(slices.Clone(h.Lines), func(line int) bool {
			return isResident && s.InView(plan.Line{File: h.File, Number: line})
		})
		place, sight := claim.Place{Path: h.Path}, claim.InSkipped
		if len(hidden) > 0 && h.tier < redundant && hidden[len(hidden)-1]-hidden[0] < plan.LongestLead {
			place.Range = lines.Range{Start: hidden[0], End: hidden[len(hidden)-1]}
		}
		switch {
		case h.tier == byChance:
			sight = claim.Embedded
		case h.Lines == nil:
			sight = claim.InPath
		case len(hidden) == 0:
			sight = claim.AllShown
		case isResident:
			sight = claim.NotShown
		}
		c.Named[sight] = append(c.Named[sight], place)
	}
	var rest []string
	for _, h := range all[named:] {
		rest = append(rest, h.Path)
	}
	slices.Sort(rest)
	c.Counted = plan.Fold(rest, folders, false)
	return c
}
