//go:build linux || darwin

package store

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

func open(t *testing.T, dir string, limit int64) *Store {
	t.Helper()
	s, err := Open(dir, limit)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func key(n int) Key {
	sum := sha256.Sum256(fmt.Append(nil, n))
	return Key(sum[:])
}

func value(n, size int) []byte {
	return bytes.Repeat(fmt.Appendf(nil, "%9d\n", n), size/10+1)[:size]
}

// fill stores the records from first up to limit, and counts those that were taken.
func fill(s *Store, first, limit, size int) (taken int) {
	for n := first; n < limit; n++ {
		if _, ok := s.Put(Shelf(n%2), key(n), value(n, size)); ok {
			taken++
		}
	}
	return taken
}

// count counts the records that are there. None may be wrong.
func count(t *testing.T, s *Store, first, limit, size int) (found int) {
	t.Helper()
	for n := first; n < limit; n++ {
		if r, ok := s.Get(Shelf(n%2), key(n)); ok {
			if found++; !bytes.Equal(r.Data, value(n, size)) {
				t.Errorf("record %d is %.30q", n, r.Data)
			}
		}
	}
	return found
}

func eachFile(t *testing.T, dir, pattern string, do func(path string) error) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, pattern))
	if len(paths) == 0 {
		t.Fatalf("there is no %s", pattern)
	}
	for _, path := range paths {
		must(t, do(path))
	}
}

func TestAnotherProcessFindsEveryRecordAndAlias(t *testing.T) {
	const records = 30_000 // into the table's third level
	dir := t.TempDir()
	first, second := open(t, dir, 1<<30), open(t, dir, 1<<30)
	fill(first, 0, records, 13)
	r, _ := first.Get(Seldom, key(0))
	first.Alias(key(-1), r)
	alias, _ := second.Get(Seldom, key(-1))
	if found := count(t, second, 0, records+10, 13); found != records || !bytes.Equal(alias.Data, r.Data) {
		t.Errorf("found %d, and the alias is %q", found, alias.Data)
	}
	if second.Release(Seldom); !second.Check() || !alias.Intact() {
		t.Error("a released record has changed")
	}
}

func TestOnlyTheOwnerCanReadIt(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Chmod(dir, 0o755))
	fill(open(t, dir, MinBytes), 0, 2, 10)
	private := func(path string) error {
		info, err := os.Stat(path)
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	}
	must(t, private(dir))
	eachFile(t, dir, "*", private)
}

var damages = map[string]func(path string) error{
	"emptied": func(path string) error { return os.Truncate(path, 0) },
	"cut":     func(path string) error { return os.Truncate(path, 5001) }, // as by a kill or a full disk
	"overwritten": func(path string) error {
		data, _ := os.ReadFile(path)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		return os.WriteFile(path, data, 0o600)
	},
	"one bit flipped, with its time kept": func(path string) error {
		info, _ := os.Stat(path)
		data, _ := os.ReadFile(path)
		data[20] ^= 1
		_ = os.WriteFile(path, data, 0o600)
		return os.Chtimes(path, info.ModTime(), info.ModTime())
	},
}

func TestDamageLosesRecordsButAltersNone(t *testing.T) {
	const records, size = 100, 1000
	for name, damage := range damages {
		for _, pattern := range []string{"*.pack", tableName} {
			t.Run(name+" "+pattern, func(t *testing.T) {
				dir := t.TempDir()
				running := open(t, dir, 1<<30)
				fill(running, 0, records, size)
				eachFile(t, dir, pattern, damage)

				if found := count(t, open(t, dir, 1<<30), 0, records, size); found == records && pattern != tableName {
					t.Error("a new process found every record")
				}
				count(t, running, 0, records, size)
				if intact := running.Check(); intact != (pattern == tableName) || !running.Check() {
					t.Errorf("Check is %t, or tells of the damage twice", intact)
				}
				fill(running, 0, records, size)
				if found := count(t, open(t, dir, 1<<30), 0, records, size); found != records {
					t.Errorf("only %d records could be stored again", found)
				}
			})
		}
	}
}

