package rank

import (
	"math"
	"slices"

	"resident/internal/base/parallel"
	"resident/internal/parse/filetype"
	"resident/internal/rank/terms"
)

// How many of the best segments are read again, and from how many links are followed.
const (
	phraseSegments = 200
	sourceSeeds    = 20
	pointerSeeds   = 10 // tests, docs and examples, which point at the source they exercise
)

// A ranked is one segment in the order of first-pass scores.
type ranked struct {
	file, segment int32
	score         float32
}

// order gives each segment a first-pass score from its own words, names and place,
// and returns those that have any, best first. The weights only choose where
// to look further, so they need not be exact.
func (e *Features) order() []ranked {
	var order []ranked
	for i := range e.files {
		f := &e.files[i]
		ofFile := 0.4*f.row.words + 0.2*f.row.title + 0.3*f.row.stemTitle + 0.3*f.row.definesTitle + 0.4*f.row.pathNamed
		for j := range f.segmentRows {
			row := &f.segmentRows[j]
			score := row.words + 0.5*row.title + 0.4*row.names + 0.3*row.nameWeight +
				0.4*row.nameMentioned + 0.5*row.frameFunction + 0.3*row.frameLine + 0.4*row.phrase +
				(0.2+0.4*f.row.briefIntent)*(row.denseTopics+0.5*row.addressTopics)*flag(row.topics+row.nameTopics > 0)
			if score > 0 {
				f.firstPass[j] = (score + ofFile) / 3
				order = append(order, ranked{int32(i), int32(j), f.firstPass[j]})
			}
		}
	}
	// No score is negative, so their bits sort as they do, and three times as fast.
	keys := make([]uint64, len(order))
	for n, r := range order {
		keys[n] = uint64(^math.Float32bits(r.score))<<32 | uint64(n)
	}
	slices.Sort(keys)
	sorted := make([]ranked, len(order))
	for n, key := range keys {
		sorted[n] = order[uint32(key)]
	}
	return sorted
}

// isWanted reports whether a file is of the sort that the intent is after.
func (e *Features) isWanted(f *file) bool { return f.Role == filetype.Source || e.query.wanted[f.Role] }

// matchPhrases rereads the best segments for runs of words that the intent has too.
func (e *Features) matchPhrases(order []ranked) {
	left := map[bool]int{true: phraseSegments, false: phraseSegments / 4} // by whether the file is wanted
	var best []ranked
	for _, r := range order {
		if wanted := e.isWanted(&e.files[r.file]); left[wanted] > 0 {
			left[wanted]--
			best = append(best, r)
		}
	}
	parallel.Do(len(best), func(n int) {
		f, segment := &e.files[best[n].file], best[n].segment
		for i := f.Segments[segment].First; i < f.Segments[segment].Limit; i++ {
			var seen terms.Table
			sum, paired := float32(0), uint64(0)
			scanPhrases(f.textOf(i), func(phrase terms.Term, words [3]terms.Term) {
				paired |= e.topics.paired(words)
				if e.query.phrases.Find(phrase) >= 0 && seen.Find(phrase) < 0 {
					seen.Add(phrase)
					sum += e.rarityOf(words[0]) + e.rarityOf(words[1]) + e.rarityOf(words[2])
				}
			})
			f.passageRows[i].phrase = log1p(sum) / 2
			raise(&f.segmentRows[segment].phrase, log1p(sum)/2)
			f.passageRows[i].pairs = 2 * e.topics.share(topicSet{same: paired})
			raise(&f.segmentRows[segment].pairs, f.passageRows[i].pairs)
		}
	})
}

// closeness turns a rank from 0 into a value that falls from 1 to 0 by rank 1,000.
func closeness(rank int) float32 { return max(0, 1-log1p(float32(rank))/7) }

// A link says how the best segments refer to a name.
type link struct {
	fromSource, fromPointers float32 // they use it
	title                    float32 // they are named so
	files                    []weightedFile
}

type weightedFile struct {
	file   int32
	weight float32
}

