// Package snapshot reads a tree as it is now, reusing what has not changed.
package snapshot

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"resident/internal/base/parallel"
	"resident/internal/base/tokens"
	"resident/internal/source/walk"
	"resident/judge"
)

// A Source lists and reads files: a folder on disk, or a commit.
type Source interface {
	List(ctx context.Context, folder string) ([]walk.Entry, error)
	Read(walk.Entry) ([]byte, error)
}

// A Tree is a source, and the name under which its files are cached.
type Tree struct {
	Source
	Name string
}

// Options say which files to take and how far to work them.
type Options struct {
	Folder string
	Filter Filter
	// Analyse prepares the resident files for a build.
	Analyse bool
	// ReadSkipped also reads the files whose names alone say that they are
	// skipped, so that they can be searched.
	ReadSkipped bool
	// Progress, if set, is told how many files are done.
	Progress func(done, total int)
}

// A Snapshot is the files under one folder, each list in path order.
type Snapshot struct {
	Resident, Skipped []*File
	// Filtered counts the files that the filter left out.
	Filtered int
}

// Take reads the files under a folder.
func (c *Cache) Take(ctx context.Context, tree Tree, o Options) (*Snapshot, error) {
	defer c.trim()
	if o.Analyse {
		go tokens.Load()
	}
	listed, err := tree.List(ctx, o.Folder)
	if err != nil {
		return nil, err
	}
	entries := make([]walk.Entry, 0, len(listed))
	for _, e := range listed {
		if o.Filter.Admits(e.Path) {
			entries = append(entries, e)
		}
	}
	// Largest first, so that no core is left alone with a big file at the end.
	order := make([]int32, len(entries))
	for i := range order {
		order[i] = int32(i)
	}
	if o.Analyse {
		slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(entries[b].Size, entries[a].Size) })
	}
	files := make([]*File, len(entries))
	err = parallel.Each(ctx, len(order), o.Progress, func(n int) error {
		e := entries[order[n]]
		f := c.load(tree, e, o)
		files[order[n]] = f
		if o.Analyse && f.Skip == "" && !f.analysed.Load() {
			return f.analyse(ctx)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	c.forget(tree, o.Folder, listed)
	s := &Snapshot{Filtered: len(listed) - len(entries), Resident: make([]*File, 0, len(files))}
	for _, f := range files {
		if f.Skip == "" {
			s.Resident = append(s.Resident, f)
		} else {
			s.Skipped = append(s.Skipped, f)
		}
	}
	return s, nil
}

// File reads one file, whether or not it would be skipped.
func (c *Cache) File(tree Tree, e walk.Entry) *File {
	defer c.trim()
	return c.load(tree, e, Options{ReadSkipped: true})
}

// Narrow returns the snapshot that a call with a narrower folder or filter would take.
func (s *Snapshot) Narrow(folder string, filter Filter) *Snapshot {
	prefix := strings.TrimPrefix(folder+"/", "./")
	narrow := &Snapshot{Filtered: s.Filtered}
	pick := func(files []*File) (picked []*File) {
		for _, f := range files {
			switch {
			case !strings.HasPrefix(f.Path, prefix):
			case filter.Admits(f.Path):
				picked = append(picked, f)
			default:
				narrow.Filtered++
			}
		}
		return picked
	}
	narrow.Resident = pick(s.Resident)
	narrow.Skipped = pick(s.Skipped)
	return narrow
}

// Tokens returns the size of the resident files of an analysed snapshot.
func (s *Snapshot) Tokens() int {
	total := 0
	for _, f := range s.Resident {
		total += f.Tokens()
	}
	return total
}

// Fingerprint is equal for snapshots of equal files.
func (s *Snapshot) Fingerprint() uint64 {
	h := xxhash.New()
	var buf []byte
	for _, f := range slices.Concat(s.Resident, s.Skipped) {
		buf = append(append(append(buf[:0], f.Path...), 0), f.Skip...)
		_, _ = h.Write(binary.LittleEndian.AppendUint64(buf, f.digest)) // a hash cannot fail
	}
	return h.Sum64() + uint64(s.Filtered)
}

// Judged returns the resident files of an analysed snapshot as a judge sees them.
func (s *Snapshot) Judged() []*judge.File {
	files := make([]*judge.File, len(s.Resident))
	for i, f := range s.Resident {
		files[i] = f.judged
	}
	return files
}
