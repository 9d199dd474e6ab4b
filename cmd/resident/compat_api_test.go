//go:build unix

package main

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
)

var publicPackages = []string{"resident/judge", "resident/ledger", "resident/mcpserver", "resident/pager", "resident/segment"}

func TestCompatAPI(t *testing.T) {
	t.Parallel()
	current := compiledPackages(t)
	forEachRelease(t, func(t *testing.T, r release) {
		recorded := &recordedPackages{r, current, map[string]*types.Package{}}
		for _, file := range must(os.ReadDir(r.path("api"))) {
			name := "resident/" + strings.TrimSuffix(file.Name(), ".go")
			for _, change := range apidiff.Changes(must(recorded.Import(name)), must(current.Import(name))).Changes {
				if !change.Compatible {
					t.Errorf("%s: %s", name, change.Message)
				}
			}
		}
	})
}

// compiledPackages reads what TestMain's build left in the build cache, so
// nothing is compiled again. The reader is the toolchain's own, and so always
// knows its format.
func compiledPackages(t *testing.T) types.Importer {
	t.Helper()
	list := exec.Command("go", append([]string{"list", "-buildvcs=false", "-export", "-deps", "-f={{.ImportPath}} {{.Export}}"}, publicPackages...)...)
	list.Stderr = t.Output()
	exports := map[string]string{}
	for line := range strings.SplitSeq(string(must(list.Output())), "\n") {
		name, file, _ := strings.Cut(line, " ")
		exports[name] = file
	}
	return importer.ForCompiler(token.NewFileSet(), "gc", func(name string) (io.ReadCloser, error) { return os.Open(exports[name]) })
}

// recordedPackages imports a release's packages from their declarations.
type recordedPackages struct {
	release  release
	standard types.Importer
	checked  map[string]*types.Package
}

func (r *recordedPackages) Import(name string) (*types.Package, error) {
	base, own := strings.CutPrefix(name, "resident/")
	if !own {
		return r.standard.Import(name)
	}
	if pkg := r.checked[name]; pkg != nil {
		return pkg, nil
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, r.release.path("api/"+base+".go"), nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	config := types.Config{Importer: r, IgnoreFuncBodies: true}
	r.checked[name], err = config.Check(name, positions, []*ast.File{file}, nil)
	return r.checked[name], err
}

func recordAPI(t *testing.T, r release) {
	current := compiledPackages(t)
	for _, name := range publicPackages {
		r.write(t, "api/"+path.Base(name)+".go", declarations(must(current.Import(name))))
	}
}

// declarations writes a package's exports as Go without bodies, which, unlike
// the compiler's export data, every later toolchain reads.
func declarations(pkg *types.Package) string {
	imports := map[string]bool{}
	qualify := func(other *types.Package) string {
		if other == pkg {
			return ""
		}
		imports[fmt.Sprintf("import %q\n", other.Path())] = true
		return other.Name()
	}
	var body strings.Builder
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			body.WriteString(declaration(object, qualify) + "\n")
		}
	}
	head := "package " + pkg.Name() + "\n" + strings.Join(slices.Sorted(maps.Keys(imports)), "")
	return string(must(format.Source([]byte(head + body.String()))))
}

func declaration(object types.Object, qualify types.Qualifier) string {
	if c, ok := object.(*types.Const); ok {
		kind := types.TypeString(c.Type(), qualify)
		if strings.HasPrefix(kind, "untyped ") {
			kind = ""
		}
		return fmt.Sprintf("const %s %s = %s", c.Name(), kind, c.Val().ExactString())
	}
	named, ok := object.Type().(*types.Named)
	if !ok || named.Obj() != object {
		return types.ObjectString(object, qualify)
	}
	text := "type " + types.TypeString(named, qualify) + " " + underlying(named, qualify)
	for method := range named.Methods() {
		if s := method.Signature(); method.Exported() {
			text += fmt.Sprintf("\nfunc (%s) %s%s", types.TypeString(s.Recv().Type(), qualify), method.Name(),
				strings.TrimPrefix(types.TypeString(s, qualify), "func"))
		}
	}
	return text
}

// underlying leaves out a struct's private fields, but for the one thing that
// a caller can tell of them: whether they allow ==.
func underlying(named *types.Named, qualify types.Qualifier) string {
	s, ok := named.Underlying().(*types.Struct)
	if !ok {
		return types.TypeString(named.Underlying(), qualify)
	}
	fields, private := "", ""
	for field := range s.Fields() {
		switch {
		case field.Exported() && field.Embedded():
			fields += types.TypeString(field.Type(), qualify) + "\n"
		case field.Exported():
			fields += field.Name() + " " + types.TypeString(field.Type(), qualify) + "\n"
		case !types.Comparable(field.Type()):
			private = "_ [0]func()\n"
		}
	}
	return "struct {\n" + fields + private + "}"
}
