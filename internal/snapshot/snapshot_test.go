package snapshot

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"resident/internal/base/store"
	"resident/internal/parse/worker"
	"resident/internal/source/walk"
)

// A disk is files in memory, stamped with their content.
type disk struct {
	files     map[string]string
	unstamped bool
	// afterList, if set, runs between the listing and the first read.
	afterList func()
	reads     atomic.Int32
}

func (d *disk) List(_ context.Context, folder string) (entries []walk.Entry, _ error) {
	for _, path := range slices.Sorted(maps.Keys(d.files)) {
		e := walk.Entry{Path: path}
		if !d.unstamped {
			e.Stamp = walk.BlobStamp(d.files[path])
		}
		if folder == "." || strings.HasPrefix(path, folder+"/") {
			entries = append(entries, e)
		}
	}
	if d.afterList != nil {
		d.afterList()
	}
	return entries, nil
}

func (d *disk) Read(e walk.Entry) ([]byte, error) {
	d.reads.Add(1)
	text, ok := d.files[e.Path]
	if !ok {
		return nil, errors.New("vanished")
	}
	if e.Stamp != (walk.Stamp{}) && e.Stamp != walk.BlobStamp(text) {
		return nil, walk.ErrChanged
	}
	return []byte(text), nil
}

func newCache(disk *store.Store) *Cache { return NewCache(Config{MemoryBytes: 1 << 30, Disk: disk}) }

// take returns a snapshot and how many reads it took.
func (d *disk) take(t *testing.T, c *Cache, o Options) (*Snapshot, int) {
	t.Helper()
	if o.Folder == "" {
		o.Folder = "."
	}
	l, err := c.Read(t.Context(), Tree{Source: d, Name: "disk"}, o)
	if err != nil {
		t.Fatal(err)
	}
	s, err := l.Analyse(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return s, int(d.reads.Swap(0))
}

func paths(files []*File) string {
	var names []string
	for _, f := range files {
		names = append(names, f.Path)
	}
	return strings.Join(names, " ")
}

func TestOnlyWhatChangedIsWorkedAgain(t *testing.T) {
	for unstamped, wantReads := range map[bool]int{false: 1, true: 2} {
		d, c := &disk{files: map[string]string{"a.txt": "one", "b.txt": "two"}, unstamped: unstamped}, newCache(nil)
		before, _ := d.take(t, c, Options{})
		d.files["b.txt"] = "owt"
		after, reads := d.take(t, c, Options{})
		if reads != wantReads || after.Resident[0] != before.Resident[0] || after.Resident[1].Text != "owt" || before.Resident[1].Text != "two" {
			t.Errorf("unstamped %t: %d reads, or the wrong files", unstamped, reads)
		}
		if again, _ := d.take(t, newCache(nil), Options{}); again.Fingerprint() != after.Fingerprint() || after.Fingerprint() == before.Fingerprint() {
			t.Error("the fingerprint does not follow the content")
		}
	}
}

func TestFilesThatChangeOrVanishAfterTheListing(t *testing.T) {
	d := &disk{files: map[string]string{"changed.txt": "old", "gone.txt": "x"}}
	d.afterList = func() { d.files = map[string]string{"changed.txt": "new"} }
	c := newCache(nil)
	s, _ := d.take(t, c, Options{})
	if s.Resident[0].Text != "new" || paths(s.Skipped) != "gone.txt" || s.Skipped[0].Skip != "vanished" {
		t.Errorf("got %q, and skipped %s", s.Resident[0].Text, paths(s.Skipped))
	}
	// The new text must not have been kept under the old stamp.
	d.files, d.afterList = map[string]string{"changed.txt": "old"}, nil
	if s, _ = d.take(t, c, Options{}); s.Resident[0].Text != "old" || len(c.slots) != 1 {
		t.Errorf("got %q, with %d slots", s.Resident[0].Text, len(c.slots))
	}
}

func TestSecretsAndBinariesAreNotEvenRead(t *testing.T) {
	d := &disk{files: map[string]string{".env": "A=b", "a.png": "", "go.sum": "x"}}
	for readSkipped, want := range map[bool]int{false: 0, true: 1} {
		if s, reads := d.take(t, newCache(nil), Options{ReadSkipped: readSkipped}); reads != want || len(s.Skipped) != 3 {
			t.Errorf("%d reads, and skipped %s", reads, paths(s.Skipped))
		}
	}
}

func TestDeletedFilesLeaveTheCache(t *testing.T) {
	d, c := &disk{}, newCache(nil)
	for i := range 50 {
		d.files = map[string]string{"kept.txt": "", "sub/kept.txt": "", fmt.Sprintf("sub/temporary%d.txt", i): ""}
		d.take(t, c, Options{})
	}
	// Files outside a call's folder or filter are not deleted ones.
	filter, _ := NewFilter("sub", []string{"temp*"}, nil)
	d.take(t, c, Options{Folder: "sub", Filter: filter})
	if _, reads := d.take(t, c, Options{}); reads != 0 || len(c.slots) != 3 {
		t.Errorf("%d reads, %d slots", reads, len(c.slots))
	}
}

func TestFilter(t *testing.T) {
	d := &disk{files: map[string]string{"a.go": "", "src/a.go": "", "src/b.ts": "", "src/[id].ts": "", "src/src/c.go": ""}}
	whole, _ := d.take(t, newCache(nil), Options{})
	for _, c := range []struct{ folder, include, exclude, want string }{
		{".", "*.go", "", "a.go src/a.go src/src/c.go"},
		{".", "./a.go", "", "a.go"},
		{".", "src/*.go", "", "src/a.go"},
		{".", "src/**/*.go", "", "src/a.go src/src/c.go"},
		{".", "src/", "*.ts src/src", "src/a.go"},
		{".", "[id].ts {b,z}.ts", "", "src/[id].ts src/b.ts"},
		{".", "./", "src", "a.go"},
		{"src", "./b.ts src/a.go", "", "src/a.go src/b.ts"},
	} {
		filter, err := NewFilter(c.folder, strings.Fields(c.include), strings.Fields(c.exclude))
		if err != nil {
			t.Fatal(err)
		}
		s, _ := d.take(t, newCache(nil), Options{Folder: c.folder, Filter: filter})
		if paths(s.Files()) != c.want || whole.Narrow(c.folder, filter).Fingerprint() != s.Fingerprint() {
			t.Errorf("%+v: got %s, or Narrow differs", c, paths(s.Files()))
		}
	}
}

func TestAFileIsParsedAgainOnlyIfNoParserStarted(t *testing.T) {
	for fallback, wantAgain := range map[worker.Failure]bool{worker.ErrUnavailable: true, worker.ErrMemory: false} {
		d, c := &disk{files: map[string]string{"a.py": "def f(): pass\n"}}, newCache(nil)
		first, _ := d.take(t, c, Options{})
		first.Resident[0].noteFailure(fallback)
		second, _ := d.take(t, c, Options{})
		if again := second.Resident[0] != first.Resident[0]; again != wantAgain {
			t.Errorf("%s: parsed again is %t", fallback, again)
		}
	}
}
