package plan

import (
	"cmp"
	"slices"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/format"
	"resident/internal/snapshot"
	"resident/segment"
)

const (
	// leastLead is the probability below which even a lead does not pay.
	leastLead = 0.0003
	// longestLead is about what an agent will page on a guess, in lines.
	longestLead = 140
)

// A lead is lines of one segment that are not shown.
type lead struct {
	file int
	lines.Range
	probability float64
}

// leads returns the likeliest definitions that are not shown, as far as room
// allows. Those that the agent holds take their room too, but are only counted.
func (s *selection) leads(room int) (places []Place, held int) {
	all := s.unshown()
	slices.SortStableFunc(all, func(a, b lead) int { return cmp.Compare(b.probability, a.probability) })
	listed := map[int]bool{}
	for _, l := range all {
		place := s.place(l.file, l.Range)
		room -= format.EntryTokens(format.Place(place.Range, place.Name))
		if !listed[l.file] {
			room, listed[l.file] = room-s.pathTokens(l.file), true
		}
		switch {
		case room < 0 || l.probability < leastLead:
			return places, held
		case slices.Contains(s.held(l.file).Leads, place.Range):
			held++
		default:
			places = append(places, place)
		}
	}
	return places, held
}

// unshown gathers the candidates that were left out into leads, one for each
// segment unless it is long or a part of it is shown.
func (s *selection) unshown() []lead {
	const considered = 1000 // candidates, which is far more than there is room for
	var rest []candidate
	for _, x := range s.candidates[:min(len(s.candidates), considered)] {
		seen := func(line int) bool {
			return s.isVerbatim(x.file, line, line) || s.has(x.file, line, line, compressedLine) || s.held(x.file).Has(line, line)
		}
		// Whole definitions are easier to page, so only a shown start or end of some length is cut off.
		const shortest = 4 // lines
		text, first, last := s.files[x.file].Lines, x.start, x.end
		for first <= last && (seen(first) || text.IsBlank(first)) {
			first++
		}
		for first <= last && (seen(last) || text.IsBlank(last)) {
			last--
		}
		if first > last {
			continue
		}
		if first-x.start >= shortest {
			x.start = first
		}
		if x.end-last >= shortest {
			x.end = last
		}
		rest = append(rest, x)
	}
	slices.SortFunc(rest, func(a, b candidate) int { return cmp.Or(a.file-b.file, a.start-b.start) })
	var all []lead
	for i, x := range rest {
		if i > 0 && rest[i-1].file == x.file && rest[i-1].segment == x.segment && rest[i-1].end+1 == x.start {
			if last := &all[len(all)-1]; x.end-last.Start < longestLead {
				last.End, last.probability = x.end, last.probability+x.probability
				continue
			}
		}
		all = append(all, lead{x.file, lines.Range{Start: x.start, End: min(x.end, x.start+longestLead-1)}, x.probability})
	}
	return all
}

// place names some lines after what they define or are a part of.
func (p *Planner) place(file int, r lines.Range) Place {
	f := p.files[file]
	for r.Start < r.End && f.Lines.IsBlank(r.Start) {
		r.Start++
	}
	for r.Start < r.End && f.Lines.IsBlank(r.End) {
		r.End--
	}
	return Place{Path: f.Path, Range: r, Name: nameOf(f, r)}
}

func nameOf(f *snapshot.Analysed, r lines.Range) string {
	// The definition that has most of the lines wins, and of two such the inner one.
	var best segment.Definition
	most, owners := 0, map[string]bool{}
	for _, d := range f.Definitions() {
		if d.Kind == segment.Function {
			owners[d.Parent] = true
		}
		shared := min(d.End, r.End) - max(d.Start, r.Start) + 1
		if shared > 0 && (shared > most || d.End <= best.End && 2*shared > most) {
			best, most = d, shared
		}
	}
	switch {
	case f.DefinitionCount > 0 && r.Start < f.Definitions()[0].Start && 2*(importsEnd(f)-r.Start+1) > r.End-r.Start:
		return "imports"
	case most == 0:
		return opening(f.Lines, r)
	case best.Parent != "" && len(owners) > 1:
		return best.Parent + "." + best.Name
	}
	return best.Name
}

// opening returns the first few words of some lines, which in prose are often a heading.
func opening(text lines.Text, r lines.Range) string {
	const mostWords, longestWord = 4, 30
	for line := r.Start; line <= r.End; line++ {
		words := strings.FieldsFunc(text.Line(line), isNotInWord)
		if words = slices.DeleteFunc(words, func(w string) bool { return len(w) > longestWord }); len(words) > 0 {
			return strings.Join(words[:min(len(words), mostWords)], " ")
		}
	}
	return "text"
}
