package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"resident/internal/source/walk"
	"resident/judge"
	"resident/pager"
)

func TestBadInputNamesTheCauseAndTheNextStep(t *testing.T) {
	e := shop.open(t)
	builds := func(req BuildRequest) error { _, err := e.Build(t.Context(), req); return err }
	pages := func(path string, refs ...string) error {
		_, err := e.Page(t.Context(), PageRequest{refs, path})
		return err
	}
	lists := func(req AtomsRequest) error { _, err := e.Atoms(t.Context(), req); return err }
	_, noRoot := New(Config{Roots: []string{filepath.Join(t.TempDir(), "gone")}})
	_, noFiles := tree{}.open(t).Build(t.Context(), BuildRequest{Intent: "x"})
	for _, c := range []struct {
		err         error
		kind        ErrorKind
		cause, next string
	}{
		{noRoot, Failed, "no such file or folder", "existing folder"},
		{noFiles, Failed, "has no files", "another `path`"},
		{builds(BuildRequest{Intent: " \n"}), Usage, "intent is empty", "Say what"},
		{builds(BuildRequest{Intent: "x", Path: "gone"}), Failed, "no such file or folder", "relative to the root"},
		{builds(BuildRequest{Intent: "x", Path: "a\x00b"}), Failed, "Cannot read this path", "relative to the root"},
		{builds(BuildRequest{Intent: "x", Path: "shop/../.."}), Failed, "outside the root", "--root"},
		{builds(BuildRequest{Intent: "x", Path: "README.md/x"}), Failed, "not a folder", "relative to the root"},
		{builds(BuildRequest{Intent: "x", Include: []string{"*.zig"}}), Failed, "match none of the 7 files", "widen"},
		{builds(BuildRequest{Intent: "x", Exclude: []string{"[a"}}), Usage, "unclosed [", "globs such as"},
		{builds(BuildRequest{Intent: "x", Coverage: "all"}), Usage, "Unknown coverage", "atoms, graded or evidence"},
		{builds(BuildRequest{Intent: "x", Budget: -1}), Usage, "budget must be", "Leave it out"},
		{pages(""), Usage, "No refs", "file:10-40"},
		{pages("gone", "README.md"), Failed, "no such file or folder", "relative to the root"},
		{pages("", "gone.py"), Failed, "no such file or folder", "relative to the root"},
		{pages("", "shop"), Failed, "a folder, not a file", "relative to the root"},
		{pages("", ""), Failed, "no path", "Use file"},
		{pages("", "README.md:9-3"), Failed, "backwards", "Use file"},
		{pages("", "README.md:99"), Failed, "the file has 3 lines", "README.md:1-3@"},
		{pages("", "README.md#nope"), Failed, "not read in this file's language, and no line holds", "README.md:1-3@"},
		{pages("", "README.md#Shop"), Failed, "not read in this file's language", "README.md:1"},
		{pages("", "shop/tax.py#return"), Failed, "no such definition. The lines that hold", "shop/tax.py:"},
		{pages("", "shop/tax.py#nope"), Failed, "no such definition", " vat_of"},
		{pages("", "shop/tax.py#Tax.vatFor"), Failed, "most similar names", " vat_of"},
		{lists(AtomsRequest{Query: "(", Match: "regex"}), Usage, "missing closing )", "substring"},
		{lists(AtomsRequest{Query: "x", Match: "fuzzy"}), Usage, "Unknown match", "word, substring, regex, symbol, callers or tests"},
		{lists(AtomsRequest{Kind: "noun"}), Usage, "Unknown kind", "definition, identifier"},
		{lists(AtomsRequest{Query: "a\nb"}), Usage, "line break", "one of its lines"},

		{builds(BuildRequest{Intent: "x", Budget: MaxBudget + 1}), Usage, "100,000,000", "Leave it out"},
		{builds(BuildRequest{Intent: strings.Repeat("x", MaxIntentBytes+1)}), Usage, "limit of 262,144", "Keep the title"},
		{builds(BuildRequest{Intent: "x", Include: slices.Repeat([]string{"a"}, MaxGlobs+1)}), Usage, "limit of 200", "Name folders"},
		{builds(BuildRequest{Intent: "x", Include: []string{strings.Repeat("{a,b}", 7)}}), Usage, "6 pairs of braces", "simple ones"},
		{pages("", slices.Repeat([]string{"README.md"}, MaxRefs+1)...), Usage, "limit of 500", "several calls"},
		{lists(AtomsRequest{Query: strings.Repeat("x", MaxQueryBytes+1)}), Usage, "limit of 4,096", "distinctive part"},
		{lists(AtomsRequest{Intent: strings.Repeat("x", MaxIntentBytes+1)}), Usage, "limit of 262,144", "Keep the title"},
	} {
		if says(t, fmt.Sprint(c.err), c.cause, c.next); !isKind(c.err, c.kind) {
			t.Errorf("wrong kind: %v", c.err)
		}
	}
	build(t, e, BuildRequest{Intent: strings.Repeat("word_a ", MaxIntentBytes/7), Include: slices.Repeat([]string{"."}, MaxGlobs)})
	if err := pages("", slices.Repeat([]string{"README.md"}, MaxRefs)...); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}

