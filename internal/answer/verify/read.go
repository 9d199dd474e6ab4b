package verify

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"resident/internal/answer/held"
	"resident/internal/base/lines"
	"resident/internal/format"
	"resident/pager"
)

// A reading is a residency as its text has it.
type reading struct {
	header string
	blocks []block
	// sections holds each section's lines, by its head.
	sections map[string][]string
	old      []oldLines
	// earlier is what the header says that it builds on, or nil.
	earlier *held.Context
}

type block struct {
	path, notes string
	spans       []span
}

type span struct {
	ref      pager.Ref // has a hash unless the span is verbatim
	text     string    // verbatim lines, or a compressed body
	ledger   string
	verbatim bool
}

// A reader consumes a body from the front.
type reader struct{ rest string }

// lines takes the next n lines.
func (r *reader) lines(n int) (string, error) {
	end := 0
	for range n {
		i := strings.IndexByte(r.rest[end:], '\n')
		if i < 0 {
			return "", errors.New("the body ends inside a span")
		}
		end += i + 1
	}
	text := r.rest[:end]
	r.rest = r.rest[end:]
	return text, nil
}

// counted takes the lines that a label ending in ", N lines" announces.
func (r *reader) counted(label string) (string, error) {
	n, err := strconv.Atoi(strings.TrimSpace(strings.TrimSuffix(label[strings.LastIndex(label, ",")+1:], " lines")))
	if err != nil || n < 1 {
		return "", errors.New("a label has no line count")
	}
	return r.lines(n)
}

func read(text string) (*reading, error) {
	res := &reading{header: text, sections: map[string][]string{}}
	var r reader
	if strings.Contains(text, "<resident-data") {
		var after string
		var err error
		if res.header, r.rest, after, err = format.Unwrap(text); err != nil {
			return nil, err
		} else if after != "" {
			return nil, errors.New("text follows the fence")
		}
	}
	section := ""
	for r.rest != "" {
		line, err := r.lines(1)
		if err != nil {
			return nil, err
		}
		line = line[:len(line)-1]
		switch {
		case strings.HasPrefix(line, "## "):
			section = line
		case strings.HasPrefix(line, "# "):
			path, notes := nextPath(line[len("# "):])
			section, res.blocks = "", append(res.blocks, block{path: path, notes: strings.TrimPrefix(notes, "(")})
		case section == format.SummariesHead:
			_, err = r.counted(line)
		case section == format.OldLinesHead:
			var old oldLines
			old, err = r.oldLines(line)
			res.old = append(res.old, old)
		case section != "":
			res.sections[section] = append(res.sections[section], line)
		case len(res.blocks) == 0:
			err = errors.New("the body does not start with a head")
		default:
			err = res.blocks[len(res.blocks)-1].readSpan(line, &r)
		}
		if err != nil {
			return nil, err
		}
	}
	return res, nil
}

func (b *block) readSpan(line string, r *reader) error {
	if lost, ok := strings.CutPrefix(line, format.LostLabel); ok && len(b.spans) > 0 {
		b.spans[len(b.spans)-1].ledger += lost
		return nil
	}
	label, rest, _ := strings.Cut(line, "]")
	ref, err := pager.Parse("file" + label + "]")
	if err != nil || ref.Start == 0 {
		return fmt.Errorf("%s: a line is neither a head nor a label", b.path)
	}
	s := span{ref: ref, verbatim: ref.Hash == ""}
	switch {
	case s.verbatim:
		s.text, err = r.lines(ref.End - ref.Start + 1)
		if strings.Contains(rest, format.NoFinalNewline) {
			s.text = strings.TrimSuffix(s.text, "\n")
		}
	case strings.HasPrefix(rest, format.CompressedLabel):
		s.text, err = r.counted(rest)
	default:
		s.ledger = rest
	}
	b.spans = append(b.spans, s)
	return err
}

// nextPath takes one path, quoted or not, from the front of a list.
func nextPath(list string) (path, rest string) {
	if quoted, err := strconv.QuotedPrefix(list); err == nil && list[0] == '"' {
		path, _ = strconv.Unquote(quoted)
		return path, strings.TrimPrefix(list[len(quoted):], " ")
	}
	path, rest, _ = strings.Cut(list, " ")
	return path, rest
}

// places reads a section whose lines are each a path, then ranges and their names.
func (r *reading) places(head string) (map[string][]lines.Range, error) {
	byPath := map[string][]lines.Range{}
	for _, line := range r.sections[head] {
		path, rest := nextPath(line)
		for rest != "" {
			var span string
			span, rest = nextPath(rest)
			_, rest = nextPath(rest)
			ref, err := pager.Parse("file:" + span)
			if err != nil {
				return nil, fmt.Errorf("%s: a place has no lines", path)
			}
			byPath[path] = append(byPath[path], lines.Range{Start: ref.Start, End: ref.End})
		}
	}
	return byPath, nil
}
