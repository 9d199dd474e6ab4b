package impact

import (
	"math"
	"strings"

	"resident/internal/project/imports"
	"resident/segment"
)

// The weights are those of a logistic model, fitted to half-finished changes.
// docs/benchmarks.md has the method.
var (
	clueWeights = [...]float64{
		removedName:   1.67,
		newSignature:  1.14,
		addedName:     1.17,
		editedName:    0.76,
		ownerName:     1.79,
		siblingName:   1.86,
		definedName:   -0.47,
		onRemovedLine: 1.76,
		onAddedLine:   -0.76,
		onNearLine:    -0.31,
		altered:       0.14,
		vanished:      0.70,
		fresh:         0.57,
		compoundWord:  2.44,
		wordPair:      -0.15,
		wholeLine:     1.23,
		wordPart:      1.18,
		traitCount:    0.77, -1.41, 0.05, 0.30, // the rest of [clue.features]
	}
	fileWeights = [...]float64{0.56, -1.20, -0.03, -0.00, -0.41, 0.71, 0.53, 0.75, 2.98}
	lineWeights = [...]float64{0.62, 0.13, 0.02, 0.07, 0.07, -0.35, 0.54, -0.55, 1.14, 0.97, 0.56}
)

// decay is how much of a line's weight reaches the next.
const decay = 0.7

// floor keeps the logarithm of no weight finite.
const floor = 0.002

func (c *clue) features() []float64 {
	features := make([]float64, traitCount, len(clueWeights))
	for t, has := range c.traits {
		features[t] = number(has)
	}
	return append(features, math.Log1p(float64(c.changed)), math.Log1p(float64(c.lines)), math.Log1p(float64(c.files)), 1)
}

func (r *ranking) fileFeatures(f File, weight, named float64) []float64 {
	const leastShare = 1e-4
	language, folder, stem := r.nearness(f)
	return []float64{math.Log(floor + weight), math.Log(floor + r.total), math.Log(floor + named), math.Log(leastShare + f.Share), math.Log(float64(f.Lines.Count())),
		number(language), number(folder), number(stem), 1}
}

// lineFacts are what a file's outline says of its lines.
type lineFacts struct {
	File
	// function is the first line of the function that a line is in, or 0.
	function []int
	// defines marks the lines on which a name is defined, and ends those on which a definition ends.
	defines, ends []bool
}

func (*ranking) lineFacts(f File) lineFacts {
	count := f.Lines.Count()
	facts := lineFacts{File: f, function: make([]int, count+1), defines: make([]bool, count+1), ends: make([]bool, count+1)}
	for _, d := range f.Definitions() {
		facts.defines[d.Line], facts.ends[d.End] = true, true
		for line := d.Line; line <= d.End && d.Kind == segment.Function; line++ {
			facts.function[line] = d.Line
		}
	}
	return facts
}

func (f lineFacts) features(line int, own, above, below, inFunction, named float64) []float64 {
	text := strings.TrimSpace(f.Lines.Line(line))
	isImport := imports.Read(f.File.File).Holds(line)
	isComment := !isImport && (strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*") || text[0] == '*' || strings.HasPrefix(text, "# "))
	beforeBlank := line == f.Lines.Count() || f.Lines.IsBlank(line+1)
	return []float64{math.Log(floor + own), math.Log(floor + above), math.Log(floor + below), math.Log(floor + inFunction), math.Log(floor + named),
		number(f.defines[line]), number(f.ends[line]), number(isComment), number(isImport), number(len(text) <= 3), number(beforeBlank)}
}

func number(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func dot(weights, features []float64) (sum float64) {
	for i, w := range weights {
		sum += w * features[i]
	}
	return sum
}
