package engine

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"resident/internal/base/parallel"
	"resident/internal/base/prose"
	"resident/internal/format"
	"resident/internal/snapshot"
	"resident/ledger"
)

// How many atoms of a kind are listed: in an overview, and when asked for by kind.
const (
	overviewAtoms = 100
	kindAtoms     = 5000
)

// inventory lists atoms by kind, each with the number of files that hold it:
// the commonest first, or with ranked set in the order of the files.
func inventory(ctx context.Context, files []*snapshot.Analysed, kind string, ranked bool) (*format.Document, error) {
	err := parallel.Each(ctx, len(files), nil, func(i int) error {
		files[i].Ledger()
		return nil
	})
	if err != nil {
		return nil, err
	}
	kinds, limit := Kinds()[1:], overviewAtoms
	if kind != "" {
		kinds, limit = []string{kind}, kindAtoms
	}
	d := &format.Document{
		Title:  "Atoms of " + prose.Count(len(files), "file"),
		Header: "Each is followed by the number of files that hold it. Give `query` for an atom's lines, and `kind`, `path` or `include` for more of a list.",
	}
	for _, kind := range kinds {
		holders := map[string]int{}
		var atoms []ledger.Atom
		for _, f := range files {
			for _, a := range f.Ledger().Atoms {
				if !hasKind(a, kind) {
					continue
				}
				holders[a.Text]++
				if holders[a.Text] == 1 {
					atoms = append(atoms, a)
				}
			}
		}
		if !ranked {
			slices.SortStableFunc(atoms, func(a, b ledger.Atom) int { return holders[b.Text] - holders[a.Text] })
		}
		block := format.Block{Head: fmt.Sprintf("## %s: %s distinct", kind, prose.Number(len(atoms)))}
		if len(atoms) > limit {
			atoms, block.Head = atoms[:limit], block.Head+", the first "+prose.Number(limit)
		}
		list := format.Atoms(atoms)
		for i, a := range atoms {
			list[i] += " (" + strconv.Itoa(holders[a.Text]) + ")"
		}
		if len(atoms) > 0 {
			block.Items = []format.Item{{Label: "-", List: list}}
		}
		d.Blocks = append(d.Blocks, block)
	}
	return d, nil
}
