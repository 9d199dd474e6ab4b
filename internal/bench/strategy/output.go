package strategy

import (
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/base/lines"
	"resident/internal/base/tokens"
	"resident/internal/format"
	"resident/internal/snapshot"
)

// An Output is what a strategy would put in an agent's context.
type Output struct {
	// Tokens is the size of the whole text, labels included.
	Tokens int
	// Text is what each file's block says, by path. Labels are left out, since a
	// line number is not an atom.
	Text map[string]string
	// Shown is the lines that stand verbatim, by path.
	Shown map[string][]lines.Range
	Leads []claim.Place
}

// read takes apart a document of the given size.
func read(d *format.Document, size int) *Output {
	out := &Output{Tokens: size, Text: map[string]string{}, Shown: map[string][]lines.Range{}}
	for _, b := range d.Blocks {
		if b.Path == "" {
			continue
		}
		for _, item := range b.Items {
			if item.Form == format.Verbatim {
				out.Shown[b.Path] = append(out.Shown[b.Path], lines.Range{Start: item.Start, End: lastLine(item)})
			}
		}
		out.Text[b.Path] = said(b.Items)
	}
	return out
}

func lastLine(verbatim format.Item) int {
	return verbatim.Start + verbatim.Lines() - 1
}

// said returns the items' text without their labels.
func said(items []format.Item) string {
	var text strings.Builder
	for _, item := range items {
		text.WriteString(item.Text + strings.Join(item.List, " ") + "\n")
	}
	return text.String()
}

// measure counts and reads a document that a strategy has just made.
func measure(d *format.Document) *Output {
	if len(d.Blocks) == 0 {
		return read(d, 0)
	}
	return read(d, tokens.Count(d.String()))
}

// A block writes one file with the fewest labels that say where its text is from.
type block struct {
	file  *snapshot.Analysed
	items []format.Item
	last  int // the last line of the last item, if that is verbatim
}

// verbatim adds lines, joining them to the ones just before.
func (b *block) verbatim(start, end int) {
	if n := len(b.items) - 1; b.last > 0 && b.last == start-1 {
		start, b.items = b.items[n].Start, b.items[:n]
	}
	b.items = append(b.items, format.Item{Form: format.Verbatim, Start: start, Text: b.file.Lines.Slice(start, end)})
	b.last = end
}

func (b *block) add(item format.Item) {
	if item.Form == format.Verbatim {
		b.verbatim(item.Start, lastLine(item))
	} else {
		b.items, b.last = append(b.items, item), 0
	}
}

// appendTo adds the block to a document, unless it is empty.
func (b *block) appendTo(d *format.Document) {
	if len(b.items) > 0 {
		written := format.FileBlock(b.file.Path, nil)
		written.Items = b.items
		d.Blocks = append(d.Blocks, written)
	}
}
