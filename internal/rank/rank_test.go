package rank

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"resident/segment"
)

func TestRoleOf(t *testing.T) {
	for want, paths := range map[Role]string{
		Source:  "src/app.py build/make.go lib/latest.rb src/main/java/com/example/App.java internal/changes/set.go bin/run",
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

func TestWants(t *testing.T) {
	body := "\n" + strings.Repeat("More detail. ", 40)
	for intent, want := range map[string]Role{
		"which tests cover redirects?":              Test,
		"what do the docs say about proxies":        Docs,
		"where is the CI matrix":                    Config,
		"why is the header dropped":                 Source,
		"who calls send outside of the tests?":      Source,
		"markers are lost on config reload":         Source,
		"Flaky test on Windows" + body:              Test,
		"Runner crashes after the last test" + body: Source,
	} {
		if got := Wants(intent); got != want {
			t.Errorf("%.40q wants role %d, want %d", intent, got, want)
		}
	}
}

func TestPassagesCoverTheirSegmentAndStartAtStatements(t *testing.T) {
	text := "def long():\n"
	for i := range 40 {
		text += fmt.Sprintf("    if step_%d:\n        prepare_the_step(%d)\n        finish_the_step(%d)\n", i, i, i)
	}
	passages := cut(segment.Segment{Start: 10, End: 130, Text: text}, 0, nil)
	joined, next := "", int32(10)
	for i, p := range passages {
		if p.start != next || int(p.end-p.start+1) != strings.Count(p.text, "\n") || len(p.text) > wholeBytes {
			t.Errorf("passage %d has lines %d-%d and %d bytes", i, p.start, p.end, len(p.text))
		}
		if i > 0 && !strings.HasPrefix(p.text, "    if ") {
			t.Errorf("passage %d starts inside a statement: %.30q", i, p.text)
		}
		joined, next = joined+p.text, p.end+1
	}
	if joined != text || len(passages) < 2 {
		t.Errorf("%d passages do not make up the segment", len(passages))
	}
}

// A feature added without training again would shift every later weight.
func TestModelHasEveryFeature(t *testing.T) {
	var m struct{ Input [][]float32 }
	if err := json.Unmarshal(trained, &m); err != nil || len(m.Input) != Features {
		t.Errorf("model.json has %d features, want %d (%v): run internal/bench/tune", len(m.Input), Features, err)
	}
}
