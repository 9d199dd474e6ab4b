package overview

import (
	"path"
	"slices"
	"strings"

	"resident/internal/base/parallel"
	"resident/internal/snapshot"
)

// Imports are read by the line and not from the syntax tree, so that languages
// without a grammar have them too. One that cannot be tied to the tree is left out.

// headLines is how far into a file imports are looked for.
const headLines = 300

var (
	quotedImport = lazy(`(?:\bfrom|^\s*import|\brequire(?:_relative|_once)?|#\s*include|@import|\binclude|^\s*export|\bautoload\b.*,|^\s*source\s*=)\s*\(?\s*["'<]([^"'<>\s]+)["'>]`)
	namedImport  = lazy(`^\s*(?:from\s+([\w.]+)\s+import\s+\(?(\w*)|(?:pub(?:\(\w+\))? )?(?:import|use|using|alias)\s+(?:static |qualified |function )?\\?([\w.:\\]+))`)
	goImport     = lazy(`^(?:import)?\s+(?:[\w.]+ )?"([^"]+)"`)
	declaration  = lazy(`^(?:package|namespace|module|defmodule)\s+([\w.:\\]+)`)
	openers      = []string{"import", "from", "use ", "pub use", "using ", "alias ", "#", "export", "} from", "package ", "namespace ", "module ", "defmodule ", "include", "autoload", "source"}
	separators   = strings.NewReplacer("::", "/", ".", "/", `\`, "/")
)

// A head is what the top of a file declares and imports.
type head struct {
	namespace     string
	quoted, named []string
}

func readHead(f *snapshot.Analysed) (h head) {
	last := min(f.Lines.Count(), headLines)
	if f.Language == "go" && len(f.Definitions()) > 0 {
		last = min(last, f.Definitions()[0].Line)
	}
	for n := 1; n <= last; n++ {
		line := f.Lines.Line(n)
		trimmed := strings.TrimLeft(line, " \t")
		if f.Language == "go" {
			if m := goImport().FindStringSubmatch(line); m != nil {
				h.quoted = append(h.quoted, m[1])
			}
			continue
		}
		if !slices.ContainsFunc(openers, func(o string) bool { return strings.HasPrefix(trimmed, o) }) && !strings.Contains(line, "require") && !strings.Contains(line, "@import") ||
			strings.HasPrefix(trimmed, "//") || strings.HasPrefix(trimmed, "*") {
			continue
		}
		if m := quotedImport().FindStringSubmatch(line); m != nil {
			if strings.Contains(line, "<"+m[1]) && !strings.Contains(m[1], "/") {
				continue // a system header, even if the tree has a stand-in for it
			}
			if strings.Contains(line, "require_relative") {
				m[1] = "./" + m[1]
			}
			h.quoted = append(h.quoted, m[1])
		} else if strings.TrimSpace(line) == "use {" {
			h.named = append(h.named, groupMembers(f, n, "")...)
		} else if m := namedImport().FindStringSubmatch(line); m != nil {
			h.named = append(h.named, namedImports(f, n, m)...)
		} else if m := declaration().FindStringSubmatch(line); m != nil && h.namespace == "" && stemOf(f.Path) != "module-info" {
			h.namespace = separators.Replace(m[1])
		}
	}
	return h
}

var groupMember = lazy(`[{,]\s*(\w+(?:::\w+)*)`)

// namedImports spells out "from a import b" and "use a::{b, c}".
func namedImports(f *snapshot.Analysed, line int, m []string) []string {
	switch {
	case m[1] != "":
		return []string{strings.TrimSuffix(m[1], ".") + "." + m[2]}
	case !strings.HasSuffix(m[3], "::"):
		return m[3:]
	}
	return append(groupMembers(f, line, m[3]), m[3])
}

func groupMembers(f *snapshot.Analysed, line int, prefix string) (names []string) {
	for _, member := range groupMember().FindAllStringSubmatch(f.Lines.Slice(line, fieldEnd(f.Lines, line)), -1) {
		names = append(names, prefix+member[1])
	}
	return names
}

// A resolver ties imports to the tree's files and folders.
type resolver struct {
	*tree
	// modules maps a path without its extension to the file, and a folder without its slash to the folder.
	modules map[string]string
	// byBase lists the keys of modules by their last element.
	byBase map[string][]string
	// packages and namespaces map what manifests and source files declare to their folders.
	packages   map[string]string
	namespaces map[string][]string
}

func (t *tree) resolveImports() {
	heads := make([]head, len(t.Resident))
	parallel.Do(len(heads), func(i int) {
		if isProgram(t.Resident[i]) {
			heads[i] = readHead(t.Resident[i])
		}
	})
	r := t.newResolver(heads)
	t.imports, t.importers = make([][]string, len(heads)), map[string]int{}
	parallel.Do(t.limit-t.first, func(n int) {
		i := t.first + n
		var found []string
		for _, name := range heads[i].quoted {
			found = append(found, r.quoted(t.Resident[i], name))
		}
		for _, name := range heads[i].named {
			found = append(found, r.named(t.Resident[i], name))
		}
		slices.Sort(found)
		t.imports[i] = slices.DeleteFunc(slices.Compact(found), func(target string) bool { return target == "" })
	})
	for i, targets := range t.imports {
		for _, target := range targets {
			if t.isProduct(i) {
				t.importers[target]++
			}
		}
	}
}

func (t *tree) newResolver(heads []head) *resolver {
	r := &resolver{t, map[string]string{}, map[string][]string{}, map[string]string{}, map[string][]string{}}
	add := func(key, target string) {
		if _, ok := r.modules[key]; !ok {
			r.modules[key], r.byBase[path.Base(key)] = target, append(r.byBase[path.Base(key)], key)
		}
	}
	for i, f := range t.Resident {
		if !isProgram(f) {
			continue
		}
		add(f.Path, f.Path)
		add(strings.TrimSuffix(f.Path, path.Ext(f.Path)), f.Path)
		for folder := folderOf(f.Path); folder != ""; folder = parentOf(folder) {
			add(strings.TrimSuffix(folder, "/"), folder)
		}
		// Tests often share the product's namespaces.
		if name := heads[i].namespace; name != "" && t.isProduct(i) && !slices.Contains(r.namespaces[name], folderOf(f.Path)) {
			r.namespaces[name] = append(r.namespaces[name], folderOf(f.Path))
		}
	}
	for _, m := range slices.Backward(t.manifests) {
		if m.name != "" {
			r.packages[m.name], r.packages[strings.ReplaceAll(m.name, "-", "_")] = m.folder, m.folder
		}
	}
	return r
}

// quoted resolves an import that is written as a path.
func (r *resolver) quoted(f *snapshot.Analysed, name string) string {
	folder := folderOf(f.Path)
	if strings.HasPrefix(name, ".") {
		return r.at(path.Join(folder, name))
	}
	name = strings.TrimPrefix(name, "package:")
	for prefix := name; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		if home, ok := r.packages[prefix]; ok {
			if found := r.within(home, name[len(prefix):], "", "src", "lib", "lib/"+prefix); found != "" {
				return found
			}
			return orRoot(home)
		}
	}
	if alias, rest, ok := strings.Cut(name, "/"); ok && slices.Contains([]string{"@", "~", "#", "$lib"}, alias) {
		return r.within(r.homeOf(f), rest, "src", "src/lib", "", "app")
	}
	switch path.Ext(f.Path) {
	case ".go": // go.mod is above the surveyed folder
		for rest := name; r.folder != "" && strings.Contains(rest, "/"); {
			_, rest, _ = strings.Cut(rest, "/")
			if found := r.modules[rest]; strings.HasSuffix(found, "/") && len(r.packages) == 0 {
				return found
			}
		}
		return ""
	case ".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".vue", ".svelte":
		if !strings.Contains(name, "/") { // a dependency, even if a folder has its name
			return ""
		}
		return r.within(r.homeOf(f), name, "", "src")
	case ".rb":
		return r.within(r.homeOf(f), name, "lib")
	case ".lua":
		name = separators.Replace(name)
	}
	if found := r.modules[path.Join(folder, name)]; found != "" && !strings.HasSuffix(found, "/") {
		return found
	}
	return r.bySuffix(name, func(key string) bool {
		return !strings.HasSuffix(r.modules[key], "/") && (key == r.modules[key] || f.Language == "lua")
	})
}

// named resolves an import that is written as a dotted or scoped name.
func (r *resolver) named(f *snapshot.Analysed, name string) string {
	rest := strings.TrimLeft(name, ".")
	dots, rest := len(name)-len(rest), strings.Trim(separators.Replace(rest), "/")
	first, after, _ := strings.Cut(rest, "/")
	switch f.Language {
	case "python":
		if dots > 0 {
			return r.longest(path.Join(folderOf(f.Path), strings.Repeat("../", dots-1)), rest)
		}
		// A top-level package is not itself in a package.
		top := r.bySuffix(first, func(key string) bool {
			return r.modules[folderOf(key)+"__init__"] == "" && r.modules[key+"/__init__"] != ""
		})
		if top == "" {
			return r.within("", strings.TrimSuffix(rest, "/"+path.Base(after)), "", "src")
		}
		return r.longest(strings.TrimSuffix(top, "/"), after)
	case "rust":
		if home, ok := r.packages[first]; ok {
			return r.longest(home+"src", after)
		} else if first == "crate" {
			return r.longest(r.homeOf(f)+"src", after)
		}
		return ""
	case "swift":
		return r.within(r.homeOf(f), first, "Sources")
	}
	for prefix := rest; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		folders := r.namespaces[prefix]
		for _, folder := range folders {
			if found := r.longest(strings.TrimSuffix(folder, "/"), strings.TrimPrefix(rest[len(prefix):], "/")); found != folder {
				return found
			}
		}
		if len(folders) == 1 && depth(rest)-depth(prefix) <= 1 {
			return folders[0]
		}
	}
	return ""
}

// at resolves a path that may lack its extension, or have that of its compiled form.
func (r *resolver) at(name string) string {
	if found := r.modules[name]; found != "" {
		return found
	}
	return r.modules[strings.TrimSuffix(name, ".js")]
}

// within looks for a path under each of some roots of a package.
func (r *resolver) within(home, name string, roots ...string) string {
	for _, root := range roots {
		if found := r.at(path.Join(home, root, "./"+name)); found != "" {
			return found
		}
	}
	return ""
}

// longest resolves as much of a name under a folder as is a module. The rest is a member of it.
func (r *resolver) longest(folder, name string) string {
	for ; name != "" && name != "." && name != "/"; name = path.Dir(name) {
		if found := r.modules[path.Join(folder, name)]; found != "" {
			return found
		}
	}
	if first, limit := r.under(folder + "/"); first < limit {
		return folder + "/"
	}
	return ""
}

// bySuffix returns the one acceptable module whose path ends with name.
func (r *resolver) bySuffix(name string, accept func(key string) bool) (found string) {
	for _, key := range r.byBase[path.Base(name)] {
		if strings.HasSuffix("/"+key, "/"+name) && accept(key) {
			if found != "" {
				return ""
			}
			found = r.modules[key]
		}
	}
	return found
}

// homeOf returns the folder of the nearest manifest above a file.
func (t *tree) homeOf(f *snapshot.Analysed) string {
	for _, m := range slices.Backward(t.manifests) {
		if strings.HasPrefix(f.Path, m.folder) {
			return m.folder
		}
	}
	return t.folder
}

// orRoot spells the root as a folder, since "" is an import that was not resolved.
func orRoot(folder string) string {
	if folder == "" {
		return "./"
	}
	return folder
}