func TestDeletingTheFolderLeavesRecordsInUseAndItComesBack(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	s := open(t, dir, 1<<30)
	r, _ := s.Put(Seldom, key(0), value(0, 10_000))
	must(t, os.RemoveAll(dir))
	if s.Release(Seldom); !s.Check() || !r.Intact() {
		t.Error("the record was lost")
	}
	fill(s, 0, 10, 10)
	if found := count(t, open(t, dir, 1<<30), 0, 10, 10); found != 10 {
		t.Errorf("found %d", found)
	}
}

func TestTheLimitHoldsAndTheOldestGo(t *testing.T) {
	const size = 10_000
	dir := t.TempDir()
	check := func() {
		t.Helper()
		if got, err := Size(dir); err != nil || got > MinBytes || got < MinBytes/2 {
			t.Errorf("it holds %d bytes: %v", got, err)
		}
	}
	// One process that needs more than fits keeps what it stored first.
	taken := fill(open(t, dir, MinBytes), 0, 300, size)
	if check(); taken == 300 || count(t, open(t, dir, MinBytes), 0, taken, size) != taken {
		t.Errorf("%d records were taken, or not the first", taken)
	}
	if next := open(t, dir, MinBytes); fill(next, 1000, 1040, size) != 40 {
		t.Error("the next process found no room")
	}
	if check(); count(t, open(t, dir, MinBytes), 0, 4, size) != 0 {
		t.Error("the oldest records are still there")
	}
}

func TestPacksThatWereLongUnusedGo(t *testing.T) {
	dir := t.TempDir()
	fill(open(t, dir, 1<<30), 0, 2, 10)
	old := time.Now().Add(-keptFor)
	eachFile(t, dir, "*.pack", func(path string) error { return os.Chtimes(path, old, old) })
	count(t, open(t, dir, 1<<30), 0, 1, 10)
	fill(open(t, dir, 1<<30), 2, 3, 10)
	if s := open(t, dir, 1<<30); count(t, s, 0, 1, 10) != 1 || count(t, s, 1, 2, 10) != 0 {
		t.Error("the used record went, or the unused one stayed")
	}
}

func TestManyProcessesWriteAtOnce(t *testing.T) {
	const records = 2000
	dir := t.TempDir()
	var group sync.WaitGroup
	for i := range 4 {
		s := open(t, dir, 1<<30)
		group.Go(func() { fill(s, i*records/8, records, 100) })
		group.Go(func() { count(t, s, 0, records, 100) })
	}
	group.Wait()
	// Two may take one slot at the same moment, and then one record is lost.
	if found := count(t, open(t, dir, 1<<30), 0, records, 100); found < records*9/10 {
		t.Errorf("found %d", found)
	}
}

func TestErasingLeavesNoTraceAndHarmsNoOtherRecordOrReader(t *testing.T) {
	const records, size = 200, 1000
	dir := t.TempDir()
	running := open(t, dir, 1<<30)
	var held []Record
	for n := range records {
		r, _ := running.Put(Seldom, key(n), value(n, size))
		running.Note(r, Origin{Tree: "tree", Path: uint64(n)})
		held = append(held, r)
	}
	open(t, dir, 1<<30).Erase("another tree", func(Origin) (uint64, bool) { return 0, false })
	open(t, dir, 1<<30).Erase("tree", func(o Origin) (uint64, bool) { return 9, o.Path != 7 })
	eachFile(t, dir, "*", func(path string) error {
		data, err := os.ReadFile(path)
		if bytes.Contains(data, value(7, 20)) {
			t.Errorf("%s still holds the record", path)
		}
		return err
	})
	if found := count(t, open(t, dir, 1<<30), 0, records, size); found != records-1 || !running.Check() || !held[7].Intact() {
		t.Errorf("%d records are left, or a reader was harmed", found)
	}
	running.Erase("tree", func(o Origin) (uint64, bool) {
		if o.Path == 7 || o.Stamp != 9 {
			t.Errorf("the note %+v was not brought up to date", o)
		}
		return 0, false
	})
	if packs, _, _ := list(dir); len(packs) != 0 {
		t.Errorf("%d empty packs are left", len(packs))
	}
}

func TestPacksFromBeforeNotesGo(t *testing.T) {
	old := filepath.Join(t.TempDir(), "0.pack")
	must(t, os.WriteFile(old, []byte("text"), 0o600))
	open(t, filepath.Dir(old), MinBytes)
	if _, err := os.Stat(old); err == nil {
		t.Error("the pack is still there")
	}
}
