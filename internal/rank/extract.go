package rank

import (
	"math"
	"math/bits"

	"resident/internal/base/memory"
	"resident/internal/base/parallel"
	"resident/internal/parse/filetype"
	"resident/internal/rank/intent"
	"resident/internal/rank/network"
	"resident/internal/rank/terms"
)

// Features holds the features of every passage of a tree for one intent.
type Features struct {
	query *query
	files []file
	// rarity is each query term's inverse document frequency among segments.
	rarity []float32
	// known is the share of the title's words that the tree holds at all.
	known float64
	// holders counts the files that hold a term, and definers the segments that
	// define it. naming counts the sub-words of defined names.
	holders, definers, naming counts
	// rarities holds rarityOf for each number of holders.
	rarities []float32
	segments int
	topics   *topics
}

// A file is a File with its features.
type file struct {
	File
	row         fileRow
	segmentRows []segmentRow
	passageRows []passageRow
	// firstPass is each segment's score from its own words, before links are followed.
	firstPass []float32
}

func (f *file) textOf(passage int32) string {
	p := &f.Passages[passage]
	return f.Text[p.Offset:][:p.Bytes]
}

// Extract computes the features for an intent.
func Extract(in *intent.Intent, files []File) *Features { return extract(newQuery(in, files), files) }

func extract(q *query, files []File) *Features {
	e := &Features{query: q, files: make([]file, len(files))}
	passages := 0
	for _, f := range files {
		e.segments += len(f.Segments)
		passages += len(f.Passages)
	}
	segmentRows, passageRows := make([]segmentRow, e.segments), make([]passageRow, passages)
	firstPass := make([]float32, e.segments)
	memory.Touch(segmentRows)
	memory.Touch(passageRows)
	for i, f := range files {
		n, m := len(f.Segments), len(f.Passages)
		e.files[i] = file{File: f, segmentRows: segmentRows[:n], passageRows: passageRows[:m], firstPass: firstPass[:n]}
		segmentRows, passageRows, firstPass = segmentRows[n:], passageRows[m:], firstPass[n:]
	}
	e.count()
	e.matchWords()
	e.matchTopics()
	e.matchNames()
	e.matchPlaces()
	e.describe()
	e.matchPhrases(e.order())
	e.followLinks(e.order())
	return e
}

// eachFile runs work on every core. Work writes only to what belongs to its
// own file, so the result does not depend on the order.
func (e *Features) eachFile(work func(i int, f *file)) {
	parallel.Batches(len(e.files), func(i int) { work(i, &e.files[i]) })
}

// Row returns the features of one passage of one file.
func (e *Features) Row(file, passage int) (row [FeatureCount]float32) {
	f := &e.files[file]
	copy(row[:], network.Values(&f.row))
	copy(row[firstOfSegment:], network.Values(&f.segmentRows[f.Passages[passage].Segment]))
	copy(row[firstOfPassage:], network.Values(&f.passageRows[passage]))
	return row
}

// Promise returns a rough score for a passage that owes nothing to any model.
func (e *Features) Promise(file, passage int) float32 {
	f := &e.files[file]
	segment := f.Passages[passage].Segment
	row := &f.segmentRows[segment]
	score := f.firstPass[segment] + 0.2*(f.row.best+f.passageRows[passage].words+row.called+row.calledByTests+row.neighbour)
	if !e.isWanted(f) && f.Role != filetype.Source {
		score /= 2
	}
	return score
}

// counts tallies terms in a table without keys. A collision adds a little
// noise, always the same, and spares a map of every term on every call.
type counts []uint16

func newCounts(n int) counts {
	c := make(counts, 4<<bits.Len(uint(n)))
	memory.Touch(c)
	return c
}

func (c counts) add(t terms.Term) {
	if slot := &c[int(t)&(len(c)-1)]; *slot < math.MaxUint16 {
		*slot++
	}
}

func (c counts) of(t terms.Term) float32 { return float32(c[int(t)&(len(c)-1)]) }

func (e *Features) count() {
	// About one in four of the files' terms is distinct. The floor keeps
	// collisions out of small trees, where one would show.
	const floor = 1 << 14
	held, defined := 0, 0
	for i := range e.files {
		held += len(e.files[i].Terms)
		defined += len(e.files[i].Names)
	}
	e.holders, e.definers, e.naming = newCounts(floor+held/4), newCounts(floor+2*defined), newCounts(floor+defined/2)
	tallies := []func(*file){e.countHolders, e.countDefiners}
	parallel.Do(len(tallies), func(n int) {
		for i := range e.files {
			tallies[n](&e.files[i])
		}
	})
	files := float32(len(e.files))
	e.rarities = make([]float32, len(e.files)+1)
	for holders := range e.rarities {
		e.rarities[holders] = log1p(files/float32(holders+1)) / log1p(files)
	}
}

func (e *Features) countHolders(f *file) {
	for _, t := range f.Terms {
		e.holders.add(t)
	}
}

func (e *Features) countDefiners(f *file) {
	if f.Role != filetype.Source {
		return
	}
	for _, n := range f.Names {
		e.definers.add(n.Key)
		for _, part := range f.partsOf(n) {
			e.naming.add(part)
		}
	}
}

// rarityOf is a term's inverse document frequency among files, from 0 to 1.
func (e *Features) rarityOf(t terms.Term) float32 {
	return e.rarities[min(int(e.holders.of(t)), len(e.files))] // collisions can add holders
}

// uniqueness falls as more segments define a name, since a use could mean any of them.
func (e *Features) uniqueness(key terms.Term) float32 {
	definers := e.definers.of(key)
	if definers <= 1 {
		return 1
	}
	return 1 / float32(math.Sqrt(float64(definers)))
}
