// Package verify checks a residency's claims against the files. It reads the
// rendered text and never the plan, so a fault in planning or rendering cannot
// vouch for itself.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"resident/internal/answer/held"
	"resident/internal/answer/plan"
	"resident/internal/base/lines"
	"resident/internal/base/parallel"
	"resident/internal/format"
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

// A Result is what a residency was found to hold.
type Result struct {
	Shown Shown
	// Held works out what an agent holds once it has the residency, all but its ID and Root.
	Held func() *held.Context

	reading *reading
}

// Residency checks that text accounts for every file of s as its header claims,
// and that what it shows as verbatim is. If the header says that it builds on
// earlier, the claims are checked for the two together. Its errors may hold paths.
func Residency(ctx context.Context, text string, s *snapshot.Snapshot, earlier *held.Context) (Result, error) {
	r, err := read(text)
	if err != nil {
		return Result{}, err
	}
	if claim := sinceClaim.FindStringSubmatch(r.header); claim != nil {
		if earlier == nil || earlier.ID != claim[1] {
			return Result{}, errors.New("it builds on a residency that is not held")
		}
		r.earlier = earlier
	}
	depths, shown := make(map[string]plan.Depth, len(r.blocks)), Shown{}
	for _, b := range r.blocks {
		if s.Find(b.path) == nil || depths[b.path] != "" {
			return Result{}, fmt.Errorf("%s: not a resident file, or given twice", b.path)
		}
		depths[b.path] = b.depth()
		for _, span := range b.spans {
			if span.verbatim {
				shown[b.path] = append(shown[b.path], lines.Range{Start: span.ref.Start, End: span.ref.End})
			}
		}
	}
	err = parallel.Each(ctx, len(r.blocks), nil, func(i int) error {
		if err := r.blocks[i].check(s.Find(r.blocks[i].path), r.earlier); err != nil {
			return fmt.Errorf("%s: %w", r.blocks[i].path, err)
		}
		return nil
	})
	if err == nil {
		err = cmp.Or(r.checkNames(format.MentionsHead, s, shown), r.checkSymbols(ctx, s, shown), r.checkPlaces(s), r.checkChanges(s), r.checkCoverage(s, depths),
			r.checkOverview(s), r.checkExemplars(s, shown))
	}
	return Result{shown, func() *held.Context { return r.hold(s) }, r}, err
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

func (b block) check(f *snapshot.Analysed, earlier *held.Context) error {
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
	if missing := earlier.Of(f).Lacking(ledger.Missing(b.promised(f), said.String()), f.Lines); len(missing) > 0 {
		return fmt.Errorf("the atom %q of line %d is missing", missing[0].Text, missing[0].Line)
	}
	return nil
}

// promised returns the atoms that a block of its depth must hold.
func (b block) promised(f *snapshot.Analysed) []ledger.Atom {
	switch b.depth() {
	case plan.DepthAtoms:
		return f.Ledger().Atoms
	case plan.DepthDefinitions:
		return slices.DeleteFunc(slices.Clone(f.Ledger().Atoms), func(a ledger.Atom) bool { return !a.Defined })
	}
	return nil
}
