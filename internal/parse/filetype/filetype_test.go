package filetype

import (
	"strings"
	"testing"
)

func TestNothingIsListedTwice(t *testing.T) {
	seen := map[string]bool{}
	for _, entry := range table {
		for kind, list := range map[string]string{"file": entry.files + " " + entry.ambiguous, "program": entry.interpreters, "name": entry.Name} {
			for word := range strings.FieldsSeq(list) {
				if seen[kind+word] || word != strings.ToLower(word) {
					t.Errorf("the %s %q is listed twice, or not in lower case", kind, word)
				}
				seen[kind+word] = true
			}
		}
		if entry.Grammar != nil && entry.Name == "" {
			t.Errorf("%s has a grammar and no name to ask a parser for", entry.files)
		}
	}
}

func TestKinds(t *testing.T) {
	for want, paths := range map[Kind]string{
		Code:     "a/b.KT Rakefile a.hxx a.vue",
		Script:   "run.sh .bashrc rules.mk",
		Text:     "README.markdown fix.patch",
		Settings: "a.yml Dockerfile cpu.profile",
		Binary:   "a.png",
		Unknown:  "notes a.txt README.ru a.go/b",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := ByPath(path).Kind; got != want {
				t.Errorf("%s has kind %d, want %d", path, got, want)
			}
		}
	}
}

func TestRoleOf(t *testing.T) {
	for want, paths := range map[Role]string{
		Source:  "src/app.py build/make.go lib/latest.rb src/main/java/com/example/App.java internal/changes/set.go bin/run changes/x.kt",
		Test:    "tests/helper.py a_test.go src/App.test.tsx spec/a_spec.rb src/test/java/A.java conftest.py tests/data/a.json",
		Docs:    "README.md docs/conf.py guide/intro.rst LICENSE examples/README.md",
		Config:  "pyproject.toml .github/workflows/ci.yml Makefile CMakeLists.txt .eslintrc.js go.mod",
		Example: "examples/basic/main.go benches/sort.rs",
		History: "CHANGELOG.md doc/whatsnew/2.0.rst changelog/fix_a.md",
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := RoleOf(path); got != want {
				t.Errorf("%s has role %d, want %d", path, got, want)
			}
		}
	}
}
