package imports

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"resident/internal/snapshot"
	"resident/internal/snapshot/snapshottest"
)

// A tree is files by path. A key with several paths makes an empty file of each.
type tree map[string]string

func (files tree) resolver(t testing.TB) *Resolver {
	t.Helper()
	source := snapshottest.Source{}
	for paths := range files {
		for path := range strings.FieldsSeq(paths) {
			source[path] = files[path]
		}
	}
	cache := snapshot.NewCache(snapshot.Config{MemoryBytes: 1 << 30})
	l, err := cache.Read(t.Context(), snapshot.Tree{Source: source}, snapshot.Options{Folder: ".", ReadSkipped: true})
	if err != nil {
		t.Fatal(err)
	}
	return NewResolver(slices.Concat(l.Resident, l.Skipped))
}

// check takes lines of "importer module -> paths", which end in "?" unless the result is sure.
func (files tree) check(t *testing.T, cases string) {
	t.Helper()
	r := files.resolver(t)
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		words := strings.Fields(line)
		target := r.Resolve(words[0], words[1])
		got := slices.Clone(target.Paths)
		if !target.Sure {
			got = append(got, "?")
		}
		if !slices.Equal(got, words[3:]) {
			t.Errorf("%s in %s is %v, want %v", words[1], words[0], got, words[3:])
		}
	}
}

func TestRelativeJavaScriptImports(t *testing.T) {
	tree{
		"a.ts tax.ts tax.js tax/index.ts tax/due.ts pad.ios.tsx pad.android.tsx Card.vue esm.mts v1.2.ts": "",
		"cart/package.json": `{"main": "./run.js"}`, "cart/run.js cart/index.js": "",
		"tsconfig.json": `{"compilerOptions": {"rootDirs": ["views", "made/views"]}}`, "made/views/ids.ts": "",
	}.check(t, `
		a.ts ./tax.js -> tax.js tax.ts
		a.ts ./tax/ -> tax/index.ts
		tax/due.ts . -> tax/index.ts
		tax/due.ts ../tax -> tax.js tax.ts
		a.ts ./pad -> pad.android.tsx pad.ios.tsx
		a.ts ./Card -> Card.vue
		a.ts ./Card.vue?raw -> Card.vue
		a.ts ./esm.mjs -> esm.mts
		a.ts ./v1.2 -> v1.2.ts
		a.ts ./cart -> cart/run.js
		views/a.ts ./ids -> made/views/ids.ts
		a.ts ./gone -> ?`)
}

func TestTheLongestPrefixOfPathsWins(t *testing.T) {
	tree{
		"tsconfig.json": "\uFEFF" + `{"compilerOptions": {"paths": { // with comments
			"ui/*": ["./short/*"], "ui/forms/*": ["./long/*"], "ui/forms/date": ["./exact"],
			"*/a-very-long-suffix": ["./suffixed/*"], "art/*.icon": ["./icons/*"], "two/*": ["./none/*", "./short/*"],
		}}}`,
		"short/b.ts short/forms/b.ts short/a-very-long-suffix.ts long/b.ts long/date.ts exact.ts": "",
		"suffixed/ui.ts suffixed/x.ts icons/pin.ts":                                               "",
	}.check(t, `
		a.ts ui/b -> short/b.ts
		a.ts ui/forms/b -> long/b.ts
		a.ts ui/forms/date -> exact.ts
		a.ts ui/a-very-long-suffix -> short/a-very-long-suffix.ts
		a.ts x/a-very-long-suffix -> suffixed/x.ts
		a.ts art/pin.icon -> icons/pin.ts
		a.ts two/b -> short/b.ts`)
}

func TestAConfigurationHasWhatItExtends(t *testing.T) {
	tree{
		"tsconfig.json":         `{"compilerOptions": {"paths": {"@/*": ["./*"]}}}`,
		"shared/package.json":   `{"name": "@co/config"}`,
		"shared/own.json":       `{"compilerOptions": {"paths": {"@/*": ["${configDir}/src/*"]}}}`,
		"shared/url.json":       `{"extends": "./url", "compilerOptions": {"baseUrl": "../lib"}}`,
		"web/tsconfig.json":     `{"extends": ["../shared/url", "@co/config/own.json"]}`,
		"spa/tsconfig.json":     `{"files": [], "references": [{"path": "./conf/app.json"}]}`,
		"spa/conf/app.json":     `{"include": ["../src"], "compilerOptions": {"paths": {"@/*": ["../src/*"]}}}`,
		"api/tsconfig.json":     `{"extends": "./tsconfig.old.json", "compilerOptions": {"paths": {"@/*": ["./new/*"]}}}`,
		"api/tsconfig.old.json": `{"compilerOptions": {"paths": {"@/*": ["./old/*"]}}}`,
		"job/jsconfig.json":     `{}`,
		"b.ts web/src/b.ts lib/events/b.ts spa/src/b.ts api/new/b.ts api/old/b.ts": "",
	}.check(t, `
		web/a.ts @/b -> web/src/b.ts
		web/a.ts events/b -> lib/events/b.ts
		web/a.ts events/none -> ?
		web/a.ts fs/promises ->
		spa/src/a.ts @/b -> spa/src/b.ts
		spa/vite.config.ts @/b -> b.ts
		api/a.ts @/b -> api/new/b.ts
		job/a.js @/b -> b.ts ?`)
}

