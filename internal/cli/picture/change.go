package picture

import "resident/internal/engine"

// changedLines returns the lines that a change added or rewrote in each file, whether or not they are shown.
func changedLines(r *engine.Residency) map[string][]place {
	c := r.Change
	byPath := map[string][]place{}
	if c == nil {
		return nil
	}
	for _, f := range c.Files {
		for _, h := range f.Hunks {
			if r := f.InTree(h); f.Tree != nil && r.End >= r.Start {
				tokens := f.Tree.TokensOf(r.Start, r.End)
				byPath[f.Path] = append(byPath[f.Path], place{Start: r.Start, End: r.End, Tokens: tokens, Above: f.Tree.TokensOf(1, r.End) - tokens})
			}
		}
	}
	return byPath
}
