package engine

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

// potShop has a path from a client, through a route and a service, to a store; and tests of two of them.
var potShop = tree{
	"shop/__init__.py": "",
	"shop/store.py":    "def save_pot(pot):\n    return pot\n",
	"shop/service.py":  "from .store import save_pot\n\n\ndef add_pot(pot):\n    return save_pot(pot)\n",
	"shop/web.py": "from fastapi import FastAPI\nfrom .service import add_pot\n\napp = FastAPI()\n\n\n" +
		"@app.post(\"/api/pots\")\ndef create_pot(pot):\n    return add_pot(pot)\n\n\n" +
		"@app.get(\"/api/pots\")\ndef list_pots():\n    pass\n",
	"web/my pots.js":      "export function submit() {\n  return fetch('/api/pots', { method: 'POST' });\n}\n",
	"tests/test_saves.py": "from shop.store import save_pot\n\n\ndef test_saves():\n    assert save_pot(1)\n",
	"tests/test_http.py":  "def test_posts(client):\n    client.post(\"/api/pots\")\n",
	"tests/test_other.py": "def test_other():\n    pass\n",
}

const potPath = ` shop/service.py:5 sure add_pot -> save_pot | return save_pot(pot)
  shop/web.py:9 sure create_pot -> add_pot | return add_pot(pot)
   shop/web.py:7 sure "POST /api/pots" -> create_pot (route) | @app.post("/api/pots")
    "web/my pots.js:2" sure submit -> "POST /api/pots" | return fetch('/api/pots', { method: 'POST' });
`

