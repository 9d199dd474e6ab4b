package plan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"resident/internal/answer/analogy"
	"resident/internal/base/lines"
	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/parse/filetype"
)

// An Analogy accounts for every file that holds an exemplar's name.
type Analogy struct {
	Name          string
	Files, Unread int
	Spellings     []string
	// Each file is in one of these. A place's lines, if it has any, take in all that hold the name and are not shown.
	AllShown, NotShown, InSkipped, InPath, Embedded []Place
	Counted                                         []Entry
}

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
	analogy.Holder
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
func (p *Planner) holdings(e analogy.Exemplar) []holding {
	all, groups := make([]holding, len(e.Holders)), map[string][]int{}
	for n, h := range e.Holders {
		all[n] = holding{h, aside}
		role := filetype.RoleOf(h.Path)
		switch {
		case max(h.InText, h.InPath) == search.Embedded:
			all[n].tier = byChance
		case role == filetype.History || filetype.IsBuilt(h.Path):
			all[n].tier = redundant
		case h.File >= len(p.files) || role != filetype.Source && role != filetype.Config:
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
func (s *selection) admitExemplars(limit int) {
	for n, e := range s.exemplars {
		room := max(0, limit-s.spent) / (len(s.exemplars) - n)
		all, start := s.holdings(e), s.spent
		named := s.nameHolders(all, min(mostHolderTokens, room/holdersShare))
		s.holders = append(s.holders, namedHolders{all, named})

		room = (room - (s.spent - start)) * exemplarPercent / 100
		if s.Auto {
			room = min(room, exemplarTokens/len(s.exemplars))
		}
		s.showHolders(all, s.spent+room, "it holds the model's name, "+e.Name)
	}
}

// namedHolders are an exemplar's holders, of which there was room to name the first few.
type namedHolders struct {
	all   []holding
	named int
}

func (s *selection) nameHolders(all []holding, room int) (named int) {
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
		if h.File < len(s.files) {
			s.listed[h.File] = true
		}
	}
	s.spent += spent
	return named
}

// showHolders shows the lines that wire the exemplar in, its own files, and then the rest, while there is room.
func (s *selection) showHolders(all []holding, limit int, why string) {
	const longestLine, longestOwn = 150, 2500 // tokens
	try := func(file int, r lines.Range, limit int) bool {
		fits := s.spent+s.cost(file, r.Start, r.End) <= limit && !s.has(file, r.Start, r.End, compressedLine)
		if fits {
			s.show(file, r.Start, r.End, why)
		}
		return fits
	}
	each := func(t tier, visit func(h holding)) {
		for _, h := range all {
			if h.tier == t && h.File < len(s.files) && s.files[h.File].Text != "" {
				visit(h)
			}
		}
	}
	showLines := func(t tier, limit int, widen func(text lines.Text, line int) lines.Range) {
		each(t, func(h holding) {
			if h.InPath == search.Distinct {
				return // its opening says more than its scattered lines
			}
			for _, line := range h.Lines {
				if h.InText != search.Distinct || s.files[h.File].TokensOf(line, line) > longestLine || !try(h.File, widen(s.files[h.File].Lines, line), limit) {
					continue
				}
				s.admitEnclosing(fileLine{h.File, line}, limit)
			}
		})
	}
	alone := func(_ lines.Text, line int) lines.Range { return lines.Range{Start: line, End: line} }
	showFiles := func(t tier, limit, longest int) {
		var files []int
		each(t, func(h holding) {
			if h.InPath == search.Distinct {
				files = append(files, h.File)
			}
		})
		slices.SortStableFunc(files, func(a, b int) int { return s.files[a].Tokens() - s.files[b].Tokens() })
		for n, file := range files {
			f := s.files[file]
			x := s.withoutLicence(candidate{file: file, start: 1, end: f.Lines.Count()})
			room := min(longest, (limit-s.spent)/(len(files)-n)-s.blockTokens(file)-2*format.TombstoneTokens)
			for x.end >= x.start && f.TokensOf(x.start, x.end) > room {
				x.end--
			}
			const shortest = 15 // lines; less of a longer file is only its imports
			if x.end >= x.start && (x.end == f.Lines.Count() || x.end-x.start >= shortest) {
				try(file, lines.Range{Start: x.start, End: x.end}, limit)
			}
		}
	}
	part := func(percent int) int { return s.spent + (limit-s.spent)*percent/100 }
	showLines(wiring, part(55), alone)
	showFiles(own, part(65), longestOwn)
	showLines(aside, part(25), alone)
	showLines(wiring, limit, statement)
	showFiles(aside, limit, longestOwn/4)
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

// reportExemplars sorts each exemplar's holders by what is shown of them.
func (s *selection) reportExemplars() (report []Analogy) {
	for n, e := range s.exemplars {
		all, named := s.holders[n].all, s.holders[n].named
		a := Analogy{Name: e.Name, Files: len(all), Unread: e.Unread, Spellings: e.Spellings[:min(len(e.Spellings), mostSpellings)]}
		var rest []string
		for i, h := range all {
			isResident := h.File < len(s.files)
			hidden := slices.DeleteFunc(slices.Clone(h.Lines), func(line int) bool {
				return isResident && (s.isVerbatim(h.File, line, line) || s.held(h.File).Has(line, line))
			})
			place := Place{Path: h.Path}
			if len(hidden) > 0 && h.tier < redundant && hidden[len(hidden)-1]-hidden[0] < longestLead {
				place.Range = lines.Range{Start: hidden[0], End: hidden[len(hidden)-1]}
			}
			switch {
			case i >= named:
				rest = append(rest, h.Path)
			case h.tier == byChance:
				a.Embedded = append(a.Embedded, place)
			case h.Lines == nil:
				a.InPath = append(a.InPath, place)
			case len(hidden) == 0:
				a.AllShown = append(a.AllShown, place)
			case isResident:
				a.NotShown = append(a.NotShown, place)
			default:
				a.InSkipped = append(a.InSkipped, place)
			}
		}
		const folders = 8
		slices.Sort(rest)
		a.Counted = fold(rest, folders, false)
		report = append(report, a)
	}
	return report
}