func TestPackagesOfAWorkspace(t *testing.T) {
	tree{
		"package.json":         `{"workspaces": {"packages": ["libs/*", "!libs/old"]}, "dependencies": {"left-pad": "1"}}`,
		"pnpm-workspace.yaml":  "packages:\r\n  # ours\r\n  - 'tools/**'\r\ncatalog:\r\n  - 'archive'\r\n",
		"archive/package.json": `{"name": "net"}`, "libs/old/package.json": `{"name": "net"}`,
		"libs/net/package.json": `{"name": "net", "imports": {"#os/*": {"node": "./os/*.js", "default": "./web/*.js"}, "#db": "db"},
			"exports": {".": "./src/main.ts", "./get": {"import": "./src/http/get.ts"}, "./x/*": "./src/*.ts", "./built": "./dist/esm/get.js"}}`,
		"tools/a/db/package.json": `{"name": "db", "main": "src/node.js", "description": 5}`,
		"app/package.json":        `{"dependencies": {"store": "npm:db@1", "near": "file:../archive"}}`,
		"archive/index.js libs/old/index.js libs/net/src/main.ts libs/net/src/get.ts libs/net/src/http/get.ts": "",
		"libs/net/os/a.js libs/net/web/a.js tools/a/db/src/node.js tools/a/db/src/index.js":                    "",
	}.check(t, `
		app/a.ts net -> libs/net/src/main.ts
		app/a.ts net/get -> libs/net/src/http/get.ts
		app/a.ts net/x/http/get -> libs/net/src/http/get.ts
		app/a.ts net/built -> libs/net/src/get.ts ?
		app/a.ts db -> tools/a/db/src/node.js
		app/a.ts db/src/index.js -> tools/a/db/src/index.js
		app/a.ts store -> tools/a/db/src/node.js
		app/a.ts near -> archive/index.js
		app/a.ts left-pad/x ->
		libs/net/src/main.ts #os/a -> libs/net/os/a.js libs/net/web/a.js
		libs/net/src/main.ts #db -> tools/a/db/src/node.js ?`)
}

func TestABundlersAliasIsAGuess(t *testing.T) {
	tree{"web/package.json web/src/util/day.js web/src/lib/api.js web/client/parts/nav.js": ""}.check(t, `
		web/a.js @/util/day -> web/src/util/day.js ?
		web/a.js @util/day -> web/src/util/day.js ?
		web/a.js $lib/api -> web/src/lib/api.js ?
		web/a.js Parts/nav -> web/client/parts/nav.js ?
		web/a.js day -> ?`)
}

func TestGoModules(t *testing.T) {
	tree{
		"go.work":     "go 1.24\nuse ./app\nuse ./new\nreplace x.org/both => ./forks/b\n",
		"app/go.mod":  "module x.org/app\nreplace x.org/lib => ../forks/a\nreplace x.org/both => ../forks/a\n",
		"lone/go.mod": "module x.org/lone\nrequire x.org/up v1.0.0\nreplace x.org/up => x.org/fork v1.0.0\n",
		"new/go.mod":  "module x.org/pay\n", "old/go.mod": "module x.org/pay\n", "forks/a/go.mod": "module x.org/fork\n",
		"app/db/a.go new/a.go old/a.go forks/a/a.go forks/a/sub/a.go forks/b/a.go lone/vendor/y.org/v/a.go": "",
	}.check(t, `
		app/a.go x.org/app/db -> app/db/
		app/a.go x.org/pay -> new/
		app/a.go x.org/lib/sub -> forks/a/sub/
		app/a.go x.org/both -> forks/b/
		app/a.go x.org/app/gone -> ?
		app/a.go y.org/else ->
		app/a.go net/http ->
		old/a.go x.org/pay -> old/
		lone/a.go x.org/pay -> new/ old/ ?
		lone/a.go x.org/up -> forks/a/ ?
		lone/a.go y.org/v -> lone/vendor/y.org/v/`)
	tree{"db/a.go": ""}.check(t, "a.go x.org/app/db -> db/ ?\na.go app/db -> db/ ?\na.go fmt ->")
}

