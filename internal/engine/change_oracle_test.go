package engine

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"resident/internal/snapshot/change"
)

// A randomRepo is made and edited by chance, with every setting that bears on what git calls a change.
type randomRepo struct {
	repo
	*rand.Rand
}

func (r randomRepo) pick(choices ...string) string { return choices[r.IntN(len(choices))] }

// try runs a git command that may not apply, such as a stash with nothing to keep.
func (r randomRepo) try(args ...string) (string, bool) {
	out, err := r.command(args...).Output()
	return strings.TrimSpace(string(out)), err == nil
}

var randomFiles = []string{"a.txt", "b.txt", "id.txt", "wide.txt", "sub/c.txt", "sub/d.txt", "sub.txt", "sub/deep/e.txt"}

// editSome rewrites, deletes or changes the mode of a few files. No two share a line, so none is a rename.
func (r randomRepo) editSome() {
	for range 1 + r.IntN(4) {
		name := r.pick(randomFiles...)
		path := filepath.Join(r.dir, name)
		switch r.IntN(8) {
		case 0:
			_ = os.Remove(path)
		case 1:
			_ = os.Chmod(path, os.FileMode(0o644+0o111*r.IntN(2)))
		default:
			var all []string
			for range 1 + r.IntN(8) {
				all = append(all, name+" "+r.pick("x", "x", "y", "z", "$Id$", "$Id: 12 $"))
			}
			end := r.pick("\n", "\n", "\r\n")
			text := strings.Join(all, end) + r.pick(end, end, "")
			if name == "wide.txt" {
				var wide []byte
				for _, unit := range utf16.Encode([]rune(text)) {
					wide = append(wide, byte(unit), byte(unit>>8))
				}
				text = string(wide)
			}
			r.edit(tree{name: text})
		}
	}
}

func (r randomRepo) makeHistory() {
	r.git("config", "core.autocrlf", r.pick("false", "false", "true", "input"))
	r.git("config", "core.filemode", r.pick("true", "true", "false"))
	r.git("config", "pack.indexVersion", r.pick("1", "2", "2"))
	r.git("config", "repack.useDeltaBaseOffset", r.pick("true", "false"))
	r.git("config", "core.splitIndex", r.pick("true", "false"))
	rule := r.pick("", "* text=auto", "* text", "sub/** eol=crlf", "* text\na.txt binary diff", "[attr]lf text eol=lf\nb.txt lf", "* crlf")
	r.edit(tree{".gitattributes": rule + "\nid.txt ident\nwide.txt working-tree-encoding=UTF-16LE\n"})
	for range 4 {
		r.editSome()
		r.commit(nil)
	}
	r.git("tag", "-a", "-m", "release", "v1", "HEAD~2")
	r.git("remote", "add", "origin", r.dir)
	r.git("branch", "old", "HEAD~1")
	r.git("fetch", "origin", "old")
	r.git("branch", "-u", "origin/old")
	r.git("checkout", "-B", "before")
	r.git("checkout", "main")
	r.editSome()
	r.try("stash")
	r.commit(nil)
	for _, step := range [][]string{
		{"replace", "--graft", "HEAD", "HEAD~3"}, {"gc"}, {"maintenance", "run", "--task=loose-objects"},
		{"update-index", "--assume-unchanged", "a.txt"}, {"update-index", "--skip-worktree", "b.txt"},
	} {
		if r.IntN(3) == 0 {
			r.try(step...)
			r.try("prune-packed")
		}
	}
}

// want is git's account of the change, once new files count as added.
func (r randomRepo) want(commit string) (files []string) {
	stats, _ := r.try("diff", "--numstat", "--summary", "--no-renames", "--minimal", commit)
	status, _ := r.try("diff", "--name-status", "--no-renames", commit)
	for line := range strings.Lines(stats) {
		if f := strings.Fields(line); line[0] != ' ' {
			switch text := fmt.Sprintf("%s +%s -%s", f[2], f[0], f[1]); {
			case strings.Contains(status+"\n", "A\t"+f[2]+"\n"):
				files = append(files, text+" added")
			case strings.Contains(status+"\n", "D\t"+f[2]+"\n"):
				files = append(files, text+" deleted")
			case strings.Contains(stats+"\n", "=> 100755 "+f[2]+"\n"):
				files = append(files, text+" modified mode 100644 => 100755")
			case strings.Contains(stats+"\n", "=> 100644 "+f[2]+"\n"):
				files = append(files, text+" modified mode 100755 => 100644")
			default:
				files = append(files, text+" modified")
			}
		}
	}
	slices.Sort(files)
	return files
}

