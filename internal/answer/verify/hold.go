package verify

import (
	"maps"
	"slices"

	"resident/internal/answer/claim"
	"resident/internal/answer/held"
	"resident/internal/snapshot"
)

// Hold returns what an agent holds once it has an answer that passed its checks, all but the id and the root.
func Hold(a *claim.Answer) *held.Context {
	c := &held.Context{Files: map[string]*held.File{}}
	if a.Held != nil {
		c.Files, c.Listing, c.Keys = maps.Clone(a.Held.Files), a.Held.Listing, slices.Clone(a.Held.Keys)
	}
	if a.Coverage.Level != claim.CoverEvidence {
		c.Listing = held.ListingOf(a.Snapshot)
	}
	// edit returns a copy to change, since the earlier context shares its files.
	edit := func(path string) (*snapshot.Analysed, *held.File) {
		f := a.Find(path)
		h := c.Of(f)
		h.Shown, h.Leads = slices.Clip(h.Shown), slices.Clip(h.Leads)
		c.Files[f.Path] = &h
		return f, &h
	}
	changed, gone := a.Held.Changes(a.Snapshot)
	for _, path := range gone {
		delete(c.Files, path)
	}
	for _, path := range changed {
		edit(path)
	}
	for _, said := range a.Claims {
		switch said := said.(type) {
		case claim.Excerpt:
			f, h := edit(said.Path)
			if said.IsComplete() {
				h.AddAtoms(f.Ledger().Atoms)
				h.Complete = true
			}
			for _, r := range said.Verbatim() {
				h.Shown = append(h.Shown, f.Pager().Mint(r.Start, r.End))
			}
		case claim.Places:
			for _, p := range said.List {
				if said.Head == claim.LeadsHead {
					_, h := edit(p.Path)
					h.Leads = append(h.Leads, p.Range)
				}
			}
		case claim.Diff:
			for _, p := range said.Among(a.Change.Patches()) {
				c.Keys = append(c.Keys, claim.PatchKey(p))
			}
		case claim.Guides, claim.Layout, claim.Signatures:
			b := said.Write()
			for _, item := range b.Items {
				c.Keys = append(c.Keys, held.Key(b.Head, item.String()))
			}
		}
	}
	slices.Sort(c.Keys)
	c.Keys = slices.Compact(c.Keys)
	return c
}
