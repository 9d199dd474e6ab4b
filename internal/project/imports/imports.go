// Package imports tells which files of a tree a file imports.
//
// Each language has a reader, which finds its import statements without a parse, and a
// resolver, which follows the rules of its toolchain. Where those rules do not settle the
// matter, as with a bundler's alias, the result is marked as a guess.
package imports

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"resident/internal/base/lines"
	"resident/internal/base/parallel"
	"resident/internal/parse/filetype"
	"resident/internal/project/manifest"
	"resident/internal/snapshot"
)

// A Statement imports one module.
type Statement struct {
	lines.Range
	// Module is spelt as [Resolver.Resolve] takes it.
	Module string
	// Names are those taken from the module that may be modules themselves, as in Python's "from a import b".
	Names []string
}

// A Header is what a file imports, and the namespace that it declares, with slashes between the levels.
type Header struct {
	Namespace  string
	Statements []Statement
}

// A Target is what a module's name leads to. The zero Target says that nothing is known.
type Target struct {
	// Paths are files, or folders with their slash; the root is "./". There are several where the
	// choice is left to the build, as with the conditions of package.json, or where it is a guess.
	Paths []string
	// Sure says that the toolchain can mean no other file of the tree. Without paths, the module is a dependency.
	Sure bool
}

var foreign = Target{Sure: true}

// An Import is a file or folder of the tree that a file imports.
type Import struct {
	// Path is one of the [Target.Paths].
	Path string
	// Line is where the first statement that imports it starts.
	Line int
	Sure bool
}

// A language is how the files of some types import.
type language struct {
	read func(f *snapshot.File) Header
	// resolve is given the path of the importing file.
	resolve func(r *Resolver, from, module string) Target
}

// languageOf takes a name from package filetype.
func languageOf(name string) language {
	switch name {
	case "go":
		return language{readGo, (*Resolver).goPackage}
	case "javascript", "typescript", "tsx", "vue", "svelte", "astro":
		return language{readJavaScript, (*Resolver).jsModule}
	case "python":
		return language{readPython, (*Resolver).pythonModule}
	case "rust":
		return language{readRust, (*Resolver).rustModule}
	case "java", "kotlin", "scala", "groovy", "csharp", "php", "elixir", "haskell", "julia", "perl", "swift":
		return language{readLines, (*Resolver).inNamespace}
	}
	return language{readLines, (*Resolver).byPath}
}

// typeOf looks at a file's text only if its path does not tell.
func typeOf(f *snapshot.File) *filetype.Type {
	if t := filetype.ByPath(f.Path); t.Name != "" || path.Ext(f.Path) != "" {
		return t
	}
	return filetype.Of(f.Path, f.Text)
}

// Read returns a file's header, which is kept with the file.
func Read(f *snapshot.File) *Header {
	t := typeOf(f)
	if !f.Readable || !t.Kind.IsSource() {
		return &Header{}
	}
	return snapshot.Fact(f, "imports", func() *Header { return new(languageOf(t.Name).read(f)) })
}

// Holds reports whether a line is part of an import statement.
func (h *Header) Holds(line int) bool {
	i, _ := slices.BinarySearchFunc(h.Statements, line, func(s Statement, line int) int { return s.End - line })
	return i < len(h.Statements) && h.Statements[i].Start <= line
}

// A Resolver resolves the imports of one state of a tree. It is safe for concurrent use.
type Resolver struct {
	// Manifests returns those of the tree.
	Manifests func() *manifest.Tree

	files []*snapshot.File // in order of path
	// byStem lists the files by their name up to its first dot, and the folders by their name.
	byStem     func() map[string][]string
	namespaces func() map[string][]string
	resolved   sync.Map // a Target for each file and module
	roots      sync.Map // what [Resolver.rootsOf] gave for each name
	anywhere   sync.Map // the one file that a path means, whoever imports it
	pythonTops sync.Map // where each top-level module may be
	goModules  sync.Map // the folders of each main module's build, and under nil of all modules
	tsconfigs  sync.Map // the configurations of each folder
	covering   sync.Map // and of each file
}

// NewResolver returns a resolver for the files of a tree. It reads nothing until it is asked.
func NewResolver(files []*snapshot.File) *Resolver {
	r := &Resolver{files: snapshot.InPathOrder(files)}
	r.Manifests = sync.OnceValue(func() *manifest.Tree { return manifest.Read(r.files) })
	r.byStem, r.namespaces = sync.OnceValue(r.indexStems), sync.OnceValue(r.indexNamespaces)
	return r
}

// Resolve returns what a module's name means in the file at a path. The result must not be changed.
func (r *Resolver) Resolve(from, module string) Target {
	return remember(&r.resolved, [2]string{from, module}, func() Target {
		typ := filetype.ByPath(from)
		if f := r.file(from); f != nil {
			typ = typeOf(f)
		}
		t := languageOf(typ.Name).resolve(r, from, module)
		t.Paths = slices.Compact(slices.Sorted(slices.Values(t.Paths)))
		return t
	})
}

// remember returns what a map has for a key, which it works out the first time.
func remember[T any](known *sync.Map, key any, work func() T) T {
	value, ok := known.Load(key)
	if !ok {
		value, _ = known.LoadOrStore(key, work())
	}
	return value.(T)
}

// Of returns what a file imports from the tree, in order of path.
func (r *Resolver) Of(f *snapshot.File) (all []Import) {
	add := func(s Statement, t Target) {
		for _, p := range t.Paths {
			if p != f.Path {
				all = append(all, Import{p, s.Start, t.Sure})
			}
		}
	}
	for _, s := range Read(f).Statements {
		module, isNeeded := r.Resolve(f.Path, s.Module), s.Names == nil
		for _, name := range s.Names {
			sub := r.Submodule(module, name)
			add(s, sub)
			isNeeded = isNeeded || sub.Paths == nil
		}
		if isNeeded {
			add(s, module)
		}
	}
	slices.SortStableFunc(all, func(a, b Import) int { return cmp.Compare(a.Path, b.Path) })
	return slices.CompactFunc(all, func(a, b Import) bool { return a.Path == b.Path })
}

// Importers returns, for each path, those of some files that import it, in their order.
func (r *Resolver) Importers(files []*snapshot.File) map[string][]string {
	all := make([][]Import, len(files))
	parallel.Batches(len(files), func(i int) { all[i] = r.Of(files[i]) })
	importers := map[string][]string{}
	for i, f := range files {
		for _, imported := range all[i] {
			importers[imported.Path] = append(importers[imported.Path], f.Path)
		}
	}
	return importers
}
