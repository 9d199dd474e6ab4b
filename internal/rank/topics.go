package rank

import (
	"math/bits"
	"slices"
	"strings"

	"resident/internal/rank/terms"
)

// A topic is one word of the title or one guess, together with the other words
// that code may have for it. However many of those a text holds, it counts once.

// A topicSet holds a bit for each topic that a text has the very word of, and for each that it has another word for.
type topicSet struct{ same, related uint64 }

const mostTopics = 64

func (s topicSet) with(t topicSet) topicSet { return topicSet{s.same | t.same, s.related | t.related} }

// topics are those of one intent.
type topics struct {
	words []terms.Term // by topic
	table terms.Table
	sets  []topicSet // by number in table
	// weights are the topics' shares of the whole.
	weights []float32
	// relatedShare is what another word for a topic counts, against the word itself.
	relatedShare float32
}

func (t *topics) add(term terms.Term, s topicSet) {
	n := t.table.Add(term)
	if n == len(t.sets) {
		t.sets = append(t.sets, topicSet{})
	}
	t.sets[n] = t.sets[n].with(s)
}

func (t *topics) relate(bit uint64, others []terms.Term) {
	for _, other := range others {
		t.add(other, topicSet{related: bit})
	}
}

// bitOf returns the bit of a word's topic, or 0 if there are too many.
func (t *topics) bitOf(word terms.Term) uint64 {
	n := slices.Index(t.words, word)
	if n < 0 {
		if n = len(t.words); n == mostTopics {
			return 0
		}
		t.words = append(t.words, word)
		for _, form := range append([]terms.Term{word}, longForms()[word]...) {
			t.add(form, topicSet{same: 1 << n})
		}
	}
	return 1 << n
}

func (e *Features) readTopics() *topics {
	type word struct {
		text string
		stem terms.Term
		bit  uint64 // 0 for a stop word
	}
	t := &topics{}
	var recent [2]word // nearest first
	title := e.query.Title
	terms.Scan(title, func(w *terms.Word) {
		if len(t.words) == mostTopics {
			return
		}
		this := word{text: strings.ToLower(title[w.Start:w.End]), stem: w.Parts[0]}
		if w.Compound || !IsStopWord(w.Key) {
			for _, part := range w.Parts {
				this.bit = t.bitOf(part)
				t.relate(this.bit, Synonyms(part))
			}
		}
		if phrase := terms.Pair(recent[0].stem, this.stem); Synonyms(phrase) != nil {
			bit := this.bit | recent[0].bit
			if bit == 0 {
				bit = t.bitOf(phrase)
			}
			t.relate(bit, Synonyms(phrase))
		}
		if this.bit != 0 && !w.Compound {
			// These are mere guesses, so only those count that the tree's definitions use.
			forms := shortForms(this.text)
			t.relate(this.bit, slices.DeleteFunc(forms, e.isNoName))
			if recent[0].bit != 0 { // "file name" may be filename
				t.relate(this.bit|recent[0].bit, nameOf(recent[0].text+this.text).Parts)
			}
			if recent[0].bit != 0 && recent[1].bit != 0 { // and "greatest common divisor" gcd
				initials := nameOf(recent[1].text[:1] + recent[0].text[:1] + this.text[:1]).Parts
				t.relate(this.bit|recent[0].bit|recent[1].bit, slices.DeleteFunc(initials, e.isNoName))
			}
		}
		recent[1], recent[0] = recent[0], this
	})
	for _, guess := range e.query.Words {
		for _, part := range nameOf(guess).Parts {
			t.bitOf(part)
		}
	}
	return t
}

func (e *Features) isNoName(t terms.Term) bool { return e.naming.of(t) == 0 }

// weigh gives each topic a weight by its word's rarity among passages.
func (t *topics) weigh(e *Features, hits [][]hit) {
	holders, passages := make([]int, len(t.sets)), 0
	for i := range e.files {
		passages += len(e.files[i].Passages)
		for _, h := range hits[i] {
			holders[h.inTable] += len(e.files[i].postingsOf(int(h.inFile)))
		}
	}
	for n := range t.sets {
		const common, few = 8, 12 // a word that one passage in eight holds, and more than a few, stands for no other
		if holders[n] > passages/common+few {
			t.sets[n].related = 0
		}
	}
	t.weights = make([]float32, len(t.words))
	total := float32(1e-6)
	for n, word := range t.words {
		// A word that few passages hold is as likely to be plain English as to be telling.
		const fewest = 5
		t.weights[n] = idf(min(passages, holders[t.table.Find(word)]+fewest), passages)
		total += t.weights[n]
	}
	for n := range t.weights {
		t.weights[n] /= total
	}
}

