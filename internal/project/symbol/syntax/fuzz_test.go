package syntax

import (
	"errors"
	"path/filepath"
	"reflect"
	"testing"

	"golang.org/x/tools/txtar"

	"resident/internal/parse/filetype"
	"resident/internal/parse/worker"
)

// FuzzParse checks that any text gives names that lie within it, and comes back whole from its encoding.
func FuzzParse(f *testing.F) {
	samples, _ := filepath.Glob("../testdata/*.txtar")
	for _, name := range samples {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			f.Add(file.Name, string(file.Data))
		}
	}
	f.Add("nameless.php", "<?php class A {\n  function () { return $this->hasMany(B::class); }\n}")
	f.Fuzz(func(t *testing.T, path, text string) {
		typ := filetype.ByPath(path)
		if filepath.Ext(path) == ".erb" {
			typ = filetype.Named("ruby")
		}
		if LanguageOf(typ.Name) == unresolved {
			return
		}
		file, err := parse(t.Context(), path, typ, text)
		if _, failed := errors.AsType[worker.Failure](err); failed {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		for _, n := range append(file.Implied, file.names...) {
			if n.Start < 0 || n.Start > n.End || int(n.End) > len(text) {
				t.Errorf("a name is at %v in %d bytes", n.Span, len(text))
			}
		}
		decoded := encode(file).Decode(path, file.Language)
		c := decoded.coder
		for _, n := range c.names {
			decoded.names = append(decoded.names, Name{n.Span, c.decls.value(int(n.decl)), c.exprs.value(int(n.ref))})
		}
		c.drain()
		if decoded.coder = nil; !reflect.DeepEqual(file, decoded) {
			t.Errorf("%s differs: does the codec lack a field?", path)
		}
	})
}
