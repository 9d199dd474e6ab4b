package graph

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// A half-written application has routes, callers and tests, or none, but no line that it lacks.
func FuzzAnyTreeIsWalked(f *testing.F) {
	samples, _ := filepath.Glob("testdata/*.txtar")
	for _, sample := range samples {
		data, err := os.ReadFile(sample)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Add([]byte("-- a.js --\nexport function f() {}\n-- a.test.js --\nimport {f} from './a'\nit('runs', () => {\n  f()\n})\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		files := tree{}
		for _, file := range txtar.Parse(data).Files {
			if fs.ValidPath(file.Name) && file.Name != "." {
				files[file.Name] = string(file.Data)
			}
		}
		g := files.graph(t)
		var subjects []Subject
		for _, file := range g.files {
			subjects = append(subjects, Subject{Path: file.Path})
		}
		tests, err := g.Tests(t.Context(), subjects)
		for _, test := range tests.List {
			if test.Line < 1 || test.End > g.byPath[test.Path].Lines.Count() || strings.Contains(test.Command, "\n") {
				t.Errorf("a test is %+v", test)
			}
		}
		for _, r := range g.routes {
			steps, failed := g.Callers(t.Context(), r.node())
			for _, s := range steps {
				if s.Line < 1 || s.Line > s.From.File.Lines.Count() {
					t.Errorf("%s has no line %d", s.From.File.Path, s.Line)
				}
			}
			err = errors.Join(err, failed)
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}
