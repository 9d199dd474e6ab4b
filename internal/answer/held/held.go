// Package held records what an agent holds from earlier residencies, so that a
// follow-up need not send it again.
//
// A record is sound because:
//   - it is made by the verifier, from text that was delivered;
//   - lines count as held only where today's file has the same text, by its hash;
//   - a file's ledger counts as held only while the file's bytes are the same.
package held

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"resident/internal/base/lines"
	"resident/internal/snapshot"
	"resident/ledger"
	"resident/pager"
)

// A Context is one residency and all that it built on. It keeps no text and
// never changes. A nil Context holds nothing.
type Context struct {
	// ID is that of the residency, and Root the number of its root.
	ID   string
	Root int
	// Listing is the [ListingOf] a tree whose every file has been accounted for, or 0.
	Listing uint64
	Files   map[string]*File
	// Keys are the sorted [Key]s of what was said and is no line of the tree:
	// the lines that a change removed, and those of an overview.
	Keys []uint64
}

// Key stands for some text under a path or a head.
func Key(under, text string) uint64 {
	return xxhash.Sum64String(under + "\x00" + strings.TrimSuffix(text, "\n"))
}

// Has reports whether the text with a key is held.
func (c *Context) Has(key uint64) bool {
	if c == nil {
		return false
	}
	_, found := slices.BinarySearch(c.Keys, key)
	return found
}

// A File is what is held of one state of a file.
type File struct {
	Digest uint64
	// Shown pins the runs of lines that were verbatim.
	Shown []pager.Ref
	// Atoms are the sorted hashes of those that were given, and Complete is set if that is all of them.
	Atoms    []uint64
	Complete bool
	Leads    []lines.Range
}

// Of returns what is held of a file as it is now.
func (c *Context) Of(f *snapshot.Analysed) File {
	if c == nil || c.Files[f.Path] == nil {
		return File{Digest: f.Digest}
	}
	old := c.Files[f.Path]
	if old.Digest == f.Digest {
		return *old
	}
	now := File{Digest: f.Digest, Atoms: old.Atoms}
	for _, ref := range old.Shown {
		if pages, err := f.Pager().Resolve(ref, nil); err == nil {
			ref.Start, ref.End = pages[0].Start, pages[0].End
			now.Shown = append(now.Shown, ref)
		}
	}
	return now
}

// Changes returns the files within a snapshot's scope that have changed since
// they were held, and those that are no longer resident.
func (c *Context) Changes(s *snapshot.Snapshot) (changed, gone []string) {
	if c == nil {
		return nil, nil
	}
	for path, old := range c.Files {
		switch f := s.Find(path); {
		case f == nil && s.Covers(path):
			gone = append(gone, path)
		case f != nil && f.Digest != old.Digest:
			changed = append(changed, path)
		}
	}
	slices.Sort(changed)
	slices.Sort(gone)
	return changed, gone
}

// Accounts reports whether every file of a snapshot has been named or counted already.
func (c *Context) Accounts(s *snapshot.Snapshot) bool { return c != nil && c.Listing == ListingOf(s) }

// ListingOf hashes which files a snapshot has, and why some are skipped.
func ListingOf(s *snapshot.Snapshot) uint64 {
	h := xxhash.New()
	for _, f := range s.Files() {
		_, _ = h.WriteString(f.Path + "\x00" + f.Skip + "\x00") // a hash cannot fail
	}
	return h.Sum64()
}

// Bytes is an upper estimate of the context's memory, since it shares files with the one before.
func (c *Context) Bytes() int {
	const perContext, perFile, perRef, perLead, perAtom = 1024, 160, 80, 16, 8
	size := perContext + perAtom*len(c.Keys)
	for path, f := range c.Files {
		size += perFile + len(path) + perRef*len(f.Shown) + perLead*len(f.Leads) + perAtom*len(f.Atoms)
	}
	return size
}

// Has reports whether every line from start to end is held.
func (f File) Has(start, end int) bool {
	for start <= end {
		i := slices.IndexFunc(f.Shown, func(r pager.Ref) bool { return r.Start <= start && start <= r.End })
		if i < 0 {
			return false
		}
		start = f.Shown[i].End + 1
	}
	return true
}

// Lacking returns those of a file's atoms that are held neither in a list nor in its shown lines.
func (f File) Lacking(atoms []ledger.Atom, text lines.Text) []ledger.Atom {
	if f.Atoms != nil {
		atoms = slices.DeleteFunc(slices.Clone(atoms), func(a ledger.Atom) bool {
			_, found := slices.BinarySearch(f.Atoms, xxhash.Sum64String(a.Text))
			return found
		})
	}
	for _, r := range f.Shown {
		atoms = ledger.Missing(atoms, text.Slice(r.Start, r.End))
	}
	return atoms
}

// Owed returns the atoms that a list must spell out for the agent to have all of a file's.
func (f File) Owed(file *snapshot.Analysed) []ledger.Atom {
	if f.Atoms == nil && f.Shown == nil {
		return file.Ledger().Owed
	}
	// What is held comes off first: a held request.url.host cannot stand in for a new request.url.
	return ledger.Compact(f.Lacking(file.Ledger().Atoms, file.Lines))
}

// AddAtoms records that some atoms were given.
func (f *File) AddAtoms(atoms []ledger.Atom) {
	f.Atoms = slices.Grow(slices.Clip(f.Atoms), len(atoms)) // the old ones are shared
	for _, a := range atoms {
		f.Atoms = append(f.Atoms, xxhash.Sum64String(a.Text))
	}
	if len(atoms) > 0 {
		slices.Sort(f.Atoms)
		f.Atoms = slices.Compact(f.Atoms)
	}
}
