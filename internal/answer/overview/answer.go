package overview

import (
	"context"
	"slices"

	"resident/internal/answer/claim"
	"resident/internal/answer/held"
	"resident/internal/answer/plan"
)

// An overview is read whole before any work, so it must cost about what one question does. Its parts take
// autoRoom of autoCeiling, and the header and the counts of files the rest. A budget that is given can
// double that: past it, more folders and signatures are a listing, which list_atoms gives better.
const (
	autoCeiling = 6000
	autoRoom    = 5400
	mostRoom    = 2 * autoRoom
)

// Recognise reports whether an intent is about the tree, or one of its folders, as a whole.
func Recognise(req plan.Request) bool {
	_, ok := scope(req.Snapshot, req.Intent)
	return ok
}

// Gather surveys the folder that the intent names, or else the whole tree.
func Gather(ctx context.Context, in *plan.Input) (plan.LayOut, error) {
	folder, ok := scope(in.Snapshot, in.Intent)
	if !ok {
		folder = topFolder(in.Snapshot)
	}
	v, err := New(ctx, in.Snapshot, folder)
	if err != nil {
		return nil, err
	}
	return func(s *plan.Sheet) {
		if s.Coverage != claim.CoverAtoms {
			s.Ceiling = autoCeiling
		}
		s.Remark("This is an overview; give `path` for that of one folder.")
		room := s.Room().Allow(autoRoom).AtMost(mostRoom)
		room.Fits(mostRoom) // or else a larger budget would show more
		o := v.Fit(room.Left())
		for _, x := range slices.Concat(v.About, v.Structure, v.Manifests, v.Commands) {
			s.Order(x.File)
		}
		for _, x := range o.Excerpts {
			s.Show(x.File, x.Start, x.End, x.Why)
		}
		addNew(s, o)
	}, nil
}

// addNew adds the lines of an overview's sections that the agent does not hold.
func addNew(s *plan.Sheet, o *Overview) {
	isHeld := func(c claim.Claim) bool {
		b := c.Write()
		return s.Held.Has(held.Key(b.Head, b.Items[0].String()))
	}
	s.Add(slices.DeleteFunc(o.Guides, func(g claim.Guide) bool { return isHeld(claim.Guides{g}) }))
	var layout claim.Layout
	for _, f := range o.Folders {
		if isHeld(claim.Layout{Folders: []claim.Folder{f}}) {
			layout.Unchanged = append(layout.Unchanged, f.Path)
		} else {
			layout.Folders = append(layout.Folders, f)
		}
	}
	if layout.Folders != nil {
		s.Add(layout)
	}
	s.Add(slices.DeleteFunc(o.Signatures, func(x claim.Signature) bool { return isHeld(claim.Signatures{x}) }))
}
