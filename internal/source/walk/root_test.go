package walk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"
)

func TestConfinement(t *testing.T) {
	tr := newTree(t, "../outside/secret", ".gitignore=.env\nprivate/", ".env", "private/key", "src/a", ".git/config", "src/.GIT/config")
	for name, target := range map[string]string{
		"to-absolute": tr.path("../outside/secret"), "to-config": ".git/config", "to-env": ".env", "to-git": ".git",
		"to-itself": "to-itself", "to-outside": "../outside", "to-private": "private", "to-root": ".", "to-src": "src",
	} {
		tr.symlink(name, target)
	}
	root := tr.open()
	wantList(t, root, ".", ".gitignore", "src/a", "to-absolute: symlink", "to-config: symlink", "to-env: symlink", "to-git: symlink",
		"to-itself: symlink", "to-outside: symlink", "to-private: symlink", "to-root: symlink", "to-src: symlink")
	wantUnreachable(t, root, ErrOutside, "..", "../outside/secret", "src/../../outside", "src/../.env", tr.path("src/a"), "/")
	wantUnreachable(t, root, ErrIgnored, ".git", ".git/config", ".Git/config", "src/.GIT/config", ".env", "./.env/", "private/key")
	wantUnreachable(t, root, ErrNotFound, "to-git/config", "to-outside/secret", "to-private/key", "to-root/.env", "to-itself/x",
		".ENV", "SRC/a", "src/a/x", "src/a\x00", "absent", strings.Repeat("long/", 5000))

	_, err := root.Read(Entry{Path: "to-env"})
	wantReason(t, err, "symlink")
	a, err := tr.trusting().Stat("src/a")
	must(t, err)
	if data, err := root.Read(Entry{Path: ".env", Stamp: a.Stamp}); err == nil {
		t.Errorf("another file's stamp reads %q", data)
	}
}

func TestErrors(t *testing.T) {
	tr := newTree(t, "folder/file")
	root := tr.open()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	second := func(_ any, err error) error { return err }
	for i, test := range []struct{ got, want error }{
		{second(Open(tr.path("absent"))), ErrNotFound},
		{second(Open(tr.path("folder/file"))), ErrNotFolder},
		{second(root.List(t.Context(), "absent")), ErrNotFound},
		{second(root.List(t.Context(), "folder/file/x")), ErrNotFolder},
		{second(root.List(cancelled, ".")), context.Canceled},
		{second(root.Stat("folder")), ErrIsFolder},
		{second(root.Stat(".")), ErrIsFolder},
		{root.Close(), nil},
		{second(root.List(t.Context(), ".")), fs.ErrClosed},
	} {
		if !errors.Is(test.got, test.want) {
			t.Errorf("case %d: got %v, want %v", i, test.got, test.want)
		}
	}
}

func TestLimits(t *testing.T) {
	tr := newTree(t, "a/empty=", "a/largest", "b/over", "b/.gitignore=*.o", "b/x.o")
	must(t, os.Truncate(tr.path("a/largest"), MaxFileBytes))
	must(t, os.Truncate(tr.path("b/over"), MaxFileBytes+1))
	root := tr.open()
	root.maxFiles = 4
	wantList(t, root, ".", "a/empty", "a/largest", "b/.gitignore", "b/over: over 8 MiB")

	root.maxFiles = 3
	if _, err := root.List(t.Context(), "."); !errors.Is(err, ErrTooManyFiles) || !strings.Contains(err.Error(), "5,000,000") {
		t.Errorf("got %v, want an error that names the limit", err)
	}
	wantList(t, root, "a", "a/empty", "a/largest")

	deep := strings.Repeat("d/", maxDepth)
	wantList(t, newTree(t, deep+"d/x", deep+"x").open(), ".", deep+"d: folder nested over 256 deep", deep+"x")
}

