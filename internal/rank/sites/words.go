package sites

import (
	"path"
	"slices"
	"strings"

	"resident/internal/base/parallel"
	"resident/internal/base/wordset"
	"resident/internal/parse/filetype"
	"resident/internal/rank"
	"resident/internal/rank/terms"
)

// found is what one file's index has of the query.
type found struct {
	terms    []foundTerm
	passages []meaning
	all      meaning
	// scattered are the names whose words share a passage.
	scattered, defined set
	// inNames are the words that are part of its name, or of a name that it defines.
	inNames set
}

type foundTerm struct {
	meaning
	count float32
}

func (m *meaning) add(other meaning) {
	*m = meaning{m.word | other.word, m.synonym | other.synonym, m.name | other.name}
}

func (q *query) find(wanted *rank.TermSet, f *file) (x found) {
	x.passages = make([]meaning, len(f.Passages))
	for n, postings := range wanted.In(&f.Content) {
		t := foundTerm{meaning: q.meanings[n]}
		for _, p := range postings {
			t.count += p.Count()
			x.passages[p.Passage()].add(t.meaning)
		}
		x.terms = append(x.terms, t)
		x.all.add(t.meaning)
	}
	x.passages = slices.DeleteFunc(x.passages, func(p meaning) bool { return p == meaning{} })
	for i := range q.names {
		words := q.names[i].words
		hasAll := func(p meaning) bool { return p.word&words == words }
		if words.size() > 1 && hasAll(x.all) && slices.ContainsFunc(x.passages, hasAll) {
			x.scattered |= 1 << i
		}
	}
	for _, n := range f.Names {
		x.defined |= q.meaningOf(n.Key).name
	}
	x.inNames = q.wordsIn(f.Parts) | q.wordsIn(f.stem.Parts)
	return x
}

// holders counts the files that have each word or name of the query, in each way.
type holders struct {
	files                                     int
	words, inPaths, names, scattered, defined counts
	meanLength                                float32
}

// matchWords fills in what each file's index and path say.
func (s *search) matchWords() {
	q, all := s.query, make([]found, len(s.files))
	wanted := rank.NewTermSet(&q.table)
	parallel.Batches(len(s.files), func(i int) {
		s.files[i].describe()
		all[i] = q.find(wanted, &s.files[i])
	})
	h := holders{files: len(s.files), meanLength: 1}
	var held, inNames set
	for i, x := range all {
		f := &s.files[i]
		h.words.add(x.all.word)
		h.inPaths.add(q.wordsIn(f.stem.Parts) | q.wordsIn(f.Folders))
		h.names.add(x.all.name)
		h.scattered.add(x.scattered)
		h.defined.add(x.defined)
		h.meanLength += float32(f.Length) / float32(h.files)
		held, inNames = held|x.all.word, inNames|x.inNames
	}
	for i := range q.weights {
		// A rare word that is part of no name is more often plain English than telling.
		const inProseOnly = 0.4
		q.weights[i] = rarity(h.words[i]+2, h.files+2) * max(inProseOnly, flag(inNames.has(i)))
	}
	for i := range q.names {
		q.names[i].rarity = rarity(h.names[i], h.files)
	}
	q.known = float32(held.size()) / float32(max(1, len(q.weights)))
	whole := q.weigh(held) + 1e-6
	parallel.Batches(len(s.files), func(i int) {
		f := &s.files[i]
		q.scoreWords(f, &all[i], &h, whole)
		q.scoreNames(f, &all[i], &h)
		q.scorePath(f, &h)
	})
	normalise(len(s.files), func(i int) *fileMatch { return &s.files[i].row.fileMatch })
}

func (q *query) scoreWords(f *file, x *found, h *holders, whole float32) {
	r := &f.row
	r.hasGuesses = flag(q.guessed != 0)
	const k1, b = 1.2, 0.6 // BM25's, with less regard to length, since long files are edited more
	saturation := k1 * (1 - b + b*float32(f.Length)/h.meanLength)
	for _, t := range x.terms {
		r.written.words += q.weigh(t.word&q.written) * t.count / (t.count + saturation)
		r.guessed.words += q.weigh(t.word&q.guessed) * t.count / (t.count + saturation)
	}
	r.synonyms.words, r.coverage = q.weigh((x.all.synonym|x.all.word)&q.written), q.weigh(x.all.word)/whole
	for _, p := range x.passages {
		raise(&r.written.passage, q.weigh(p.word&q.written))
		raise(&r.guessed.passage, q.weigh(p.word&q.guessed))
		raise(&r.synonyms.passage, q.weigh((p.word|p.synonym)&q.written))
		raise(&r.passageCoverage, q.weigh(p.word)/whole)
	}
}

func (q *query) scoreNames(f *file, x *found, h *holders) {
	r := &f.row
	add := func(m *nameMatch, n int, holders *counts) {
		m.rare += q.names[n].weight * rarity(holders[n], h.files)
		m.shared += q.names[n].weight / sqrt(float32(holders[n]*(holders[n]+3)))
	}
	for _, t := range x.terms {
		for i := range t.name.each {
			if n := &q.names[i]; n.guessed {
				add(&r.guesses, i, &h.names)
				r.guessUses += n.weight * n.rarity * n.rarity * log1p(t.count)
				raise(&r.rarestGuess, n.weight*n.rarity)
			} else {
				add(&r.phrases, i, &h.names)
			}
		}
	}
	for i := range x.scattered.each {
		add(&r.scattered, i, &h.scattered)
	}
	for i := range x.defined.each {
		add(&r.definedNames, i, &h.defined)
		raise(&r.rarestDefined, q.names[i].weight*q.names[i].rarity)
	}
	if x.inNames != 0 {
		for _, n := range f.Names {
			r.defined.raise(q.likeness(f.Parts[n.Parts.First:n.Parts.Limit]))
		}
	}
}

func (q *query) scorePath(f *file, h *holders) {
	r, inStem := &f.row, q.wordsIn(f.stem.Parts)
	for w := range (inStem | q.wordsIn(f.Folders)).each {
		weight := rarity(h.inPaths[w], h.files) * (0.3 + q.weights[w])
		r.pathWords += weight
		r.stemWords += weight * flag(inStem.has(w))
	}
	if n := q.nameOf(f.stem.Key); n != nil {
		r.stemIsName = n.strength()
	}
	r.stem, r.address = q.likeness(f.stem.Parts), q.likeness(f.address)
}

// strength is what it says of a file or a definition to be called by the name.
func (n *name) strength() float32 { return n.weight * max(0.5, flag(n.guessed)) }

// plainStems say nothing of a file, whose folder is then its name.
var plainStems = wordset.Of("index mod lib main __init__ page +page route")

// describe fills in what a file is, whatever is asked.
func (f *file) describe() {
	r, layer := &f.row, filetype.LayerOf(f.Path)
	stem, _, _ := strings.Cut(path.Base(f.Path), ".")
	folder := f.Dir
	if plainStems.Has(stem) && folder != "." {
		r.isIndex, stem, folder = 1, path.Base(folder), path.Dir(folder)
	}
	f.stem.Key, f.stem.Parts = terms.Name(stem)
	_, f.address = terms.Name(path.Base(folder) + "_" + stem)
	r.size, r.definitions = log1p(float32(f.Bytes)/200)/4, log1p(float32(len(f.Names)))/4
	r.depth = float32(strings.Count(f.Path, "/")) / 8
	r.isTemplate = flag(layer == filetype.Template || f.Ext == ".tsx" || f.Ext == ".jsx")
	r.isSchema, r.isAside = flag(layer == filetype.Schema), flag(f.Role != filetype.Source)
}
