package rank

import (
	"cmp"
	"slices"

	"resident/internal/base/parallel"
	"resident/internal/parse/filetype"
	"resident/internal/rank/terms"
)

// How many of the best segments are read again, and how many lend their names.
const (
	phraseSegments = 200
	sourceSeeds    = 20
	pointerSeeds   = 10 // tests, docs and examples, which point at the source they exercise
)

// A ranked is one segment in the order of first scores.
type ranked struct {
	file, segment int32
	score         float32
}

// order gives each segment a first score from its own words, names and place,
// and returns those that have any, best first. The weights only choose where
// to look further, so they need not be exact.
func (e *Evidence) order() []ranked {
	var order []ranked
	for i := range e.files {
		f := &e.files[i]
		ofFile := 0.4*f.row[fileWords] + 0.2*f.row[fileTitle] + 0.3*f.row[stemTitle] + 0.3*f.row[fileDefinesTitle] + 0.4*f.row[pathNamed]
		for j := range f.segments {
			row := &f.segments[j]
			score := *row.at(segmentWords) + 0.5**row.at(segmentTitle) + 0.4**row.at(segmentNames) + 0.3**row.at(nameWeight) +
				0.4**row.at(nameMentioned) + 0.5**row.at(frameFunction) + 0.3**row.at(frameLine) + 0.4**row.at(phrase)
			if score > 0 {
				f.first[j] = (score + ofFile) / 3
				order = append(order, ranked{int32(i), int32(j), f.first[j]})
			}
		}
	}
	slices.SortFunc(order, func(a, b ranked) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.segment, b.segment))
	})
	return order
}

// leads reports whether a file is of the sort that the intent is after.
func (e *Evidence) leads(f *file) bool { return f.role == filetype.Source || e.query.wanted[f.role] }

