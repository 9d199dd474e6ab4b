package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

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
// the commonest first, or with an intent in the order of the files.
func inventory(ctx context.Context, files []*snapshot.Analysed, req AtomsRequest) (answer, error) {
	err := parallel.Each(ctx, len(files), nil, func(i int) error {
		files[i].Ledger()
		return nil
	})
	if err != nil {
		return answer{}, err
	}
	kinds, limit := Kinds()[1:], overviewAtoms
	if req.Kind != "" {
		kinds, limit = []string{req.Kind}, kindAtoms
	}
	limit = cmp.Or(req.Limit, limit)
	var report AtomsReport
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
		if !req.isRanked() {
			slices.SortStableFunc(atoms, func(a, b ledger.Atom) int { return holders[b.Text] - holders[a.Text] })
		}
		block := format.Block{Head: fmt.Sprintf("## %s: %s distinct", kind, prose.Number(len(atoms)))}
		limit := limit
		if req.Brief && req.Limit == 0 {
			limit = min(limit, fittingAtoms(atoms, (floodTokens-frameTokens)/len(kinds)))
		}
		if len(atoms) > limit {
			atoms, block.Head = atoms[:limit], block.Head+", the first "+prose.Number(limit)
		}
		list := format.Atoms(atoms)
		for i, a := range atoms {
			list[i] += " (" + strconv.Itoa(holders[a.Text]) + ")"
			report.Atoms = append(report.Atoms, ListedAtom{kind, strings.Clone(a.Text), holders[a.Text]})
		}
		if len(atoms) > 0 {
			block.Items = []format.Item{{Label: "-", List: list}}
		}
		d.Blocks = append(d.Blocks, block)
	}
	if req.Brief && req.Limit == 0 {
		d.Header += " `limit` sets the length of each."
	}
	return answer{d, report}, nil
}

// fittingAtoms returns how many atoms can be listed in a number of tokens.
func fittingAtoms(atoms []ledger.Atom, budget int) int {
	for n, a := range atoms {
		if budget -= format.EntryTokens(format.Atom(a) + " (1)"); budget < 0 {
			return n
		}
	}
	return len(atoms)
}
