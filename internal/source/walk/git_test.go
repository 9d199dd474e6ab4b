package walk

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"resident/internal/source/git"
)

func TestIndexFormats(t *testing.T) {
	for _, hash := range []string{"sha1", "sha256"} {
		for _, format := range []string{"--index-version=2", "--index-version=4", "--split-index"} {
			t.Run(hash+format, func(t *testing.T) {
				// Enough files that a split index's bitmaps have runs as well as literals.
				long := "deep/" + strings.Repeat("n", 150)
				tr := newTree(t, "gone", long)
				var kept []string
				for i := range 400 {
					tr.write(fmt.Sprintf("many/%03d=", i))
					if i < 10 || i >= 200 {
						kept = append(kept, fmt.Sprintf("many/%03d", i))
					}
				}
				tr.commit("--object-format=" + hash)
				tr.git("config", "splitIndex.maxPercentChange", "100")
				tr.git("update-index", format)

				// With everything ignored, only the index can show a file.
				tr.write(".git/info/exclude=*", "added", "intended", "untracked", "many/300=changed")
				tr.git("rm", "--cached", "many/0[1-9]?", "many/1??")
				tr.git("add", "--force", "added", "many/300")
				tr.git("add", "--force", "--intent-to-add", "intended") // needs version 3
				tr.git("update-index", "--skip-worktree", "many/399")
				tr.remove("gone", "many/399")
				kept[len(kept)-1] += ": outside the sparse checkout"
				wantList(t, tr.open(), ".", slices.Concat([]string{"added", long, "gone: deleted", "intended"}, kept)...)
			})
		}
	}
}

func TestSparseCheckout(t *testing.T) {
	for _, index := range []string{"--sparse-index", "--no-sparse-index"} {
		t.Run(index, func(t *testing.T) {
			tr := newTree(t, "top", "in/a/x", "in/b/x", "in/b/y", "out/x", "out/deep/y", "out.txt").commit()
			tr.git("sparse-checkout", "set", "--cone", index, "in/a")
			wantList(t, tr.open(), ".", "in/a/x", "in/b: outside the sparse checkout", "out: outside the sparse checkout", "out.txt", "top")
		})
	}
}

func TestConflict(t *testing.T) {
	tr := newTree(t, "both", "gone").commit()
	tr.git("checkout", "-b", "other")
	tr.write("both=other", "gone=other")
	tr.git("commit", "-am", "other")
	tr.git("checkout", "main")
	tr.write("both=main", "gone=main", ".git/info/exclude=*")
	tr.git("commit", "-am", "main")
	if tr.gitCommand("merge", "other").Run() == nil {
		t.Fatal("the merge has no conflict")
	}
	tr.remove("gone")
	wantList(t, tr.open(), ".", "both", "gone: deleted")
}

func TestDeletedAndReplaced(t *testing.T) {
	tr := newTree(t, "gone/deep/x", "was-file", "was-folder/x").commit()
	tr.remove("gone", "was-file", "was-folder")
	tr.write("was-file/y", "was-folder")
	root := tr.open()
	wantList(t, root, ".", "gone/deep/x: deleted", "was-file: deleted", "was-file/y", "was-folder", "was-folder/x: deleted")
	wantList(t, root, "gone", "gone/deep/x: deleted")
}

func TestDamagedIndex(t *testing.T) {
	tr := newTree(t, "a", "nested/b")
	tr.in("nested").commit()
	tr.write("nested/.git/index=DIRC")
	wantList(t, tr.open(), ".", "a", "nested: unreadable git index")
	_, err := tr.in("nested").open().List(t.Context(), ".")
	wantReason(t, err, "unreadable git index: run git status there to see why")
}

func TestSubmodules(t *testing.T) {
	tr := newTree(t, "../lib/lib.log", "../lib/.gitignore=*.o", ".gitignore=*.log")
	tr.in("../lib").commit()
	tr.commit()
	for _, name := range []string{"deps/lib", "empty", "gone"} {
		tr.git("submodule", "add", tr.path("../lib"), name)
	}
	tr.git("submodule", "deinit", "--force", "empty")
	tr.remove("gone")
	tr.write(".git/info/exclude=deps/", "deps/stray", "deps/lib/new.log", "deps/lib/lib.o")

	root := tr.open()
	wantList(t, root, ".", ".gitignore", ".gitmodules", "deps/lib/.gitignore", "deps/lib/lib.log", "deps/lib/new.log",
		"empty: submodule not checked out", "gone: deleted")
	wantList(t, root, "empty", "empty: submodule not checked out")
	wantUnreachable(t, root, ErrIgnored, "deps/lib/.git", "deps/lib/lib.o", "deps/stray")
	wantList(t, tr.in("deps/lib").open(), ".", ".gitignore", "lib.log", "new.log")
}