func TestLimitsOnWhatATreeHolds(t *testing.T) {
	e := tree{
		"many.txt": strings.Repeat("x\n", MaxMatches+1),
		"huge.txt": strings.Repeat("x", walk.MaxFileBytes+1),
		"long.txt": strings.Repeat("é ", 2000) + "needle" + strings.Repeat(" é", 2000),
	}.open(t)
	says(t, atoms(t, e, AtomsRequest{Query: "x"}), "limit of 100,000", "Narrow the query")
	says(t, atoms(t, e, AtomsRequest{Query: "needle"}), "1:[excerpt from byte 5901 of 12006] …", " é needle é ", "Not searched: 1 file")
	says(t, page(t, e, "", slices.Repeat([]string{"many.txt"}, 200)...), "limit of 33,554,432", "line ranges")
	says(t, page(t, e, "", "huge.txt"), "over 8 MiB")
	says(t, build(t, e, BuildRequest{Exclude: []string{"many.txt"}}).Text, "over 8 MiB: huge.txt")
}

func TestSecretsReachNoCallAndNoJudge(t *testing.T) {
	const secret = "Zq81vXk3Lm0pTn7w"
	dir := tree{
		"db.py":        "# keep\ndb_url = \"postgres://app:" + secret + "@db.internal/shop\"\n",
		"config.yml":   "password: " + secret + "\n",
		"app.min.js":   "connect('postgres://app:" + secret + "@db.internal/shop')\n",
		".env":         "ANYTHING=" + secret + "\n",
		".env.example": "ANYTHING=\n",
	}.write(t)
	everything := func(unmasked bool) (text string) {
		spy := judgeFunc(func(ctx context.Context, req judge.Request) (judge.Ruling, error) {
			for _, f := range req.Files {
				for _, s := range f.Segments {
					text += s.Text
				}
			}
			return marker.Judge(ctx, req)
		})
		e := open(t, Config{Roots: []string{dir}, Judge: spy, Unmasked: unmasked})
		results := []string{
			build(t, e, BuildRequest{}).Text, build(t, e, BuildRequest{Include: []string{".env", "app.min.js"}}).Text,
			page(t, e, "", "db.py", "config.yml", "app.min.js", ".env", "./.env:1", ".env#ANYTHING", ".env.example"),
			atoms(t, e, AtomsRequest{}), atoms(t, e, AtomsRequest{Query: ".", Match: "regex", Include: []string{".env", "*"}}),
			atoms(t, e, AtomsRequest{Query: secret}),
		}
		return text + strings.Join(results, "")
	}
	says(t, everything(false), "!"+secret, "2 secrets masked (best effort)", "# db.py (unsafe to edit from: 1 secret masked)",
		"app:[MASKED]@db.internal", "secret file: .env", "# .env.example", "Total: 0 lines")
	says(t, everything(true), "password: "+secret, "ANYTHING="+secret)
}

func TestNothingOutsideTheTreeCanBeReached(t *testing.T) {
	const hidden = "hidden_word"
	top := tree{
		"out/a.txt": hidden, "root2/a.txt": hidden,
		"root/.git/config": hidden, "root/.gitignore": "private/\n*.tmp\n", "root/private/a.txt": hidden, "root/a.tmp": hidden,
		"root/.residentignore": "notes.txt\n", "root/notes.txt": hidden, "root/src/a.txt": "open_word\n",
	}.write(t)
	files := []string{"../out/a.txt", "src/../../out/a.txt", filepath.Join(top, "out/a.txt"), filepath.Join(top, "root2/a.txt"),
		".git/config", "src/../.git/config", "private/a.txt", "a.tmp", "notes.txt"}
	for link, target := range map[string]string{"away": "../out", "away.txt": "../out/a.txt", "inner": "private", "loop": "loop"} {
		if os.Symlink(target, filepath.Join(top, "root", link)) == nil {
			files = append(files, link, link+"/a.txt")
		}
	}
	e := open(t, Config{Roots: []string{filepath.Join(top, "root")}, Judge: marker})
	for _, file := range files {
		folder, base := filepath.Split(file)
		text := page(t, e, "", file) + page(t, e, folder, base) + page(t, e, "src", "../"+file)
		for _, req := range []BuildRequest{{Path: folder}, {Include: []string{file}}} {
			req.Intent = question
			if r, err := e.Build(t.Context(), req); err == nil {
				text += r.Text
			}
			text += atoms(t, e, AtomsRequest{Query: "_word", Match: "substring", Path: req.Path, Include: req.Include})
		}
		says(t, text, "!"+hidden)
	}
	says(t, page(t, e, "", filepath.Join(top, "root/src/a.txt")), "# src/a.txt\n", "open_word")
	says(t, page(t, e, "src", "a.txt"), "# src/a.txt\n", "open_word")
}

