// Package impact ranks the lines that a change has not touched by the chance that they need an edit too.
//
// A line is likely if it holds rare words of the change, if its neighbours do,
// and if its file does. That one rule finds uses, overrides, tests and twins.
package impact

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/base/parallel"
	"resident/internal/parse/filetype"
	"resident/internal/project/history"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
	"resident/segment"
)

// A Site is a line that the change may affect.
type Site struct {
	// File counts from 0 in the files that were ranked.
	File, Line  int
	Probability float64
	Why         string
}

// A hit is a clue on a line.
type hit struct {
	line int
	*clue
	word string
}

// leastProbability is far below what any budget reaches.
const leastProbability = 0.0002

// Rank returns the sites in some files, likeliest first.
func Rank(ctx context.Context, c *change.Change, files []*snapshot.Analysed, past *history.History) ([]Site, error) {
	r := newRanking(c, files, past)
	err := parallel.Each(ctx, len(files), nil, func(i int) error { r.hits[i] = r.scan(files[i]); return nil })
	if err != nil {
		return nil, err
	}
	r.weighClues()
	byFile := make([][]Site, len(files))
	err = parallel.Each(ctx, len(files), nil, func(i int) error { byFile[i] = r.sites(i); return nil })
	sites := slices.Concat(byFile...)
	slices.SortStableFunc(sites, func(a, b Site) int { return cmp.Compare(b.Probability, a.Probability) })
	return sites, err
}

type ranking struct {
	clues   clues
	files   []*snapshot.Analysed
	changed map[string]*change.File
	// These are the changed files'.
	languages, folders, stems map[string]bool
	// together is, for each file, the largest share of a changed file's commits that it was in too.
	together map[string]float64

	hits [][]hit // by file, in line order
	// total is the weight of all hits.
	total float64
}

func newRanking(c *change.Change, files []*snapshot.Analysed, past *history.History) *ranking {
	r := &ranking{
		clues: cluesOf(c), files: files, hits: make([][]hit, len(files)), changed: map[string]*change.File{},
		languages: map[string]bool{}, folders: map[string]bool{}, stems: map[string]bool{},
		together: map[string]float64{},
	}
	for _, f := range c.Files {
		r.changed[f.Path], r.folders[path.Dir(f.Path)], r.stems[stemOf(f.Path)] = f, true, true
		r.languages[segment.Language(f.Path, f.Now.Lines.String())] = true
		const doubt = 2 // commits, so that one in common proves little
		commits, shared := past.Touching(f.Path), map[string]int{}
		for _, i := range commits {
			for _, other := range past.Commits[i].Files {
				shared[other.Path]++
				r.together[other.Path] = max(r.together[other.Path],
					float64(shared[other.Path])/float64(len(commits)+doubt))
			}
		}
	}
	return r
}

// isChanged marks a file's lines that the change itself has.
func (r *ranking) isChanged(f *snapshot.Analysed) []bool {
	marks := make([]bool, f.Lines.Count()+1)
	if changed := r.changed[f.Path]; changed != nil && changed.Tree != nil {
		for _, h := range changed.Hunks {
			for line := changed.InTree(h).Start; line <= changed.InTree(h).End; line++ {
				marks[line] = true
			}
		}
	}
	return marks
}

func (r *ranking) scan(f *snapshot.Analysed) (hits []hit) {
	const longest = 400 // bytes; a longer line is data, and would hold clues by chance
	isChanged := r.isChanged(f)
	for line := 1; line <= f.Lines.Count(); line++ {
		text, first := f.Lines.Line(line), len(hits)
		if isChanged[line] || len(text) > longest {
			continue
		}
		eachKey(text, func(key uint64, _ trait, word string) {
			if c := r.clues[key]; c != nil && !slices.ContainsFunc(hits[first:], func(h hit) bool {
				return h.clue == c
			}) {
				hits = append(hits, hit{line, c, word})
			}
		})
	}
	return hits
}

func (r *ranking) weighClues() {
	for i, hits := range r.hits {
		// A name that the tests use a hundred times is no less telling in the source.
		if role := r.files[i].Index.Role; role != filetype.Source {
			continue
		}
		for _, d := range r.definitions(i) {
			d.definitions++
		}
		for _, h := range hits {
			h.lines++
		}
	}
	for _, c := range r.clues {
		c.weigh()
	}
	for i, hits := range r.hits {
		for _, h := range hits {
			if r.files[i].Index.Role == filetype.Source {
				r.total += h.weight
			}
		}
	}
}

// A defined is a definition that a clue names.
type defined struct {
	lines.Range
	*clue
}

// reach undoes the discount on a common name, whose definition is no less likely for its many uses.
func (d defined) reach() float64 { return float64(1+d.lines) / float64(max(1, d.definitions)) }

func (r *ranking) definitions(file int) (found []defined) {
	const longest = 60 // lines; of a longer one, such as a class, the opening stands for it
	if r.hits[file] == nil {
		return nil
	}
	for _, d := range r.files[file].Definitions() {
		if c := r.clues[keyOf(d.Name)]; c != nil {
			found = append(found, defined{lines.Range{Start: d.Line, End: min(d.End, d.Line+longest)}, c})
		}
	}
	return found
}

// sites scores the lines of one file.
func (r *ranking) sites(file int) (sites []Site) {
	f, hits := r.files[file], r.hits[file]
	if hits == nil {
		return nil
	}
	count := f.Lines.Count()
	own, strongest := make([]float64, count+2), make([]hit, count+2)
	inFile, seen := 0.0, map[*clue]bool{}
	for _, h := range hits {
		own[h.line] += h.weight
		if best := strongest[h.line]; best.clue == nil || h.weight > best.weight {
			strongest[h.line] = h
		}
		if !seen[h.clue] {
			seen[h.clue], inFile = true, inFile+h.weight
		}
	}
	named := make([]float64, count+1)
	for _, d := range r.definitions(file) {
		for line := d.Start; line <= d.End; line++ {
			named[line] += d.weight * d.reach()
		}
	}
	ofFile, isChanged, shapes := r.fileOdds(f, inFile), r.isChanged(f), shapesOf(f)
	inFunction := make([]float64, count+1) // by the function's first line
	for line := 1; line <= count; line++ {
		inFunction[shapes.function[line]] += own[line]
	}
	inFunction[0] = 0
	for line, above := 1, 0.0; line <= count; line++ {
		if above = decay * (above + own[line-1]); isChanged[line] || f.Lines.IsBlank(line) {
			continue
		}
		odds := ofFile * shapes.odds(line) * evidence{own[line], above, inFunction[shapes.function[line]],
			named[line]}.odds()
		if p := odds / (1 + odds); p >= leastProbability {
			sites = append(sites, Site{file, line, p, strongest[line].why()})
		}
	}
	return sites
}

func (h hit) why() string {
	switch {
	case h.clue == nil:
		return "it is beside lines that the change may affect"
	case h.word == "":
		return "it is like a line of the change"
	case h.traits[removedName] || h.traits[vanished]:
		return "it holds " + h.word + ", which the change took out"
	}
	return "it shares " + h.word + " with the change"
}

func stemOf(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
