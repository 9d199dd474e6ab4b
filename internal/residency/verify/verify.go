// Package verify checks a residency's claims against the files. It reads the
// rendered text and never the plan, so a fault in planning or rendering cannot
// vouch for itself.
package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/base/parallel"
	"resident/internal/format"
	"resident/internal/residency/plan"
	"resident/internal/snapshot"
	"resident/ledger"
)

// Shown is the verbatim lines of a residency, by path.
type Shown map[string][]lines.Range

func (s Shown) has(path string, line int) bool {
	ranges := s[path]
	i := lines.Search(ranges, line)
	return i < len(ranges) && ranges[i].Start <= line
}

// Residency checks that text accounts for every file of s as its header
// claims, and that what it shows as verbatim is. Its errors may hold paths.
func Residency(ctx context.Context, text string, s *snapshot.Snapshot) (Shown, error) {
	r, err := read(text)
	if err != nil {
		return nil, err
	}
	depths, shown := make(map[string]plan.Depth, len(r.blocks)), Shown{}
	for _, b := range r.blocks {
		if s.Find(b.path) == nil || depths[b.path] != "" {
			return nil, fmt.Errorf("%s: not a resident file, or given twice", b.path)
		}
		depths[b.path] = b.depth()
		for _, span := range b.spans {
			if span.verbatim {
				shown[b.path] = append(shown[b.path], lines.Range{Start: span.ref.Start, End: span.ref.End})
			}
		}
	}
	err = parallel.Each(ctx, len(r.blocks), nil, func(i int) error {
		if err := r.blocks[i].check(s.Find(r.blocks[i].path)); err != nil {
			return fmt.Errorf("%s: %w", r.blocks[i].path, err)
		}
		return nil
	})
	if err == nil {
		err = r.checkMentions(s, shown)
	}
	if err == nil {
		err = r.checkCoverage(s, depths)
	}
	return shown, err
}

func (b block) depth() plan.Depth {
	switch {
	case strings.HasPrefix(b.notes, format.DefinitionsNote):
		return plan.DepthDefinitions
	case strings.HasPrefix(b.notes, format.ExcerptsNote):
		return plan.DepthName
	}
	return plan.DepthAtoms
}

func (b block) check(f *snapshot.Analysed) error {
	depth := b.depth()
	var said strings.Builder // the block without its labels, which are not atoms
	next := 1
	for _, s := range b.spans {
		start, end := s.ref.Start, s.ref.End
		switch {
		case start < next || end > f.Lines.Count():
			return fmt.Errorf("lines %d-%d overlap others or are not in the file", start, end)
		case start > next && depth != plan.DepthName:
			return fmt.Errorf("line %d is not covered", next)
		case s.verbatim && s.text != f.Lines.Slice(start, end):
			return fmt.Errorf("lines %d-%d differ from the source", start, end)
		case !s.verbatim && s.ref.Hash != f.Pager().Mint(start, end).Hash:
			return fmt.Errorf("the ref of lines %d-%d would not page them back", start, end)
		}
		said.WriteString(s.text + "\n" + s.ledger + "\n")
		next = end + 1
	}
	if depth == plan.DepthName {
		return nil
	}
	if next <= f.Lines.Count() {
		return fmt.Errorf("line %d is not covered", next)
	}
	atoms := f.Ledger().Atoms
	if depth == plan.DepthDefinitions {
		atoms = slices.DeleteFunc(slices.Clone(atoms), func(a ledger.Atom) bool { return !a.Defined })
	}
	if missing := ledger.Missing(atoms, said.String()); len(missing) > 0 {
		return fmt.Errorf("the atom %q of line %d is missing", missing[0].Text, missing[0].Line)
	}
	return nil
}
