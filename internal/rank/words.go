package rank

import (
	"iter"
	"slices"

	"resident/internal/rank/terms"
)

// BM25's usual constants.
const (
	k1 = 1.2
	b  = 0.75
)

func saturation(count, length, average float32) float32 {
	return count * (k1 + 1) / (count + k1*(1-b+b*length/average))
}

func idf(holders, total int) float32 {
	return log1p((float32(total-holders) + 0.5) / (float32(holders) + 0.5))
}

// hits finds the terms of table in each file.
func (e *Features) hits(table *terms.Table) [][]hit {
	byFile, wanted := make([][]hit, len(e.files)), NewTermSet(table)
	e.eachFile(func(i int, f *file) {
		found := make([]hit, 0, 256) // on the stack, as a rule
		byFile[i] = slices.Clone(wanted.appendHits(found, &f.Content))
	})
	return byFile
}

// segmentCounts yields each segment that holds a term, with its count.
func (c *Content) segmentCounts(term int32) iter.Seq2[int32, float32] {
	return func(yield func(int32, float32) bool) {
		postings := c.postingsOf(int(term))
		for i := 0; i < len(postings); {
			segment, count := c.Passages[postings[i].Passage()].Segment, float32(0)
			for ; i < len(postings) && c.Passages[postings[i].Passage()].Segment == segment; i++ {
				count += postings[i].Count()
			}
			if !yield(segment, count) {
				return
			}
		}
	}
}

// matchWords scores files, segments and passages by BM25.
func (e *Features) matchWords() {
	q := e.query
	hits := e.hits(&q.table)
	inSegments, inFiles := make([]int, len(q.terms)), make([]int, len(q.terms))
	length := float32(1)
	for i := range e.files {
		length += float32(e.files[i].Length)
		for _, h := range hits[i] {
			inFiles[h.inTable]++
			for range e.files[i].segmentCounts(h.inFile) {
				inSegments[h.inTable]++
			}
		}
	}
	e.rarity = make([]float32, len(q.terms))
	fileRarity := make([]float32, len(q.terms))
	titleRarity := float32(1e-6)
	held, asked := 1e-6, 1e-6
	for n, t := range q.terms {
		e.rarity[n], fileRarity[n] = idf(inSegments[n], e.segments), idf(inFiles[n], len(e.files))
		if t.key || t.speltOut {
			continue
		}
		asked += float64(t.title)
		if inSegments[n] > 0 {
			held += float64(t.title)
			titleRarity += t.title * e.rarity[n]
		}
	}
	e.known = held / asked
	perFile, perSegment := length/float32(max(1, len(e.files))), length/float32(max(1, e.segments))
	rarest := idf(1, e.segments+1)

	e.eachFile(func(i int, f *file) {
		for _, h := range hits[i] {
			t, rarity := &q.terms[h.inTable], e.rarity[h.inTable]
			weight, words, names := t.weight(), flag(!t.key), flag(t.key)*(0.4+0.6*flag(t.named))
			vocabulary := words * min(1, e.naming.of(q.table.Terms()[h.inTable])/3)
			total := float32(0)
			for j, count := range f.segmentCounts(h.inFile) {
				total += count
				row, score := &f.segmentRows[j], rarity*saturation(count, float32(f.Segments[j].Length), perSegment)
				row.words += words * weight * score
				row.title += (words + names/2) * t.title * score
				row.names += names * weight * score
				row.prose += words * t.prose * score
				row.lead += (words + names/2) * t.lead * score
				row.spans += (words + names) * t.span * score
				row.vocabulary += vocabulary * weight * score
				row.guesses += (words + names) * t.guess * score
				row.titleCoverage += words * t.title * rarity / titleRarity
				raise(&row.rarestTerm, flag(t.named)*rarity/rarest)
			}
			for _, p := range f.postingsOf(int(h.inFile)) {
				row, score := &f.passageRows[p.Passage()], rarity*saturation(p.Count(), float32(f.Passages[p.Passage()].Length), perSegment)
				row.words += (words + names) * weight * score
				row.title += (words + names) * t.title * score
				row.guesses += (words + names) * t.guess * score
			}
			score := fileRarity[h.inTable] * saturation(total, float32(f.Length), perFile)
			f.row.coverage += words * t.title * rarity / titleRarity
			f.row.words += words * weight * score
			f.row.title += (words + names/2) * t.title * score
			f.row.guesses += (words + names) * t.guess * score
			f.row.names += names * weight * score
		}
	})
	normalise(e, func(f *file, visit func(*fileBM25)) { visit(&f.row.fileBM25) })
	normaliseSegments(e, func(row *segmentRow) *segmentBM25 { return &row.segmentBM25 })
	normalise(e, func(f *file, visit func(*passageBM25)) {
		for i := range f.passageRows {
			visit(&f.passageRows[i].passageBM25)
		}
	})
	e.eachFile(func(_ int, f *file) { f.sharePassages() })
}

func (f *file) sharePassages() {
	for _, u := range f.Segments {
		best := float32(1e-6)
		for i := u.First; i < u.Limit; i++ {
			raise(&best, f.passageRows[i].words)
		}
		for i := u.First; i < u.Limit; i++ {
			f.passageRows[i].share = f.passageRows[i].words / best
		}
	}
}
