package sites

import (
	"cmp"
	"iter"
	"slices"

	"resident/internal/base/lines"
	"resident/internal/base/parallel"
)

// An Excerpt is some lines of a request's file, and the share of the feature's files that they are expected to add.
type Excerpt struct {
	File int
	lines.Range
	Gain float32
	// Tokens is what showing it costs, and is 0 for a lead.
	Tokens int
}

// Prices say what showing lines costs, in tokens. They are asked about several files at once.
type Prices struct {
	Lines func(file int, r lines.Range) int
	// Path is paid once for a file, and Label once for each run of lines.
	Path  func(file int) int
	Label int
}

// excerptLines is the least that is shown in one place: enough to edit from.
const excerptLines = 10

// A choice is what has been taken of one file so far.
type choice struct {
	*Ranked
	taken       []bool
	takenChance float32
	// missed is the share of the file's worth that the chunks taken leave.
	missed float32
}

func newChoice(f *Ranked) *choice {
	return &choice{Ranked: f, taken: make([]bool, len(f.Chunks)), missed: 1}
}

// gain is what some more of a file's chance is worth. The first place in a file is worth most, since an agent
// that has one can find the others: the last is worth about a third as much.
func (c *choice) gain(chance float32) float32 {
	return c.Chance * (c.missed - exp(-(c.takenChance+chance)/c.Chance))
}

func (c *choice) take(r lines.Range) {
	c.takeIf(func(chunk lines.Range) bool { return r.Start <= chunk.Start && chunk.End <= r.End })
}

func (c *choice) takeIf(isTaken func(chunk lines.Range) bool) {
	for i, chunk := range c.Chunks {
		if !c.taken[i] && isTaken(chunk.Range) {
			c.taken[i], c.takenChance = true, c.takenChance+chunk.Chance
		}
	}
	c.missed = exp(-c.takenChance / c.Chance)
}

func (e Excerpt) isBetter(other Excerpt) bool {
	return e.Gain*float32(other.Tokens) > other.Gain*float32(e.Tokens)
}

// next returns the run of chunks that gains most for each token: a new excerpt, or more of one that is taken.
func (c *choice) next(prices Prices) Excerpt {
	best, whole := Excerpt{Tokens: 1}, len(c.Chunks)-1
	for first := range c.Chunks {
		var chance float32
		for last := first; last <= whole && !c.taken[last]; last++ {
			chance += c.Chunks[last].Chance
			r := lines.Range{Start: c.Chunks[first].Start, End: c.Chunks[last].End}
			adjoins := first > 0 && c.taken[first-1] || last < whole && c.taken[last+1]
			if !adjoins && r.End-r.Start+1 < excerptLines && (first > 0 || last < whole) {
				continue
			}
			e := Excerpt{c.File, r, c.gain(chance), prices.Lines(c.File, r)}
			if !adjoins {
				e.Tokens += prices.Label
			}
			if c.takenChance == 0 {
				e.Tokens += prices.Path(c.File)
			}
			if e.isBetter(best) {
				best = e
			}
			if r.End-r.Start+1 >= excerptLines {
				break
			}
		}
	}
	return best
}

// Excerpts yields the lines to show, in the order of their gain for each token.
// One may adjoin an earlier one, and is then shorter.
func (r *Ranking) Excerpts(prices Prices) iter.Seq[Excerpt] {
	return func(yield func(Excerpt) bool) {
		var choices []*choice
		for i := range r.Files {
			if r.Files[i].Chunks != nil {
				choices = append(choices, newChoice(&r.Files[i]))
			}
		}
		offers := make([]Excerpt, len(choices))
		parallel.Do(len(choices), func(i int) { offers[i] = choices[i].next(prices) })
		for len(offers) > 0 {
			best := 0
			for i, e := range offers {
				if e.isBetter(offers[best]) {
					best = i
				}
			}
			if offers[best].Gain == 0 || !yield(offers[best]) {
				return
			}
			choices[best].take(offers[best].Range)
			offers[best] = choices[best].next(prices)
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
				leads = append(leads, Excerpt{c.File, whole, c.gain(c.Chance), 0})
			}
			continue
		}
		c.takeIf(func(chunk lines.Range) bool { return isShown(c.File, chunk) })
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
	return Excerpt{c.File, best, c.gain(float32(most)), 0}
}
