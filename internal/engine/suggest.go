package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/parse/filetype"
	"resident/internal/rank/terms"
	"resident/internal/snapshot"
	"resident/pager"
	"resident/segment"
)

// suggest explains a ref that did not resolve, with the refs that may have been meant.
func suggest(ctx context.Context, f *snapshot.File, ref pager.Ref, definitions []segment.Definition, cause error) (format.Block, error) {
	if ref.Symbol != "" {
		if why := whyNoDefinitions(ctx, f); why != "" {
			return linesWithName(ctx, f, ref.Symbol, why)
		}
	}
	if items := similarRefs(f, ref.Symbol, definitions); items != nil {
		return format.Block{Items: items}, fmt.Errorf("%w. Those with the most similar names follow", cause)
	}
	if items := refsOfLines(f, ref.Symbol); items != nil {
		return format.Block{Items: items}, fmt.Errorf("%w. The lines that hold the name follow", cause)
	}
	return format.Block{Items: currentRefs(ctx, f, ref.Start)}, fmt.Errorf("%w. The file's current refs follow", cause)
}

// whyNoDefinitions says why none of a file's definitions are known, if that is so.
func whyNoDefinitions(ctx context.Context, f *snapshot.File) string {
	if !filetype.Of(f.Path, f.Text).HasDefinitions() {
		return "definitions are not read in this file's language"
	}
	if outline, err := f.Parse(ctx); err == nil && outline.Fallback != "" {
		return "this file's definitions were not read: " + outline.Fallback
	}
	return ""
}

func linesWithName(ctx context.Context, f *snapshot.File, symbol, why string) (format.Block, error) {
	if items := refsOfLines(f, symbol); items != nil {
		return format.Block{Items: items}, errors.New(why + ". The lines that hold the name follow")
	}
	return format.Block{Items: currentRefs(ctx, f, 0)}, errors.New(why + ", and no line holds the name. The file's current refs follow")
}

// refsOfLines lists the lines that hold a symbol, or else its last name.
func refsOfLines(f *snapshot.File, symbol string) (items []format.Item) {
	const mostLines = 20
	symbol = strings.TrimSuffix(symbol, "()")
	var found []int
	for _, name := range []string{symbol, symbol[strings.LastIndexAny(symbol, ".:#")+1:]} {
		if name != "" && found == nil {
			found = search.Word(name).Lines(f.Lines)
		}
	}
	for _, n := range found[:min(len(found), mostLines)] {
		ref := pager.Ref{Path: f.Path, Start: n, End: n}
		items = append(items, format.Item{Label: ref.String(), Text: " " + shorten(strings.Join(strings.Fields(f.Lines.Line(n)), " "))})
	}
	if len(found) > mostLines {
		items = append(items, format.Item{Label: fmt.Sprintf("and %d more, which list_atoms gives", len(found)-mostLines)})
	}
	return items
}

// similarRefs lists the definitions that have at least half of a symbol's sub-words.
func similarRefs(f *snapshot.File, symbol string, definitions []segment.Definition) []format.Item {
	const mostRefs = 10
	_, wanted := terms.Name(symbol[strings.LastIndexAny(symbol, ".:")+1:])
	type match struct {
		segment.Definition
		shared, extra int
	}
	var matches []match
	for _, d := range definitions {
		_, parts := terms.Name(d.Name)
		all := len(parts)
		parts = slices.DeleteFunc(parts, func(part terms.Term) bool { return !slices.Contains(wanted, part) })
		if len(parts) > 0 && 2*len(parts) >= len(wanted) {
			matches = append(matches, match{d, len(parts), all - len(parts)})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(b.shared-a.shared, a.extra-b.extra) })
	var items []format.Item
	for _, m := range matches[:min(len(matches), mostRefs)] {
		name := strings.TrimPrefix(m.Parent+"."+m.Name, ".")
		items = append(items, format.Item{Label: f.Pager().Mint(m.Start, m.End).String(), Text: " " + name})
	}
	return items
}

// currentRefs lists a file's segments around a line, with their first definitions.
func currentRefs(ctx context.Context, f *snapshot.File, line int) []format.Item {
	const mostRefs, mostNames = 40, 3
	outline, err := f.Parse(ctx)
	if err != nil {
		return nil // the caller reports that ctx is done
	}
	segments := outline.Segments
	first := max(0, min(outline.SegmentAt(line)-mostRefs/2, len(segments)-mostRefs))
	var items []format.Item
	for _, s := range segments[first:min(len(segments), first+mostRefs)] {
		item := format.Item{Label: f.Pager().Mint(s.Start, s.End).String()}
		defined := outline.DefinedIn(s)
		for _, d := range defined[:min(len(defined), mostNames)] {
			item.Text += " " + d.Name
		}
		items = append(items, item)
	}
	if len(items) < len(segments) {
		items = append(items, format.Item{Label: fmt.Sprintf("and %d more, in lines 1-%d", len(segments)-len(items), f.Lines.Count())})
	}
	return items
}
