package sites

import (
	"slices"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/base/parallel"
	"resident/internal/rank"
	"resident/internal/rank/terms"
)

// text is what reading a file finds.
type text struct {
	outline Outline
	whole   wholeRow
	// chunks, rows and contents go together.
	chunks   []Chunk
	rows     []chunkRow
	contents []content
	// names numbers the file's names, and uses says more of each.
	names terms.Table
	uses  []use
}

// content is what a chunk has of the query, and its own names.
type content struct {
	meaning
	// within are the query's names whose words stand in order, as "per page" does in itemsPerPage.
	within       set
	pairs, names []int32
}

// A use is one of a file's names.
type use struct {
	// word is its first spelling there, and is empty unless it has several parts.
	word string
	likeness
	// chunks counts those that have it, the last of which is lastChunk.
	chunks, lastChunk int
}

// A chunk ends at a blank line once it has the fewest lines, and always at the most.
// A file of more chunks than any that people write is cut short.
const fewestLines, mostLines, mostChunks = 2, 4, 4000

func cut(text lines.Text, start int) (chunks []Chunk) {
	filled := 0
	for n := start; n <= text.Count() && len(chunks) < mostChunks; n++ {
		line := strings.TrimSpace(text.Line(n))
		if line == "" {
			continue
		}
		const closer = len("});") // which stays with what it closes
		if filled >= mostLines && len(line) > closer || filled >= fewestLines && text.IsBlank(n-1) {
			chunks, start, filled = append(chunks, Chunk{Range: lines.Range{Start: start, End: n - 1}}), n, 0
		}
		filled++
	}
	if filled > 0 && len(chunks) < mostChunks {
		chunks = append(chunks, Chunk{Range: lines.Range{Start: start, End: text.Count()}})
	}
	return chunks
}

// read cuts files into chunks, and finds the query in them.
func (s *search) read(files []*file) {
	parallel.Do(len(files), func(i int) {
		f := files[i]
		if f.text != nil {
			return
		}
		f.text = &text{outline: f.Outline()}
		f.chunks = cut(f.Lines, f.outline.First)
		f.rows, f.contents = make([]chunkRow, len(f.chunks)), make([]content, len(f.chunks))
		for n := range f.chunks {
			s.query.scan(f, n)
		}
		s.query.matchChunks(f)
	})
}

func (q *query) scan(f *file, chunk int) {
	c, text := &f.contents[chunk], f.Lines.Slice(f.chunks[chunk].Start, f.chunks[chunk].End)
	var run []terms.Term // the query's words that came last, with no other between them
	terms.Scan(text, func(w *terms.Word) {
		for _, part := range w.Parts {
			m := q.meaningOf(part)
			if c.add(m); m.word == 0 {
				run = run[:0]
			} else if run = append(run, part); len(run) > 1 {
				q.matchRun(c, run)
			}
		}
		name := q.meaningOf(w.Key).name
		if c.name |= name; !rank.IsName(text, w) {
			return
		}
		n := f.names.Add(w.Key)
		if n == len(f.uses) {
			u := use{lastChunk: -1}
			if w.Compound {
				u.word, u.likeness = text[w.Start:w.End], q.likeness(w.Parts)
				u.guess *= flag(name == 0)
			}
			f.uses = append(f.uses, u)
		}
		if u := &f.uses[n]; u.lastChunk != chunk {
			u.chunks, u.lastChunk, c.names = u.chunks+1, chunk, append(c.names, int32(n))
		}
	})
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
			if last[n] = i + 1; first[n] == 0 && !f.outline.IsImport(f.chunks[i].Start) {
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
			u := &f.uses[n]
			raise(&r.match.akin, u.words)
			raise(&r.local.akin, u.words*local(u.chunks))
			raise(&r.match.variant, u.guess)
			raise(&r.local.variant, u.guess*local(u.chunks))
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