func TestPythonPackages(t *testing.T) {
	tree{
		"src/inn/__init__.py src/inn/room.py src/inn/json.py demos/inn/__init__.py demos/inn/room.py": "",
		"tools/csv.py tools/local.py more/local.py spaces/one.py":                                     "",
		"tools/patched.py": "import sys\nsys.path.insert(0, 'more')\n",
	}.check(t, `
		src/inn/json.py inn.room -> src/inn/room.py
		src/inn/room.py json ->
		src/inn/room.py . -> src/inn/__init__.py
		demos/inn/room.py inn.room -> demos/inn/room.py
		demos/deep/a.py inn.room -> demos/inn/room.py src/inn/room.py ?
		tools/a.py local -> tools/local.py
		tools/patched.py local -> more/local.py tools/local.py ?
		tools/a.py csv -> tools/csv.py
		a.py csv -> tools/csv.py ?
		a.py spaces -> spaces/
		a.py room -> demos/inn/room.py src/inn/room.py ?
		a.py requests ->`)
}

func TestPythonPackagesInFoldersOfOtherNames(t *testing.T) {
	for name, text := range map[string]string{
		"pyproject.toml": "[tool.setuptools.package-dir]\ninn = 'code'\n",
		"setup.cfg":      "[options]\r\npackage_dir =\r\n    inn = code\r\n",
		"setup.py":       "setup(package_dir={\n    'other': 'x',\n    'inn': 'code',\n})\n",
	} {
		tree{name: text, "code/__init__.py code/room.py": ""}.check(t, "a.py inn.room -> code/room.py\na.py inn -> code/__init__.py")
	}
	tree{"pyproject.toml": "[tool.hatch.build.targets.wheel.sources]\ncode = 'inn'\n", "code/room.py": ""}.check(t, "a.py inn.room -> code/room.py")
	tree{"setup.py": "setup(name='inn', package_dir=find())\n", "code/room.py": ""}.check(t, "a.py inn.room -> code/room.py ?")
}

func TestAFilesImportsHaveTheirLines(t *testing.T) {
	files := tree{
		"a.ts": "import {\n  b,\n} from './b'\n// import './c'\nexport * from \"./d\"\nconst s = 'comes from \"./c\"'\n" +
			"const e = () => import(\n  /* lazy */ './e')\nrequire('./b')\n",
		"a.py":   "import os, p.x as x\r\nfrom p import (\r\n    y,  # why\r\n    z,\r\n)\r\ndef f():\r\n    from p.w import v\r\n",
		"a.go":   "package a\n\nimport (\n\t\"fmt\"\n\tq \"m/p\"\n)\nfunc (",
		"go.mod": "module m\n", "b.ts c.ts d.ts e.ts p/__init__.py p/x.py p/y.py p/w.py p/p.go": "",
	}
	r := files.resolver(t)
	for name, want := range map[string]string{
		"a.ts": "[{b.ts 1 true} {d.ts 5 true} {e.ts 7 true}]",
		"a.py": "[{p/__init__.py 2 true} {p/w.py 7 true} {p/x.py 1 true} {p/y.py 2 true}]",
		"a.go": "[{p/ 5 true}]",
	} {
		if got := fmt.Sprint(r.Of(r.file(name))); got != want {
			t.Errorf("%s imports %s, want %s", name, got, want)
		}
	}
	if h := Read(r.file("a.ts")); !h.Holds(2) || h.Holds(4) || h.Holds(99) {
		t.Errorf("wrong lines in %v", h)
	}
}

func FuzzAnyFileIsReadAndResolved(f *testing.F) {
	f.Add(`import a from "./b"; from . import (c`, `{"name": "b", "extends": "./tsconfig", "exports": {"./*": "./*"}}`)
	f.Add("package a\nimport \"b/c\"\nuse b::{c};", "module b\nreplace c => ../..\npackage_dir={'b': '/'}")
	f.Fuzz(func(t *testing.T, code, manifest string) {
		files := tree{}
		for name := range strings.FieldsSeq("a.ts b/a.py a.go a.rs A.java a.rb") {
			files[name] = code
		}
		for name := range strings.FieldsSeq("package.json tsconfig.json go.mod go.work pyproject.toml setup.py setup.cfg Cargo.toml") {
			files[name] = manifest
		}
		r := files.resolver(t)
		for _, file := range r.files {
			for _, i := range r.Of(file) {
				if r.file(i.Path) == nil && len(r.under(strings.TrimSuffix(i.Path, "/"))) == 0 {
					t.Errorf("%s imports %s, which is not in the tree", file.Path, i.Path)
				}
			}
		}
	})
}

func TestNamesakesHideNeitherTheFileBesideNorTheOnlyOneOfItsLanguage(t *testing.T) {
	files := tree{"web/a.ts web/shared/utils.ts include/utils.h": ""}
	for i := range 300 {
		files[fmt.Sprintf("apps/a%d/utils.py", i)] = ""
	}
	files.check(t, `
		web/a.ts ~/utils -> web/shared/utils.ts ?
		apps/a7/run.py utils -> apps/a7/utils.py
		src/run.c utils.h -> include/utils.h ?`)
}
