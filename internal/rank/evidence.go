package rank

import (
	"math"
	"math/bits"

	"resident/internal/base/parallel"
	"resident/internal/parse/filetype"
	"resident/internal/rank/terms"
)

// Evidence holds the features of every passage of a tree for one intent.
type Evidence struct {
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
}

// A file is a Doc with its features.
type file struct {
	*Doc
	row      fileRow
	segments []segmentRow
	parts    []passageRow
	// first is each segment's score from its own words, before links are followed.
	first []float32
}

// Gather computes the evidence for an intent.
func Gather(intent string, docs []*Doc) *Evidence {
	e := &Evidence{query: newQuery(intent), files: make([]file, len(docs))}
	passages := 0
	for _, d := range docs {
		e.segments += len(d.units)
		passages += len(d.passages)
	}
	segmentRows, passageRows := make([]segmentRow, e.segments), make([]passageRow, passages)
	first := make([]float32, e.segments)
	for i, d := range docs {
		n, m := len(d.units), len(d.passages)
		e.files[i] = file{Doc: d, segments: segmentRows[:n], parts: passageRows[:m], first: first[:n]}
		segmentRows, passageRows, first = segmentRows[n:], passageRows[m:], first[n:]
	}
	e.count()
	e.matchWords()
	e.matchNames()
	e.matchPlaces()
	e.describe()
	e.matchPhrases(e.order())
	e.followLinks(e.order())
	return e
}

// eachFile runs work on every core. Work writes only to what belongs to its
// own file, so the result does not depend on the order.
func (e *Evidence) eachFile(work func(i int, f *file)) {
	const batch = 16 // files, most of which take a microsecond
	parallel.Do((len(e.files)+batch-1)/batch, func(n int) {
		for i := n * batch; i < min(len(e.files), (n+1)*batch); i++ {
			work(i, &e.files[i])
		}
	})
}

// Row returns the features of one passage of one file.
func (e *Evidence) Row(file, passage int) (row [Features]float32) {
	f := &e.files[file]
	copy(row[:], f.row[:])
	copy(row[firstOfSegment:], f.segments[f.passages[passage].segment][:])
	copy(row[firstOfPassage:], f.parts[passage][:])
	return row
}

// counts tallies terms in a table without keys. A collision adds a little
// noise, always the same, and spares a map of every term on every call.
type counts []uint16

func newCounts(n int) counts { return make(counts, 4<<bits.Len(uint(n))) }

func (c counts) add(t terms.Term) {
	if slot := &c[int(t)&(len(c)-1)]; *slot < math.MaxUint16 {
		*slot++
	}
}

func (c counts) of(t terms.Term) float32 { return float32(c[int(t)&(len(c)-1)]) }

func (e *Evidence) count() {
	// About one in four of the files' terms is distinct. The floor keeps
	// collisions out of small trees, where one would show.
	const floor = 1 << 14
	held, defined := 0, 0
	for i := range e.files {
		held += len(e.files[i].terms)
		for j := range e.files[i].units {
			defined += len(e.files[i].units[j].defined)
		}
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

func (e *Evidence) countHolders(f *file) {
	for _, t := range f.terms {
		e.holders.add(t)
	}
}

func (e *Evidence) countDefiners(f *file) {
	if f.role != filetype.Source {
		return
	}
	for j := range f.units {
		for _, n := range f.units[j].defined {
			e.definers.add(n.key)
			for _, part := range n.parts {
				e.naming.add(part)
			}
		}
	}
}

// rarityOf is a term's inverse document frequency among files, from 0 to 1.
func (e *Evidence) rarityOf(t terms.Term) float32 {
	return e.rarities[min(int(e.holders.of(t)), len(e.files))] // collisions can add holders
}

// uniqueness falls as more segments define a name, since a use could mean any of them.
func (e *Evidence) uniqueness(key terms.Term) float32 {
	return 1 / float32(math.Sqrt(float64(max(1, e.definers.of(key)))))
}
