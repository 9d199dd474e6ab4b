package segment

import (
	"context"
	"errors"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/parse/filetype"
	"resident/internal/parse/grammar"
	"resident/internal/parse/worker"
)

// Language names the language of a file, without parsing it: a lower-case word
// such as go, cpp, csharp, markdown or diff, or "" for any other text.
//
// It goes by the extension in any case, or by names such as Rakefile, then by a
// "#!" line. A ".h" file that is plainly C++ is cpp.
func Language(path, text string) string { return filetype.Of(path, text).Name }

// Split divides a file into segments and names its definitions. The path serves
// only to tell the language. The same arguments always give the same result.
//
// A function or method is always a segment of its own, with its comments and
// decorators, and so is the head of a class. Runs of small things such as
// imports and constants are grouped. Markdown and reStructuredText are split on
// headings, diffs by file and hunk, and any other text on blank lines and
// indentation. The scripts of a web page and the cells of a notebook are split
// as their own languages are.
//
// Grammars run in child processes, so no text can crash the caller: one that
// defeats its grammar is split as plain text, and [File.Fallback] says why. A
// child is the running program, started again with a bare environment; it is
// taken over while packages are initialised and never reaches main.
//
// Split is safe for concurrent use. It fails only when ctx is done.
func Split(ctx context.Context, path, text string) (File, error) {
	if err := ctx.Err(); err != nil {
		return File{}, err
	}
	t := filetype.Of(path, text)
	file := File{Language: t.Name}
	if text == "" {
		return file, nil
	}
	s := newSource(text)
	if t.HasDefinitions() && lines.EndInCR(text) {
		file.Fallback, file.Segments = "its lines end in CR alone", s.segments(s.plain(0, s.lineCount()), nil)
		return file, nil
	}
	outline, err := s.outline(ctx, t)
	failure, failed := errors.AsType[worker.Failure](err)
	if err != nil && !failed {
		return File{}, err
	}
	file.Fallback = string(failure)
	if outline == nil {
		file.Segments = s.segments(s.plain(0, s.lineCount()), nil)
	} else {
		file.Segments = s.segments(s.choose(outline.Cuts), outline.Definitions)
	}
	return file, nil
}

var kinds = map[grammar.Kind]Kind{grammar.KindValue: Value, grammar.KindFunction: Function, grammar.KindType: Type}

// segments builds the segments that start at the given lines.
func (s *source) segments(starts []int, found []grammar.Definition) []Segment {
	definitions := make([]Definition, len(found))
	for i, d := range found {
		definitions[i] = Definition{
			Name: s.spelling(d.Name), Parent: s.spelling(d.Parent), Kind: kinds[d.Kind],
			Line: int(d.Line), Start: int(d.Start), End: int(d.End),
		}
	}
	segments := make([]Segment, len(starts))
	for i, from := range starts {
		to := s.lineCount()
		if i+1 < len(starts) {
			to = starts[i+1]
		}
		segments[i] = Segment{Start: from + 1, End: to, Text: s.slice(from, to)}
		n := 0
		for n < len(definitions) && definitions[n].Line <= to {
			n++
		}
		if n > 0 {
			segments[i].Definitions, definitions = definitions[:n:n], definitions[n:]
		}
	}
	return segments
}

// spelling copies a name, lest it keep the whole clean text alive.
func (s *source) spelling(span grammar.Span) string {
	return strings.Clone(s.clean[span.Start:span.End])
}
