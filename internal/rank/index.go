package rank

import (
	"path"
	"slices"
	"strings"

	"resident/internal/parse/filetype"
	"resident/internal/rank/terms"
	"resident/segment"
)

// An Index is the inverted index of one file. It is a plain value that holds no
// text. It depends on that file alone, so an edit replaces one Index and nothing else.
type Index struct {
	Path, Dir, Ext string
	Role           filetype.Role
	Bytes          int
	Length         int // in terms
	Segments       []IndexedSegment
	Passages       []IndexedPassage

	// Postings[Starts[i]:Starts[i+1]] are the passages that hold Terms[i], in order.
	Terms    []terms.Term
	Starts   []int32
	Postings []Posting

	// Stem is the file's name without its extension, or its folder's where the
	// name says nothing, as "index.js" does.
	Stem    Name
	Subject terms.Term // the key of the stem without any "test" affix
	Folder  terms.Term // the key of the folder above the stem
	Folders []terms.Term
}

// A Posting is a passage's index, then a count in the low byte.
type Posting uint32

func (p Posting) passage() int   { return int(p >> 8) }
func (p Posting) count() float32 { return float32(p & 0xff) }

// An IndexedSegment is what ranking knows of a segment.
type IndexedSegment struct {
	First, Limit int32 // its passages
	Length       int32
	Bytes        int32
	Kind         segment.Kind
	// Title is the function or type that the segment is, or is a part of.
	Title, Parent Name
	Defined       []Name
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
	d := &Index{Path: file, Dir: path.Dir(file), Role: filetype.RoleOf(file), Ext: strings.ToLower(path.Ext(file))}
	d.indexPath()
	d.Segments = make([]IndexedSegment, len(segments))
	var open []segment.Definition // functions and types that reach past their segment
	for i, seg := range segments {
		u := &d.Segments[i]
		u.First, u.Bytes = int32(len(d.Passages)), int32(len(seg.Text))
		d.Passages = cut(seg, i, d.Passages)
		u.Limit = int32(len(d.Passages))
		d.Bytes += len(seg.Text)
		open = slices.DeleteFunc(open, func(def segment.Definition) bool { return def.End < seg.Start })
		open = u.name(seg, open)
	}
	d.indexText(segments)
	return d
}

// name titles the segment after its longest function or type, or else the one around it.
func (u *IndexedSegment) name(seg segment.Segment, open []segment.Definition) []segment.Definition {
	var title segment.Definition
	u.Defined = make([]Name, len(seg.Definitions))
	for i, def := range seg.Definitions {
		u.Defined[i] = nameOf(def.Name)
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
	u.Kind, u.Title, u.Parent = title.Kind, nameOf(title.Name), nameOf(title.Parent)
	return open
}

func (d *Index) indexPath() {
	names := strings.Split(strings.TrimSuffix(d.Path, path.Ext(d.Path)), "/")
	switch names[len(names)-1] {
	case "__init__", "index", "mod", "lib", "main":
		if len(names) > 1 {
			names = names[:len(names)-1]
		}
		if len(names) > 1 && names[len(names)-1] == "src" {
			names = names[:len(names)-1]
		}
	}
	stem, folders := names[len(names)-1], names[:len(names)-1]
	d.Stem, d.Subject = nameOf(stem), nameOf(filetype.Subject(stem)).Key
	for _, folder := range folders {
		n := nameOf(folder)
		d.Folder, d.Folders = n.Key, append(d.Folders, n.Parts...)
	}
}

func (d *Index) indexText(segments []segment.Segment) {
	type entry struct {
		term    int32
		posting Posting
	}
	var table terms.Table
	entries := make([]entry, 0, d.Bytes/12)
	var latest []int32 // each term's newest entry
	for i := range d.Passages {
		p := &d.Passages[i]
		text := segments[p.Segment].Text[p.Offset-d.Passages[d.Segments[p.Segment].First].Offset:][:p.Bytes]
		add := func(term terms.Term) {
			n := table.Add(term)
			if n == len(latest) {
				latest = append(latest, 0)
			} else if e := &entries[latest[n]]; e.posting.passage() == i {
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
			if isName(text, w) {
				add(w.Key)
			}
			p.Length += int32(len(w.Parts))
		})
		d.Segments[p.Segment].Length += p.Length
		d.Length += int(p.Length)
	}

	d.Terms = slices.Clone(table.Terms())
	d.Starts = make([]int32, len(d.Terms)+1)
	for _, e := range entries {
		d.Starts[e.term+1]++
	}
	for i := range d.Terms {
		d.Starts[i+1] += d.Starts[i]
	}
	next := latest
	copy(next, d.Starts)
	d.Postings = make([]Posting, len(entries))
	for _, e := range entries {
		d.Postings[next[e.term]] = e.posting
		next[e.term]++
	}
}

// isName reports whether a word is used as a name rather than as prose.
func isName(text string, w *terms.Word) bool {
	return w.Compound || text[w.Start] < 'a' ||
		w.End < len(text) && text[w.End] == '(' ||
		w.Start > 0 && strings.IndexByte(".>:`", text[w.Start-1]) >= 0
}

func (d *Index) postingsOf(term int) []Posting { return d.Postings[d.Starts[term]:d.Starts[term+1]] }
