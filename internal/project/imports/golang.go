package imports

import (
	"go/parser"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/project/manifest"
	"resident/internal/snapshot"
)

func readGo(f *snapshot.File) (h Header) {
	file, _ := parser.ParseFile(token.NewFileSet(), "", f.Text, parser.ImportsOnly|parser.SkipObjectResolution)
	for _, spec := range file.Imports { // a syntax error leaves those before it
		line := f.Lines.At(int(spec.Pos() - file.FileStart))
		h.Statements = append(h.Statements, Statement{
			Range: lines.Range{Start: line, End: line}, Module: strings.Trim(spec.Path.Value, "\"`"),
		})
	}
	return h
}

// IsStandardGo reports whether a Go import path has no host.
func IsStandardGo(module string) bool {
	first, _, _ := strings.Cut(module, "/")
	return first != "" && !strings.Contains(first, ".")
}

// goPackage follows https://go.dev/ref/mod#resolve-pkg-mod.
func (r *Resolver) goPackage(from, name string) Target {
	all := r.Manifests().In(manifest.Go)
	var own, work *manifest.Manifest
	for _, m := range slices.Backward(r.Manifests().Above(from).In(manifest.Go)) {
		if path.Base(m.Path) == "go.work" {
			work = m
		} else {
			own = m
		}
	}
	inAny := remember(&r.goModules, nil, func() goFolders { return foldersOf(all) })
	inBuild := remember(&r.goModules, [2]*manifest.Manifest{own, work}, func() goFolders {
		switch {
		case own == nil:
			return nil
		case work == nil || !work.HasMember(own.Dir):
			return foldersOf(manifest.Set{own})
		}
		isApart := func(m *manifest.Manifest) bool { return m != work && !work.HasMember(m.Dir) }
		return foldersOf(slices.DeleteFunc(slices.Clone(all), isApart))
	})
	if found := r.inGoModules(inBuild, name); found != nil {
		return sure(found)
	}
	for _, dir := range Ancestors(path.Dir(from)) {
		if found := r.goFolder(path.Join(dir, "vendor", name)); found != nil {
			return sure(found)
		}
	}
	// The build takes it from the module cache, where it may be a release of this very tree.
	if own != nil {
		for required, replacement := range own.Dependencies {
			module, _, isReplaced := strings.Cut(replacement, "@")
			if !isReplaced {
				continue
			}
			if rest, ok := within(name, required); ok && r.inGoModules(inAny, path.Join(module, rest)) != nil {
				name = path.Join(module, rest)
				break
			}
		}
	}
	if found := r.inGoModules(inAny, name); found != nil {
		return Target{Paths: found}
	}
	switch isOurs := func(m *manifest.Manifest) bool { _, ok := within(name, m.Name); return ok }; {
	case slices.ContainsFunc(all, isOurs):
		return Target{}
	case own != nil, IsStandardGo(name) && !r.isGoPath(name):
		return foreign
	}
	// Without a go.mod, as in a tree that is part of a module, the end of the path must do.
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "/") {
		if found := r.goFolder(rest); found != nil {
			return Target{Paths: found}
		}
	}
	return Target{}
}

// isGoPath reports whether a path without a host may be the tree's own, in a module whose go.mod is above the root.
func (r *Resolver) isGoPath(name string) bool {
	_, rest, _ := strings.Cut(name, "/")
	return rest != "" && r.goFolder(rest) != nil
}

// goFolders says where some modules are, and the folders by which they replace others.
type goFolders map[string][]string

func foldersOf(modules manifest.Set) goFolders {
	folders := goFolders{}
	for _, m := range modules {
		folders[m.Name] = append(folders[m.Name], m.Dir)
		for replaced, dirs := range m.Folders {
			folders[replaced] = append(folders[replaced], dirs...)
		}
	}
	for _, m := range modules {
		if m.Name == "" && m.Members != nil { // go.work overrides the replacements of its modules
			maps.Copy(folders, m.Folders)
		}
	}
	return folders
}

func (r *Resolver) inGoModules(folders goFolders, name string) (found []string) {
	// The longest module path that has the package wins.
	for module := name; module != "." && module != "/" && found == nil; module = path.Dir(module) {
		for _, dir := range folders[module] {
			found = append(found, r.goFolder(path.Join(dir, strings.TrimPrefix(name, module)))...)
		}
	}
	if found == nil && folders["std"] != nil { // Go's own tree
		return r.goFolder(path.Join(folders["std"][0], name))
	}
	return found
}

func (r *Resolver) goFolder(dir string) []string {
	if slices.ContainsFunc(r.under(dir), func(f *snapshot.File) bool { return strings.HasSuffix(f.Path, ".go") && path.Dir(f.Path) == dir }) {
		return []string{dir + "/"}
	}
	return nil
}