func describeChange(c *change.Change) (files []string) {
	for _, f := range c.Files {
		added, removed := f.Counts()
		text := fmt.Sprintf("%s +%d -%d %s", f.Path, added, removed, f.Status)
		if strings.HasPrefix(f.Note, "mode") {
			text += " " + f.Note
		}
		files = append(files, text)
	}
	slices.Sort(files)
	return files
}

func TestAChangeIsWhatGitSaysItIs(t *testing.T) {
	hasReftable := exec.Command("git", "init", "--ref-format=reftable", t.TempDir()).Run() == nil
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := randomRepo{Rand: rand.New(rand.NewPCG(seed, 0))}
			options := []string{"--object-format=" + r.pick("sha1", "sha256")}
			if r.IntN(2) == 0 && hasReftable {
				options = append(options, "--ref-format=reftable")
			}
			r.repo = newRepo(t, nil, options...)
			r.makeHistory()
			r.editSome()
			r.try("add", "-N", ".")
			e, compared, flags := open(t, Config{Roots: []string{r.dir}}), map[string]bool{}, r.git("ls-files", "-v")
			isUnwatched := func(file string) bool {
				return regexp.MustCompile(`(?m)^[hsS] ` + strings.Fields(file)[0]).MatchString(flags)
			}
			for _, base := range []string{
				"HEAD", "HEAD~", "HEAD@{1}", "@{2}", "main@{1}~", "@{-1}", "@{u}", "main@{upstream}", "FETCH_HEAD", "stash@{0}",
				"v1^{commit}", "v1^{}~", r.git("describe", "--always", "old"),
			} {
				commit, ok := r.try("rev-parse", "--verify", base+"^{commit}")
				if strings.Contains(base, "@{u") || base == "@{-1}" {
					commit, ok = r.try("merge-base", "HEAD", base)
				}
				in, err := e.Read(t.Context(), BuildRequest{Base: base, Intent: "which kiln"})
				if ok != (err == nil) || ok && in.Change.Base != commit {
					t.Fatalf("%s is %q, but got %+v, %v", base, commit, in.Change, err)
				}
				if !ok || compared[commit] {
					continue
				}
				compared[commit] = true
				got, want := describeChange(in.Change), r.want(commit)
				if base != "HEAD" { // Git gives the staged text of a file that it does not watch, and Resident the tree's.
					got, want = slices.DeleteFunc(got, isUnwatched), slices.DeleteFunc(want, isUnwatched)
				}
				if !slices.Equal(got, want) {
					t.Fatalf("since %s:\n got %q\nwant %q", base, got, want)
				}
			}
		})
	}
}

func TestLinksAreComparedAsGitDoes(t *testing.T) {
	r := newRepo(t, tree{"a.txt": "a\n", "b.txt": "b\n"})
	if err := os.Symlink("a.txt", filepath.Join(r.dir, "link")); err != nil {
		t.Skip("no symlinks here:", err)
	}
	r.commit(nil)
	says(t, r.review("HEAD"), "No change", "!not compared")
	says(t, r.clone("-c", "core.symlinks=false", r.dir).review("HEAD"), "No change")

	objects, elsewhere := filepath.Join(r.dir, ".git", "objects"), filepath.Join(t.TempDir(), "objects")
	link := filepath.Join(r.dir, "link")
	if err := errors.Join(os.Rename(objects, elsewhere), os.Symlink(elsewhere, objects), os.Remove(link), os.Symlink("b.txt", link)); err != nil {
		t.Fatal(err)
	}
	says(t, r.review("HEAD"), "Change: 1 file ", "link modified")
}
