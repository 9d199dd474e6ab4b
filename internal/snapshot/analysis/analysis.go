// Package analysis derives what Resident knows of one file. Each result is a
// plain value that depends only on the file's path and text, and so can be stored.
package analysis

import (
	"slices"

	"resident/internal/base/lines"
	"resident/internal/base/tokens"
	"resident/internal/rank"
	"resident/segment"
)

// An Outline is a file's segments and definitions, each in file order.
type Outline struct {
	// Language and Fallback are those of [segment.File].
	Language, Fallback string
	Segments           []lines.Range
	Definitions        []segment.Definition
}

// An Analysis is what every build needs of every resident file.
type Analysis struct {
	// Language, Fallback and Segments are those of the [Outline], which has DefinitionCount definitions.
	Language, Fallback string
	Segments           []lines.Range
	DefinitionCount    int

	Index *rank.Index
	// LineTokens[n] is the size of the first n lines.
	LineTokens []int32
}

// OutlineOf drops the text from a split file.
func OutlineOf(split segment.File) *Outline {
	o := &Outline{Language: split.Language, Fallback: split.Fallback, Segments: make([]lines.Range, len(split.Segments))}
	for i, s := range split.Segments {
		o.Segments[i], o.Definitions = lines.Range{Start: s.Start, End: s.End}, append(o.Definitions, s.Definitions...)
	}
	return o
}

// Of analyses a file that has been outlined.
func Of(path string, text lines.Text, o *Outline) Analysis {
	return Analysis{
		Language: o.Language, Fallback: o.Fallback, Segments: o.Segments, DefinitionCount: len(o.Definitions),
		Index: rank.NewIndex(path, o.WithText(text)), LineTokens: tokens.ByLine(text.String()),
	}
}

// WithText returns the segments as they were split.
func (o *Outline) WithText(text lines.Text) []segment.Segment {
	segments := make([]segment.Segment, len(o.Segments))
	for i, s := range o.Segments {
		segments[i] = segment.Segment{Start: s.Start, End: s.End, Text: text.Slice(s.Start, s.End), Definitions: o.DefinedIn(s)}
	}
	return segments
}

// DefinedIn returns the definitions whose names stand on some lines.
func (o *Outline) DefinedIn(r lines.Range) []segment.Definition {
	from := func(line int) int {
		i, _ := slices.BinarySearchFunc(o.Definitions, line, func(d segment.Definition, line int) int { return d.Line - line })
		return i
	}
	return slices.Clip(o.Definitions[from(r.Start):from(r.End+1)])
}

// SegmentAt returns the index of the segment that holds a line.
func (o *Outline) SegmentAt(line int) int { return lines.Search(o.Segments, line) }

// SegmentAt returns the index of the segment that holds a line.
func (a *Analysis) SegmentAt(line int) int { return lines.Search(a.Segments, line) }

// Tokens returns the size of the whole file.
func (a *Analysis) Tokens() int { return int(a.LineTokens[len(a.LineTokens)-1]) }

// TokensOf returns the size of some lines, to within a token or two.
func (a *Analysis) TokensOf(start, end int) int {
	return int(a.LineTokens[end] - a.LineTokens[start-1])
}
