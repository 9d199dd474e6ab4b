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

// list returns the packs in a folder, used longest ago first, and the size of its table.
func list(dir string) (packs []fs.FileInfo, tableBytes int64, err error) {
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		switch info, err := e.Info(); {
		case err != nil: // another process has trimmed it
		case e.Name() == tableName:
			tableBytes = info.Size()
		case strings.HasSuffix(e.Name(), ".pack"):
			packs = append(packs, info)
		}
	}
	slices.SortStableFunc(packs, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	return packs, tableBytes, err
}

// Size returns how many bytes the store in a folder holds.
func Size(dir string) (int64, error) {
	packs, size, err := list(dir)
	for _, p := range packs {
		size += p.Size()
	}
	return size, err
}

// makeRoom deletes old packs until a new one fits. It spares those that this
// process uses, so that of a tree larger than the store the same part stays.
func (s *Store) makeRoom(room int64) error {
	packs, tableBytes, err := list(s.dir)
	if err != nil {
		return err
	}
	charge := func(p fs.FileInfo) int64 { return max(p.Size(), s.limit/mostPacks) }
	total := room + max(tableBytes, s.table.Load().limit)
	for _, p := range packs {
		total += charge(p)
	}
	for _, w := range s.writing {
		if w != nil {
			total += w.room - w.size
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
