package sites

import (
	"strings"

	"resident/internal/base/lines"
	"resident/internal/rank"
	"resident/internal/rank/terms"
	"resident/segment"
)

// A Reading is what a file's lines are, whatever is asked. Like a [rank.Content], it is a plain
// value whose slices hold no pointers, so that it can be kept with the file.
type Reading struct {
	pieces      []piece
	uses        []use
	definitions []definition
	// The spans of those refer to these: the parts and the key of every word, and numbers in uses.
	parts, keys []terms.Term
	used        []int32
}

// A piece is a chunk before it has a chance.
type piece struct {
	lines.Range
	shape             shape
	startsInImport    bool
	parts, keys, used rank.Span
}

// A use is one of a file's names.
type use struct {
	key terms.Term
	// spelling is where it first stands in the text, and is empty unless it has several parts.
	spelling, parts rank.Span
	// chunks counts those that have it.
	chunks int32
}

func (u use) isCompound() bool { return u.spelling.Limit > 0 }

// A definition is one that starts within the file's pieces.
type definition struct {
	key           terms.Term
	parts, pieces rank.Span
	kind          segment.Kind
	// A value may be a field, as against a table, and the last of a run of values.
	isField, isLast bool
}

func within[T any](all []T, s rank.Span) []T { return all[s.First:s.Limit] }

// extend appends some values, and returns where they are.
func extend[T any](all *[]T, values ...T) rank.Span {
	*all = append(*all, values...)
	return rank.Span{First: int32(len(*all) - len(values)), Limit: int32(len(*all))}
}

// An Outline is what is known of a file's lines.
type Outline struct {
	// First is the first line after any licence.
	First       int
	Definitions []segment.Definition
	IsImport    func(line int) bool
}

// Read cuts a file into chunks, and reads their words and their shapes.
func Read(text lines.Text, o Outline) *Reading {
	ranges := cut(text, o.First)
	r := &Reading{pieces: make([]piece, len(ranges))}
	for i, lines := range ranges {
		r.pieces[i] = piece{Range: lines, startsInImport: o.IsImport(lines.Start)}
	}
	r.readWords(text)
	r.readShapes(text, o.IsImport)
	r.readDefinitions(o.Definitions, ranges)
	return r
}

// A chunk ends at a blank line once it has the fewest lines, and always at the most.
// A file of more chunks than any that people write is cut short.
const fewestLines, mostLines, mostChunks = 2, 4, 4000

func cut(text lines.Text, start int) (chunks []lines.Range) {
	filled := 0
	for n := start; n <= text.Count() && len(chunks) < mostChunks; n++ {
		line := strings.TrimSpace(text.Line(n))
		if line == "" {
			continue
		}
		const closer = len("});") // which stays with what it closes
		if filled >= mostLines && len(line) > closer || filled >= fewestLines && text.IsBlank(n-1) {
			chunks, start, filled = append(chunks, lines.Range{Start: start, End: n - 1}), n, 0
		}
		filled++
	}
	if filled > 0 && len(chunks) < mostChunks {
		chunks = append(chunks, lines.Range{Start: start, End: text.Count()})
	}
	return chunks
}

func (r *Reading) readWords(all lines.Text) {
	var names terms.Table
	var lastPiece []int // by number in names
	for i := range r.pieces {
		p := &r.pieces[i]
		text, offset := all.Slice(p.Start, p.End), all.Offset(p.Start)
		p.parts, p.keys, p.used = extend(&r.parts), extend(&r.keys), extend(&r.used)
		terms.Scan(text, func(w *terms.Word) {
			parts := extend(&r.parts, w.Parts...)
			if p.parts.Limit, p.keys.Limit = parts.Limit, extend(&r.keys, w.Key).Limit; !rank.IsName(text, w) {
				return
			}
			n := names.Add(w.Key)
			if n == len(r.uses) {
				u := use{key: w.Key}
				if w.Compound {
					u.spelling, u.parts = rank.Span{First: int32(offset + w.Start), Limit: int32(offset + w.End)}, parts
				}
				r.uses, lastPiece = append(r.uses, u), append(lastPiece, -1)
			}
			if lastPiece[n] != i {
				lastPiece[n], p.used.Limit = i, extend(&r.used, int32(n)).Limit
				r.uses[n].chunks++
			}
		})
	}
}

func (r *Reading) readDefinitions(all []segment.Definition, chunks []lines.Range) {
	for i, d := range all {
		first, last := lines.Search(chunks, d.Line), min(lines.Search(chunks, d.End), len(chunks)-1)
		if first > last {
			continue // it is past the last chunk
		}
		key, parts := terms.Name(d.Name)
		r.definitions = append(r.definitions, definition{
			key: key, parts: extend(&r.parts, parts...), pieces: rank.Span{First: int32(first), Limit: int32(last + 1)},
			kind: d.Kind, isField: d.End-d.Start < mostLines,
			isLast: i+1 == len(all) || all[i+1].Kind != segment.Value || all[i+1].Parent != d.Parent,
		})
	}
}
