package snapshot

import (
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	"resident/internal/base/store"
	"resident/internal/source/walk"
)

func originOf(tree Tree, e walk.Entry, digest uint64) store.Origin {
	return store.Origin{Tree: tree.Name, Path: xxhash.Sum64String(e.Path), Stamp: e.Stamp.Hash(), Digest: digest}
}

// EraseOutdated takes off the disk what is stored of a tree's files that were since changed, deleted or
// ignored. [Cache.Read] does so too. A tree that takes long to list waits for a call that lists it anyway.
func (c *Cache) EraseOutdated(ctx context.Context, tree Tree) {
	const mostRecords = 50_000 // of some 10,000 files, which are listed in 20 ms
	if disk := c.disk.Load(); disk != nil {
		if noted := disk.Noted(tree.Name); noted > 0 && noted <= mostRecords {
			if listed, err := tree.List(ctx, "."); err == nil {
				c.eraseOutdated(ctx, tree, listed, nil)
			}
		}
	}
}

// eraseOutdated is given the whole tree's listing, and the files that were just read, among nils.
func (c *Cache) eraseOutdated(ctx context.Context, tree Tree, listed []walk.Entry, read []*File) {
	disk := c.disk.Load()
	if disk == nil {
		return
	}
	byPath := make(map[uint64]*walk.Entry, len(listed))
	var separate []string // trees within the tree, which a call may have named
	index := func(entries []walk.Entry) {
		for i, e := range entries {
			byPath[xxhash.Sum64String(e.Path)] = &entries[i]
			if e.IsSeparate() {
				separate = append(separate, e.Path)
			}
		}
	}
	index(listed)
	digests := map[uint64]uint64{}
	for _, f := range read {
		if f != nil && f.Digest != 0 {
			digests[xxhash.Sum64String(f.Path)] = f.Digest
		}
	}
	disk.Erase(tree.Name, func(o store.Origin) (uint64, bool) {
		for byPath[o.Path] == nil && len(separate) > 0 {
			inner, _ := tree.List(ctx, separate[0]) // what cannot be listed is erased
			separate = slices.Delete(separate, 0, 1)
			index(inner)
		}
		e := byPath[o.Path]
		switch {
		case ctx.Err() != nil:
			return o.Stamp, true
		case e == nil || e.Skip != "":
			return 0, false
		case o.Stamp != 0 && o.Stamp == e.Stamp.Hash():
			return o.Stamp, true
		}
		if _, ok := digests[o.Path]; !ok {
			data, _ := tree.Read(*e) // so is what cannot be read
			digests[o.Path] = xxhash.Sum64(data)
		}
		return e.Stamp.Hash(), digests[o.Path] == o.Digest
	})
}
