package verdict

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func open(t *testing.T, dir string, maxBytes int64) *store {
	t.Helper()
	c, err := openStore(dir, maxBytes)
	must(t, err)
	return c
}

func TestStoreFormat(t *testing.T) {
	dir := t.TempDir()
	must(t, open(t, dir, 1<<20).put(cacheKey{0xab}, []byte("kept")))

	got, err := os.ReadFile(filepath.Join(dir, "v1", "ab"+strings.Repeat("0", 62)))
	must(t, err)
	sum := sha256.Sum256([]byte("\xab" + strings.Repeat("\x00", 31) + "kept"))
	if want := string(sum[:]) + "kept"; string(got) != want {
		t.Errorf("entry = %q, want %q", got, want)
	}
	reopened := open(t, dir, 1<<20)
	if value, ok := reopened.get(cacheKey{0xab}); !ok || string(value) != "kept" {
		t.Errorf("get = %q, %t", value, ok)
	}
	if value, ok := reopened.get(cacheKey{0xac}); ok {
		t.Errorf("another key gave %q", value)
	}
}

func TestStorePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "v1"), 0o755))
	c := open(t, dir, 1<<20)
	must(t, c.put(cacheKey{1}, []byte("source")))
	for path, want := range map[string]os.FileMode{c.dir: 0o700, c.path(cacheKey{1}): 0o600} {
		info, err := os.Stat(path)
		must(t, err)
		if got := info.Mode().Perm(); got != want {
			t.Errorf("%s has mode %o, want %o", path, got, want)
		}
	}
}

func TestDamageIsAMiss(t *testing.T) {
	c := open(t, t.TempDir(), 1<<20)
	must(t, c.put(cacheKey{1}, []byte("a verdict")))
	whole, err := os.ReadFile(c.path(cacheKey{1}))
	must(t, err)

	for name, entry := range map[string][]byte{
		"empty":     {},
		"truncated": whole[:len(whole)-1],
		"zeroed":    make([]byte, len(whole)),
		"altered":   bytes.Replace(whole, []byte("verdict"), []byte("verdant"), 1),
	} {
		must(t, os.WriteFile(c.path(cacheKey{1}), entry, 0o600))
		if value, ok := c.get(cacheKey{1}); ok {
			t.Errorf("%s entry gave %q", name, value)
		}
	}
	must(t, os.WriteFile(c.path(cacheKey{2}), whole, 0o600))
	if value, ok := c.get(cacheKey{2}); ok {
		t.Errorf("another key's entry gave %q", value)
	}
}

func TestEvictsWhatWasUsedLongestAgo(t *testing.T) {
	c := open(t, t.TempDir(), 3*4096)
	leftover, foreign := c.path(cacheKey{9})+".12345", filepath.Join(c.dir, "notes.txt")
	for i := range byte(3) {
		must(t, c.put(cacheKey{i}, []byte("verdict")))
	}
	must(t, os.WriteFile(leftover, nil, 0o600))
	must(t, os.WriteFile(foreign, nil, 0o600))
	for i, path := range []string{foreign, leftover, c.path(cacheKey{0}), c.path(cacheKey{1}), c.path(cacheKey{2})} {
		when := time.Now().Add(time.Duration(i-10) * time.Hour)
		must(t, os.Chtimes(path, when, when))
	}
	c.get(cacheKey{0})
	must(t, c.put(cacheKey{3}, []byte("verdict")))

	for path, want := range map[string]bool{
		c.path(cacheKey{0}): true, c.path(cacheKey{1}): false, c.path(cacheKey{2}): true, c.path(cacheKey{3}): true,
		leftover: false, foreign: true,
	} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: exists = %t, want %t", filepath.Base(path), err == nil, want)
		}
	}
}

func TestFolderRemovedWhileOpen(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "verdicts")
	c := open(t, dir, 1<<20)
	must(t, os.RemoveAll(dir))
	must(t, c.put(cacheKey{1}, []byte("verdict")))
	if _, ok := c.get(cacheKey{1}); !ok {
		t.Error("nothing was stored")
	}
}

const writerDirVariable = "VERDICTCACHE_TEST_WRITER"

func valueOf(i byte) []byte { return bytes.Repeat([]byte{'a' + i}, 200_000) }

// TestKilledWriters reads while other processes rewrite the same entries, and
// again after they are killed. No entry may ever be torn or missing.
func TestKilledWriters(t *testing.T) {
	const entries = 4
	if dir := os.Getenv(writerDirVariable); dir != "" {
		c := open(t, dir, 64<<20)
		fmt.Println("writing")
		for i := range 100_000 {
			_ = c.put(cacheKey{byte(i % entries)}, valueOf(byte(i%entries)))
		}
		return
	}
	if runtime.GOOS == "windows" {
		t.Skip("a file that is being replaced cannot be opened, which is a miss")
	}

	dir := t.TempDir()
	c := open(t, dir, 64<<20)
	for i := range byte(entries) {
		must(t, c.put(cacheKey{i}, valueOf(i)))
	}
	check := func() {
		for i := range byte(entries) {
			if value, ok := c.get(cacheKey{i}); !ok || !bytes.Equal(value, valueOf(i)) {
				t.Fatalf("entry %d: found = %t, with %d bytes", i, ok, len(value))
			}
		}
	}
	var writers []*exec.Cmd
	for range 2 {
		writer := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestKilledWriters$")
		writer.Env = append(os.Environ(), writerDirVariable+"="+dir)
		out, err := writer.StdoutPipe()
		must(t, err)
		must(t, writer.Start())
		_, err = bufio.NewReader(out).ReadString('\n')
		must(t, err)
		writers = append(writers, writer)
	}
	for range 50 {
		check()
	}
	for _, writer := range writers {
		must(t, writer.Process.Kill())
		_ = writer.Wait()
	}
	check()
}
