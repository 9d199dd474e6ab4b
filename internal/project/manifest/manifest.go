// Package manifest reads the files in which a tree declares its packages: their
// names, where they start, what they depend on, their aliases and their scripts.
//
// A manifest that cannot be parsed says nothing, which leaves its imports in doubt.
package manifest

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
	"resident/internal/snapshot"
)

// A System is the family of tools that reads a manifest.
type System string

// The systems whose manifests are parsed. Of the rest, only a name and a description are read.
const (
	Go     System = "go"
	Node   System = "node"
	Python System = "python"
	Cargo  System = "cargo"
)

// A Manifest declares a package or a workspace. Its paths are from the root of the tree, which is ".".
type Manifest struct {
	Path, Dir         string
	System            System
	Name, Description string
	// Entries are the files that the package starts from. They may be built, and so not in the tree.
	Entries []string
	// Members are patterns for the folders of a workspace's packages. One that starts with "!" takes some away.
	Members []string
	// Dependencies maps the name that each is imported by to the version or the package that it stands for.
	Dependencies map[string]string
	// Folders maps a name that code imports to where the manifest says it is. In Python, the
	// name "" gives the folders that any import may start from.
	Folders map[string][]string
	// Exports and Imports map the subpaths of package.json, such as "./a/*" and "#a", to their targets
	// under every condition, as they are written. Exports is nil if the package declares none.
	Exports, Imports map[string][]string
	// Scripts maps the name of a script to its command.
	Scripts map[string]string
}

// readers holds the parser of each manifest that has one, by its name in lower case.
var readers = map[string]struct {
	system System
	read   func(m *Manifest, text string)
}{
	"go.mod":              {Go, readGoMod},
	"go.work":             {Go, readGoWork},
	"package.json":        {Node, readPackageJSON},
	"pnpm-workspace.yaml": {Node, readPnpmWorkspace},
	"pyproject.toml":      {Python, readPyproject},
	"setup.py":            {Python, readSetupPy},
	"setup.cfg":           {Python, readSetupCfg},
	"cargo.toml":          {Cargo, readCargo},
}

var (
	otherNames = wordset.Of(`deno.json composer.json pom.xml build.gradle build.gradle.kts settings.gradle
		settings.gradle.kts build.sbt package.swift pubspec.yaml mix.exs rebar.config gemfile cmakelists.txt meson.build
		configure.ac build.zig build.zig.zon project.toml description dune-project deps.edn project.clj package.yaml
		makefile.pl cpanfile module.bazel requirements.txt chart.yaml`)
	otherExtensions = wordset.Of(`.gemspec .csproj .fsproj .cabal .podspec .rockspec .nimble .opam .psd1`)
)

// Is reports whether a path is that of a manifest.
func Is(name string) bool {
	base := strings.ToLower(path.Base(name))
	return readers[base].read != nil || otherNames.Has(base) || otherExtensions.Has(path.Ext(base))
}

// Of reads a file for which [Is] holds.
func Of(f *snapshot.File) *Manifest {
	m := &Manifest{Path: f.Path, Dir: path.Dir(f.Path), Dependencies: map[string]string{}, Folders: map[string][]string{}}
	if reader, ok := readers[strings.ToLower(path.Base(f.Path))]; ok {
		m.System = reader.system
		reader.read(m, withoutBOM(f.Text))
	} else {
		m.describe(f.Text)
	}
	return m
}

func withoutBOM(text string) string { return strings.TrimPrefix(text, "\uFEFF") }

// HasMember reports whether a folder is a package of the manifest's workspace.
func (m *Manifest) HasMember(dir string) (has bool) {
	for _, member := range m.Members {
		pattern, excludes := strings.CutPrefix(member, "!")
		if doublestar.MatchUnvalidated(pattern, dir) {
			if has = !excludes; excludes {
				break
			}
		}
	}
	return has
}

func (m *Manifest) addMember(pattern string) {
	if rest, excludes := strings.CutPrefix(pattern, "!"); excludes {
		m.Members = append(m.Members, "!"+path.Join(m.Dir, rest))
	} else {
		m.Members = append(m.Members, path.Join(m.Dir, pattern))
	}
}

func (m *Manifest) addFolder(name, folder string) {
	m.Folders[name] = append(m.Folders[name], path.Join(m.Dir, folder))
}

// anyOf compiles, when it is first used, a pattern that matches any of some others.
func anyOf(patterns ...string) func() *regexp.Regexp {
	return lazy.Regexp("(?m)" + strings.Join(patterns, "|"))
}

var (
	nameField = anyOf(
		`^(?:\s{0,4}"?|\s*\w+\.)(?:name|Package)"?\s*[:=]\s*["']?([\w@./-]+)`,
		`^\s{0,4}<artifactId>([^<]+)`, // Maven
		`^project\(\s*'?([\w-]+)`,     // CMake and Meson
		`\bapp: :(\w+)`,               // Mix
	)
	descriptionField = anyOf(`^(?:\s{0,4}["<]?|\s*\w+\.)(?:description|Description|summary|synopsis|Title)` +
		`(?:"?\s*[:=]|>)\s*(?:"""|>-?|\|)?\s*["']?([^\s"'<][^"<\n]*?)["']?,?\s*(?:<.*)?$`)
	foldedDescription = anyOf(`^description: *[>|]?-?((?:\r?\n +.+)+)`)
)

// describe finds a name and a description by pattern, since many manifests are programs.
func (m *Manifest) describe(text string) {
	if _, own, inherits := strings.Cut(text, "</parent>"); inherits {
		text = own
	}
	if found := nameField().FindStringSubmatch(text); found != nil {
		m.Name = cmp.Or(found[1:]...)
	}
	if found := foldedDescription().FindStringSubmatch(text); found != nil {
		m.Description = strings.Join(strings.Fields(found[1]), " ")
	} else if found := descriptionField().FindStringSubmatch(text); found != nil && strings.Contains(found[1], " ") {
		m.Description = found[1]
	}
}
