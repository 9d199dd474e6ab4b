package bench

import (
	"context"

	"resident/internal/bench/strategy"
	"resident/internal/bench/task"
	"resident/internal/snapshot"
	"resident/ledger"
)

// A scorer carries what it derives from files from one task to the next.
type scorer struct {
	index  strategy.Index
	atoms  strategy.Memo[[]ledger.Atom]
	leaves strategy.Memo[[]string]
}

// A sheet scores any number of outputs for one task.
type sheet struct {
	tree    *snapshot.Snapshot
	sites   []task.Site
	ranking *strategy.Ranking
	atoms   [][]ledger.Atom
	leaves  [][]string
}

// prepare finds leaves only on request, since that parses every file again, and whole.
func (c *scorer) prepare(ctx context.Context, s *snapshot.Snapshot, t task.Task, withLeaves bool) (*sheet, error) {
	sh := &sheet{tree: s, sites: t.Sites, leaves: make([][]string, len(s.Resident))}
	var err error
	if sh.ranking, err = c.index.Rank(ctx, s, t.Intent); err != nil {
		return nil, err
	}
	sh.atoms, err = c.atoms.Of(ctx, s, func(f *snapshot.Analysed) ([]ledger.Atom, error) { return f.Ledger().Atoms, nil })
	if err == nil && withLeaves {
		sh.leaves, err = c.leaves.Of(ctx, s, func(f *snapshot.Analysed) ([]string, error) { return leavesOf(ctx, f) })
	}
	return sh, err
}

func (s *sheet) score(name string, out *strategy.Output) Result {
	r := Result{Strategy: name, Status: Answered, Tokens: out.Tokens}
	for i, f := range s.tree.Resident {
		r.Atoms.Of += len(s.atoms[i])
		r.Leaves.Of += len(s.leaves[i])
		if text := out.Text[f.Path]; text != "" {
			r.Atoms.Kept += len(s.atoms[i]) - len(ledger.Missing(s.atoms[i], text))
			r.Leaves.Kept += countLeaves(s.leaves[i], text)
		}
	}
	for i, site := range s.sites {
		if f := s.tree.Find(site.Path); f != nil && site.IsShown(out.Shown[site.Path], f.Lines) {
			r.Found = append(r.Found, i)
		}
	}
	return r
}
