package walk

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
)

func TestPlainFolder(t *testing.T) {
	root := newTree(t,
		".gitignore=*.log\n/out/\ngen/\n", "a.log", "out/x", "a-b", "a/b", "a.go", "a0",
		"build/main.go", "cache/cache.go", "gen/x", ".hg/store", "src/.svn/entries",
		"src/.gitignore=!keep.log\n!gen/\n", "src/keep.log", "src/drop.log", "src/out/x", "src/gen/x", "src/gen/x.log",
	).open()
	wantList(t, root, ".", ".gitignore", "a-b", "a.go", "a/b", "a0", "build/main.go", "cache/cache.go",
		"src/.gitignore", "src/gen/x", "src/keep.log", "src/out/x")
	wantList(t, root, "./src//gen/", "src/gen/x")
	wantUnreachable(t, root, ErrIgnored, "a.log", "out", "out/x", "out/absent", "src/gen/x.log", ".hg/store", "src/.svn")
}

func TestIgnoreFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"clean":            "a\nb/\n",
		"no final newline": "a\nb/",
		"BOM and CRLF":     "\ufeffa\r\nb/\r\n",
		"trailing spaces":  "a \nb/  \n",
		"UTF-16":           "\xff\xfea\x00\r\x00\n\x00b\x00/\x00\r\x00\n\x00",
	} {
		for _, file := range []string{".gitignore", ".residentignore"} {
			t.Run(name+file, func(t *testing.T) {
				wantList(t, newTree(t, file+"="+text, "a", "b/x", "c").open(), ".", file, "c")
			})
		}
	}
}

func TestHugeIgnoreFileShowsNothing(t *testing.T) {
	tr := newTree(t, "a", "sub/secret", "sub/.gitignore=secret\n"+strings.Repeat("#", MaxFileBytes))
	wantList(t, tr.open(), ".", "a", "sub: an ignore file is unreadable, a broken link or over 8 MiB")
	if _, err := tr.in("sub").open().List(t.Context(), "."); !errors.Is(err, unreadableRules) {
		t.Errorf("got %v, want %v", err, unreadableRules)
	}
}

func TestOrderOfIgnoreSources(t *testing.T) {
	tr := newTree(t, ".gitignore=!*.c\n").commit()
	tr.write("../home/.config/git/ignore=*.a\n*.b\n*.c", ".git/info/exclude=\ufeff!*.b\n*.c\n*.d\n", "x.a", "x.b", "x.c", "x.d")
	wantList(t, tr.open(), ".", ".gitignore", "x.b", "x.c")
}

func TestGlobalExcludes(t *testing.T) {
	const setting = "[core]\n\texcludesFile = ~/ignore\n"
	for name, test := range map[string]struct {
		files   []string
		applies bool
	}{
		"home":            {[]string{"../home/.gitconfig=" + setting}, true},
		"XDG":             {[]string{"../home/.config/git/config=" + setting}, true},
		"repository":      {[]string{".git/config=" + setting}, true},
		"relative":        {[]string{".git/config=[core]\nexcludesfile=../home/ignore"}, true},
		"overridden":      {[]string{"../home/.gitconfig=" + setting, ".git/config=[core]\nexcludesFile=\n"}, false},
		"include":         {[]string{"../home/.gitconfig=[include]\npath = extra\n"}, true},
		"include cycle":   {[]string{"../home/.gitconfig=[include]\npath = .gitconfig\npath = .gitconfig\n" + setting}, true},
		"if gitdir":       {[]string{"../home/.gitconfig=[includeIf \"gitdir:tree/\"]\npath = extra\n"}, true},
		"if gitdir/i":     {[]string{"../home/.gitconfig=[includeIf \"gitdir/i:TREE/.git\"]\npath = extra\n"}, true},
		"if gitdir, home": {[]string{"../home/.gitconfig=[includeIf \"gitdir:~/\"]\npath = extra\n"}, false},
		"if other gitdir": {[]string{"../home/.gitconfig=[includeIf \"gitdir:other/\"]\npath = extra\n"}, false},
		"if branch":       {[]string{"../home/.gitconfig=[includeIf \"onbranch:ma*\"]\npath = extra\n"}, true},
		"if other branch": {[]string{"../home/.gitconfig=[includeIf \"onbranch:next\"]\npath = extra\n"}, false},
		"if remote": {[]string{
			"../home/.gitconfig=[includeIf \"hasconfig:remote.*.url:https://example.com/**\"]\npath = extra\n",
			".git/config=[remote \"origin\"]\nurl = https://example.com/a/b\n",
		}, true},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTree(t, "a").commit()
			tr.write(append(test.files, "../home/ignore=secret\n", "../home/extra="+setting, "secret")...)
			if test.applies {
				wantList(t, tr.open(), ".", "a")
			} else {
				wantList(t, tr.open(), ".", "a", "secret")
			}
		})
	}
}

