// Package internal has no code. Its tests hold the module to its layers.
package internal

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "resident/"

// layers lists every package, lowest first. A package imports only from the
// lines above its own. Those with a slash in front are outside internal.
var layers = []string{
	"fence jsonl lines parallel syntax terms tokens verdictcache version walk wordset",
	"grammar search secrets summary usage",
	"cost parser provider view",
	"/segment ask provider/providertest",
	"/ledger /pager pack",
	"compress document intent",
	"compress/verdicttest rank",
	"/judge rank/train task",
	"snapshot",
	"plan",
	"render",
	"verify",
	"engine",
	"picture strategy tools",
	"/mcpserver bench setup speed",
	"doctor tune",
	"cli",
	"/cmd/resident",
}

var public = []string{"segment", "judge", "ledger", "pager", "mcpserver"}

// sources parses the module's files for every platform, without its tests, by folder.
func sources(t *testing.T) map[string][]*ast.File {
	t.Helper()
	files := map[string][]*ast.File{}
	err := fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || strings.ContainsAny(entry.Name()[:1], "._")):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			file, err := parser.ParseFile(token.NewFileSet(), "../"+name, nil, parser.SkipObjectResolution)
			files[path.Dir(name)] = append(files[path.Dir(name)], file)
			return err
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestImportsPointDownward(t *testing.T) {
	level := map[string]int{}
	for i, layer := range layers {
		for name := range strings.FieldsSeq(layer) {
			folder, outside := strings.CutPrefix(name, "/")
			if !outside {
				folder = "internal/" + name
			}
			level[folder] = i + 1
		}
	}
	packages := sources(t)
	for folder := range level {
		if packages[folder] == nil {
			t.Errorf("%s is in the layers, but does not exist", folder)
		}
	}
	for folder, files := range packages {
		if level[folder] == 0 {
			t.Errorf("%s is in no layer: add it", folder)
			continue
		}
		for _, file := range files {
			for _, spec := range file.Imports {
				if target, ok := strings.CutPrefix(importPath(spec), module); ok && level[target] >= level[folder] {
					t.Errorf("%s imports %s, which is not below it", folder, target)
				}
			}
		}
	}
}

func importPath(spec *ast.ImportSpec) string {
	name, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return name
}

// leaks returns what the exported declarations of a file use from packages
// that are neither standard nor public. It strips the file to its exports.
func leaks(file *ast.File) (found []string) {
	allowed := map[string]bool{}
	for _, spec := range file.Imports {
		target := importPath(spec)
		name := path.Base(strings.TrimSuffix(target, "/v2"))
		if spec.Name != nil {
			name = spec.Name.Name
		}
		host, _, _ := strings.Cut(target, "/")
		own, isOwn := strings.CutPrefix(target, module)
		allowed[name] = isOwn && slices.Contains(public, own) || !isOwn && !strings.Contains(host, ".")
	}
	ast.FileExports(file)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.GenDecl:
			if node.Tok == token.CONST { // one may take its value, though not its type, from anywhere
				for _, spec := range node.Specs {
					spec.(*ast.ValueSpec).Values = nil
				}
			}
		case *ast.SelectorExpr:
			if from, ok := node.X.(*ast.Ident); ok && !allowed[from.Name] {
				found = append(found, from.Name+"."+node.Sel.Name)
			}
		}
		return true
	})
	return found
}

func TestPublicPackagesExportOnlyPublicTypes(t *testing.T) {
	packages := sources(t)
	for _, name := range public {
		for _, file := range packages[name] {
			if found := leaks(file); found != nil {
				t.Errorf("%s exports %v", name, found)
			}
		}
	}
}

func TestLeaksAreFound(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "", `package p
		import ("io"; "resident/judge"; "resident/internal/residency/plan"; dep "example.com/x/v2")
		type T struct { A plan.Field; b plan.Hidden; C judge.Judge }
		type Alias = dep.Aliased
		const N = plan.Limit
		func F(io.Reader, []dep.Parameter) *plan.Result { return plan.New() }
		func f(plan.Private) {}`, 0)
	if err != nil {
		t.Fatal(err)
	}
	if got := leaks(file); !slices.Equal(got, []string{"plan.Field", "dep.Aliased", "dep.Parameter", "plan.Result"}) {
		t.Errorf("got %v", got)
	}
}
