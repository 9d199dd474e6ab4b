package rank

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"resident/internal/rank/terms"
	"resident/segment"
)

// An Index is the inverted index of one file. It is a plain value that holds no
// text. It depends on that file alone, so an edit replaces one Index and nothing else.
type Index struct {
	Location
	Content
}

// Content is the part of an Index that comes from a file's segments. No element
// of its slices may hold a pointer, a string or a slice, so that the cache on
// disk can be read in place. They refer to each other by a [Span].
type Content struct {
	Bytes    int
	Length   int // in terms
	Segments []IndexedSegment
	Passages []IndexedPassage
	// Names are those that the file defines, and Parts the sub-words of all its IndexedNames.
	Names []IndexedName
	Parts []terms.Term

	// Terms are sorted. Postings[Starts[i]:Starts[i+1]] are the passages that hold Terms[i], in order.
	Terms    []terms.Term
	Starts   []int32
	Postings []Posting
}

// A Span is the elements of a slice from First up to Limit.
type Span struct{ First, Limit int32 }

// A Posting is a passage's index, then a count in the low byte.
type Posting uint32

// Passage returns the passage's index.
func (p Posting) Passage() int { return int(p >> 8) }

// Count returns how often the passage holds the term.
func (p Posting) Count() float32 { return float32(p & 0xff) }

// An IndexedSegment is what ranking knows of a segment.
type IndexedSegment struct {
	Span   // of Passages
	Length int32
	Bytes  int32
	Kind   segment.Kind
	// Title is the function or type that the segment is, or is a part of.
	Title, Parent IndexedName
	Defined       Span // of Names
}

// An IndexedName is a [Name] within a [Content].
type IndexedName struct {
	Key   terms.Term
	Parts Span
}

func (c *Content) partsOf(n IndexedName) []terms.Term { return c.Parts[n.Parts.First:n.Parts.Limit] }

func (c *Content) definedIn(u *IndexedSegment) []IndexedName {
	return c.Names[u.Defined.First:u.Defined.Limit]
}

// classes yields the runs of segments that belong to one type. A free function is a run of its own.
func (c *Content) classes() iter.Seq[Span] {
	class := func(j int32) terms.Term { return cmp.Or(c.Segments[j].Parent.Key, c.Segments[j].Title.Key) }
	return func(yield func(Span) bool) {
		for run := (Span{}); int(run.First) < len(c.Segments); run.First = run.Limit {
			for int(run.Limit) < len(c.Segments) && class(run.Limit) == class(run.First) {
				run.Limit++
			}
			if !yield(run) {
				return
			}
		}
	}
}

func (c *Content) addName(s string) IndexedName {
	n, first := nameOf(s), len(c.Parts)
	c.Parts = append(c.Parts, n.Parts...)
	return IndexedName{n.Key, Span{int32(first), int32(len(c.Parts))}}
}

// A Name is the terms of an identifier: the whole, and its sub-words.
type Name struct {
	Key   terms.Term
	Parts []terms.Term
}

func nameOf(s string) Name {
	key, parts := terms.Name(s)
	return Name{key, parts}
}

// NewIndex indexes a file.
func NewIndex(file string, segments []segment.Segment) *Index {
	d := &Index{Location: locate(file)}
	d.Segments = make([]IndexedSegment, len(segments))
	var open []segment.Definition // functions and types that reach past their segment
	for i, seg := range segments {
		u := &d.Segments[i]
		u.First, u.Bytes = int32(len(d.Passages)), int32(len(seg.Text))
		d.Passages = cut(seg, i, d.Passages)
		u.Limit = int32(len(d.Passages))
		d.Bytes += len(seg.Text)
		open = slices.DeleteFunc(open, func(def segment.Definition) bool { return def.End < seg.Start })
		open = d.name(u, seg, open)
	}
	d.indexText(segments)
	return d
}

