//go:build linux || darwin

package walk

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

func (tr tree) fifo(names ...string) {
	tr.Helper()
	for _, name := range names {
		tr.remove(name)
		must(tr, syscall.Mkfifo(tr.path(name), 0o644))
	}
}

func TestFIFOsNeverBlock(t *testing.T) {
	tr := newTree(t, "a", "sub/b", "nested/c").commit()
	root := tr.trusting()
	entries, err := root.List(t.Context(), ".")
	must(t, err)

	tr.tick()
	tr.write(".git/info/exclude", "../home/.gitconfig")
	tr.fifo("a", "sub", ".gitignore", "nested/.git", ".git/config", ".git/info/exclude", "../home/.gitconfig")
	_, err = root.Read(entries[0])
	wantReason(t, err, "changed during the build")
	_, err = root.Read(entries[2])
	wantReason(t, err, "vanished during the build")
	wantList(t, root, ".", ".gitignore: special file", "a: special file", "nested/c", "sub: special file", "sub/b: deleted")
	wantList(t, tr.in("nested").open(), ".", "c")

	if _, _, err := openDirectory(tr.path("sub")); !errors.Is(err, vanished) {
		t.Errorf("opening a FIFO as a folder gives %v", err)
	}
}

func TestUnreadable(t *testing.T) {
	tr := newTree(t, "file", "folder/x", "ruled/.gitignore=secret", "ruled/secret")
	for _, name := range []string{"file", "folder", "ruled/.gitignore"} {
		must(t, os.Chmod(tr.path(name), 0))
		t.Cleanup(func() { must(t, os.Chmod(tr.path(name), 0o755)) })
	}
	if _, err := os.ReadFile(tr.path("file")); err == nil {
		t.Skip("permissions do not bind this user")
	}
	root := tr.open()
	entries, err := root.List(t.Context(), ".")
	must(t, err)
	if want := []string{"file", "folder: unreadable folder", "ruled: an ignore file is unreadable or over 8 MiB"}; !slices.Equal(describe(entries), want) {
		t.Fatalf("got %q, want %q", describe(entries), want)
	}
	_, err = root.Read(entries[0])
	wantReason(t, err, "unreadable")
	_, err = root.List(t.Context(), "folder")
	wantReason(t, err, "unreadable folder: check its permissions")
	wantUnreachable(t, root, unreadableRules, "ruled/secret")
}

func TestAnyLegalName(t *testing.T) {
	names := []string{"\x1b[31m", " lead", "*", "-rf", "...", ".gitx", `back\slash`, "c:", "line\nbreak/x", "trail "}
	if runtime.GOOS == "linux" {
		names = append(names, "\xff\xfe/\xe9")
	}
	tr := newTree(t, names...)
	wantList(t, tr.open(), ".", names...)
	wantList(t, tr.commit().open(), ".", names...)
	if got := describe(listCommit(t, openCommit(tr, "HEAD"), ".")); !slices.Equal(got, names) {
		t.Errorf("the commit has %q, want %q", got, names)
	}
}

func TestStampSeesAnEditThatKeepsSizeAndTime(t *testing.T) {
	tr := newTree(t, "a=one")
	root := tr.trusting()
	before, err := root.Stat("a")
	must(t, err)
	info, err := os.Stat(tr.path("a"))
	must(t, err)

	tr.tick()
	if again, _ := root.Stat("a"); !before.Stamp.matches(again.Stamp) {
		t.Errorf("the stamp moved from %+v to %+v", before, again)
	}
	tr.write("a=two")
	must(t, os.Chtimes(tr.path("a"), info.ModTime(), info.ModTime()))
	if after, _ := root.Stat("a"); after.Stamp == before.Stamp {
		t.Error("the stamp is the same")
	}
}

// While a folder keeps turning into a symlink to an ignored one, or into a FIFO,
// no call may hang, fail, or give out what is ignored.
func TestConcurrentChanges(t *testing.T) {
	tr := newTree(t, ".gitignore=private", "private/a=secret", "private/secret=secret", "steady/a=public")
	root := tr.open()
	done := make(chan struct{})
	var readers sync.WaitGroup
	defer readers.Wait()
	defer close(done)
	for range 4 {
		readers.Go(func() {
			for {
				entries, err := root.List(t.Context(), ".")
				if err != nil || !slices.IsSortedFunc(entries, byPath) || !slices.Contains(describe(entries), "steady/a") {
					t.Errorf("List gives %q, %v", describe(entries), err)
					return
				}
				for _, e := range entries {
					if data, _ := root.Read(e); strings.Contains(e.Path+string(data), "secret") {
						t.Errorf("%s gives %q", e.Path, data)
					}
				}
				select {
				case <-done:
					return
				default:
				}
			}
		})
	}
	for range 300 {
		tr.write("sub/a=public")
		tr.remove("sub/a")
		tr.symlink("sub/a", "../private/a")
		tr.remove("sub")
		tr.symlink("sub", "private")
		tr.fifo("sub")
		tr.remove("sub")
	}
}

func TestAFileThatAMemoryMapMayChangeHasNoStamp(t *testing.T) {
	tr := newTree(t, "a")
	for wait, want := range map[time.Duration]bool{time.Minute: false, time.Hour: true} {
		root := tr.open()
		root.now = func() time.Time { return time.Now().Add(wait) }
		entries, err := root.List(t.Context(), ".")
		must(t, err)
		if stamped := entries[0].Stamp != (Stamp{}); stamped != want {
			t.Errorf("after %v, stamped is %t", wait, stamped)
		}
	}
}
