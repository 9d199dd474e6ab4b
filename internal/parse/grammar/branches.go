package grammar

import (
	"bytes"
	"cmp"
)

// maxBranches bounds how often one file is parsed.
const maxBranches = 4

// outlineC outlines a text that is written for the C preprocessor.
//
// Where the branches of an #if each hold a part of one declaration, such as a
// signature, only one can be parsed at a time. The first gives the cuts, and
// each further one adds what it alone defines.
func (g *Grammar) outlineC(text []byte, limit int) (whole Outline) {
	for branch, branches := 0, 1; branch < min(branches, maxBranches); branch++ {
		prepared := bytes.Clone(text)
		var renamed map[Span]name
		branches, renamed = prepareC(prepared, branch)
		outline := g.outlineElided(prepared, limit)
		outline.rename(text, renamed)
		if branch == 0 {
			whole.Cuts = outline.Cuts
		}
		whole.Definitions = append(whole.Definitions, outline.Definitions...)
	}
	whole.SortDefinitions()
	return whole
}

// rename gives their true names to the functions that were parsed under stand-ins.
func (o *Outline) rename(text []byte, renamed map[Span]name) {
	for i := range o.Definitions {
		d := &o.Definitions[i]
		if parent, ok := renamed[d.Parent]; ok {
			d.Parent = parent.Span
		}
		if n, ok := renamed[d.Name]; ok {
			d.Line += uint32(bytes.Count(text[d.Name.Start:n.Span.Start], []byte{'\n'}))
			d.Name, d.Parent, d.End = n.Span, cmp.Or(n.owner, d.Parent), max(d.End, d.Line)
		}
	}
}