func TestGlobalExcludesFromTheEnvironment(t *testing.T) {
	tr := newTree(t, "a", "b", "../xdg/git/ignore=a", "../global=[core]\nexcludesFile=~/ignore", "../home/ignore=b")
	t.Setenv("XDG_CONFIG_HOME", tr.path("../xdg"))
	wantList(t, tr.open(), ".", "b")
	t.Setenv("GIT_CONFIG_GLOBAL", tr.path("../global"))
	wantList(t, tr.open(), ".", "a")
}

func TestIgnoreCase(t *testing.T) {
	tr := newTree(t, ".gitignore=*.LOG\nOut/\n", "Src/Gone", "Src/Forced.log").commit()
	tr.git("add", "--force", "Src/Forced.log")
	tr.git("config", "core.ignoreCase", "true")
	tr.remove("Src")
	tr.write("src/forced.Log", "src/other.log", "OUT/x")
	wantList(t, tr.open(), ".", ".gitignore", "src/Gone: deleted", "src/forced.Log")
}

func TestResidentIgnore(t *testing.T) {
	tr := newTree(t, ".residentignore=*.snap\nfixtures/\n!*.log\n", ".gitignore=*.log\n",
		"a.snap", "gone.snap", "a.log", "fixtures/x", "sub/.residentignore=!keep.snap\n/x\n", "sub/keep.snap", "sub/x").commit()
	tr.remove("gone.snap")
	tr.write("nested/a.snap", "nested/b", "fixtures/repo/c")
	tr.in("nested").commit()
	tr.in("fixtures/repo").commit()

	root := tr.open()
	wantList(t, root, ".", ".gitignore", ".residentignore", "nested/b", "sub/.residentignore", "sub/keep.snap")
	wantUnreachable(t, root, ErrIgnored, "a.snap", "gone.snap", "a.log", "fixtures", "fixtures/x", "fixtures/repo/c", "sub/x")

	// Named as the root, a hidden folder shows.
	wantList(t, tr.in("fixtures").open(), ".", "repo/c", "x")
}

const attributesFile = `# linguist-generated
*.pb.go   linguist-generated=true text
third/**  linguist-vendored
third/own/** -linguist-vendored
docs      linguist-vendored
docs/     linguist-vendored
"with space" linguist-generated linguist-vendored=false
reset.pb.go !linguist-generated
`

var attributeFiles = []string{
	".gitattributes=\ufeff" + strings.ReplaceAll(attributesFile, "\n", "\r\n"), "sub/.gitattributes=/b.pb.go -linguist-generated",
	"a.pb.go", "reset.pb.go", "sub/a.pb.go", "sub/b.pb.go", "third/x/y", "third/own/y", "docs/x", "with space",
}

