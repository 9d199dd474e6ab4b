package sites

import (
	"strings"

	"resident/internal/base/lines"
	"resident/internal/base/wordset"
)

// perLine is what each line adds to a count, so that a whole chunk gives about 1.
const perLine = 1.0 / mostLines

var branchWords = wordset.Of("if else elif elsif unless for case when return throw raise")

// A shapeReader goes through a file's lines. It goes by their punctuation, which is near enough in any language.
type shapeReader struct {
	inStyle, inTests bool
	// These describe the last line of code: the items of its list so far, and the chunk that it is in.
	indent, items int
	signs         [2]byte
	chunk         *shape
}

func (r *Reading) readShapes(text lines.Text, isImport func(line int) bool) {
	reader, lastImport := shapeReader{chunk: &shape{}}, -1
	for i, c := range r.pieces {
		s := &r.pieces[i].shape
		for n := c.Start; n <= c.End; n++ {
			if reader.read(s, text.Line(n), isImport(n)); s.imports > 0 {
				lastImport = i
			}
		}
		s.endsParagraph, s.inStyle, s.inTests = flag(text.IsBlank(c.End)), flag(reader.inStyle), flag(reader.inTests)
		s.position, s.nearEnd = float32(i)/float32(len(r.pieces)), 1/float32(len(r.pieces)-i)
		if i > lastImport {
			s.afterImports = 1 / float32(i-lastImport)
		}
	}
	reader.endList()
}

func (s *shapeReader) read(r *shape, raw string, isImport bool) {
	line := strings.TrimSpace(raw)
	if line == "" {
		return
	}
	const tabColumns, longLine = 4, 200
	margin := raw[:len(raw)-len(strings.TrimLeft(raw, " \t"))]
	indent := len(margin) + (tabColumns-1)*strings.Count(margin, "\t")
	if r.lines == 0 {
		r.indent = log1p(float32(indent)) / 3
	}
	r.lines += perLine
	r.bytes += float32(min(longLine, len(line))) / longLine
	s.inStyle = s.inStyle && line != "</style>" || strings.HasPrefix(line, "<style")
	s.inTests = s.inTests || line == "#[cfg(test)]" // Rust keeps them at the end of the source
	count := r.countOf(line, isImport)
	if count != nil {
		*count += perLine
	}
	if count == &r.comments {
		return
	}
	r.items += perLine * flag(strings.HasSuffix(line, ","))
	r.strings += perLine * flag(strings.ContainsAny(line, `"'`))
	r.opens += perLine * flag(indent > s.indent)
	r.closes += perLine * flag(indent < s.indent)
	if signs := signsOf(line); signs == s.signs && indent == s.indent && count != &r.closers {
		s.items++
		raise(&r.listLength, log1p(float32(s.items))/3)
	} else {
		s.endList()
		s.signs, s.items = signs, 0
	}
	s.indent, s.chunk = indent, r
}

func (s *shapeReader) endList() { raise(&s.chunk.listEnd, log1p(float32(s.items))/3) }

// countOf returns the count of a line's sort, or nil.
func (r *shape) countOf(line string, isImport bool) *float32 {
	word, _, _ := strings.Cut(strings.TrimLeft(line, "} "), " ")
	switch {
	case isImport:
		return &r.imports
	case strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*") || line[0] == '*' || word == "#":
		return &r.comments
	case strings.Trim(line, "})];,") == "" || line == "end" || strings.HasPrefix(line, "</"):
		return &r.closers
	case branchWords.Has(word):
		return &r.branches
	case line[0] == '<' || strings.HasPrefix(line, "{{") || strings.HasPrefix(line, "{%"):
		return &r.markup
	case strings.HasSuffix(word, ":") || !strings.ContainsAny(line, "(={"):
		return &r.fields
	case strings.Contains(line, "= "):
		return &r.assigns
	}
	return nil
}

// signsOf returns a line's first punctuation and its last, which the items of a list share.
func signsOf(line string) (signs [2]byte) {
	if i := strings.IndexAny(line, ":=(<.,`"); i >= 0 {
		signs[0] = line[i]
	}
	if last := line[len(line)-1]; strings.IndexByte(",;)>`", last) >= 0 {
		signs[1] = last
	}
	return signs
}
