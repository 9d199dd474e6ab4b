package plan

import (
	"slices"
	"strings"
	"unicode"

	"resident/internal/answer/claim"
	"resident/internal/base/lines"
	"resident/internal/project/imports"
	"resident/internal/snapshot"
	"resident/segment"
)

// ReadFirst lists a candidate among those to read first, as one place with any that it adjoins in the same definition.
func (s *Sheet) ReadFirst(c Candidate) {
	const gap = 2 // lines, since a place has no blank ends
	place := s.Place(c.File, c.Range)
	if len(s.first) == 0 {
		s.Order(c.File)
	}
	for i, other := range s.first {
		if other.Path == place.Path && other.Name == place.Name && other.Start <= place.End+gap &&
			place.Start <= other.End+gap {
			s.first[i].Range = lines.Range{Start: min(other.Start, place.Start), End: max(other.End, place.End)}
			return
		}
	}
	s.first = append(s.first, place)
}

// Point lists places after the evidence, under a title that says what they are, such as "tests to copy".
func (s *Sheet) Point(title string, places ...claim.Place) {
	s.Add(claim.Places{Head: claim.SeeHead + title, List: places})
}

// Place names some lines after what they define or are a part of.
func (in *Input) Place(file int, r lines.Range) claim.Place {
	f := in.Files[file]
	for r.Start < r.End && f.Lines.IsBlank(r.Start) {
		r.Start++
	}
	for r.Start < r.End && f.Lines.IsBlank(r.End) {
		r.End--
	}
	return claim.Place{Path: f.Path, Range: r, Name: nameOf(f, r)}
}

func nameOf(f *snapshot.Analysed, r lines.Range) string {
	// The definition that has most of the lines wins, and of two such the inner one.
	var best segment.Definition
	most, owners := 0, map[string]bool{}
	for _, d := range f.Definitions() {
		if d.Kind == segment.Function {
			owners[d.Parent] = true
		}
		shared := min(d.End, r.End) - max(d.Start, r.Start) + 1
		if shared > 0 && (shared > most || d.End <= best.End && 2*shared > most) {
			best, most = d, shared
		}
	}
	switch {
	case isMostlyImports(f, r):
		return "imports"
	case most == 0:
		return opening(f.Lines, r)
	case best.Parent != "" && len(owners) > 1:
		return best.Parent + "." + best.Name
	}
	return best.Name
}

func isMostlyImports(f *snapshot.Analysed, r lines.Range) bool {
	imported := 0
	for _, s := range imports.Read(f.File).Statements {
		imported += max(0, min(s.End, r.End)-max(s.Start, r.Start)+1)
	}
	return 2*imported > r.End-r.Start
}

// opening returns the first few words of some lines, which in prose are often a heading.
func opening(text lines.Text, r lines.Range) string {
	const mostWords, longestWord = 4, 30
	for line := r.Start; line <= r.End; line++ {
		words := Words(text.Line(line))
		if words = slices.DeleteFunc(words, func(w string) bool { return len(w) > longestWord }); len(words) > 0 {
			return strings.Join(words[:min(len(words), mostWords)], " ")
		}
	}
	return "text"
}

// Words splits a text into its runs of letters, digits and underscores.
func Words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// ImportsEnd returns the last line before a file's first definition, if imports stand there, and otherwise 0.
func ImportsEnd(f *snapshot.Analysed) int {
	if len(f.Definitions()) == 0 {
		return 0
	}
	statements := imports.Read(f.File).Statements
	if end := f.Definitions()[0].Start - 1; len(statements) > 0 && statements[0].Start <= end {
		return end
	}
	return 0
}
