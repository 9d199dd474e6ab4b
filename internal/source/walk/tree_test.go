package walk

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A tree is a scratch folder, with a scratch home beside it.
type tree struct {
	testing.TB
	dir string
}

func newTree(t testing.TB, files ...string) tree {
	t.Helper()
	scratch := t.TempDir()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") || name == "XDG_CONFIG_HOME" {
			t.Setenv(name, "")
			must(t, os.Unsetenv(name))
		}
	}
	t.Setenv("HOME", filepath.Join(scratch, "home"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	tr := tree{t, filepath.Join(scratch, "tree")}
	must(t, os.Mkdir(tr.dir, 0o755))
	tr.write(files...)
	return tr
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (tr tree) path(name string) string { return filepath.Join(tr.dir, filepath.FromSlash(name)) }

func (tr tree) in(name string) tree { return tree{tr.TB, tr.path(name)} }

// write takes files as "path=content", or as a path that is also the content.
func (tr tree) write(files ...string) {
	tr.Helper()
	for _, file := range files {
		name, content, ok := strings.Cut(file, "=")
		if !ok {
			content = name
		}
		must(tr, os.MkdirAll(filepath.Dir(tr.path(name)), 0o755))
		must(tr, os.WriteFile(tr.path(name), []byte(content), 0o644))
	}
}

func (tr tree) remove(names ...string) {
	tr.Helper()
	for _, name := range names {
		must(tr, os.RemoveAll(tr.path(name)))
	}
}

func (tr tree) symlink(name, target string) {
	tr.Helper()
	if err := os.Symlink(target, tr.path(name)); err != nil {
		tr.Skip("no symlinks here:", err)
	}
}

func (tr tree) gitCommand(args ...string) *exec.Cmd {
	if _, err := exec.LookPath("git"); err != nil {
		tr.Skip("git is not installed")
	}
	cmd := exec.Command("git", slices.Concat([]string{
		"-c", "user.name=Test", "-c", "user.email=test@example.com",
		"-c", "init.defaultBranch=main", "-c", "protocol.file.allow=always",
	}, args)...)
	cmd.Dir = tr.dir
	return cmd
}

func (tr tree) git(args ...string) string {
	tr.Helper()
	out, err := tr.gitCommand(args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		tr.Fatalf("git %q: %s", args, exit.Stderr)
	}
	must(tr, err)
	return string(out)
}

// commit makes the folder a repository, and commits what it does not ignore.
func (tr tree) commit(initArgs ...string) tree {
	tr.Helper()
	tr.git(append([]string{"init", "--template="}, initArgs...)...)
	tr.git("add", ".")
	tr.git("commit", "-m", "test")
	return tr
}

func (tr tree) open() *Root {
	tr.Helper()
	root, err := Open(tr.dir)
	must(tr, err)
	tr.Cleanup(func() { must(tr, root.Close()) })
	return root
}

// trusting opens a root whose clock runs ahead, so that it trusts every stamp and
// uses its caches to the full. Call tick before each change to the tree.
func (tr tree) trusting() *Root {
	root := tr.open()
	root.now = func() time.Time { return time.Now().Add(time.Hour) }
	return root
}

// tick waits until the file system's clock has moved on.
func (tr tree) tick() {
	tr.Helper()
	touch := func() time.Time {
		tr.remove("../clock")
		tr.write("../clock")
		info, err := os.Stat(tr.path("../clock"))
		must(tr, err)
		return info.ModTime()
	}
	for start := touch(); !touch().After(start); {
		time.Sleep(time.Millisecond)
	}
}

func describe(entries []Entry) []string {
	var lines []string
	for _, e := range entries {
		if e.Skip != "" {
			e.Path += ": " + e.Skip
		}
		lines = append(lines, e.Path)
	}
	return lines
}

// wantList checks a listing, given as "path" or "path: reason", and that Stat
// and Read agree with it.
func wantList(t testing.TB, root *Root, folder string, want ...string) {
	t.Helper()
	entries, err := root.List(t.Context(), folder)
	must(t, err)
	if got := describe(entries); !slices.Equal(got, want) {
		t.Fatalf("List(%q)\n got %q\nwant %q", folder, got, want)
	}
	for _, e := range entries {
		got, err := root.Stat(e.Path)
		if got.Stamp = e.Stamp; err != nil || got != e {
			t.Fatalf("Stat gives %+v, %v; List gave %+v", got, err, e)
		}
		data, err := root.Read(e)
		if e.Skip != "" {
			wantReason(t, err, e.Skip)
			continue
		}
		must(t, err)
		if onDisk, _ := os.ReadFile(filepath.Join(root.Dir(), e.Path)); string(data) != string(onDisk) || e.Size != int64(len(data)) {
			t.Fatalf("Read(%+v) = %q, want %q", e, data, onDisk)
		}
	}
}

func wantReason(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || err.Error() != want {
		t.Errorf("got error %v, want %q", err, want)
	}
}

// wantUnreachable checks that no call gives out anything at the paths.
func wantUnreachable(t testing.TB, root *Root, want error, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if e, err := root.Stat(path); !errors.Is(err, want) {
			t.Errorf("Stat(%q) = %+v, %v; want %v", path, e, err, want)
		}
		if entries, err := root.List(t.Context(), path); err == nil {
			t.Errorf("List(%q) = %q", path, describe(entries))
		}
		if data, err := root.Read(Entry{Path: path}); err == nil {
			t.Errorf("Read(%q) = %q", path, data)
		}
	}
}