// trustRelated settles what other words count for. They help an intent that does not speak the code's language.
// The more of its own words one definition's name holds, the less they count, lest they outrank that definition.
func (t *topics) trustRelated(e *Features) {
	const most, least = 0.75, 0.1
	const fluent = 0.55 // the share of the intent in one name that leaves other words nothing to add
	best := make([]float32, len(e.files)+1)
	e.eachFile(func(i int, f *file) {
		if !e.isWanted(f) {
			return
		}
		for _, u := range f.Segments {
			inName, _ := t.in(f.partsOf(u.Title))
			raise(&best[i], t.share(topicSet{same: inName.same}))
		}
	})
	t.relatedShare = max(least, most*(1-slices.Max(best)/fluent))
}

// share returns how much of the intent a set holds.
func (t *topics) share(s topicSet) (sum float32) {
	for b := s.same; b != 0; b &= b - 1 {
		sum += t.weights[bits.TrailingZeros64(b)]
	}
	for b := s.related &^ s.same; b != 0; b &= b - 1 {
		sum += t.relatedShare * t.weights[bits.TrailingZeros64(b)]
	}
	return sum
}

func (t *topics) of(term terms.Term) topicSet {
	if n := t.table.Find(term); n >= 0 {
		return t.sets[n]
	}
	return topicSet{}
}

// in returns the topics in a name, and the share of its sub-words that are of any.
func (t *topics) in(parts []terms.Term) (s topicSet, share float32) {
	for _, part := range parts {
		if set := t.of(part); set != (topicSet{}) {
			s, share = s.with(set), share+max(flag(set.same != 0), t.relatedShare*flag(set.related != 0))/float32(len(parts))
		}
	}
	return s, share
}

// matchTopics says how many of the intent's topics come together in each place.
func (e *Features) matchTopics() {
	t := e.readTopics()
	hits := e.hits(&t.table)
	t.weigh(e, hits)
	t.trustRelated(e)
	e.topics = t
	e.eachFile(func(i int, f *file) { t.match(f, hits[i]) })
	normaliseSegments(e, func(row *segmentRow) *segmentTopics { return &row.segmentTopics })
	normalise(e, func(f *file, visit func(*passageTopics)) {
		for i := range f.passageRows {
			visit(&f.passageRows[i].passageTopics)
		}
	})
}

func (t *topics) match(f *file, hits []hit) {
	inPassages := make([]topicSet, len(f.Passages))
	for _, h := range hits {
		if set := t.sets[h.inTable]; set != (topicSet{}) {
			for _, p := range f.postingsOf(int(h.inFile)) {
				inPassages[p.Passage()] = inPassages[p.Passage()].with(set)
			}
		}
	}
	inPath, _ := t.in(f.Folders)
	inStem, share := t.in(f.Stem.Parts)
	inPath, f.row.stemTopical = inPath.with(inStem), share
	f.row.pathTopics = t.share(inPath)
	var inFile topicSet
	for class := range f.classes() {
		var inClass topicSet
		for j := class.First; j < class.Limit; j++ {
			u, row := &f.Segments[j], &f.segmentRows[j]
			inName, share := t.in(f.partsOf(u.Title))
			inParent, _ := t.in(f.partsOf(u.Parent))
			address := inPath.with(inName).with(inParent)
			row.nameTopical, row.nameTopics, row.addressTopics = share, t.share(inName), t.share(address)
			row.nameSpelt = share * share * float32(min(max(0, bits.OnesCount64(inName.same)-1), 2))
			var inSegment topicSet
			for p := u.First; p < u.Limit; p++ {
				inSegment = inSegment.with(inPassages[p])
				f.passageRows[p].passageTopics = passageTopics{t.share(inPassages[p]), t.share(inPassages[p].with(address))}
			}
			const typicalBytes = 500
			row.topics, row.denseTopics = t.share(inSegment), t.share(inSegment.with(address))/log1p(2+float32(u.Bytes)/typicalBytes)
			inClass = inClass.with(inSegment)
		}
		for j, share := class.First, t.share(inClass); j < class.Limit; j++ {
			f.segmentRows[j].classTopics = share
		}
		inFile = inFile.with(inClass)
	}
	f.row.topics = t.share(inFile)
}

// paired returns the topic of the last of three words, if one of the others is its neighbour in the title too.
func (t *topics) paired(words [3]terms.Term) uint64 {
	last := t.of(words[2]).same
	if last == 0 {
		return 0
	}
	before := t.of(words[0]).same | t.of(words[1]).same
	return last & (before<<1 | before>>1)
}
