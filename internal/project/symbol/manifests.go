package symbol

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"golang.org/x/mod/modfile"

	"resident/internal/project/symbol/syntax"
)

// projects is what a resolver has read of how the tree's imports find their files.
type projects struct {
	layout    *layout
	modules   memo[[2]string, values]
	tsconfigs memo[string, tsconfig]
	headings  map[string][]*source
}

// A manifest is a Go module, an npm package or a crate.
type manifest struct {
	name, dir string
	// entries are the files that it starts from.
	entries []string
}

// A layout is read from the manifests and paths of the tree. A manifest that
// cannot be read says nothing, and so leaves its imports in doubt.
type layout struct {
	goModules, jsPackages, crates []manifest
	jsDependencies                map[string]bool
	// pythonRoots gives, for the first name of an import, the folders that it may start from.
	pythonRoots                map[string][]string
	pythonFolders, pythonStems map[string]bool
}

func (r *Resolver) manifests() *layout {
	if r.layout != nil {
		return r.layout
	}
	l := &layout{jsDependencies: map[string]bool{}, pythonRoots: map[string][]string{}, pythonFolders: map[string]bool{}, pythonStems: map[string]bool{}}
	for _, s := range r.files {
		switch name := path.Base(s.Path); {
		case name == "go.mod":
			l.goModules = append(l.goModules, manifest{name: modfile.ModulePath([]byte(s.Text)), dir: s.dir})
		case name == "package.json":
			l.readPackage(s)
		case name == "Cargo.toml":
			l.readCrate(s)
		case s.family == syntax.Python:
			r.addPython(l, strings.TrimSuffix(s.Path, path.Ext(s.Path)))
		}
	}
	r.layout = l
	return l
}

func (r *Resolver) addPython(l *layout, stem string) {
	for ; stem != "."; stem = path.Dir(stem) {
		dir, name := path.Dir(stem), path.Base(stem)
		l.pythonStems[name] = true
		if r.byPath[path.Join(dir, "__init__.py")] == nil && !slices.Contains(l.pythonRoots[name], dir) {
			l.pythonRoots[name] = append(l.pythonRoots[name], dir)
		}
		if l.pythonFolders[dir] {
			return
		}
		l.pythonFolders[dir] = true
	}
}

func (l *layout) readPackage(s *source) {
	var p struct {
		Name, Source, Module, Main                      string
		Dependencies, DevDependencies, PeerDependencies map[string]string
	}
	if json.Unmarshal([]byte(s.Text), &p) != nil {
		return
	}
	entries := slices.DeleteFunc([]string{p.Source, p.Module, p.Main}, func(entry string) bool { return entry == "" })
	l.jsPackages = append(l.jsPackages, manifest{p.Name, s.dir, entries})
	for _, dependencies := range []map[string]string{p.Dependencies, p.DevDependencies, p.PeerDependencies} {
		for name, version := range dependencies {
			if !strings.Contains(version, ":") { // which may be a folder, or another name
				l.jsDependencies[name] = true
			}
		}
	}
}

func (l *layout) readCrate(s *source) {
	type target struct{ Name, Path string }
	var c struct {
		Package   struct{ Name string }
		Lib       target
		Bin, Test []target
	}
	if toml.Unmarshal([]byte(s.Text), &c) != nil {
		return
	}
	m := manifest{name: strings.ReplaceAll(cmp.Or(c.Lib.Name, c.Package.Name), "-", "_"), dir: s.dir}
	for _, t := range slices.Concat([]target{{Path: cmp.Or(c.Lib.Path, "src/lib.rs")}}, c.Bin, c.Test) {
		m.entries = append(m.entries, path.Join(s.dir, t.Path))
	}
	l.crates = append(l.crates, m)
}

type tsconfig struct {
	CompilerOptions struct {
		BaseURL string
		Paths   map[string][]string
	}
}

// jsAliases returns the paths that a folder's TypeScript configuration gives an import.
func (r *Resolver) jsAliases(dir, name string) (targets []string) {
	options := r.tsconfigs.get(dir, tsconfig{}, func() (c tsconfig) {
		for _, file := range []string{"tsconfig.base.json", "jsconfig.json", "tsconfig.app.json", "tsconfig.json"} {
			if s := r.byPath[path.Join(dir, file)]; s != nil {
				if text, err := hujson.Standardize([]byte(s.Text)); err == nil {
					_ = json.Unmarshal(text, &c) // whatever it has of the right shape will do
				}
			}
		}
		return c
	}).CompilerOptions
	// The longest pattern wins.
	patterns := slices.SortedFunc(maps.Keys(options.Paths), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	for _, pattern := range patterns {
		prefix, suffix, isWild := strings.Cut(pattern, "*")
		if rest, ok := strings.CutPrefix(name, prefix); ok && (isWild && strings.HasSuffix(rest, suffix) || name == pattern) {
			for _, target := range options.Paths[pattern] {
				targets = append(targets, path.Join(dir, options.BaseURL, strings.Replace(target, "*", strings.TrimSuffix(rest, suffix), 1)))
			}
		}
	}
	if options.BaseURL != "" {
		targets = append(targets, path.Join(dir, options.BaseURL, name))
	}
	return targets
}

// headed returns the Java and C# files that have a heading; see [headingsOf].
func (r *Resolver) headed(name string) []*source {
	if r.headings == nil {
		r.headings = map[string][]*source{}
		for _, s := range r.files {
			if s.family == syntax.Java || s.family == syntax.CSharp {
				for _, h := range s.headings() {
					r.headings[h] = append(r.headings[h], s)
				}
			}
		}
	}
	return r.headings[name]
}