// followLinks spreads evidence from the best segments to their callees,
// callers, neighbours, and the source that matching tests exercise.
func (e *Features) followLinks(order []ranked) {
	var table terms.Table
	var links []link
	linkOf := func(key terms.Term) *link {
		n := table.Add(key)
		if n == len(links) {
			links = append(links, link{})
		}
		return &links[n]
	}
	// Wanted files and the others are ranked apart.
	var wantedRanks, otherRanks struct{ segment, file int }
	ranksInFile := make([]int, len(e.files))
	folderBests, tested := map[string]float32{}, map[terms.Term]float32{}
	for _, r := range order {
		f := &e.files[r.file]
		wanted, row, next := e.isWanted(f), &f.segmentRows[r.segment], &otherRanks
		if wanted {
			next = &wantedRanks
		}
		rank := next.segment
		next.segment++
		if ranksInFile[r.file] == 0 {
			f.row.best, f.row.rank = r.score, closeness(next.file)
			next.file++
			if wanted {
				folderBests[f.Dir] = max(folderBests[f.Dir], f.row.rank)
			} else {
				tested[f.Subject] = max(tested[f.Subject], f.row.rank)
			}
		}
		row.rank, row.rankInFile = closeness(rank), closeness(3*ranksInFile[r.file])
		row.shareOfFileBest = r.score / f.row.best
		ranksInFile[r.file]++
		if ranksInFile[r.file] <= 3 {
			f.row.topThree += r.score / 3
		}
		if wanted && rank < sourceSeeds || !wanted && rank < pointerSeeds {
			f.recordLinks(r, 3/float32(3+rank), wanted, linkOf)
		}
	}
	hits := e.hits(&table)
	e.eachFile(func(i int, f *file) {
		f.row.folderBest, f.row.tested = folderBests[f.Dir], tested[f.Stem.Key]
		e.applyLinks(int32(i), &table, links, hits[i])
		f.scoreNeighbours()
	})
	normaliseSegments(e, func(row *segmentRow) *float32 { return &row.similar })
}

// scoreNeighbours tells each segment how its neighbours and its class scored.
func (f *file) scoreNeighbours() {
	for class := range f.classes() {
		best, size := slices.Max(f.firstPass[class.First:class.Limit]), log1p(float32(class.Limit-class.First-1))/4
		for j := class.First; j < class.Limit; j++ {
			row := &f.segmentRows[j]
			row.siblingBest, row.classHead, row.classSize = best, f.firstPass[class.First], size
			if j > 0 {
				raise(&f.segmentRows[j].neighbour, f.firstPass[j-1])
				raise(&f.segmentRows[j-1].neighbour, f.firstPass[j])
			}
		}
	}
}

// recordLinks records the names that a seed segment uses and has.
func (f *file) recordLinks(seed ranked, weight float32, wanted bool, linkOf func(terms.Term) *link) {
	u := &f.Segments[seed.segment]
	seen := map[terms.Term]bool{u.Title.Key: true}
	if wanted && u.Title.Key != 0 {
		raise(&linkOf(u.Title.Key).title, weight)
	}
	for i := u.First; i < u.Limit; i++ {
		text := f.textOf(i)
		terms.Scan(text, func(w *terms.Word) {
			if seen[w.Key] || !IsName(text, w) {
				return
			}
			seen[w.Key] = true
			if l := linkOf(w.Key); wanted {
				l.fromSource += weight
				l.files = append(l.files, weightedFile{seed.file, weight})
			} else {
				l.fromPointers += weight
			}
		})
	}
}

// applyLinks sets the features that say how a file is tied to the seeds.
func (e *Features) applyLinks(index int32, table *terms.Table, links []link, hits []hit) {
	f := &e.files[index]
	used := func(key terms.Term) float32 {
		if n := table.Find(key); n >= 0 {
			return log1p(links[n].fromSource+links[n].fromPointers) * e.rarityOf(key)
		}
		return 0
	}
	f.row.stemUsed = used(f.Stem.Key)
	for j := range f.Segments {
		u, row := &f.Segments[j], &f.segmentRows[j]
		row.parentUsed = used(u.Parent.Key)
		n := table.Find(u.Title.Key)
		if n < 0 {
			continue
		}
		l, unique := &links[n], e.uniqueness(u.Title.Key)
		row.called = log1p(l.fromSource) * unique
		row.calledByTests = log1p(l.fromPointers) * unique
		row.namesake = l.title * unique
		for _, user := range l.files {
			raise(&row.calledInFile, flag(user.file == index)*user.weight)
		}
		f.row.called += (row.called + row.calledByTests) * e.rarityOf(u.Title.Key)
	}
	f.row.called = log1p(f.row.called)
	for _, h := range hits {
		key, l := f.Terms[h.inFile], &links[h.inTable]
		rarity := e.rarityOf(key)
		if l.title > 0 {
			for _, p := range f.postingsOf(int(h.inFile)) {
				if f.Segments[f.Passages[p.Passage()].Segment].Title.Key != key {
					raise(&f.passageRows[p.Passage()].calls, l.title*rarity)
				}
			}
		}
		for j := range f.segmentCounts(h.inFile) {
			const typicalLength = 100
			u, row := &f.Segments[j], &f.segmentRows[j]
			row.similar += (l.fromSource + l.fromPointers/2) * rarity * rarity * saturation(1, float32(u.Length), typicalLength)
			if l.title > 0 && u.Title.Key != key {
				raise(&row.calls, l.title*rarity*e.uniqueness(key))
			}
		}
	}
}
