package impact

import (
	"math"
	"path"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/parse/filetype"
	"resident/internal/project/imports"
	"resident/internal/snapshot"
	"resident/segment"
)

// A line's odds are a product of the factors and powers in this file. They are round numbers, not
// a fitted model, so there is nothing to train: change one and run "resident bench --unfinished".

// traitFactors say how many times more a clue tells for each trait that it has.
var traitFactors = [traitCount]float64{
	removedName:   5, // Its uses cannot stay.
	newSignature:  3,
	addedName:     3,
	editedName:    2,
	ownerName:     6, // Whoever uses the type or module gets the change.
	siblingName:   6,
	definedName:   0.6, // It is in the changed file for a reason of its own.
	onRemovedLine: 6,   // What was replaced here is likely to be replaced elsewhere.
	onAddedLine:   0.5,
	onNearLine:    0.75,
	vanished:      4,
	fresh:         2,
	compoundWord:  12, // A plain word is shared by chance.
	wordPair:      1,
	wholeLine:     3,
	wordPart:      3,
}

// weigh sets a clue's weight, which grows with the changed lines that hold it and falls with the others.
func (c *clue) weigh() {
	const changedPower, commonPower = 0.75, 1.4
	c.weight = math.Pow(float64(1+c.changed), changedPower) / math.Pow(float64(1+c.lines), commonPower)
	for t, has := range c.traits {
		if has {
			c.weight *= traitFactors[t]
		}
	}
}

// leastWeight stands for no clue, so that the other factors still count.
const leastWeight = 0.0015

// The factors of a file.
const (
	// baseOdds scales the odds, so that a threshold means about the same for every change.
	baseOdds = 6.0
	// The more a change reaches, and the longer a file is, the less likely is each line.
	fileCluesPower, allCluesPower, lengthPower = 0.55, -1.2, -0.4

	sameLanguage, sameFolder = 5.0, 1.7
	// sameStem is for a header beside its source, or a template beside its component.
	sameStem = 2.0
	// A file that the change imports may lack a name that it wants.
	importedByChange = 6.0
	// alwaysTogether is for a file that changed in every past commit of a changed one.
	alwaysTogether = 3.0

	// Each line of a changed file is like the change, and its author has been there.
	alreadyChanged = 0.05
	notCode        = 0.1
	// What a change log says stays true.
	changeLog = 0.01
)

// fileOdds is the part of the odds that a file's lines share. weight is that of its clues.
func (r *ranking) fileOdds(f *snapshot.Analysed, weight float64) float64 {
	odds := baseOdds * math.Pow(leastWeight+weight, fileCluesPower) * math.Pow(leastWeight+r.total, allCluesPower) *
		math.Pow(float64(f.Lines.Count()), lengthPower) * (1 + alwaysTogether*r.together[f.Path])
	stem, role := r.clues[keyOf(stemOf(f.Path))], f.Index.Role
	odds *= when(r.languages[f.Language], sameLanguage) * when(r.folders[path.Dir(f.Path)], sameFolder)
	switch {
	case role == filetype.History:
		return odds * changeLog
	case r.changed[f.Path] != nil:
		return odds * alreadyChanged
	case role == filetype.Docs || role == filetype.Example || role == filetype.Config:
		return odds * notCode
	}
	return odds * when(r.stems[stemOf(f.Path)], sameStem) *
		when(stem != nil && stem.traits[onAddedLine], importedByChange)
}

// evidence is the weight of the clues that bear on a line.
type evidence struct {
	// own are on the line, and above on those before it, less by decay for each line between.
	own, above float64
	// function are in its function, and named are the names of the definitions that it is in.
	function, named float64
}

const decay = 0.7

const ownPower, abovePower, functionPower, namedPower = 0.5, 0.15, 0.07, 0.1

func (e evidence) odds() float64 {
	log := func(weight float64) float64 { return math.Log(leastWeight + weight) }
	return math.Exp(ownPower*log(e.own) + abovePower*log(e.above) + functionPower*log(e.function) +
		namedPower*log(e.named))
}

// The factors of a line's shape. Most new lines go after an import, or after the end of a block or a paragraph.
const (
	importLine, closingLine, endOfDefinition, endOfParagraph = 3.0, 2.5, 1.7, 1.7
	definingLine, commentLine                                = 0.7, 0.6
)

// shapes are what a file's outline says of its lines.
type shapes struct {
	text   lines.Text
	header *imports.Header
	// function is the first line of the function that a line is in, or 0.
	function []int
	// defines marks the lines on which a name is defined, and ends those on which a definition ends.
	defines, ends []bool
}

func shapesOf(f *snapshot.Analysed) shapes {
	n := f.Lines.Count() + 1
	s := shapes{f.Lines, imports.Read(f.File), make([]int, n), make([]bool, n), make([]bool, n)}
	for _, d := range f.Definitions() {
		s.defines[d.Line], s.ends[d.End] = true, true
		for line := d.Line; line <= d.End && d.Kind == segment.Function; line++ {
			s.function[line] = d.Line
		}
	}
	return s
}

// odds takes a line that is not blank.
func (s shapes) odds(line int) float64 {
	text := strings.TrimSpace(s.text.Line(line))
	isComment := text[0] == '*' || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*") ||
		strings.HasPrefix(text, "# ")
	return when(s.header.Holds(line), importLine) * when(len(text) <= len("end"), closingLine) *
		when(s.ends[line], endOfDefinition) * when(line == s.text.Count() || s.text.IsBlank(line+1), endOfParagraph) *
		when(s.defines[line], definingLine) * when(isComment, commentLine)
}

func when(applies bool, factor float64) float64 {
	if applies {
		return factor
	}
	return 1
}
