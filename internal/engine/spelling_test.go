package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip("no symlinks here:", err)
	}
}

func residents(r *Residency) string {
	var paths []string
	for _, f := range r.Resident {
		paths = append(paths, f.Path)
	}
	return strings.Join(paths, " ")
}

func TestGlobsAsAgentsTypeThem(t *testing.T) {
	dir := tree{
		"docs/a.md": "", "lib/a.c": "", "lib/x/b.h": "", "a,b": "", "!odd": "", "cafe\u0301/m.txt": "",
		"app/[id]/p.ts": "", "app/[...rest]/p.ts": "", "app/i/p.ts": "", "app/i/p.css": "", "app/{{n}}/p.ts": "",
	}.write(t)
	e := open(t, Config{Roots: []string{dir}, Judge: marker})
	for _, c := range []struct{ include, exclude, want, unmatched string }{
		{"docs,lib/x", "", "docs/a.md lib/x/b.h", ""},
		{"docs;lib/x", "", "docs/a.md lib/x/b.h", ""},
		{"docs|lib/x", "", "docs/a.md lib/x/b.h", ""},
		{"docs|lib", "docs, x", "lib/a.c", ""},
		{"a,b|!odd", "", "!odd a,b", ""},
		{"!app|!lib,!docs|", "", "!odd a,b cafe\u0301/m.txt", ""},
		{"lib|!*.h", "", "lib/a.c", ""},
		{`lib\x\*.h|.\docs\`, "", "docs/a.md lib/x/b.h", ""},
		{dir + "/lib/**", dir + "/lib/x", "lib/a.c", ""},
		{"'*.{c,h}'", "", "lib/a.c lib/x/b.h", ""},
		{"*.[ch]", "", "lib/a.c lib/x/b.h", ""},
		{"app/[id]/**", "", "app/[id]/p.ts", ""},
		{`app\[id]\*.{ts,css}`, "", "app/[id]/p.ts", ""},
		{"**/[...rest]/**|app/{{n}}/*", "", "app/[...rest]/p.ts app/{{n}}/p.ts", ""},
		{"app/[ij]/*.css", "", "app/i/p.css", ""},
		{"café/**", "", "cafe\u0301/m.txt", ""},
		{"docs,nope|app/[id]/*.css", "Lib", "docs/a.md", `nope app/[id]/*.css Lib`},
	} {
		r := build(t, e, BuildRequest{Include: strings.Split(c.include, "|"), Exclude: []string{c.exclude}})
		if got := residents(r); got != c.want || strings.Join(r.Unmatched(), " ") != c.unmatched {
			t.Errorf("%+v: got %s, and unmatched %q", c, got, r.Unmatched())
		}
		if c.unmatched != "" {
			says(t, r.Text, "glob that matches nothing (3)", "): "+c.unmatched+"\n</resident-data")
		}
	}
	says(t, atoms(t, e, AtomsRequest{Query: "x", Include: []string{"lib", "nope"}}), "glob that matches nothing", ": nope\n", "Include left out 9 files")
}

func TestRefsAsAgentsTypeThem(t *testing.T) {
	const kiln = "const a = 1\nclass Kiln {\n  fire() {}\n}\nfunction L1() {}\n"
	dir := tree{"src/kiln.ts": kiln, "b.txt": "one\ntwo\nthree\n", "b.txt:2": "odd\n", "cafe\u0301/año.txt": "x\n"}.write(t)
	e := open(t, Config{Roots: []string{dir}})
	for want, refs := range map[string][]string{
		"src/kiln.ts:2":      {"src/kiln.ts:2:3", "src/kiln.ts#L2", "src/kiln.ts:2:3: error TS1", "src/kiln.ts(2,3)", "src/kiln.ts:L2", `src\kiln.ts:2`, "src/kiln.ts line 2"},
		"src/kiln.ts:1-2":    {"src/kiln.ts#L1-L2", "src/kiln.ts#L1C2-L2C5", "src/kiln.ts:1:2-2:5", "src/kiln.ts:1..2", "src/kiln.ts 1-2", "src/kiln.ts:0-2", "src/kiln.ts#1-2"},
		"src/kiln.ts:3-5":    {"src/kiln.ts:3-"},
		"src/kiln.ts:2-4":    {"src/kiln.ts:Kiln", "src/kiln.ts::Kiln", `.\src\kiln.ts#Kiln`},
		"src/kiln.ts:3":      {"src/kiln.ts::Kiln::fire", "src/kiln.ts:Kiln.fire()", "src/kiln.ts::fire[case-1]"},
		"src/kiln.ts:5":      {"src/kiln.ts#L1"},
		"src/kiln.ts":        {" src/kiln.ts\n", "`src/kiln.ts`", "@src/kiln.ts", "file://" + filepath.ToSlash(dir) + "/src/kiln.ts"},
		`"b.txt:2"`:          {"b.txt:2"},
		"cafe\u0301/año.txt": {"café/an\u0303o.txt"},
	} {
		wanted := page(t, e, "", want)
		says(t, wanted, "] verbatim")
		for _, ref := range refs {
			if got := page(t, e, "", ref); got != wanted {
				t.Errorf("%q is not read as %s:\n%s", ref, want, got)
			}
		}
	}
	says(t, page(t, e, "", "src/kiln.ts:1-1,3-3, b.txt"), "[1-1] verbatim", "[3-3] verbatim", "# b.txt\n")
	says(t, page(t, e, "", `src\kiln.ts:1-2@000000000000`), "stale", "!verbatim")
	says(t, page(t, e, "", "src/kiln.ts:Oven"), "no such definition")
	says(t, page(t, e, "", "src/kiln.ts#L99"), "the file has 5 lines")
	for _, ref := range []string{"kiln.ts", "src/Kiln.ts", "src/kiln.js", "/workspace/shop/src/kiln.ts", "src/kiln"} {
		says(t, page(t, e, "", ref+":2:3"), "may have been meant follow\nsrc/kiln.ts:2-2\n", "## Roots\n"+dir)
	}
}

func TestPathsAsAgentsTypeThem(t *testing.T) {
	top := tree{"real/src/x/a.txt": "word\n", "real/src/b.txt": "word\n", "real/go.sum": "word\n"}.write(t)
	direct, linked := filepath.Join(top, "real"), filepath.Join(top, "linked")
	link(t, "real", linked)
	link(t, "real/src", filepath.Join(top, "inner"))
	for _, root := range []string{direct, linked} {
		e := open(t, Config{Roots: []string{root}, Judge: marker})
		for _, path := range []string{`src\x`, "src/x/a.txt", direct + "/src/x", linked + "/src/x/", top + "/inner/x", " src/x "} {
			if got := residents(build(t, e, BuildRequest{Path: path})); got != "src/x/a.txt" {
				t.Errorf("%q in %s: got %s", path, root, got)
			}
			says(t, atoms(t, e, AtomsRequest{Query: "word", Path: path}), "Total: 1 line")
			says(t, page(t, e, path, "a.txt"), "# src/x/a.txt\n")
		}
		says(t, page(t, e, "", direct+"/src/b.txt", linked+"/src/x/a.txt:1"), "!Not read")
		says(t, page(t, e, "src/b.txt"), "# src/b.txt\n")
		says(t, page(t, e, "src/b.txt", "1-1"), "# src/b.txt\n")
		says(t, build(t, e, BuildRequest{Path: "go.sum"}).Text, "every atom of 1 file")
		says(t, atoms(t, e, AtomsRequest{Path: "X"}), "## Perhaps meant\nsrc/x\n", "## Roots\n"+root)
	}
}

func TestNoSpellingLeavesTheTree(t *testing.T) {
	const hidden = "hidden_word"
	top := tree{
		"out/leak.txt": hidden, "root2/leak.txt": hidden, "root/src/a.txt": "open_word\n", "root/.git/leak.txt": hidden, "root/.jj/leak.txt": hidden,
		"root/.gitignore": "ignored/\n", "root/ignored/leak.txt": hidden, "root/[x]/leak.txt": hidden, "root/excluded/leak.txt": hidden,
		"root/.residentignore": "privé/\n\\[x]/\n", "root/prive\u0301/leak.txt": hidden,
	}.write(t)
	root := filepath.Join(top, "root")
	t.Setenv("HOME", top)
	for name, target := range map[string]string{"root/away": "../out", "root/inner": "prive\u0301", "root/shortcut": "excluded", "door": "root", "side": "root/ignored"} {
		link(t, target, filepath.Join(top, name))
	}
	exclude := []string{root + `/excluded,nothing`}
	e := open(t, Config{Roots: []string{root}, Judge: marker, Hidden: exclude})
	for _, folder := range []string{"../out", "src/../../out", "../root2", "../side", ".git", ".jj", "ignored", "privé", "prive\u0301", "[x]", "excluded", "away", "inner", "shortcut"} {
		for _, dir := range []string{folder, "@" + folder, root + "/" + folder, top + "/door/" + folder, "file://" + root + "/" + folder, "~/root/" + folder} {
			for _, file := range []string{dir + "/leak.txt", strings.ReplaceAll(dir+"/leak.txt", "/", `\`)} {
				text := page(t, e, "", file, file+":1:1", file+"#L1", "src/a.txt,"+file) + page(t, e, file) + page(t, e, dir, "leak.txt")
				for _, req := range []BuildRequest{{Path: dir}, {Path: file}, {Include: []string{"src," + file}}} {
					req.Intent, req.Exclude = "hidden word", exclude
					if r, err := e.Build(t.Context(), req); err == nil {
						text += r.Text
					}
					text += atoms(t, e, AtomsRequest{Query: "_word", Match: "substring", Path: req.Path, Include: req.Include})
				}
				says(t, text, "!"+hidden, "!meant follow", "!Perhaps meant")
			}
		}
	}
	says(t, atoms(t, e, AtomsRequest{Query: "open_word"}), "!priv", "!excluded", "!nothing", ": away inner shortcut\n")
}