func TestSeveralRoots(t *testing.T) {
	first := tree{"a.txt": "first_a\n", "only.txt": "first_only\n"}.write(t)
	second := tree{"a.txt": "second_a\n", "lib/b.txt": "second_b\n"}.write(t)
	e := open(t, Config{Roots: []string{first, second}, Judge: marker})
	says(t, build(t, e, BuildRequest{}).Text, "first_a", "!second")
	says(t, build(t, e, BuildRequest{Path: second}).Text, "second_a", "!first_")
	says(t, build(t, e, BuildRequest{Path: "lib"}).Text, "# lib/b.txt", "!second_a")
	says(t, page(t, e, "", "a.txt", "lib/b.txt"), "first_a", "second_b")
	says(t, page(t, e, second, "a.txt", "only.txt"), "second_a", "!first_", "no such file")
	says(t, page(t, e, second, filepath.Join(first, "only.txt")), "first_only")
	says(t, atoms(t, e, AtomsRequest{Query: "_a", Match: "substring", Path: second}), "second_a", "!first_a")
	ref := build(t, e, BuildRequest{Path: second}).Report().Files[0].Spans[0].Ref
	says(t, page(t, e, "", ref), "second_a", "!stale")
}

func TestHiddenFilesCannotBeRecalled(t *testing.T) {
	dir := tree{"a.txt": "shared_name open\n", "private/b.txt": "shared_name closed\n"}.write(t)
	e := open(t, Config{Roots: []string{dir}, Hidden: []string{"private"}})
	says(t, page(t, e, "", "a.txt", "./private/b.txt"), "name open", "excluded", "!closed")
	says(t, atoms(t, e, AtomsRequest{Query: "shared_name"}), "name open", "!closed")
}

func TestRefsOutliveAnEditAndAnEngine(t *testing.T) {
	dir := tree{"a.py": "def one():\n    pass\n", "notes#1": "text\n"}.write(t)
	config := Config{Roots: []string{dir}, Judge: marker}
	ref := build(t, open(t, config), BuildRequest{}).Report().Files[0].Spans[0].Ref
	e := open(t, config)
	tree{"a.py": "x = 1\ndef one():\n    pass\n"}.writeTo(t, dir)
	says(t, page(t, e, "", ref, "notes#1"), "[2-3] verbatim, moved from 1-2\ndef one():\n    pass\n", "\ntext\n")
	tree{"a.py": "x = 1\ndef two():\n    pass\n"}.writeTo(t, dir)
	says(t, page(t, e, "", ref), "stale", "a.py:2-3@", " two\n", "!pass")
}

func TestOccurrencesByKind(t *testing.T) {
	e := tree{"a.py": "def load():\n    raise load.LoadError\nx = 'src/load.py'  # load it\nload_all(reload)\nunload.LoadErrors(load)\n"}.open(t)
	for kind, want := range map[string][]string{
		"":           {"Total: 4 lines in 1 file", "(definition at 1)"},
		"definition": {"Total: 1 line", "\n1:def"},
		"error":      {"Total: 1 line", "\n2:"},
		"path":       {"Total: 1 line", "\n3:"},
		"url":        {"Total: 0 lines"},
	} {
		says(t, atoms(t, e, AtomsRequest{Query: "load", Kind: kind}), want...)
	}
}

func TestAnIntentPutsRelevantFilesFirst(t *testing.T) {
	e := tree{"a.py": "def paint():\n    return shared\n", "z.py": "def rotate_certificate():\n    return shared\n"}.open(t)
	text := atoms(t, e, AtomsRequest{Query: "shared", Intent: "rotate_certificate"})
	if z := strings.Index(text, "# z.py"); z < 0 || z > strings.Index(text, "# a.py") {
		t.Errorf("got:\n%s", text)
	}
}

func TestAReleasedRefToAnotherLanguagesNotebookStillPages(t *testing.T) {
	files := tree{"n.ipynb": `{"metadata":{"kernelspec":{"language":"R"}},"cells":[{"cell_type":"markdown","source":"Hi"},{"cell_type":"code","source":"x <- 1"}]}`}
	const released = "# %% cell 1 [markdown]\nHi\n# %% cell 2\nx <- 1\n"
	says(t, page(t, files.open(t), "", pager.NewFile("n.ipynb", released).Mint(1, 4).String()), released, "!stale")
}

func TestARefMayGiveEveryOwner(t *testing.T) {
	e := tree{"a.py": "class Shop:\n    class Billing:\n        def refund(self): pass\n"}.open(t)
	says(t, page(t, e, "", "a.py#Shop.Billing.refund"), "[3-3] verbatim")
	says(t, page(t, e, "", "a.py#Shop.Other.refund"), "no such definition")
}
