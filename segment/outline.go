package segment

import (
	"context"
	"slices"

	"resident/internal/parse/filetype"
	"resident/internal/parse/grammar"
	"resident/internal/parse/worker"
)

// outline returns the cuts and definitions of the text, or nil if it is to be
// split as plain text.
func (s *source) outline(ctx context.Context, t *filetype.Type) (*grammar.Outline, error) {
	if t.Embeds != nil {
		if parts := t.Embeds(s.clean); len(parts) > 0 {
			return s.embeddedOutline(ctx, parts)
		}
	}
	return s.ownOutline(ctx, t)
}

func (s *source) ownOutline(ctx context.Context, t *filetype.Type) (*grammar.Outline, error) {
	switch {
	case t.Grammar != nil:
		outline, err := worker.Outline(ctx, t.Name, s.clean)
		if err != nil {
			return nil, err
		}
		return &outline, nil
	case t.Patterns != nil:
		outline := t.Patterns.Outline(s.clean, t.Marks.Code(s.clean))
		return &outline, nil
	case t.Sections == filetype.MarkdownHeadings:
		return &grammar.Outline{Cuts: s.markdownCuts()}, nil
	case t.Sections == filetype.DiffHunks:
		return &grammar.Outline{Cuts: s.diffCuts()}, nil
	case t.Sections == filetype.UnderlinedHeadings:
		return &grammar.Outline{Cuts: s.restructuredCuts()}, nil
	}
	return nil, nil
}

// embeddedOutline joins the outlines of the parts. Each is parsed alone, so that
// an error in one cannot spread.
func (s *source) embeddedOutline(ctx context.Context, parts []filetype.Embedded) (*grammar.Outline, error) {
	var whole grammar.Outline
	cut := func(c grammar.Cut) {
		if last := len(whole.Cuts) - 1; last < 0 || whole.Cuts[last].Line < c.Line {
			whole.Cuts = append(whole.Cuts, c)
		}
	}
	for _, part := range parts {
		outline, err := sourceAsIs(part.Text).ownOutline(ctx, filetype.Named(part.Language))
		if err != nil {
			return nil, err
		}
		cut(grammar.Cut{Line: s.lineAt(part.Open)})
		if outline != nil {
			linesBefore, bytesBefore := s.lineAt(part.Start)-1, uint32(part.Start)
			// The tag or marker that opens a part stays with its first declaration.
			for _, c := range outline.Cuts {
				if c.Line += linesBefore; c.Line > s.lineAt(part.Open)+1 {
					cut(c)
				} else if last := len(whole.Cuts) - 1; c.Firm {
					whole.Cuts[last].Firm = true
				}
			}
			for _, d := range outline.Definitions {
				d.Name, d.Parent = d.Name.Moved(bytesBefore), d.Parent.Moved(bytesBefore)
				d.Line, d.Start, d.End = d.Line+linesBefore, d.Start+linesBefore, d.End+linesBefore
				whole.Definitions = append(whole.Definitions, d)
			}
		}
		cut(grammar.Cut{Line: s.lineAt(part.Close-1) + 1, Firm: outline != nil && endsInFunction(outline)})
	}
	return &whole, nil
}

func endsInFunction(o *grammar.Outline) bool {
	return len(o.Definitions) > 0 && o.Definitions[len(o.Definitions)-1].Kind == grammar.KindFunction
}

// lineAt returns the line, counted from 1, of an offset in the clean text.
func (s *source) lineAt(offset int) uint32 {
	line, _ := slices.BinarySearch(s.cleanStarts, offset+1)
	return uint32(line)
}
