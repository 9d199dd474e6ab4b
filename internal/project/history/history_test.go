package history

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"resident/internal/base/store"
	"resident/internal/snapshot"
	"resident/internal/source/walk"
)

// sh runs a script in a folder. "save SUBJECT FILE..." adds the subject to each file as a line, and commits.
func sh(t *testing.T, dir, script string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	cmd := exec.Command("sh", "-ec", `git() { command git -c user.name=t -c user.email=t@example.com "$@"; }
		save() { s=$1; shift; for f; do mkdir -p "$(dirname "$f")"; echo "$s" >>"$f"; done; git add -A; git commit -qm "$s"; }
		`+script)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func newCache(t *testing.T, dir string) *snapshot.Cache {
	t.Helper()
	disk, err := store.Open(dir, 64<<20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = disk.Close() })
	return snapshot.NewCache(snapshot.Config{MemoryBytes: 1 << 30, Disk: disk})
}

func read(t *testing.T, cache *snapshot.Cache, dir, folder string) *snapshot.Snapshot {
	t.Helper()
	root, err := walk.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return readTree(t, cache, snapshot.Tree{Source: root, Name: dir, Head: root.Head}, folder)
}

func readTree(t *testing.T, cache *snapshot.Cache, tree snapshot.Tree, folder string) *snapshot.Snapshot {
	t.Helper()
	listing, err := cache.Read(t.Context(), tree, snapshot.Options{Folder: folder})
	if err != nil {
		t.Fatal(err)
	}
	s, err := listing.Analyse(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func expect(t *testing.T, s *snapshot.Snapshot, want ...string) {
	t.Helper()
	var got []string
	for _, c := range Of(t.Context(), s).Commits {
		text := c.Subject + ":"
		for _, f := range c.Files {
			text += " " + map[bool]string{true: "+"}[f.Added] + f.Path
		}
		got = append(got, text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

const threeCommits = "git init -qb main; save first app/a.txt top.txt; save second app/a.txt app/b.txt; save third top.txt app/b.txt;"

func TestEveryLayoutHasItsHistory(t *testing.T) {
	dir, other, cache := t.TempDir(), t.TempDir(), newCache(t, t.TempDir())
	whole := []string{"third: app/b.txt top.txt", "second: app/a.txt +app/b.txt"}
	sh(t, dir, threeCommits+fmt.Sprintf(`git gc -q; git config uploadpack.allowFilter true; git worktree add -q %[1]s/linked
		git clone -q --depth 2 file://$PWD %[1]s/shallow; git clone -q --filter=tree:0 file://$PWD %[1]s/partial`, other))
	expect(t, read(t, cache, dir, "."), whole...)
	expect(t, read(t, cache, dir, "app"), "third: app/b.txt", "second: app/a.txt +app/b.txt")
	expect(t, read(t, cache, dir+"/app", "."), "third: b.txt", "second: a.txt +b.txt")
	expect(t, read(t, cache, other+"/linked", "."), whole...)
	expect(t, read(t, cache, other+"/shallow", "."), whole[0])
	expect(t, read(t, newCache(t, t.TempDir()), other+"/partial", "."))
	expect(t, read(t, cache, other, "shallow"), "third: shallow/app/b.txt shallow/top.txt")
	expect(t, read(t, cache, other, "."))

	commit, err := walk.OpenCommit(t.Context(), dir, "HEAD~")
	if err != nil {
		t.Fatal(err)
	}
	defer commit.Close() //nolint:errcheck // only read
	expect(t, readTree(t, cache, snapshot.Tree{Source: commit, Head: commit.Head}, "."), whole[1])
}

func TestMergesSweepsAndHiddenFilesAreLeftOut(t *testing.T) {
	dir, disk := t.TempDir(), t.TempDir()
	sh(t, dir, `git init -qb main; save first a.txt; save sweep a.txt $(seq 41); save canary private/canary.txt
		git switch -qc topic; save both b.txt private/canary.txt; git switch -q main; git merge -q --no-ff -m merged topic
		echo private/ >.residentignore`)
	expect(t, read(t, newCache(t, disk), dir, "."), "both: +b.txt")
	err := filepath.WalkDir(disk, func(path string, _ os.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte("canary")) {
			t.Errorf("%s holds a hidden path or its subject", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyNewCommitsAreRead(t *testing.T) {
	dir, disk := t.TempDir(), t.TempDir()
	sh(t, dir, threeCommits)
	server := snapshot.NewCache(snapshot.Config{MemoryBytes: 1 << 30})
	Of(t.Context(), read(t, server, dir, "."))
	Of(t.Context(), read(t, newCache(t, disk), dir, "."))
	// Only what was cached can tell of a damaged commit.
	sh(t, dir, `save fourth top.txt; f=.git/objects/$(git rev-parse HEAD~2 | sed 's,..,&/,'); rm -f $f; echo damaged >$f`)
	want := []string{"fourth: top.txt", "third: app/b.txt top.txt", "second: app/a.txt +app/b.txt"}
	expect(t, read(t, server, dir, "."), want...)
	expect(t, read(t, newCache(t, disk), dir, "."), want...)
	expect(t, read(t, newCache(t, t.TempDir()), dir, "."), want[0])
}

func TestALongHistoryIsCutAtTheSamePlaceColdAndWarm(t *testing.T) {
	dir, cache := t.TempDir(), newCache(t, t.TempDir())
	var stream strings.Builder
	for i := range 1600 {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter t <t> %d +0000\ndata 4\n%04d\nM 644 inline a.txt\ndata 4\n%04[2]d\n", 1_000_000_000+i, i)
	}
	if err := os.WriteFile(dir+"/stream", []byte(stream.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	sh(t, dir, "git init -qb main; git fast-import --quiet <stream; rm stream; git reset -q --hard")
	for _, step := range []struct{ script, oldest string }{{":", "0100"}, {"save new a.txt", "0101"}, {"git reset -q --hard HEAD~9", "0092"}} {
		sh(t, dir, step.script)
		h := Of(t.Context(), read(t, cache, dir, "."))
		if n := len(h.Touching("a.txt")); n != 1500 || h.Commits[n-1].Subject != step.oldest {
			t.Errorf("after %q, %d commits reach back to %s", step.script, n, h.Commits[n-1].Subject)
		}
	}
}

func TestLinesAreThoseThatACommitBrought(t *testing.T) {
	dir := t.TempDir()
	sh(t, dir, threeCommits+"printf 'new\nthird\n\nsecond\n' >app/b.txt")
	s := read(t, newCache(t, t.TempDir()), dir+"/app", ".")
	r := Of(t.Context(), s).Open()
	defer r.Close()
	for commit, want := range []int{2, 4} {
		if got := r.Lines(commit, s.Find("b.txt").File); !slices.Equal(got, []int{want}) {
			t.Errorf("commit %d brought %v, want %d", commit, got, want)
		}
	}
}
