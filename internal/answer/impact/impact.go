// Package impact ranks the lines that a change has not touched by the chance that they need an edit too.
//
// A line is likely if it holds rare words of the change, if its neighbours do,
// and if its file does. That one rule finds uses, overrides, tests and twins.
package impact

import (
	"cmp"
	"context"
	"math"
	"path"
	"slices"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/base/parallel"
	"resident/internal/parse/filetype"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
)

// A File is a resident file, with the judge's word on it.
type File struct {
	*snapshot.Analysed
	// Share is its part of the judge's answer, from 0 to 1.
	Share float64
}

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
func Rank(ctx context.Context, c *change.Change, files []File) ([]Site, error) {
	r := &ranking{clues: cluesOf(c), files: files, changed: map[string]*change.File{}, hits: make([][]hit, len(files))}
	for _, f := range c.Files {
		r.changed[f.Path] = f
	}
	if err := parallel.Each(ctx, len(files), nil, func(i int) error { r.hits[i] = r.scan(files[i]); return nil }); err != nil {
		return nil, err
	}
	r.weighClues()
	byFile := make([][]Site, len(files))
	err := parallel.Each(ctx, len(files), nil, func(i int) error { byFile[i] = r.sites(i); return nil })
	sites := slices.Concat(byFile...)
	slices.SortStableFunc(sites, func(a, b Site) int { return cmp.Compare(b.Probability, a.Probability) })
	return sites, err
}

type ranking struct {
	clues   clues
	files   []File
	changed map[string]*change.File
	hits    [][]hit // by file, in line order
	// total is the weight of all hits. The more a change reaches, the less likely each line is.
	total float64
}

// isChanged marks a file's lines that the change itself has.
func (r *ranking) isChanged(f File) []bool {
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

func (r *ranking) scan(f File) (hits []hit) {
	const longest = 400 // bytes; a longer line is data, and would hold clues by chance
	isChanged := r.isChanged(f)
	for line := 1; line <= f.Lines.Count(); line++ {
		text, first := f.Lines.Line(line), len(hits)
		if isChanged[line] || len(text) > longest {
			continue
		}
		eachKey(text, func(key uint64, _ trait, word string) {
			if c := r.clues[key]; c != nil && !slices.ContainsFunc(hits[first:], func(h hit) bool { return h.clue == c }) {
				hits = append(hits, hit{line, c, word})
			}
		})
	}
	return hits
}

func (r *ranking) weighClues() {
	lastFile := map[*clue]int{}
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
			if lastFile[h.clue] != i+1 {
				lastFile[h.clue], h.files = i+1, h.files+1
			}
		}
	}
	for _, c := range r.clues {
		c.weight = math.Exp(dot(clueWeights[:], c.features()))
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
	above, below := make([]float64, count+2), make([]float64, count+2)
	for line := 1; line <= count; line++ {
		above[line] = decay * (above[line-1] + own[line-1])
		below[count+1-line] = decay * (below[count+2-line] + own[count+2-line])
	}
	named, namedInFile := make([]float64, count+1), 0.0
	for _, d := range r.definitions(file) {
		namedInFile += d.weight * d.reach()
		for line := d.Start; line <= d.End; line++ {
			named[line] += d.weight * d.reach()
		}
	}
	ofFile := dot(fileWeights[:], r.fileFeatures(f, inFile, namedInFile)) + math.Log(r.prior(f))
	inFunction := make([]float64, count+1) // by the function's first line
	isChanged, facts := r.isChanged(f), r.lineFacts(f)
	for line := 1; line <= count; line++ {
		inFunction[facts.function[line]] += own[line]
	}
	inFunction[0] = 0
	for line := 1; line <= count; line++ {
		if isChanged[line] || f.Lines.IsBlank(line) {
			continue
		}
		logit := ofFile + dot(lineWeights[:], facts.features(line, own[line], above[line], below[line], inFunction[facts.function[line]], named[line]))
		if p := 1 / (1 + math.Exp(-logit)); p >= leastProbability {
			sites = append(sites, Site{file, line, p, strongest[line].why()})
		}
	}
	return sites
}

// prior scales a file's odds for what the model was not fitted to.
func (r *ranking) prior(f File) float64 {
	switch role := f.Index.Role; {
	case role == filetype.History:
		return 0.01 // what a change log says stays true
	case r.changed[f.Path] != nil:
		return 0.1 // its every line is like the change, and its author has been there
	case role == filetype.Docs || role == filetype.Example || role == filetype.Config:
		return 0.3
	}
	if c := r.clues[keyOf(stemOf(f.Path))]; c != nil && c.traits[onAddedLine] {
		return 3 // the change imports it, and may want a name that is not there yet
	}
	return 1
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

// nearness reports whether a changed file has the same language, folder or name but for its extension.
func (r *ranking) nearness(f File) (language, folder, stem bool) {
	for name, changed := range r.changed {
		language = language || path.Ext(name) == path.Ext(f.Path) || changed.Tree != nil && changed.Tree.Language == f.Language
		folder = folder || path.Dir(name) == path.Dir(f.Path)
		stem = stem || name != f.Path && stemOf(name) == stemOf(f.Path)
	}
	return language, folder, stem
}
