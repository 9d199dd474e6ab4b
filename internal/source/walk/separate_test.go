package walk

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestLinkedWorktreesAreNamedAndNotListed(t *testing.T) {
	tr := newTree(t, "a", ".residentignore=private/").commit()
	for _, dir := range []string{".worktrees/x", ".claude/worktrees/y", "private/z"} {
		tr.git("worktree", "add", dir)
	}
	want := []string{".claude/worktrees/y: linked worktree", ".residentignore", ".worktrees/x: linked worktree", "a"}
	wantList(t, tr.open(), ".", want...)
	wantList(t, tr.open(), ".worktrees/x", ".worktrees/x/.residentignore", ".worktrees/x/a")

	// The worktrees' .git files now point nowhere.
	must(t, os.Rename(tr.dir, tr.path("../moved")))
	wantList(t, tr.in("../moved").open(), ".", want...)
}

func TestWorktreesBesideTheirCheckout(t *testing.T) {
	tr := newTree(t, "main/a", "../elsewhere/b")
	tr.in("main").commit().git("worktree", "add", "../fix")
	tr.in("../elsewhere").commit().git("worktree", "add", "../tree/only")
	wantList(t, tr.open(), ".", "fix: linked worktree", "main/a", "only/b")
}

func TestRepositoriesInIgnoredFoldersAreNamed(t *testing.T) {
	tr := newTree(t, ".gitignore=/api\nrepos/\nnode_modules/\n", ".residentignore=secret").commit()
	for _, dir := range []string{"api", "repos/team/web", "repos/secret", "node_modules/dep"} {
		tr.write(dir + "/a")
		tr.in(dir).commit()
	}
	tr.write("repos/fake/.git=nothing")
	entries, err := tr.open().List(t.Context(), ".")
	want := []string{".gitignore", ".residentignore", "api: ignored repository", "repos/team/web: ignored repository"}
	if got := describe(entries); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	wantList(t, tr.open(), "api", "api/a")
}

func TestOtherVersionControlIsLeftOut(t *testing.T) {
	root := newTree(t, "a", ".jj/repo/store", "b/.hg/hgrc", ".svn/wc.db", ".bzr/x").commit().open()
	wantList(t, root, ".", "a")
	wantUnreachable(t, root, ErrIgnored, ".jj/repo/store", "b/.hg/hgrc", ".svn", ".bzr/x")
}

func TestResidentignoreHidesEitherNormalForm(t *testing.T) {
	root := newTree(t, ".residentignore=café/\ran\u0303o.txt\n", "cafe\u0301/a", "año.txt", "cafe/a").open()
	wantList(t, root, ".", ".residentignore", "cafe/a")
}

func TestIgnoresNeedsNoFile(t *testing.T) {
	tr := newTree(t, ".gitignore=*.log\nout/\n", ".residentignore=private/\n*.pem", "src/.gitignore=old/", "src/kept.log").commit()
	tr.git("add", "--force", "src/kept.log")
	tr.remove("src/kept.log")
	root := tr.open()
	for path, want := range map[string]bool{
		"gone.go": false, "gone/deep/a.go": false, "src/kept.log": false, "old/a": false,
		"gone/a.log": true, "gone/out/a": true, "private/a": true, "a/b.pem": true, "src/old/a": true, ".git/config": true, "../a": true,
	} {
		if root.Ignores(path) != want {
			t.Errorf("%s: want %t", path, want)
		}
	}
}

func TestSettingsFromTheEnvironmentAgreeWithGit(t *testing.T) {
	const patterns = "[[:upper:]]1\n[A-C]2\n[B]3\n[Bb]4\nB5\n\\B6\n[![:upper:]]7\n[[:lower:]]8\n[!A-C]9\n[0-Z]0\n"
	for name, env := range map[string][]string{
		"count":      {"GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_0=core.excludesFile", "GIT_CONFIG_VALUE_0=~/it's", "GIT_CONFIG_KEY_1=Core.IgnoreCase", "GIT_CONFIG_VALUE_1=true"},
		"parameters": {`GIT_CONFIG_PARAMETERS='core.excludesFile'='~/it'\''s' 'core.ignorecase=true'`},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTree(t, "../home/it's="+patterns)
			tr.git("init", "--template=")
			for _, digit := range "0123456789" {
				tr.write("upper/B"+string(digit), "lower/b"+string(digit), "upper/X"+string(digit))
			}
			for _, variable := range env {
				key, value, _ := strings.Cut(variable, "=")
				t.Setenv(key, value)
			}
			want := strings.Fields(tr.git("ls-files", "--others", "--exclude-standard"))
			if slices.Contains(want, "lower/b1") {
				t.Fatal("git did not take the settings")
			}
			wantList(t, tr.open(), ".", want...)
		})
	}
}

func TestEncodingAttributes(t *testing.T) {
	tr := newTree(t, "a.c", "b.c", "c.c", "d.h", "e.txt").commit()
	tr.write("../home/.config/git/attributes=*.h encoding=cp1251\n*.c encoding=weakest", ".git/info/attributes=c.c encoding=Big5",
		".gitattributes=*.c encoding=GBK\nb.c working-tree-encoding=SJIS\n*.txt encoding")
	root := tr.open()
	for path, want := range map[string]string{"a.c": "GBK", "b.c": "SJIS", "c.c": "Big5", "d.h": "cp1251", "e.txt": ""} {
		if e, err := root.Stat(path); err != nil || e.Encoding != want {
			t.Errorf("%s: got %q, %v; want %q", path, e.Encoding, err, want)
		}
	}
}