// matchPhrases rereads the best segments for runs of words that the intent has too.
func (e *Evidence) matchPhrases(order []ranked) {
	left := [2]int{phraseSegments / 4, phraseSegments}
	var best []ranked
	for _, r := range order {
		if quota := &left[int(flag(e.leads(&e.files[r.file])))]; *quota > 0 {
			*quota--
			best = append(best, r)
		}
	}
	parallel.Do(len(best), func(n int) {
		f, segment := &e.files[best[n].file], best[n].segment
		for i := f.units[segment].first; i < f.units[segment].limit; i++ {
			var seen terms.Table
			sum := float32(0)
			scanPhrases(f.passages[i].text, func(phrase terms.Term, words [3]terms.Term) {
				if e.query.phrases.Find(phrase) >= 0 && seen.Find(phrase) < 0 {
					seen.Add(phrase)
					sum += e.rarityOf(words[0]) + e.rarityOf(words[1]) + e.rarityOf(words[2])
				}
			})
			*f.parts[i].at(passagePhrase) = log1p(sum) / 2
			raise(f.segments[segment].at(phrase), log1p(sum)/2)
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
func (e *Evidence) followLinks(order []ranked) {
	var table terms.Table
	var links []link
	linkOf := func(key terms.Term) *link {
		n := table.Add(key)
		if n == len(links) {
			links = append(links, link{})
		}
		return &links[n]
	}
	var ranks, fileRanks [2]int
	ranksInFile := make([]int, len(e.files))
	folderBests, tested := map[string]float32{}, map[terms.Term]float32{}
	for _, r := range order {
		f := &e.files[r.file]
		leads := e.leads(f)
		group, row := int(flag(leads)), &f.segments[r.segment]
		rank := ranks[group]
		ranks[group]++
		if ranksInFile[r.file] == 0 {
			f.row[fileBest], f.row[fileRank] = r.score, closeness(fileRanks[group])
			fileRanks[group]++
			if leads {
				folderBests[f.dir] = max(folderBests[f.dir], f.row[fileRank])
			} else {
				tested[f.subject] = max(tested[f.subject], f.row[fileRank])
			}
		}
		*row.at(segmentRank), *row.at(rankInFile) = closeness(rank), closeness(3*ranksInFile[r.file])
		*row.at(shareOfFileBest) = r.score / f.row[fileBest]
		if ranksInFile[r.file]++; ranksInFile[r.file] <= 3 {
			f.row[fileThree] += r.score / 3
		}
		if leads && rank < sourceSeeds || !leads && rank < pointerSeeds {
			f.lend(r, 3/float32(3+rank), leads, linkOf)
		}
	}
	hits := e.hits(&table)
	e.eachFile(func(i int, f *file) {
		f.row[folderBest], f.row[fileTested] = folderBests[f.dir], tested[f.stem.key]
		e.receive(int32(i), &table, links, hits[i])
		f.lookAround()
	})
	e.normalise(similar)
}

// lookAround tells each segment how its neighbours and its class scored.
func (f *file) lookAround() {
	class := func(j int) terms.Term { return cmp.Or(f.units[j].parent.key, f.units[j].title.key) }
	for start, end := 0, 0; start < len(f.units); start = end {
		for end < len(f.units) && class(end) == class(start) {
			end++
		}
		best := slices.Max(f.first[start:end])
		for j := start; j < end; j++ {
			*f.segments[j].at(siblingBest) = best
			if j > 0 {
				raise(f.segments[j].at(neighbour), f.first[j-1])
				raise(f.segments[j-1].at(neighbour), f.first[j])
			}
		}
	}
}

// lend records the names that a seed segment uses and has.
func (f *file) lend(seed ranked, weight float32, leads bool, linkOf func(terms.Term) *link) {
	u := &f.units[seed.segment]
	seen := map[terms.Term]bool{u.title.key: true}
	if leads && u.title.key != 0 {
		raise(&linkOf(u.title.key).title, weight)
	}
	for _, p := range f.passages[u.first:u.limit] {
		terms.Scan(p.text, func(w *terms.Word) {
			if seen[w.Key] || !isName(p.text, w) {
				return
			}
			seen[w.Key] = true
			if l := linkOf(w.Key); leads {
				l.fromSource += weight
				l.files = append(l.files, weightedFile{seed.file, weight})
			} else {
				l.fromPointers += weight
			}
		})
	}
}

func (e *Evidence) receive(index int32, table *terms.Table, links []link, hits []hit) {
	f := &e.files[index]
	linkOf := func(key terms.Term) link {
		if n := table.Find(key); n >= 0 {
			return links[n]
		}
		return link{}
	}
	stem := linkOf(f.stem.key)
	f.row[fileStemUsed] = log1p(stem.fromSource+stem.fromPointers) * e.rarityOf(f.stem.key)
	for j := range f.units {
		u, row := &f.units[j], &f.segments[j]
		l, unique := linkOf(u.title.key), e.uniqueness(u.title.key)
		*row.at(called) = log1p(l.fromSource) * unique
		*row.at(calledByTests) = log1p(l.fromPointers) * unique
		owner := linkOf(u.parent.key)
		*row.at(parentUsed) = log1p(owner.fromSource+owner.fromPointers) * e.rarityOf(u.parent.key)
		*row.at(namesake) = l.title * unique
		for _, user := range l.files {
			raise(row.at(calledInFile), flag(user.file == index)*user.weight)
		}
		f.row[fileCalled] += (*row.at(called) + *row.at(calledByTests)) * e.rarityOf(u.title.key)
	}
	f.row[fileCalled] = log1p(f.row[fileCalled])
	for _, h := range hits {
		key, l := f.terms[h.inFile], &links[h.inTable]
		rarity := e.rarityOf(key)
		if l.title > 0 {
			for _, p := range f.postingsOf(int(h.inFile)) {
				if f.units[f.passages[p.passage()].segment].title.key != key {
					raise(f.parts[p.passage()].at(passageCalls), l.title*rarity)
				}
			}
		}
		for j := range f.segmentCounts(h.inFile) {
			const typicalLength = 100
			u, row := &f.units[j], &f.segments[j]
			*row.at(similar) += (l.fromSource + l.fromPointers/2) * rarity * rarity * saturation(1, float32(u.length), typicalLength)
			if u.title.key != key {
				raise(row.at(calls), l.title*rarity*e.uniqueness(key))
			}
		}
	}
}
