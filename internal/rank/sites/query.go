package sites

import (
	"math/bits"
	"path"
	"slices"
	"strings"

	"resident/internal/base/wordset"
	"resident/internal/parse/filetype"
	"resident/internal/rank"
	"resident/internal/rank/intent"
	"resident/internal/rank/terms"
)

// A set has a bit for each of a query's words, or for each of its names.
type set uint64

const setSize = 64

func (s set) has(i int) bool { return s>>i&1 != 0 }
func (s set) size() int      { return bits.OnesCount64(uint64(s)) }

func (s set) each(yield func(int) bool) {
	for s != 0 && yield(bits.TrailingZeros64(uint64(s))) {
		s &= s - 1
	}
}

// counts says how many sets had each bit.
type counts [setSize]int

func (c *counts) add(s set) {
	for i := range s.each {
		c[i]++
	}
}

// A query is a request as terms. Of a long one, only the first words count.
type query struct {
	// weights has one for each word, by how rare the word is. A word is a stem, and may be a part of a name.
	weights []float32
	// written and guessed are the words of the request's text, and of the caller's guesses.
	written, guessed set
	names            []name
	table            terms.Table
	meanings         []meaning // by number in table
	// pairs holds each two words that stand side by side.
	pairs terms.Table
	// known is the share of the words that some file has.
	known float32
}

// A name is what the code may call something: a guess, or one or two words of the text.
type name struct {
	rank.Name
	words   set
	guessed bool
	// weight is less for later guesses, and rarity is among the files.
	weight, rarity float32
}

// A meaning is what a term is to the query: one of its words, a synonym of some, or one of its names.
type meaning struct{ word, synonym, name set }

// requestWords say that something is wanted, and not what.
var requestWords = wordset.Of(`add adds added adding allow allows able ability implement introduce support
	people give put new feat feature own offer provide`)

var joiners = strings.NewReplacer("-", "_", " ", "_", "/", "_", "::", "_", ".", "_")

func newQuery(in *intent.Intent) *query {
	q := &query{}
	// The title goes first, so that it is not lost to a long list of guesses.
	q.readText(in.Title)
	for i, guess := range in.Words {
		q.readGuess(guess, 1/(1+float32(i)/8))
	}
	for _, x := range in.Exemplars {
		q.readGuess(strings.Join(x.Words, " "), 1)
	}
	q.readText(in.Prose + "\n" + in.Code)
	return q
}

// readGuess takes "accounts/new" as one name, and also as two.
func (q *query) readGuess(guess string, weight float32) {
	if filetype.ByPath(guess).Kind != filetype.Unknown {
		guess = strings.TrimSuffix(guess, path.Ext(guess))
	}
	terms.Scan(joiners.Replace(guess)+" "+strings.ReplaceAll(guess, "-", "_"), func(w *terms.Word) {
		q.guessed |= q.addName(name{Name: rank.Name{Key: w.Key, Parts: w.Parts}, guessed: true, weight: weight})
	})
}

func (q *query) readText(text string) {
	var lastStart, lastEnd int // of the word before, unless that was left out
	var lastPart terms.Term
	terms.Scan(text, func(w *terms.Word) {
		if !w.Compound && (rank.IsStopWord(w.Key) || requestWords.Has(strings.ToLower(text[w.Start:w.End]))) {
			lastEnd = 0
			return
		}
		words := q.addName(name{Name: rank.Name{Key: w.Key, Parts: w.Parts}, weight: 1})
		if q.written |= words; words == 0 {
			return
		}
		if !w.Compound {
			for _, other := range rank.Synonyms(w.Parts[0]) {
				q.meaning(other).synonym |= words
			}
		}
		if gap := text[lastEnd:w.Start]; lastEnd > 0 && (gap == " " || gap == "-") {
			key, parts := terms.Name(text[lastStart:w.End])
			q.addName(name{Name: rank.Name{Key: key, Parts: parts}, weight: 1})
		}
		if lastPart != 0 { // "filter by date" may be dateFilter
			q.pairs.Add(terms.Pair(lastPart, w.Parts[0]))
			q.pairs.Add(terms.Pair(w.Parts[0], lastPart))
		}
		lastStart, lastEnd, lastPart = w.Start, w.End, w.Parts[len(w.Parts)-1]
	})
}

func (q *query) meaning(t terms.Term) *meaning {
	n := q.table.Add(t)
	if n == len(q.meanings) {
		q.meanings = append(q.meanings, meaning{})
	}
	return &q.meanings[n]
}

func (q *query) meaningOf(t terms.Term) meaning {
	if n := q.table.Find(t); n >= 0 {
		return q.meanings[n]
	}
	return meaning{}
}

// addName adds a name and its words, as far as there is room, and returns those words.
func (q *query) addName(n name) set {
	for i, part := range n.Parts {
		if q.meaningOf(part).word == 0 && len(q.weights) < setSize {
			q.meaning(part).word, q.weights = 1<<len(q.weights), append(q.weights, 0)
		}
		if n.words |= q.meaningOf(part).word; i > 0 && n.words != 0 {
			q.pairs.Add(terms.Pair(n.Parts[i-1], part))
		}
	}
	n.Parts = slices.Clone(n.Parts)
	if known := q.nameOf(n.Key); known != nil && n.guessed && !known.guessed {
		*known = n
	} else if known == nil && n.words != 0 && len(q.names) < setSize {
		q.meaning(n.Key).name, q.names = 1<<len(q.names), append(q.names, n)
	}
	return n.words
}

// nameOf returns the query's name with a key, or nil.
func (q *query) nameOf(key terms.Term) *name {
	for i := range q.meaningOf(key).name.each {
		return &q.names[i]
	}
	return nil
}

// wordsIn returns the query's words among some terms.
func (q *query) wordsIn(parts []terms.Term) (words set) {
	for _, part := range parts {
		words |= q.meaningOf(part).word
	}
	return words
}

func (q *query) weigh(words set) (sum float32) {
	for w := range words.each {
		sum += q.weights[w]
	}
	return sum
}

// A likeness says how near a name of the code is to the query.
type likeness struct {
	// words is the weight of the query's words in it, and less for each other part.
	words float32
	// guess is its best overlap with the parts of one guess, from 0 to 1.
	guess float32
}

func (q *query) likeness(parts []terms.Term) (l likeness) {
	words := q.wordsIn(parts)
	if words == 0 {
		return l
	}
	l.words = q.weigh(words) * sqrt(float32(words.size())/float32(len(parts)))
	for i := range q.names {
		if n := &q.names[i]; n.guessed && words&n.words != 0 {
			shared := (words & n.words).size()
			raise(&l.guess, n.weight*float32(shared*shared)/float32(len(parts)*len(n.Parts)))
		}
	}
	return l
}

func (l *likeness) raise(to likeness) { *l = likeness{max(l.words, to.words), max(l.guess, to.guess)} }
