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

// A hit is a term that a file and a table share, by its number in each.
type hit struct{ inTable, inFile int32 }

// hits finds the terms of table in each file.
func (e *Evidence) hits(table *terms.Table) [][]hit {
	byFile := make([][]hit, len(e.files))
	e.eachFile(func(i int, f *file) {
		found := make([]hit, 0, 256) // on the stack, as a rule
		for j, t := range f.terms {
			if n := table.Find(t); n >= 0 {
				found = append(found, hit{int32(n), int32(j)})
			}
		}
		byFile[i] = slices.Clone(found)
	})
	return byFile
}

// segmentCounts yields each segment that holds a term, with its count.
func (d *Doc) segmentCounts(term int32) iter.Seq2[int32, float32] {
	return func(yield func(int32, float32) bool) {
		postings := d.postingsOf(int(term))
		for i := 0; i < len(postings); {
			segment, count := d.passages[postings[i].passage()].segment, float32(0)
			for ; i < len(postings) && d.passages[postings[i].passage()].segment == segment; i++ {
				count += postings[i].count()
			}
			if !yield(segment, count) {
				return
			}
		}
	}
}

// matchWords scores files, segments and passages by BM25.
func (e *Evidence) matchWords() {
	q := e.query
	hits := e.hits(&q.table)
	inSegments, inFiles := make([]int, len(q.terms)), make([]int, len(q.terms))
	length := float32(1)
	for i := range e.files {
		length += float32(e.files[i].length)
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
		if t.key {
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
				row, score := &f.segments[j], rarity*saturation(count, float32(f.units[j].length), perSegment)
				*row.at(segmentWords) += words * weight * score
				*row.at(segmentTitle) += (words + names/2) * t.title * score
				*row.at(segmentNames) += names * weight * score
				*row.at(segmentProse) += words * t.prose * score
				*row.at(segmentLead) += (words + names/2) * t.lead * score
				*row.at(segmentSpans) += (words + names) * t.span * score
				*row.at(segmentVocabulary) += vocabulary * weight * score
				*row.at(titleCoverage) += words * t.title * rarity / titleRarity
				raise(row.at(rarestTerm), flag(t.named)*rarity/rarest)
			}
			for _, p := range f.postingsOf(int(h.inFile)) {
				row, score := &f.parts[p.passage()], rarity*saturation(p.count(), float32(f.passages[p.passage()].length), perSegment)
				*row.at(passageWords) += (words + names) * weight * score
				*row.at(passageTitle) += (words + names) * t.title * score
			}
			score := fileRarity[h.inTable] * saturation(total, float32(f.length), perFile)
			f.row[fileCoverage] += words * t.title * rarity / titleRarity
			f.row[fileWords] += words * weight * score
			f.row[fileTitle] += (words + names/2) * t.title * score
			f.row[fileNames] += names * weight * score
		}
	})
	e.normalise(fileWords, fileTitle, fileNames, segmentWords, segmentTitle, segmentNames,
		segmentProse, segmentLead, segmentSpans, segmentVocabulary, passageWords, passageTitle)
	e.eachFile(func(_ int, f *file) { f.sharePassages() })
}

func (f *file) sharePassages() {
	for _, u := range f.units {
		best := float32(1e-6)
		for i := u.first; i < u.limit; i++ {
			raise(&best, *f.parts[i].at(passageWords))
		}
		for i := u.first; i < u.limit; i++ {
			*f.parts[i].at(passageShare) = *f.parts[i].at(passageWords) / best
		}
	}
}

// each visits one feature in every row of the file.
func (f *file) each(which feature, visit func(*float32)) {
	switch {
	case which < firstOfSegment:
		visit(&f.row[which])
	case which < firstOfPassage:
		for i := range f.segments {
			visit(f.segments[i].at(which))
		}
	default:
		for i := range f.parts {
			visit(f.parts[i].at(which))
		}
	}
}

// normalise turns scores into shares of the best, so that they mean the same
// for any length of intent and any size of tree. The best is that of source
// files, unless they hardly match: a test that quotes the whole report would
// otherwise flatten them all.
func (e *Evidence) normalise(features ...feature) {
	const ceiling = 1.5
	// By file, so that the cores share no memory; the last row is the whole tree's.
	n := len(features)
	bests := make([]float32, n*(len(e.files)+1))
	e.eachFile(func(i int, f *file) {
		scale := float32(1)
		if !e.leads(f) {
			scale = 1 / ceiling
		}
		for k, which := range features {
			f.each(which, func(x *float32) { raise(&bests[i*n+k], scale**x) })
		}
	})
	best := bests[n*len(e.files):]
	for i, x := range bests {
		best[i%n] = max(best[i%n], x, 1e-6)
	}
	e.eachFile(func(_ int, f *file) {
		for k, which := range features {
			f.each(which, func(x *float32) { *x /= best[k] })
		}
	})
}
