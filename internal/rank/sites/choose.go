package sites

import (
	"cmp"
	"slices"

	"resident/internal/base/lines"
)

// An Excerpt is some lines of a request's file, and the share of the feature's files that they are expected to add.
type Excerpt struct {
	File int
	lines.Range
	Gain float32
}

// Prices say what showing lines costs, in tokens.
type Prices struct {
	Lines func(file int, r lines.Range) int
	// Path is paid once for a file, and Label once for each run of lines.
	Path  func(file int) int
	Label int
}

// excerptLines is the least that is shown in one place: enough to edit from.
const excerptLines = 10

// SitesPerFile is how many places a file that is edited typically has.
var SitesPerFile = float32(1)

// A choice is what has been taken of one file so far.
type choice struct {
	*Ranked
	taken       []bool
	takenChance float32
}

func newChoice(f *Ranked) *choice { return &choice{Ranked: f, taken: make([]bool, len(f.Chunks))} }

// gain is what some more of a file's chance is worth. The first place in a file is worth most,
// since an agent that has one can find the others.
func (c *choice) gain(chance float32) float32 {
	missed := func(taken float32) float32 { return exp(-SitesPerFile * taken / c.Chance) }
	return c.Chance * (missed(c.takenChance) - missed(c.takenChance+chance))
}

func (c *choice) take(r lines.Range) {
	for i, chunk := range c.Chunks {
		if !c.taken[i] && r.Start <= chunk.Start && chunk.End <= r.End {
			c.taken[i], c.takenChance = true, c.takenChance+chunk.Chance
		}
	}
}

// A step is an excerpt with its cost.
type step struct {
	Excerpt
	tokens int
}

func (s step) isBetter(other step) bool {
	return s.Gain*float32(other.tokens) > other.Gain*float32(s.tokens)
}

// next returns the run of chunks that gains most for each token: a new excerpt, or more of one that is taken.
func (c *choice) next(prices Prices) step {
	best, whole := step{tokens: 1}, len(c.Chunks)-1
	for first := range c.Chunks {
		var chance float32
		for last := first; last <= whole && !c.taken[last]; last++ {
			chance += c.Chunks[last].Chance
			r := lines.Range{Start: c.Chunks[first].Start, End: c.Chunks[last].End}
			adjoins := first > 0 && c.taken[first-1] || last < whole && c.taken[last+1]
			if !adjoins && r.End-r.Start+1 < excerptLines && (first > 0 || last < whole) {
				continue
			}
			s := step{Excerpt{c.File, r, c.gain(chance)}, prices.Lines(c.File, r)}
			if !adjoins {
				s.tokens += prices.Label
			}
			if c.takenChance == 0 {
				s.tokens += prices.Path(c.File)
			}
			if s.isBetter(best) {
				best = s
			}
			if r.End-r.Start+1 >= excerptLines {
				break
			}
		}
	}
	return best
}

// Excerpts yields the lines to show with their cost, in the order of their gain for each token.
// One may adjoin an earlier one, and is then shorter.
func (r *Ranking) Excerpts(prices Prices) func(yield func(Excerpt, int) bool) {
	return func(yield func(Excerpt, int) bool) {
		var choices []*choice
		var steps []step
		for i := range r.Files {
			if r.Files[i].Chunks != nil {
				c := newChoice(&r.Files[i])
				choices, steps = append(choices, c), append(steps, c.next(prices))
			}
		}
		for len(steps) > 0 {
			best := 0
			for i, s := range steps {
				if s.isBetter(steps[best]) {
					best = i
				}
			}
			if s := steps[best]; s.Gain == 0 || !yield(s.Excerpt, s.tokens) {
				return
			}
			choices[best].take(steps[best].Range)
			steps[best] = choices[best].next(prices)
		}
	}
}

// Leads returns the runs of at most longest lines that gain most beside those that are shown, best first.
// A file that was not read is one lead, if it is short enough.
func (r *Ranking) Leads(files []File, longest int, isShown func(file int, r lines.Range) bool) (leads []Excerpt) {
	const considered, perFile = 3 * readFiles, 3
	for i := range r.Files[:min(len(r.Files), considered)] {
		c := newChoice(&r.Files[i])
		if whole := (lines.Range{Start: 1, End: files[c.File].Lines.Count()}); c.Chunks == nil {
			if whole.End <= longest && !isShown(c.File, whole) {
				leads = append(leads, Excerpt{c.File, whole, c.gain(c.Chance)})
			}
			continue
		}
		for n, chunk := range c.Chunks {
			if isShown(c.File, chunk.Range) {
				c.taken[n], c.takenChance = true, c.takenChance+chunk.Chance
			}
		}
		for range perFile {
			if lead := c.lead(longest); lead.Gain > 0 {
				leads = append(leads, lead)
				c.take(lead.Range)
			}
		}
	}
	slices.SortStableFunc(leads, func(a, b Excerpt) int { return cmp.Compare(b.Gain, a.Gain) })
	return leads
}

// lead returns the run of at most longest lines that has most of the chance that is left.
func (c *choice) lead(longest int) Excerpt {
	var best lines.Range
	var most, sum float64
	left := func(i int) float64 { return float64(c.Chunks[i].Chance * flag(!c.taken[i])) }
	first := 0
	for last, chunk := range c.Chunks {
		for sum += left(last); first < last && (chunk.End-c.Chunks[first].Start >= longest || c.taken[first]); first++ {
			sum -= left(first)
		}
		if sum > most && !c.taken[last] {
			most, best = sum, lines.Range{Start: c.Chunks[first].Start, End: chunk.End}
		}
	}
	return Excerpt{c.File, best, c.gain(float32(most))}
}
