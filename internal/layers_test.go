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

// mayImport lists the areas, lowest first, each with the others that it may
// import. An area is a folder of internal, or a public package. Every area may
// import base.
var mayImport = []struct{ area, others string }{
	{"base", ""},
	{"parse", ""},
	{"source", "parse"}, // reading a file knows nothing of judging it
	{"segment", "parse"},
	{"ledger", "parse segment"},
	{"pager", "segment"},
	{"format", "ledger pager"},
	{"rank", "parse segment ledger"},
	{"model", "segment ledger"},
	{"judge", "segment rank model"},
	{"snapshot", "parse source segment ledger pager format rank"},
	{"project", "parse source segment rank snapshot"},
	{"answer", "project parse segment ledger pager format rank judge snapshot"},
	{"engine", "project parse source segment ledger pager format rank judge snapshot answer"},
	{"mcpserver", "parse format judge engine"},
	// Nothing above imports bench, so measuring cannot reach into the pipeline.
	{"bench", "parse source segment ledger format rank model judge snapshot answer engine"},
	{"cli", "parse source format rank model judge answer engine mcpserver bench"},
	{"cmd", "cli"},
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

func areaOf(folder string) string {
	area, _, _ := strings.Cut(strings.TrimPrefix(folder, "internal/"), "/")
	return area
}

func TestAreasImportOnlyWhatTheyMay(t *testing.T) {
	allowed := map[string][]string{}
	for _, rule := range mayImport {
		for other := range strings.FieldsSeq(rule.others) {
			if allowed[other] == nil {
				t.Errorf("%s may import %s, which is not below it", rule.area, other)
			}
		}
		allowed[rule.area] = append(strings.Fields(rule.others), rule.area, "base")
	}
	for folder, files := range sources(t) {
		if allowed[areaOf(folder)] == nil {
			t.Errorf("%s is in no area", folder)
		}
		for _, file := range files {
			for _, spec := range file.Imports {
				if target, ok := strings.CutPrefix(importPath(spec), module); ok && !slices.Contains(allowed[areaOf(folder)], areaOf(target)) {
					t.Errorf("%s may not import %s", folder, target)
				}
			}
		}
	}
}

func TestANewcomerCanNameEveryArea(t *testing.T) {
	const most = 12
	entries, err := os.ReadDir(".")
	if areas := slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() }); err != nil || len(areas) > most {
		t.Errorf("internal has %d folders, over %d: %v", len(areas), most, err)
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
		import ("io"; "resident/judge"; "resident/internal/answer/plan"; dep "example.com/x/v2")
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