func TestStampsSettle(t *testing.T) {
	now := time.Unix(1000, 500)
	for _, test := range []struct {
		changed time.Time
		trusted bool
	}{
		{now, false},
		{now.Add(-50 * time.Millisecond), false},
		{now.Add(-time.Second), true},
		{now.Add(time.Minute), false},
		{time.Unix(998, 0), false}, // whole seconds: the tick may be two long
		{time.Unix(997, 0), true},
	} {
		stamp := Stamp{size: 1, changed: test.changed.UnixNano()}
		if got := stamp.settled(now) == stamp; got != test.trusted {
			t.Errorf("changed %v before now: trusted is %t", now.Sub(test.changed), got)
		}
	}

	start := time.Now()
	tr := newTree(t, "a")
	root := tr.open()
	root.now = func() time.Time { return start }
	entries, err := root.List(t.Context(), ".")
	must(t, err)
	if e, err := root.Stat("a"); err != nil || e.Stamp != (Stamp{}) || entries[0].Stamp != (Stamp{}) {
		t.Errorf("a new file has a stamp: %+v, %+v, %v", e, entries, err)
	}
	tr.write("a=newer")
	if data, err := root.Read(entries[0]); string(data) != "newer" {
		t.Errorf("without a stamp, Read gives %q, %v", data, err)
	}
}

func TestChangesBetweenListAndRead(t *testing.T) {
	for want, change := range map[[2]string]func(tree){ // errors with a stamp, and without
		{"vanished during the build", "vanished during the build"}: func(tr tree) { tr.remove("sub") },
		{"changed during the build", "symlink"}:                    func(tr tree) { tr.remove("sub/a"); tr.symlink("sub/a", "../private/a") },
		{"changed during the build", "vanished during the build"}:  func(tr tree) { tr.remove("sub"); tr.symlink("sub", "private") },
		{"changed during the build", "over 8 MiB"}:                 func(tr tree) { must(tr, os.Truncate(tr.path("sub/a"), 1<<24)) },
	} {
		tr := newTree(t, ".gitignore=private", "private/a=secret", "sub/a=public")
		root := tr.trusting()
		e, err := root.Stat("sub/a")
		must(t, err)
		tr.tick()
		change(tr)
		_, err = root.Read(e)
		wantReason(t, err, want[0])
		_, err = root.Read(Entry{Path: e.Path})
		wantReason(t, err, want[1])
	}
}

func TestNeverStale(t *testing.T) {
	tr := newTree(t, "sub/a", "sub/b", "sub/.residentignore=x")
	root := tr.trusting()
	for i, step := range []struct {
		change func()
		want   string
	}{
		{func() {}, ".residentignore a b"},
		{func() { tr.write("sub/.residentignore=a") }, ".residentignore b"},
		{func() { tr.remove("sub/.residentignore") }, "a b"},
		{func() { tr.write("../home/.gitconfig=[core]\nexcludesFile=~/ignore", "../home/ignore=b") }, "a"},
		{func() { tr.git("init"); tr.git("add", "--force", "sub/b") }, "a b"},
		{func() { tr.git("rm", "--cached", "sub/b"); tr.write(".gitignore=a", "sub/c") }, "c"},
		{func() { tr.in("sub").git("init") }, "a c"},
		{func() { tr.in("sub").git("add", "--force", "b") }, "a b c"},
		{func() { tr.remove("sub/.git") }, "c"},
		{func() { tr.remove("."); tr.write("sub/d") }, "d"},
	} {
		tr.tick()
		step.change()
		t.Log("step", i)
		wantList(t, root, "sub", strings.Fields(strings.ReplaceAll(" "+step.want, " ", " sub/"))...)
	}
}

func TestPlansOutliveUnrelatedChanges(t *testing.T) {
	tr := newTree(t, ".gitignore=*.log", "sub/a").commit()
	root := tr.trusting()
	planOfSub := func() *plan {
		dir, p, err := root.descend([]string{"sub"}, root.now())
		must(t, err)
		dir.close()
		return p
	}
	before := planOfSub()
	tr.tick()
	tr.write("new", "sub/a=edited")
	tr.git("add", "sub/a")
	if planOfSub() != before {
		t.Error("the folder was judged again")
	}
}

func TestBlobStamp(t *testing.T) {
	stamps := map[Stamp]bool{{}: true}
	for i := range 200 {
		stamps[BlobStamp(fmt.Sprintf("%040d", i%100))] = true
	}
	if len(stamps) != 101 {
		t.Errorf("100 ids give %d stamps that are not zero", len(stamps)-1)
	}
}
