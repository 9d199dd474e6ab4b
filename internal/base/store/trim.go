package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// A pack's time says when it was last used, to within markEvery. Each
	// marking makes those who have it mapped read it again.
	markEvery = 24 * time.Hour
	// keptFor outlasts a holiday. What is older is mostly of other builds and deleted trees.
	keptFor = 30 * 24 * time.Hour
	// Each pack counts as at least one part in mostPacks of the limit. That bounds
	// their number, since a process maps and watches every one that it uses.
	mostPacks = 1024
)

var errFull = errors.New("this process uses all that the store may hold")

func markUsed(file *os.File) {
	if info, err := file.Stat(); err == nil && time.Since(info.ModTime()) > markEvery {
		_ = os.Chtimes(file.Name(), time.Now(), time.Now()) // or else it leaves early
	}
}

// list returns the packs in a folder, used longest ago first, and its other files.
func list(dir string) (packs, others []fs.FileInfo, err error) {
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		switch info, err := e.Info(); {
		case err != nil: // another process has trimmed it
		case strings.HasSuffix(e.Name(), packSuffix):
			packs = append(packs, info)
		case e.Name() == tableName, strings.Contains(e.Name(), packSuffix):
			others = append(others, info)
		}
	}
	slices.SortStableFunc(packs, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	return packs, others, err
}

// Size returns how many bytes the store in a folder holds.
func Size(dir string) (size int64, err error) {
	packs, others, err := list(dir)
	for _, p := range slices.Concat(packs, others) {
		size += p.Size()
	}
	return size, err
}

// makeRoom deletes old packs until a new one fits. It spares those that this
// process uses, so that of a tree larger than the store the same part stays.
func (s *Store) makeRoom(room int64) error {
	if len(s.packs) > 2*mostPacks { // those that were erased from are still mapped
		return errFull
	}
	packs, others, err := list(s.dir)
	if err != nil {
		return err
	}
	charge := func(p fs.FileInfo) int64 { return max(p.Size(), s.limit/mostPacks) }
	total, exists := room+s.table.Load().limit, map[string]bool{}
	for _, p := range packs {
		total += charge(p)
		exists[p.Name()] = true
	}
	for _, other := range others {
		switch pack := strings.TrimSuffix(other.Name(), filepath.Ext(other.Name())); {
		case other.Name() == tableName:
			total += max(0, other.Size()-s.table.Load().limit)
		case exists[pack]:
			total += other.Size()
		case time.Since(other.ModTime()) > time.Minute: // or else its pack may be too new for the listing
			_ = os.Remove(filepath.Join(s.dir, other.Name())) // the next trimming tries again
		}
	}
	used := map[string]bool{}
	for _, p := range s.packs {
		if p != nil {
			used[filepath.Base(p.path)] = true
		}
	}
	for _, p := range packs {
		if total <= s.limit && time.Since(p.ModTime()) < keptFor {
			break
		}
		if used[p.Name()] {
			continue
		}
		if err := os.Remove(filepath.Join(s.dir, p.Name())); err == nil || errors.Is(err, fs.ErrNotExist) {
			total -= charge(p)
		}
	}
	if total > s.limit {
		return errFull
	}
	return nil
}
