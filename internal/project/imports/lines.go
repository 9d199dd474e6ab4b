package imports

import (
	"path"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
	"resident/internal/base/parallel"
	"resident/internal/parse/filetype"
	"resident/internal/project/manifest"
	"resident/internal/snapshot"
)

// The languages without rules of their own are read by the line, and all that is found for them is a guess.

// headLines is how far into such a file imports are looked for.
const headLines = 300

var (
	quotedImport = lazy.Regexp(`(?:\bfrom|^\s*import|\brequire(?:_relative|_once)?|#\s*include|@import|\binclude|^\s*export|` +
		`\bautoload\b.*,|^\s*source\s*=)\s*\(?\s*["'<]([^"'<>\s]+)["'>]`)
	namedImport = lazy.Regexp(`^\s*(?:import|use|using|alias)\s+(?:static |qualified |function )?\\?([\w.:\\]+)`)
	declaration = lazy.Regexp(`^(?:package|namespace|module|defmodule)\s+([\w.:\\]+)`)
	// openers are the first words of the lines that are worth matching.
	openers = strings.Fields(`import use using alias # export package namespace module defmodule include autoload source`)

	separators = strings.NewReplacer("::", "/", ".", "/", `\`, "/")
)

func readLines(f *snapshot.File) (h Header) {
	for n := 1; n <= min(f.Lines.Count(), headLines); n++ {
		line := strings.TrimLeft(f.Lines.Line(n), " \t\uFEFF")
		opens := slices.ContainsFunc(openers, func(o string) bool { return strings.HasPrefix(line, o) })
		isComment := strings.HasPrefix(line, "//") || strings.HasPrefix(line, "*")
		if isComment || !opens && !strings.Contains(line, "require") && !strings.Contains(line, "@import") {
			continue
		}
		s := Statement{Range: lines.Range{Start: n, End: n}}
		if m := quotedImport().FindStringSubmatch(line); m != nil {
			switch s.Module = m[1]; {
			case strings.Contains(line, "<"+m[1]) && !strings.Contains(m[1], "/"):
				s.Module = "<" + m[1] + ">" // a system header, even if the tree has a stand-in for it
			case strings.Contains(line, "require_relative"):
				s.Module = "./" + m[1]
			}
		} else if m := namedImport().FindStringSubmatch(line); m != nil {
			s.Module = m[1]
		} else if m := declaration().FindStringSubmatch(line); m != nil && h.Namespace == "" && stemOf(f.Path) != "module-info" {
			h.Namespace = separators.Replace(m[1])
		}
		if s.Module != "" {
			h.Statements = append(h.Statements, s)
		}
	}
	return h
}

// at returns the source files at a path that may lack its extension, or else the folder.
func (r *Resolver) at(name string) (found []string) {
	for _, f := range slices.Concat(r.startingWith(name+"."), r.startingWith(name)[:len(r.existing(name, ""))]) {
		if (f.Path == name || strings.TrimSuffix(f.Path, path.Ext(f.Path)) == name) && filetype.ByPath(f.Path).Kind.IsSource() {
			return []string{f.Path}
		}
	}
	if len(r.under(name)) > 0 {
		return []string{name + "/"}
	}
	return nil
}

// longest resolves as much of a name under a folder as is a module. The rest is a member of it.
func (r *Resolver) longest(dir, name string) []string {
	for _, prefix := range Ancestors(path.Clean("./" + name)) {
		if found := r.at(path.Join(dir, prefix)); found != nil {
			return found
		}
	}
	return nil
}

// byPath resolves an import that is written as a path.
func (r *Resolver) byPath(from, name string) Target {
	if strings.HasPrefix(name, ".") {
		return sure(r.at(path.Join(path.Dir(from), name)))
	}
	name = strings.TrimPrefix(name, "package:") // Dart
	var packages manifest.Set
	for _, pkg := range Ancestors(name) {
		packages = append(packages, r.Manifests().Named(pkg)...)
	}
	slices.SortFunc(packages, manifest.Compare)
	for _, m := range packages {
		rest, _ := within(name, m.Name)
		for _, root := range []string{"src", "lib", "lib/" + m.Name, "."} {
			if found := r.at(path.Join(m.Dir, root, rest)); found != nil {
				return Target{Paths: found}
			}
		}
	}
	switch path.Ext(from) {
	case ".rb":
		return Target{Paths: r.at(path.Join(r.home(from), "lib", name))}
	case ".lua":
		name = separators.Replace(name)
	}
	if _, isBeside := slices.BinarySearch(r.rootsOf(name), path.Dir(from)); isBeside {
		return r.onlyFile([]string{path.Dir(from)}, name)
	}
	return remember(&r.anywhere, name, func() Target { return r.onlyFile(r.rootsOf(name), name) })
}

// onlyFile returns the file that a name means under some folders, unless there are several.
func (r *Resolver) onlyFile(roots []string, name string) Target {
	var found []string
	for _, root := range roots {
		found = append(found, r.at(path.Join(root, name))...)
	}
	if found = slices.DeleteFunc(found, func(p string) bool { return strings.HasSuffix(p, "/") }); len(found) != 1 {
		return Target{}
	}
	return Target{Paths: found}
}

// indexNamespaces maps what source files declare to their folders. Tests often share the product's namespaces.
func (r *Resolver) indexNamespaces() map[string][]string {
	names := make([]string, len(r.files))
	parallel.Batches(len(names), func(i int) {
		if f := r.files[i]; f.Skip == "" && filetype.RoleOf(f.Path) == filetype.Source {
			names[i] = Read(f).Namespace
		}
	})
	index := map[string][]string{}
	for i, name := range names {
		if dir := path.Dir(r.files[i].Path); name != "" && !slices.Contains(index[name], dir) {
			index[name] = append(index[name], dir)
		}
	}
	return index
}

// inNamespace resolves an import that is written as a dotted or scoped name.
func (r *Resolver) inNamespace(from, name string) Target {
	if strings.Contains(name, "/") || path.Ext(name) == path.Ext(from) {
		return r.byPath(from, name)
	}
	name = strings.Trim(separators.Replace(name), "/")
	if path.Ext(from) == ".swift" {
		return Target{Paths: r.at(path.Join(r.home(from), "Sources", strings.Split(name, "/")[0]))}
	}
	for _, namespace := range Ancestors(path.Clean(name)) {
		rest, _ := within(name, namespace)
		dirs := r.namespaces()[namespace]
		for _, dir := range dirs {
			if found := r.longest(dir, rest); found != nil && found[0] != dir+"/" {
				return Target{Paths: found}
			}
		}
		if len(dirs) == 1 && !strings.Contains(rest, "/") {
			return Target{Paths: []string{dirs[0] + "/"}}
		}
	}
	return Target{}
}