func TestNestedRepositories(t *testing.T) {
	tr := newTree(t, ".gitignore=*.log").commit()
	tr.write("nested/a.log", "nested/gone", "fake/.git/x", "fake/a", "fake/a.log")
	tr.in("nested").commit()
	tr.write("nested/.git/info/exclude=local", "nested/local")
	tr.remove("nested/gone")
	tr.git("clone", "--bare", "nested", "bare")

	root := tr.open()
	wantList(t, root, ".", ".gitignore", "bare: git directory", "fake/a", "nested/a.log", "nested/gone: deleted")
	wantUnreachable(t, root, ErrIgnored, "bare/config", "bare/objects", "nested/local", "fake/.git/x")
}

func TestWorkTreeInsideAnIgnoredFolder(t *testing.T) {
	tr := newTree(t, ".gitignore=.work/\n*.log\n", "src/a", "forced.log").commit()
	tr.git("worktree", "add", ".work/trees/fix")
	linked := tr.in(".work/trees/fix")
	linked.write("forced.log", "other.log", "local", "src/new")
	linked.git("add", "--force", "forced.log")
	tr.write(".git/info/exclude=local", ".work/notes", ".work/plain/x", ".work/fake/.git=gitdir: nowhere", ".work/fake/x")

	root := tr.open()
	wantList(t, root, ".", ".gitignore", ".work/trees/fix: linked worktree", "src/a")
	wantList(t, root, ".work/trees/fix",
		".work/trees/fix/.gitignore", ".work/trees/fix/forced.log", ".work/trees/fix/src/a", ".work/trees/fix/src/new")
	wantList(t, root, ".work/trees/fix/src", ".work/trees/fix/src/a", ".work/trees/fix/src/new")
	wantUnreachable(t, root, ErrIgnored, ".work", ".work/trees", ".work/notes", ".work/plain", ".work/plain/x", ".work/fake/x",
		".work/trees/fix/other.log", ".work/trees/fix/local", ".work/trees/fix/.git")

	wantList(t, linked.open(), ".", ".gitignore", "forced.log", "src/a", "src/new")
}

func TestNamesOfAnIndexOutsideTheRootStayThere(t *testing.T) {
	tr := newTree(t, "../other/private", "../other/shared", "sub/.git=gitdir: ../../other/.git", "sub/shared")
	tr.in("../other").commit()
	wantList(t, tr.open(), ".", "sub/shared")
}

func TestRunsNoProgram(t *testing.T) {
	tr := newTree(t, "a", ".gitattributes=* filter=mark").commit()
	script := "#!/bin/sh\n: > '" + tr.path("../ran") + "'\n"
	tr.write("../bin/git=" + script)
	must(t, os.Chmod(tr.path("../bin/git"), 0o755))
	for _, key := range []string{"core.fsmonitor", "core.pager", "filter.mark.clean", "filter.mark.smudge"} {
		tr.git("config", key, tr.path("../bin/git"))
	}

	commit, err := OpenCommit(t.Context(), tr.dir, "HEAD")
	must(t, err)
	_, err = commit.Read(Entry{Path: "a"})
	must(t, errors.Join(err, commit.Close()))

	t.Setenv("PATH", tr.path("../bin"))
	wantList(t, tr.open(), ".", ".gitattributes", "a")
	if _, err := os.Stat(tr.path("../ran")); err == nil {
		t.Error("a program ran")
	}
}

// indexOnly is a git directory in which every index, split or shared, is data.
type indexOnly struct {
	git.Files
	data []byte
}

func (f indexOnly) Read(string, int64) ([]byte, error) { return f.data, nil }
func (indexOnly) Text(string) string                   { return "" }

func FuzzIndex(f *testing.F) {
	entry := strings.Repeat("\x00", 60) + "\x00\x03"
	checksum := strings.Repeat("\x00", 20)
	bitmap := "\x00\x00\x00\x01\x00\x00\x00\x02" + "\x00\x00\x00\x02\x00\x00\x00\x00" + "\x00\x00\x00\x00\x00\x00\x00\x01" + "\x00\x00\x00\x00"
	f.Add([]byte("DIRC\x00\x00\x00\x02\x00\x00\x00\x01" + entry + "a/b\x00\x00\x00\x00\x00\x00\x00" + checksum))
	f.Add([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x02" + entry + "\x00../\x00" + entry + "\x01/.git\x00" +
		"link\x00\x00\x00\x4c" + strings.Repeat("\x01", 20) + bitmap + bitmap + checksum))
	f.Fuzz(func(t *testing.T, data []byte) {
		repo, err := git.ReadRepository(indexOnly{data: data}, "work", "git")
		if err != nil {
			return
		}
		var check func(path string, s *scope)
		check = func(path string, s *scope) {
			for _, c := range newPlan(path, s, nil, nil).children {
				if names, err := splitPath(c.entry.Path); !c.hidden && (err != nil || len(names) == 0) {
					t.Fatalf("the index shows %q", c.entry.Path)
				}
				if !c.hidden && c.isFolder {
					check(c.entry.Path+"/", c.scope)
				}
			}
		}
		check("", new(scope).inRepository(repo))
	})
}