// name titles a segment after its longest function or type, or else the one around it.
func (c *Content) name(u *IndexedSegment, seg segment.Segment, open []segment.Definition) []segment.Definition {
	var title segment.Definition
	u.Defined = Span{int32(len(c.Names)), int32(len(c.Names) + len(seg.Definitions))}
	for _, def := range seg.Definitions {
		c.Names = append(c.Names, c.addName(def.Name))
		if def.Kind != segment.Value && (title.Name == "" || def.End-def.Start > title.End-title.Start) {
			title = def
		}
		if def.Kind != segment.Value && def.End > seg.End {
			open = append(open, def)
		}
	}
	if title.Name == "" && len(open) > 0 {
		if title = open[len(open)-1]; title.Kind == segment.Type {
			title = segment.Definition{Parent: title.Name}
		}
	}
	u.Kind, u.Title, u.Parent = title.Kind, c.addName(title.Name), c.addName(title.Parent)
	return open
}

func (c *Content) indexText(segments []segment.Segment) {
	var table terms.Table
	entries := make([]entry, 0, c.Bytes/12)
	var latest []int32 // each term's newest entry
	var comments []Span
	for i := range c.Passages {
		p := &c.Passages[i]
		offset := p.Offset - c.Passages[c.Segments[p.Segment].First].Offset
		if offset == 0 {
			comments = CommentsIn(segments[p.Segment].Text)
		}
		text := segments[p.Segment].Text[offset:][:p.Bytes]
		p.describeLines(text, offset, comments)
		add := func(term terms.Term) {
			n := table.Add(term)
			if n == len(latest) {
				latest = append(latest, 0)
			} else if e := &entries[latest[n]]; e.posting.Passage() == i {
				if e.posting&0xff < 0xff {
					e.posting++
				}
				return
			}
			latest[n] = int32(len(entries))
			entries = append(entries, entry{int32(n), Posting(i<<8 | 1)})
		}
		terms.Scan(text, func(w *terms.Word) {
			for _, part := range w.Parts {
				add(part)
			}
			if IsName(text, w) {
				add(w.Key)
			}
			p.Length += int32(len(w.Parts))
		})
		c.Segments[p.Segment].Length += p.Length
		c.Length += int(p.Length)
	}
	c.invert(table.Terms(), entries)
}

// An entry is a posting, and the number of its term.
type entry struct {
	term    int32
	posting Posting
}

// invert sorts the terms, and groups the entries by term.
func (c *Content) invert(numbered []terms.Term, entries []entry) {
	next := make([]int32, len(numbered)) // by number: how many entries it has, then where its next one goes
	for _, e := range entries {
		next[e.term]++
	}
	sorted := make([]uint64, len(numbered)) // a term above its number, which sorts faster than a struct
	for n, term := range numbered {
		sorted[n] = uint64(term)<<32 | uint64(n)
	}
	slices.Sort(sorted)
	c.Terms, c.Starts = make([]terms.Term, len(sorted)), make([]int32, len(sorted)+1)
	for i, pair := range sorted {
		n := uint32(pair)
		c.Terms[i], c.Starts[i+1] = numbered[n], c.Starts[i]+next[n]
		next[n] = c.Starts[i]
	}
	c.Postings = make([]Posting, len(entries))
	for _, e := range entries {
		c.Postings[next[e.term]] = e.posting
		next[e.term]++
	}
}

// IsName reports whether a word is used as a name rather than as prose.
func IsName(text string, w *terms.Word) bool {
	return w.Compound || text[w.Start] < 'a' ||
		w.End < len(text) && text[w.End] == '(' ||
		w.Start > 0 && strings.IndexByte(".>:`", text[w.Start-1]) >= 0
}

func (c *Content) postingsOf(term int) []Posting { return c.Postings[c.Starts[term]:c.Starts[term+1]] }

// find returns the index of a term in Terms, or -1. Terms are hashes, and so
// evenly spread: a term's value says about where it stands.
func (c *Content) find(term terms.Term) int {
	i := int(uint64(term) * uint64(len(c.Terms)) >> 32)
	for i > 0 && c.Terms[i-1] >= term {
		i--
	}
	for i < len(c.Terms) && c.Terms[i] < term {
		i++
	}
	if i == len(c.Terms) || c.Terms[i] != term {
		return -1
	}
	return i
}
