package verify

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"resident/internal/answer/held"
	"resident/internal/answer/plan"
	"resident/internal/format"
	"resident/internal/snapshot"
)

// hidden counts the lines of a file that the agent has neither from this residency nor from an earlier one.
func (r *reading) hidden(s *snapshot.Snapshot, shown Shown, path string, lines []int) int {
	var earlier held.File
	if r.earlier != nil && len(lines) > 0 && s.Find(path) != nil {
		earlier = r.earlier.Of(s.Find(path))
	}
	n := 0
	for _, line := range lines {
		if !shown.has(path, line) && !earlier.Has(line, line) {
			n++
		}
	}
	return n
}

// checkPlaces expects every place to exist, and those that are said to be held to be so.
func (r *reading) checkPlaces(s *snapshot.Snapshot) error {
	for _, head := range []string{format.BestHead, format.HeldHead, format.LeadsHead} {
		places, err := r.places(head)
		if err != nil {
			return err
		}
		for path, ranges := range places {
			f := s.Find(path)
			for _, at := range ranges {
				switch {
				case f == nil || at.End > f.Lines.Count():
					return fmt.Errorf("%s: lines %d-%d are pointed at, but do not exist", path, at.Start, at.End)
				case head == format.HeldHead && !r.earlier.Of(f).Has(at.Start, at.End):
					return fmt.Errorf("%s: lines %d-%d are said to be held, but are not", path, at.Start, at.End)
				}
			}
		}
	}
	return nil
}

// checkChanges expects to be told of just the held files that have changed.
func (r *reading) checkChanges(s *snapshot.Snapshot) error {
	said := map[string][]string{}
	for _, line := range r.sections[format.ChangedHead] {
		label, list, _ := strings.Cut(line, ": ")
		for list != "" {
			var path string
			path, list = nextPath(list)
			said[label+":"] = append(said[label+":"], path)
		}
	}
	if changed, gone := r.earlier.Changes(s); !slices.Equal(changed, said[format.ChangedLabel]) || !slices.Equal(gone, said[format.GoneLabel]) {
		return errors.New("the list of held files that have changed is wrong")
	}
	return nil
}

// hold adds a residency that has passed its checks to what it builds on.
func (r *reading) hold(s *snapshot.Snapshot) *held.Context {
	c := &held.Context{Files: map[string]*held.File{}}
	if r.earlier != nil {
		c.Files, c.Listing = maps.Clone(r.earlier.Files), r.earlier.Listing
		c.Old = slices.Clone(r.earlier.Old)
	}
	for _, old := range r.old {
		c.Old = append(c.Old, held.OldKey(old.path, old.text))
	}
	if r.claimsCoverage() {
		c.Listing = held.ListingOf(s)
	}
	// edit returns a copy to change, since the earlier context shares its files.
	edit := func(path string) (*snapshot.Analysed, *held.File) {
		f := s.Find(path)
		h := c.Of(f)
		h.Shown, h.Leads = slices.Clip(h.Shown), slices.Clip(h.Leads)
		c.Files[f.Path] = &h
		return f, &h
	}
	changed, gone := r.earlier.Changes(s)
	for _, path := range gone {
		delete(c.Files, path)
	}
	for _, path := range changed {
		edit(path)
	}
	for _, b := range r.blocks {
		f, h := edit(b.path)
		h.AddAtoms(b.promised(f))
		h.Complete = h.Complete || b.depth() == plan.DepthAtoms
		for _, span := range b.spans {
			if span.verbatim {
				h.Shown = append(h.Shown, f.Pager().Mint(span.ref.Start, span.ref.End))
			}
		}
	}
	leads, _ := r.places(format.LeadsHead) // checkPlaces has read them
	for path, ranges := range leads {
		_, h := edit(path)
		h.Leads = append(h.Leads, ranges...)
	}
	return c
}
