package engine

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A repo is a git repository that a test makes with git itself.
type repo struct {
	*testing.T
	dir string
}

func newRepo(t *testing.T, files tree, options ...string) repo {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	r := repo{t, t.TempDir()}
	r.git(append([]string{"init", "-b", "main"}, options...)...)
	if files != nil {
		r.commit(files)
	}
	return r
}

func (r repo) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "protocol.file.allow=always"}, args...)...)
	cmd.Dir = r.dir
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	// One second for every commit is the hard case for a merge base.
	cmd.Env = append(cmd.Env, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_COMMITTER_DATE=2020-01-01T00:00:00Z")
	return cmd
}

func (r repo) git(args ...string) string {
	r.Helper()
	out, err := r.command(args...).CombinedOutput()
	if err != nil {
		r.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r repo) edit(files tree) { files.writeTo(r, r.dir) }

func (r repo) commit(files tree) {
	r.Helper()
	r.edit(files)
	r.git("add", "-A")
	r.git("commit", "--allow-empty", "-m", "work")
}

func (r repo) clone(options ...string) repo {
	r.Helper()
	c := repo{r.T, r.TempDir()}
	r.git(slices.Concat([]string{"clone"}, options, []string{c.dir})...)
	return c
}

func (r repo) in(folder string) repo { return repo{r.T, filepath.Join(r.dir, folder)} }

// answer returns what a client would read, be it an error.
func (r repo) answer(req BuildRequest) string {
	r.Helper()
	res, err := open(r, Config{Roots: []string{r.dir}}).Build(r.Context(), req)
	if err != nil {
		return err.Error()
	}
	return res.Text
}

func (r repo) build(req BuildRequest) *Residency {
	r.Helper()
	res, err := open(r, Config{Roots: []string{r.dir}}).Build(r.Context(), req)
	if err != nil {
		r.Fatal(err)
	}
	return res
}

func (r repo) review(base string) string {
	r.Helper()
	return r.answer(BuildRequest{Base: base, Budget: AutoBudget, Coverage: "graded"})
}

func TestBaseTakesEveryKindOfRevision(t *testing.T) {
	r := newRepo(t, tree{"a.txt": "one\n"})
	first := r.git("rev-parse", "HEAD")
	r.git("tag", "light")
	r.git("tag", "-a", "-m", "release", "v1.0")
	r.git("switch", "-c", "topic")
	r.commit(tree{"b.txt": "two\n"})
	r.git("switch", "main")
	r.commit(tree{"only-main.txt": "three\n"})
	r.git("update-ref", "refs/remotes/origin/main", "main")
	r.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
	r.git("switch", "topic")
	r.edit(tree{"staged.txt": "s\n"})
	r.git("add", "staged.txt")
	r.edit(tree{"a.txt": "changed\n", "new.txt": "n\n"})

	for _, storage := range []string{"loose", "packed"} {
		for _, base := range []string{"HEAD~1", "HEAD^", "@~", "HEAD^1^0", "light", "v1.0", first, first[:7], "main", "origin/main", "origin", "refs/heads/main"} {
			t.Run(storage+" "+base, func(t *testing.T) {
				says(t, r.review(base), "Change: 4 files since commit "+first[:10], "a.txt modified +1 -1", "b.txt added", "staged.txt added", "new.txt added", "!only-main")
			})
		}
		r.git("gc")
	}
	says(t, r.review("HEAD"), "Change: 3 files", "!b.txt added")
	says(t, r.review("main"), "the merge base")
	says(t, r.review(r.git("rev-parse", "main")), "only-main.txt deleted", "!the merge base")

	// Once main is merged in, the newer of the two common ancestors is the base.
	r.commit(nil)
	r.git("merge", "--no-edit", "main")
	r.commit(nil)
	says(t, r.review("main"), "since commit "+r.git("merge-base", "main", "HEAD")[:10], "!only-main.txt added")
	says(t, r.review("HEAD~1^2"), "since commit "+r.git("rev-parse", "main")[:10])
}

func TestBaseWorksInEveryLayout(t *testing.T) {
	files := tree{"top.txt": "top\n", "app/a.txt": "one\ntwo\n", "app/b.txt": "same\n"}
	check := func(r repo) {
		r.Helper()
		r.edit(tree{"app/a.txt": "one\nthree\n"})
		says(r, r.review("HEAD"), "Change: 1 file ", "app/a.txt modified +1 -1", "--- a/app/a.txt\n+++ b/app/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+three\n")
	}
	origin := newRepo(t, files)
	origin.git("gc")
	check(newRepo(t, files, "--object-format=sha256"))
	check(origin.clone("--shared", origin.dir))

	relative := origin.clone("--shared", origin.dir)
	back, _ := filepath.Rel(filepath.Join(relative.dir, ".git/objects"), filepath.Join(origin.dir, ".git/objects"))
	relative.edit(tree{".git/objects/info/alternates": "# borrowed\n" + back + "\n.\n"})
	check(relative)

	linked := repo{t, filepath.Join(t.TempDir(), "linked")}
	origin.git("worktree", "add", "-b", "other", linked.dir)
	check(linked)
	says(t, linked.review("main"), "Change: 1 file ")

	packed := newRepo(t, files, "--object-format=sha256")
	packed.git("gc")
	packed.edit(tree{".git/config": "\uFEFF[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"})
	check(packed)

	crlf := origin.clone("-c", "core.autocrlf=true", origin.dir)
	crlf.edit(tree{"app/a.txt": "one\r\nthree\r\n"})
	says(t, crlf.review("HEAD"), "Change: 1 file ", "app/a.txt modified +1 -1")

	sparse := origin.clone(origin.dir)
	sparse.git("sparse-checkout", "set", "none")
	sparse.edit(tree{"top.txt": "new\n"})
	says(t, sparse.review("HEAD"), "Change: 1 file ", "Not compared: 1 path", "!deleted")

	origin.edit(tree{"top.txt": "outside\n", "app/a.txt": "one\nthree\n"})
	says(t, origin.in("app").review("HEAD"), "Change: 1 file ", "\na.txt modified", "!top")
	says(t, origin.answer(BuildRequest{Base: "HEAD", Path: "app"}), "Change: 1 file ", "\napp/a.txt modified", "!top")
}

func TestAnotherRepositoryIsNotPartOfTheChange(t *testing.T) {
	r := newRepo(t, tree{"a.txt": "a\n"})
	r.git("submodule", "add", newRepo(t, tree{"lib.txt": "lib\n"}).dir, "lib")
	r.commit(nil)
	r.edit(tree{"a.txt": "b\n", "lib/lib.txt": "edited\n"})
	says(t, r.review("HEAD"), "Change: 1 file ", "Not compared: 1 path")
	says(t, r.answer(BuildRequest{Base: "HEAD", Path: "lib"}), "Change: 1 file ", "lib/lib.txt modified +1 -1")
}

func TestABaseThatCannotBeUsedGetsAClearAnswer(t *testing.T) {
	r := newRepo(t, tree{"a.txt": "one\n"})
	r.git("switch", "-c", "old")
	r.commit(tree{"c.txt": "c\n"})
	r.git("switch", "main")
	r.commit(tree{"a.txt": "two\n"})
	r.git("update-ref", "refs/heads/orphan", r.git("commit-tree", "-m", "alone", "HEAD^{tree}"))
	r.git("config", "uploadpack.allowFilter", "true")
	for base, want := range map[string]string{
		"nope": "no branch, tag or commit has this name", "--output=x": "no branch", "HEAD:a.txt": "a path is not taken", "config": "no branch",
		"main...HEAD": "a range is not taken", "HEAD~9": "does not go back that far", "orphan": "shares no commit",
		r.git("rev-parse", "HEAD:a.txt"): "does not name a commit", "HEAD": "No change: no file differs from commit",
	} {
		says(t, r.review(base), want)
	}
	says(t, r.answer(BuildRequest{Base: "HEAD", Intent: "where is two"}), "Residency", "Change: 0 files since commit")

	url := "file://" + r.dir
	shallow := r.clone("--depth=1", "--no-single-branch", url)
	says(t, shallow.review("HEAD~1"), "this clone is shallow")
	says(t, shallow.review("origin/old"), "this clone is shallow")
	shallow.commit(tree{"b.txt": "b\n"})
	says(t, shallow.review("origin/main"), "b.txt added")
	says(t, r.clone("--filter=blob:none", url).review("HEAD~1"), "a.txt modified (old text not read: missing from the clone)")
	says(t, r.clone("--filter=tree:0", url).review("HEAD~1"), "this partial clone lacks")

	empty := newRepo(t, nil)
	empty.edit(tree{"a.txt": "a\n"})
	says(t, empty.review("HEAD"), "no commits yet")
	says(t, repo{t, tree{"a.txt": "a\n"}.write(t)}.review("HEAD"), "not in a git repository")
}

func TestARemovedPasswordIsNotShown(t *testing.T) {
	r := newRepo(t, tree{"a.py": "open_vault(\"ops\", \"Zq7vK2mXw9Lp\")\n"})
	r.edit(tree{"a.py": "open_vault(\"ops\", password)\n"})
	says(t, r.review("HEAD"), "a.py modified +1 -1", `open_vault("ops", "[MASKED]")`, "!Zq7v")
}

func TestHistoryOpensNoNewDoor(t *testing.T) {
	token := "ghp_" + "Zk3Qw8Lm2Xv7Bn4Rt9Yp1Hs6Df0Gj5Cc8Ua3"
	keyLine := "MIIEowIBAAKCAQEAcanaryq1w2e3r4t5y6u7i8o9p0a1s2d3f4g5h6j7k8l9z0x1"
	key := func(line string) string {
		return "KEY = \"\"\"-----BEGIN RSA PRIVATE KEY-----\n" + strings.Repeat(strings.ToLower(keyLine[:8])+"Zk3Qw8Lm2Xv7Bn4Rt9Yp1Hs6Df0Gj5Cc8Ua3Ie7Oo2Kq9Wl4Mz6Nx1Vb\n", 9) +
			line + "\n-----END RSA PRIVATE KEY-----\"\"\"\nprint(KEY)\n"
	}
	r := newRepo(t, tree{
		".env": "DB=canary1\n", "private/plan.py": "canary2 = 1\n", "private/out.txt": "kept\nlines\ncanary3\n", "local.cfg": "canary4\n",
		"moved.py": "def canary5():\n    return 'canary6'\n", "plain.txt": "canary7\n", "secret/.env": "A=1\nB=2\nC=canary8\n",
		"token.py": "TOKEN = '" + token + "'\nx = 1\n", "key.py": key(keyLine), "dropped.txt": "canary9\n",
		"big.txt": strings.Repeat("canary10\n", 1<<20),
	})
	r.git("mv", "moved.py", "private/moved.py")
	r.git("mv", "private/out.txt", "out.txt")
	r.git("mv", "plain.txt", ".env.local")
	r.git("mv", "secret/.env", "public.txt")
	r.git("rm", "private/plan.py", "local.cfg")
	r.edit(tree{
		".residentignore": "private/\n", ".gitignore": "*.cfg\n", ".env": "DB=other\n", "out.txt": "kept\nlines\n", "public.txt": "A=1\nB=2\n",
		"token.py": "x = 2\n", "key.py": key(strings.Replace(keyLine, "canary", "AbCdEf", 1)), "dropped.txt": "new\n", "big.txt": "small\n",
	})
	for range 2 {
		for _, coverage := range coverages {
			says(t, r.answer(BuildRequest{Base: "HEAD", Coverage: coverage, Exclude: []string{"dropped.txt"}}),
				"!canary", "!"+token, "!private/plan", "!private/out", "!private/moved", "!local.cfg", "!dropped.txt",
				"out.txt added", "public.txt added", "moved.py deleted", ".env modified (not shown: secret file)", "TOKEN = '[MASKED]'",
				"key.py modified (only in masked secrets", "big.txt modified (old text not read: over 8 MiB)")
		}
		r.git("gc")
	}
}