func TestCallersLeadOutToRoutesAndClients(t *testing.T) {
	req := AtomsRequest{Query: "save_pot", Match: callersMatch, Path: "shop"}
	says(t, atoms(t, potShop.open(t), req), "Total: 6 lines in 5 files", "Only counted: 2 lines", potPath)
	report, err := potShop.open(t).ReportAtoms(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	says(t, fmt.Sprintf("%+v", report.Lines), "Within:submit Relation:use Definition:false Depth:4 Via:POST /api/pots",
		"Within:test_saves Relation:use Definition:false Depth:1 Via:save_pot")
}

func TestACutInACallPathIsStated(t *testing.T) {
	deep, wide := "def f0():\n    pass\n", "def f0():\n    pass\n"
	for i := 1; i <= 30; i++ {
		deep += fmt.Sprintf("def f%d():\n    f%d()\n", i, i-1)
		wide += fmt.Sprintf("def f%d():\n    f0()\n", i)
	}
	req := AtomsRequest{Query: "f0", Match: callersMatch}
	says(t, atoms(t, tree{"a.py": deep}.open(t), req), "Cut in depth: 1 caller", `f8 -> f7 "(cut: depth limit)"`)
	says(t, atoms(t, tree{"a.py": wide}.open(t), req), "Cut in width: 5 callers", `f30 -> f0 "(cut: width limit)"`)
	// A limit keeps the way to an entry before nearer lines.
	req.Limit, wide = 2, wide+"def main():\n    f20()\n"
	says(t, atoms(t, tree{"a.py": wide}.open(t), req), "showing 2 of 31", "sure f20 -> f0", "sure main -> f20 (command)")
}

const potTests = `tests/test_saves.py:4 test_saves uses save_pot
  $ python -m pytest tests/test_saves.py::test_saves
tests/test_http.py:1 test_posts requests POST /api/pots -> create_pot -> add_pot -> save_pot
  $ python -m pytest tests/test_http.py::test_posts
</resident-data`

func TestTestsAreListedForADefinitionOrAFile(t *testing.T) {
	for _, req := range []AtomsRequest{{Query: "save_pot"}, {Query: "store.py"}, {Path: "shop/store.py"}} {
		req.Match = testsMatch
		says(t, atoms(t, potShop.open(t), req), "a place to start", potTests)
	}
	says(t, atoms(t, potShop.open(t), AtomsRequest{Query: "submit", Match: testsMatch}), "No test was found", "but some may")
	says(t, atoms(t, potShop.open(t), AtomsRequest{Query: "absent", Match: testsMatch}), "No such definition")
}

func TestAnIntentCanAskForTests(t *testing.T) {
	e := potShop.ranked(t)
	r := build(t, e, BuildRequest{Intent: "which tests cover save_pot?"})
	says(t, r.Text, "a place to start", strings.TrimSuffix(potTests, "</resident-data"), "    assert save_pot(1)\n")
	for old, falsified := range map[string]string{
		"test_saves.py:4 ": "test_saves.py:5 ", ":4 test_saves ": ":4 test_other ", "::test_posts": "::test_other",
	} {
		if verifyWith(t, r, old, falsified) == nil {
			t.Errorf("%q passes for %q", falsified, old)
		}
	}
	says(t, build(t, e, BuildRequest{Intent: "which tests cover how a pot is saved in the store?"}).Text,
		"singles out no definition", "::test_saves")
}

func TestTestsAreFoundForANameThatManyLayersDefine(t *testing.T) {
	files := maps.Clone(potShop)
	for _, driver := range strings.Fields("mysql postgres sqlite redis memory") {
		files["drivers/"+driver+".py"] = "def save_pot(pot):\n    return pot\n"
	}
	says(t, build(t, files.ranked(t), BuildRequest{Intent: "which tests cover save_pot?"}).Text, "::test_saves", "!singles out")
}

func TestAnIntentCanAskWhatARequestDoes(t *testing.T) {
	e := potShop.open(t)
	r := build(t, e, BuildRequest{Intent: "What happens when POST /api/pots is called?", Kind: "question"})
	says(t, r.Text, `## Links: what it calls
 shop/web.py:7 sure "POST /api/pots" -> create_pot (shop/web.py:7-9) | @app.post("/api/pots")
  shop/web.py:9 sure create_pot -> add_pot (shop/service.py:4-5) | return add_pot(pot)
   shop/service.py:5 sure add_pot -> save_pot (shop/store.py:1-2) | return save_pot(pot)
## Links: what leads to it
 "web/my pots.js:2" sure submit -> "POST /api/pots"`, "def save_pot(pot):\n    return pot\n")
	for old, falsified := range map[string]string{
		"web.py:9 sure": "web.py:8 sure", "| return add_pot": "| return drop_pot", "\n  shop/web.py:9": "\n    shop/web.py:9",
	} {
		if verifyWith(t, r, old, falsified) == nil {
			t.Errorf("%q passes for %q", falsified, old)
		}
	}
	says(t, build(t, e, BuildRequest{Intent: "which routes reach save_pot?"}).Text, potPath)
}

func TestTestsWithoutALinkAreFoundByHistoryAndByRareNames(t *testing.T) {
	files := tree{"app/limits.py": "def limits():\n    return {}\n"}
	for i := range 12 {
		files[fmt.Sprintf("tests/test_n%02d.py", i)] = "def test_it():\n    pass\n"
	}
	files["tests/test_n07.py"] = "def test_it(client):\n    assert client.last['max_pots']\n"
	r := newRepo(t, files)
	r.commit(tree{"app/limits.py": "def limits():\n    return {1}\n", "tests/test_n03.py": "def test_it():\n    assert 1\n"})
	req := AtomsRequest{Query: "limits", Match: testsMatch, Path: "app"}
	says(t, atoms(t, open(t, Config{Roots: []string{r.dir}}), req),
		"Tests listed: 1.", "test_n03.py:1 test_it changed with this code in 1 commit")
	r.edit(tree{"app/limits.py": "def limits():\n    return {'max_pots': 1}\n"})
	says(t, r.answer(BuildRequest{Base: "HEAD"}), "test_n07.py:1 test_it shares rare names with the code, such as max_pots")
}
