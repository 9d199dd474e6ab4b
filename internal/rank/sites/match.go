package sites

import (
	"slices"

	"resident/internal/base/parallel"
	"resident/internal/rank/terms"
)

// text is a file that was read, and what it has of the query.
type text struct {
	*Reading
	whole wholeRow
	// chunks, rows and contents go with the reading's pieces, and likenesses with its uses.
	chunks     []Chunk
	rows       []chunkRow
	contents   []content
	likenesses []likeness
}

// content is what a chunk has of the query, and its own names.
type content struct {
	meaning
	// within are the query's names whose words stand in order, as "per page" does in itemsPerPage.
	within       set
	pairs, names []int32
}

// read finds the query in the chunks of some files.
func (s *search) read(files []*file) {
	parallel.Do(len(files), func(i int) {
		if f := files[i]; f.text == nil {
			f.text = s.query.findIn(f.Read())
			s.query.matchChunks(f)
		}
	})
}

func (q *query) findIn(r *Reading) *text {
	n := len(r.pieces)
	t := &text{Reading: r, chunks: make([]Chunk, n), rows: make([]chunkRow, n), contents: make([]content, n)}
	var run []terms.Term // the query's words that came last, with no other between them
	for i := range r.pieces {
		p, c := &r.pieces[i], &t.contents[i]
		t.chunks[i].Range, t.rows[i].shape, c.names, run = p.Range, p.shape, within(r.used, p.used), run[:0]
		for _, part := range within(r.parts, p.parts) {
			m := q.meaningOf(part)
			if c.add(m); m.word == 0 {
				run = run[:0]
			} else if run = append(run, part); len(run) > 1 {
				q.matchRun(c, run)
			}
		}
		for _, key := range within(r.keys, p.keys) {
			c.name |= q.meaningOf(key).name
		}
	}
	t.likenesses = make([]likeness, len(r.uses))
	for i, u := range r.uses {
		if u.isCompound() {
			t.likenesses[i] = q.likeness(within(r.parts, u.parts))
			t.likenesses[i].guess *= flag(q.meaningOf(u.key).name == 0)
		}
	}
	return t
}

// matchRun notes the pair and the names that end a run of the query's words.
func (q *query) matchRun(c *content, run []terms.Term) {
	pair := int32(q.pairs.Find(terms.Pair(run[len(run)-2], run[len(run)-1])))
	if pair < 0 {
		return
	}
	if !slices.Contains(c.pairs, pair) {
		c.pairs = append(c.pairs, pair)
	}
	for i := range q.names {
		if parts := q.names[i].Parts; len(parts) > 1 && slices.Equal(run[max(0, len(run)-len(parts)):], parts) {
			c.within |= 1 << i
		}
	}
}

// matchChunks scores each chunk by what it has of the query.
func (q *query) matchChunks(f *file) {
	var words, names, first, last counts
	pairs := make([]int, len(q.pairs.Terms()))
	for i, c := range f.contents {
		words.add(c.word)
		names.add(c.name | c.within)
		for n := range (c.name | c.within).each {
			if last[n] = i + 1; first[n] == 0 && !f.pieces[i].startsInImport {
				first[n] = i + 1
			}
		}
		for _, n := range c.pairs {
			pairs[n]++
		}
	}
	local := func(chunks int) float32 { return 1 / sqrt(float32(max(1, chunks))) }
	add := func(match, inFile *float32, weight float32, chunks int) {
		*match, *inFile = *match+weight, *inFile+weight*local(chunks)
	}
	best := float32(1e-6)
	for i, c := range f.contents {
		r := &f.rows[i]
		for w := range (c.word | c.synonym).each {
			weight := q.weights[w] * flag(c.word.has(w))
			add(&r.match.written, &r.local.written, weight*flag(q.written.has(w)), words[w])
			add(&r.match.guessed, &r.local.guessed, weight*flag(q.guessed.has(w)), words[w])
			add(&r.match.synonyms, &r.local.synonyms, q.weights[w]-weight, words[w])
		}
		for _, n := range c.pairs {
			const pairWeight = 0.4 // as much as a word of middling rarity
			add(&r.match.pairs, &r.local.pairs, pairWeight, pairs[n])
		}
		for j := range (c.name | c.within).each {
			n := &q.names[j]
			weight := n.strength() * n.rarity * flag(n.guessed || len(n.Parts) > 1) // a plain word has counted already
			add(&r.match.exact, &r.local.exact, weight*flag(c.name.has(j)), names[j])
			add(&r.match.within, &r.local.within, weight*flag(!c.name.has(j)), names[j])
			raise(&r.firstOfName, weight*flag(first[j] == i+1))
			raise(&r.lastOfName, weight*flag(last[j] == i+1))
		}
		for _, n := range c.names {
			if l := f.likenesses[n]; l != (likeness{}) {
				here := local(int(f.uses[n].chunks))
				raise(&r.match.akin, l.words)
				raise(&r.local.akin, l.words*here)
				raise(&r.match.variant, l.guess)
				raise(&r.local.variant, l.guess*here)
			}
		}
		r.heat = r.heatOf()
		best = max(best, r.heat)
	}
	f.whole.bestHeat = log1p(best)
	for i := range f.rows {
		f.rows[i].heat /= best
	}
}

// heatOf sums up a chunk's matches before any model has weighed them: an exact name counts double, and a part
// of a guess half. What is common in the file still counts a little.
func (r *chunkRow) heatOf() float32 {
	l := &r.local
	return l.written + l.guessed/2 + l.pairs + 2*l.exact + l.within + (r.match.written+r.match.exact)/3
}
