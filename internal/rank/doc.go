// Package rank scores every passage of a tree against an intent. It is the
// embedded judge's reasoning: word statistics and links between names become
// features, and a small network weighs them.
package rank

import (
	"path"
	"slices"
	"strings"

	"resident/internal/parse/filetype"
	"resident/internal/rank/terms"
	"resident/segment"
)

// A Doc is the inverted index of one file. It depends on that file alone and
// never changes, so an edit replaces one Doc and nothing else.
type Doc struct {
	path     string
	dir      string
	role     filetype.Role
	ext      string
	bytes    int
	length   int // in terms
	units    []unit
	passages []passage

	// postings[starts[i]:starts[i+1]] are the passages that hold terms[i], in order.
	terms    []terms.Term
	starts   []int32
	postings []posting

	// stem is the file's name without its extension, or its folder's where the
	// name says nothing, as "index.js" does.
	stem    name
	subject terms.Term // the key of the stem without any "test" affix
	folder  terms.Term // the key of the folder above the stem
	folders []terms.Term
}

// A posting is a passage's index, then a count in the low byte.
type posting uint32

func (p posting) passage() int   { return int(p >> 8) }
func (p posting) count() float32 { return float32(p & 0xff) }

// A unit is what ranking knows of a segment.
type unit struct {
	first, limit int32 // its passages
	length       int32
	bytes        int32
	kind         segment.Kind
	// title is the function or type that the segment is, or is a part of.
	title, parent name
	defined       []name
}

type name struct {
	key   terms.Term
	parts []terms.Term
}

func nameOf(s string) name {
	key, parts := terms.Name(s)
	return name{key, parts}
}

// NewDoc indexes a file.
func NewDoc(file string, segments []segment.Segment) *Doc {
	d := &Doc{path: file, dir: path.Dir(file), role: filetype.RoleOf(file), ext: strings.ToLower(path.Ext(file))}
	d.indexPath()
	d.units = make([]unit, len(segments))
	var open []segment.Definition // functions and types that reach past their segment
	for i, seg := range segments {
		u := &d.units[i]
		u.first, u.bytes = int32(len(d.passages)), int32(len(seg.Text))
		d.passages = cut(seg, i, d.passages)
		u.limit = int32(len(d.passages))
		d.bytes += len(seg.Text)
		open = slices.DeleteFunc(open, func(def segment.Definition) bool { return def.End < seg.Start })
		open = u.name(seg, open)
	}
	d.indexText()
	return d
}

// name titles the unit after its longest function or type, or else the one around it.
func (u *unit) name(seg segment.Segment, open []segment.Definition) []segment.Definition {
	var title segment.Definition
	u.defined = make([]name, len(seg.Definitions))
	for i, def := range seg.Definitions {
		u.defined[i] = nameOf(def.Name)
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
	u.kind, u.title, u.parent = title.Kind, nameOf(title.Name), nameOf(title.Parent)
	return open
}

func (d *Doc) indexPath() {
	names := strings.Split(strings.TrimSuffix(d.path, path.Ext(d.path)), "/")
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
	d.stem, d.subject = nameOf(stem), nameOf(filetype.Subject(stem)).key
	for _, folder := range folders {
		n := nameOf(folder)
		d.folder, d.folders = n.key, append(d.folders, n.parts...)
	}
}

func (d *Doc) indexText() {
	type entry struct {
		term    int32
		posting posting
	}
	var table terms.Table
	entries := make([]entry, 0, d.bytes/12)
	var latest []int32 // each term's newest entry
	for i := range d.passages {
		p := &d.passages[i]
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
			entries = append(entries, entry{int32(n), posting(i<<8 | 1)})
		}
		terms.Scan(p.text, func(w *terms.Word) {
			for _, part := range w.Parts {
				add(part)
			}
			if isName(p.text, w) {
				add(w.Key)
			}
			p.length += int32(len(w.Parts))
		})
		d.units[p.segment].length += p.length
		d.length += int(p.length)
	}

	d.terms = slices.Clone(table.Terms())
	d.starts = make([]int32, len(d.terms)+1)
	for _, e := range entries {
		d.starts[e.term+1]++
	}
	for i := range d.terms {
		d.starts[i+1] += d.starts[i]
	}
	next := latest
	copy(next, d.starts)
	d.postings = make([]posting, len(entries))
	for _, e := range entries {
		d.postings[next[e.term]] = e.posting
		next[e.term]++
	}
}

// isName reports whether a word is used as a name rather than as prose.
func isName(text string, w *terms.Word) bool {
	return w.Compound || text[w.Start] < 'a' ||
		w.End < len(text) && text[w.End] == '(' ||
		w.Start > 0 && strings.IndexByte(".>:`", text[w.Start-1]) >= 0
}

func (d *Doc) postingsOf(term int) []posting { return d.postings[d.starts[term]:d.starts[term+1]] }

// Passages returns how many passages the file has.
func (d *Doc) Passages() int { return len(d.passages) }

// Passage returns the lines of passage i.
func (d *Doc) Passage(i int) (start, end int) {
	return int(d.passages[i].start), int(d.passages[i].end)
}
