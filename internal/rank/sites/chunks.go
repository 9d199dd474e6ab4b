package sites

import (
	"resident/internal/base/parallel"
	"resident/segment"
)

// describeChunks fills in the features of every chunk of the likeliest files.
func (s *search) describeChunks() {
	s.traceSeeds()
	read := s.top(readFiles)
	s.read(read)
	parallel.Do(len(read), func(i int) {
		f := read[i]
		f.describeTies(s.trace)
		f.describeNeighbours()
		f.describeWhole()
		s.describeSyntax(f)
	})
}

func (f *file) describeTies(t *trace) {
	byName := make([]ties, len(f.uses))
	for n, u := range f.uses {
		byName[n] = t.tiesOf(f, t.names.Find(u.key))
	}
	for i, c := range f.contents {
		r := &f.rows[i]
		for _, n := range c.names {
			r.tied.add(byName[n], 1)
			// Imports name everything, and would take the file's best score from the lines that use it.
			r.tiedLocal.add(byName[n], max(0.2, 1-r.imports)/sqrt(float32(f.uses[n].chunks)))
		}
		flatten(&r.tied, flattenTie)
		flatten(&r.tiedLocal, flattenTie)
	}
	normalise(len(f.rows), func(i int) *ties { return &f.rows[i].tiedLocal })
}

func flattenTie(x float32) float32 { return log1p(20 * max(0, x)) }

func heatOf(r *chunkRow) float32 { return r.heat }
func tieOf(r *chunkRow) float32  { return r.tiedLocal.hot }

// column returns one value of each of the file's chunks.
func (f *file) column(value func(*chunkRow) float32) []float32 {
	values := make([]float32, len(f.rows))
	for i := range f.rows {
		values[i] = value(&f.rows[i])
	}
	return values
}

// bestAround returns the best of the other values within reach, the less the further away.
func bestAround(values []float32, i, reach int) (best float32) {
	for j := max(0, i-reach); j <= min(len(values)-1, i+reach); j++ {
		if values[j] > best && j != i {
			raise(&best, values[j]*float32(reach+1-max(i-j, j-i))/float32(reach))
		}
	}
	return best
}

func (f *file) describeNeighbours() {
	const near, far = 4, 14 // chunks: a short function, and a screenful
	around := func(values []float32, i int) neighbours {
		n := neighbours{near: bestAround(values, i, near), far: bestAround(values, i, far)}
		if i > 0 {
			n.before = values[i-1]
		}
		if i+1 < len(values) {
			n.after = values[i+1]
		}
		return n
	}
	heats, ties := f.column(heatOf), f.column(tieOf)
	for i := range f.rows {
		f.rows[i].heatAround, f.rows[i].tiedAround = around(heats, i), around(ties, i)
	}
}

func (f *file) describeWhole() {
	w, of := &f.whole, &f.row
	w.chance, w.logChance, w.chunks = sqrt(f.chance), logChance(f.chance), log1p(float32(len(f.chunks)))/2
	w.hasGuesses, w.isTemplate, w.isSchema = of.hasGuesses, of.isTemplate, of.isSchema
	w.stemGuess, w.changes, w.similar, w.holds = of.stem.guess, of.changes.year, of.similar, of.holds.hot
	squares := float32(1e-6)
	for i := range f.rows {
		r := &f.rows[i]
		squares += r.heat * r.heat
		raise(&w.best.written, r.match.written)
		raise(&w.best.pairs, r.match.pairs)
		raise(&w.best.exact, r.match.exact)
		raise(&w.best.akin, r.match.akin)
		raise(&w.best.hot, r.tied.hot)
	}
	w.hotChunks = log1p(squares) / 2
	for i := range f.rows {
		f.rows[i].share = f.rows[i].heat / sqrt(squares)
	}
}

// describeSyntax goes through the definitions in order, so that an inner one overwrites the one around it.
func (s *search) describeSyntax(f *file) {
	for _, d := range f.definitions {
		rows := within(f.rows, d.pieces)
		start, end := &rows[0].syntax, &rows[len(rows)-1].syntax
		isName := float32(0)
		if n := s.query.nameOf(d.key); n != nil {
			isName = n.strength() * (0.3 + n.rarity)
		}
		raise(&start.definesName, isName)
		isFunction, isType, isValue := flag(d.kind == segment.Function), flag(d.kind == segment.Type), d.kind == segment.Value
		raise(&start.startsFunction, isFunction)
		raise(&start.startsType, isType)
		raise(&end.endsFunction, isFunction)
		raise(&end.endsType, isType)
		if isValue {
			start.values += perLine
			raise(&end.lastValue, flag(d.isLast))
			if d.isField {
				continue // which is no scope of its own
			}
		}
		var heat, tie float32
		for j := range rows {
			raise(&heat, rows[j].heat)
			raise(&tie, tieOf(&rows[j]))
		}
		likeness, named := s.query.likeness(within(f.parts, d.parts)), s.trace.tiesOf(f, s.trace.names.Find(d.key))
		size, nameTie := log1p(float32(len(rows)-1))/3, flattenTie(named.hot+named.akin)
		for j := range rows {
			r := &rows[j].syntax
			r.inFunction, r.inType, r.inValue = isFunction, isType, flag(isValue)
			r.size, r.fromStart = size, log1p(float32(j))/3
			r.parentIsName, r.isName, r.isStem = max(r.parentIsName, r.isName), isName, flag(d.key == f.stem.Key)
			r.name, r.bestHeat, r.bestTie, r.nameTie = likeness, heat, tie, nameTie
		}
	}
}
