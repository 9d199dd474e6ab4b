package walk

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

func openCommit(tr tree, name string) *Commit {
	tr.Helper()
	commit, err := OpenCommit(tr.Context(), tr.dir, name)
	must(tr, err)
	tr.Cleanup(func() { must(tr, commit.Close()) })
	return commit
}

func listCommit(t *testing.T, commit *Commit, folder string) []Entry {
	t.Helper()
	entries, err := commit.List(t.Context(), folder)
	must(t, err)
	return entries
}

func TestCommit(t *testing.T) {
	for _, hash := range []string{"sha1", "sha256"} {
		t.Run(hash, func(t *testing.T) {
			tr := newTree(t, ".residentignore=hidden/\n*.snap", "hidden/x", "a.snap", "a.go", "a/x", "a/y", "a0", "large")
			must(t, os.Truncate(tr.path("large"), MaxFileBytes+1))
			tr.symlink("link", "a.go")
			tr.write("module/x")
			tr.in("module").commit("--object-format=" + hash)
			tr.commit("--object-format=" + hash)
			tr.write("a/x=later", "later")
			tr.commit()
			tr.git("clone", "--bare", ".", "../bare")
			t.Setenv("GIT_DIR", tr.path("module/.git")) // as in a hook

			for _, clone := range []tree{tr, tr.in("../bare")} {
				checkFirstCommit(t, clone)
			}
		})
	}
}

func checkFirstCommit(t *testing.T, clone tree) {
	commit := openCommit(clone, "HEAD~")
	want := []string{".residentignore", "a.go", "a/x", "a/y", "a0", "large: over 8 MiB", "link: symlink", "module: submodule not checked out"}
	if got := describe(listCommit(t, commit, ".")); !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	for folder, want := range map[string]error{"..": ErrOutside, "later": ErrNotFound, "a0": ErrNotFolder, "hidden": ErrIgnored} {
		if _, err := commit.List(t.Context(), folder); !errors.Is(err, want) {
			t.Errorf("List(%q) gives %v, want %v", folder, err, want)
		}
	}
	if data, err := commit.Read(Entry{Path: "a.snap"}); err == nil {
		t.Errorf("a hidden file reads %q", data)
	}

	first, second := listCommit(t, commit, "a"), listCommit(t, openCommit(clone, "HEAD"), "a")
	if len(first) != 2 || first[0].Stamp == second[0].Stamp || !first[1].Stamp.matches(second[1].Stamp) {
		t.Fatalf("only a/x changed, but got %+v and then %+v", first, second)
	}
	var readers sync.WaitGroup
	for _, e := range slices.Repeat(first, 10) {
		readers.Go(func() {
			if data, err := commit.Read(e); string(data) != e.Path || e.Size != 3 {
				t.Errorf("Read(%+v) = %q, %v", e, data, err)
			}
		})
	}
	readers.Wait()

	must(t, commit.Close())
	if _, err := commit.Read(first[0]); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("after Close, Read gives %v", err)
	}
}

func TestCommitAttributes(t *testing.T) {
	tr := newTree(t, attributeFiles...).commit()
	tr.remove(".gitattributes")
	wantAttributes(t, listCommit(t, openCommit(tr, "HEAD"), "."))
}

func TestPartialCloneFetchesNothing(t *testing.T) {
	tr := newTree(t, "small", "large="+strings.Repeat("x", 2000)).commit()
	tr.git("config", "uploadpack.allowFilter", "true")
	tr.git("clone", "--bare", "--no-local", "--filter=blob:limit=1k", ".", "../partial")
	want := []string{"large: missing from the clone", "small"}
	if got := describe(listCommit(t, openCommit(tr.in("../partial"), "HEAD"), ".")); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCommitReadOutlivesADamagedBlob(t *testing.T) {
	tr := newTree(t, "a", "b").commit()
	commit := openCommit(tr, "HEAD")
	id := strings.TrimSpace(tr.git("rev-parse", "HEAD:a"))
	object := ".git/objects/" + id[:2] + "/" + id[2:]
	tr.remove(object)
	tr.write(object + "=damaged")

	_, err := commit.Read(Entry{Path: "a"})
	wantReason(t, err, "unreadable")
	if data, err := commit.Read(Entry{Path: "b"}); string(data) != "b" {
		t.Errorf("the next read gives %q, %v", data, err)
	}
}

func TestOpenCommitErrors(t *testing.T) {
	tr := newTree(t, "sub/a").commit()
	for _, test := range []struct{ dir, commit, want string }{
		{"absent", "HEAD", "open the clone: no such file or folder"},
		{"sub", "HEAD", "open the clone: this folder is not"},
		{".", "absent", `find commit "absent"`},
		{".", "--all", `find commit "--all"`},
	} {
		if _, err := OpenCommit(t.Context(), tr.path(test.dir), test.commit); err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}
