package strategy

import (
	"slices"
	"strings"

	"resident/internal/answer/plan"
	"resident/internal/answer/render"
	"resident/internal/engine"
	"resident/internal/format"
	"resident/ledger"
)

// fromResidency renders a residency's plan again with fewer atoms. The evidence
// stays the same, so the difference is what those atoms cost and keep.
func (s Strategy) fromResidency(r *engine.Residency) *Output {
	if s.atoms == allAtoms {
		return read(r.Document, r.Tokens)
	}
	p := *r.Plan
	p.Files = slices.Clone(p.Files)
	for i := range p.Files {
		f := &p.Files[i]
		f.Spans = slices.Clone(f.Spans)
		var lost []ledger.Atom
		for j, span := range f.Spans {
			if s.atoms == noAtoms || span.Form == plan.Compressed {
				lost = append(lost, span.Atoms...)
				f.Spans[j].Atoms = nil
			}
		}
		if s.atoms == droppedAtoms && len(lost) > 0 {
			relist(f, without(f.Ledger().Owed, ledger.Missing(f.Ledger().Owed, listed(lost))))
		}
	}
	d := *r.Document
	d.Blocks = render.Body(&p)
	return measure(&d)
}

// relist gives each atom to the first tombstone whose lines hold it. An atom is
// listed once a file, so a compressed span may have listed it in that one's stead.
func relist(f *plan.File, atoms []ledger.Atom) {
	for j, span := range f.Spans {
		if span.Form != plan.Tombstone {
			continue
		}
		elsewhere := ledger.Missing(atoms, f.Lines.Slice(span.Start, span.End))
		f.Spans[j].Atoms = slices.Concat(span.Atoms, ledger.Missing(without(atoms, elsewhere), listed(span.Atoms)))
		atoms = elsewhere
	}
}

// without returns atoms less some of them, which are in the same order.
func without(atoms, some []ledger.Atom) []ledger.Atom {
	var rest []ledger.Atom
	for _, a := range atoms {
		if len(some) > 0 && some[0] == a {
			some = some[1:]
		} else {
			rest = append(rest, a)
		}
	}
	return rest
}

func listed(atoms []ledger.Atom) string { return strings.Join(format.Atoms(atoms), " ") }