func wantAttributes(t *testing.T, entries []Entry) {
	t.Helper()
	want := map[string][2]Attr{
		"a.pb.go": {Set}, "sub/a.pb.go": {Set}, "sub/b.pb.go": {Unset},
		"third/x/y": {Unspecified, Set}, "third/own/y": {Unspecified, Unset}, "with space": {Set, Unset},
	}
	if len(entries) != len(attributeFiles) {
		t.Errorf("got %q", describe(entries))
	}
	for _, e := range entries {
		if got := [2]Attr{e.Generated, e.Vendored}; got != want[e.Path] {
			t.Errorf("%s: generated and vendored are %v, want %v", e.Path, got, want[e.Path])
		}
	}
}

func TestAttributes(t *testing.T) {
	entries, err := newTree(t, attributeFiles...).open().List(t.Context(), ".")
	must(t, err)
	wantAttributes(t, entries)
}

func TestRootInsideAWorkTree(t *testing.T) {
	tr := newTree(t, ".gitignore=*.log\n/a/b/out\ntmp/\n", ".residentignore=*.snap", ".gitattributes=a/b/x linguist-vendored",
		"a/.gitignore=b/local\n", "a/b/x", "a/b/gone", "a/b/x.snap", "a/b/forced.log", "a/b/other.log", "a/b/out", "a/b/local", "a/sibling").commit()
	tr.git("add", "--force", "a/b/forced.log")
	tr.remove("a/b/gone")

	root := tr.in("a/b").trusting()
	wantList(t, root, ".", "forced.log", "gone: deleted", "x")
	wantUnreachable(t, root, ErrOutside, "../sibling")
	if e, _ := root.Stat("x"); e.Vendored != Set {
		t.Errorf("got %+v, want it vendored", e)
	}
	tr.tick()
	tr.write("a/.gitignore=")
	wantList(t, root, ".", "forced.log", "gone: deleted", "local", "x")

	tr.write("tmp/project/x.log", "tmp/project/x.snap", "tmp/project/y", "tmp/project/.gitignore=y")
	wantList(t, tr.in("tmp/project").open(), ".", ".gitignore", "x.log") // .residentignore still holds
}

func TestRootBehindASymlink(t *testing.T) {
	tr := newTree(t, ".gitignore=*.log", "sub/a", "sub/a.log").commit()
	tr.symlink("../link", tr.path("sub"))
	root := tr.in("../link").open()
	wantList(t, root, ".", "a")
	if filepath.Base(root.Dir()) != "link" || !filepath.IsAbs(root.Dir()) {
		t.Errorf("Dir() = %q", root.Dir())
	}
}

func TestResidentIgnoreHidesWhatWasMeant(t *testing.T) {
	for _, line := range []string{
		"./a/private/", `.\a\private\`, `a\private\*`, "  private/\t", "private/ # keys", `"private"`,
		"a//private", "a/./private", "../tree/a/private", "ROOT/a/private", "priv\xe4te", "p\x00r\x00*\x00\r\x00",
	} {
		tr := newTree(t, "a/private/x", "a/y")
		root := tr.open()
		tr.write(".residentignore=# a\n" + strings.Replace(line, "ROOT", root.resolved, 1))
		t.Run(line, func(t *testing.T) { wantList(t, root, "a", "a/y") })
	}
}

func TestResidentIgnoreThroughASymlinkOrAboveTheRoot(t *testing.T) {
	tr := newTree(t, "../rules=private/", "app/private/x", "app/y")
	tr.symlink(".residentignore", "../rules")
	whole, app := tr.trusting(), tr.in("app").trusting()
	wantList(t, whole, "app", "app/y")
	wantList(t, app, ".", "y")

	tr.tick()
	tr.write("../rules=y")
	wantList(t, whole, "app", "app/private/x")
	wantList(t, app, ".", "private/x")
	wantList(t, tr.in("app").commit().open(), ".", "private/x")

	tr.remove("../rules")
	wantUnreachable(t, whole, unreadableRules, "app/y")
	wantUnreachable(t, app, unreadableRules, "y")
}
