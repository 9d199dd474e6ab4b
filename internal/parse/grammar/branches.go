package grammar

import (
	"bytes"
	"cmp"
	"slices"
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

// keepDeclarationsAt blanks all but the declarations that hold a token at one of
// the offsets or follow one that does, and the heads of the scopes around them. A
// further branch then costs next to nothing to parse.
func keepDeclarationsAt(text []byte, tokens []cToken, offsets []int32) (kept []cToken) {
	slices.Sort(offsets)
	// Each scope has the index in kept of its last declaration, and whether the one before that stayed.
	type level struct {
		first   int
		follows bool
	}
	levels, parentheses := []level{{}}, 0
	for _, t := range tokens {
		kept = append(kept, t)
		switch t.kind {
		case '(':
			parentheses++
		case ')':
			parentheses = max(0, parentheses-1)
		case '{':
			levels = append(levels, level{first: len(kept)})
		case '}':
			levels = levels[:max(1, len(levels)-1)]
		}
		if t.kind != ';' && t.kind != '}' || parentheses > 0 {
			continue
		}
		l := &levels[len(levels)-1]
		i, _ := slices.BinarySearch(offsets, kept[l.first].start)
		reaches := i < len(offsets) && offsets[i] < t.end
		if !reaches && !l.follows {
			kept = kept[:l.first]
		}
		l.first, l.follows = len(kept), reaches
	}
	at := int32(0)
	for _, t := range kept {
		blank(text[at:t.start])
		at = t.end
	}
	blank(text[at:])
	return kept
}
