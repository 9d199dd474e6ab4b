package manifest

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Inherited is the version of a Cargo dependency that the workspace's manifest describes.
const Inherited = "workspace"

// cargoDependencies holds, for each name, a version or a table.
type cargoDependencies struct {
	Dependencies map[string]any
	Dev          map[string]any `toml:"dev-dependencies"`
	Build        map[string]any `toml:"build-dependencies"`
}

// readCargo gives the crate its library's name, and puts the library first among its entries.
// The names of dependencies have "_" for "-", as code spells them.
func readCargo(m *Manifest, text string) {
	m.describe(text)
	type target struct{ Name, Path string }
	var c struct {
		cargoDependencies
		Package                   struct{ Name string }
		Lib                       target
		Bin, Test, Example, Bench []target
		Target                    map[string]cargoDependencies
		Patch                     map[string]map[string]any
		Workspace                 struct {
			cargoDependencies
			Members []string
		}
	}
	if toml.Unmarshal([]byte(text), &c) != nil {
		return
	}
	m.Name = cmp.Or(c.Lib.Name, c.Package.Name)
	c.Lib.Path = cmp.Or(c.Lib.Path, "src/lib.rs")
	for _, t := range slices.Concat([]target{c.Lib}, c.Bin, c.Test, c.Example, c.Bench) {
		m.Entries = append(m.Entries, path.Join(m.Dir, t.Path))
	}
	for _, member := range c.Workspace.Members {
		m.addMember(member)
	}
	tables := []cargoDependencies{c.cargoDependencies, c.Workspace.cargoDependencies}
	for _, platform := range slices.Sorted(maps.Keys(c.Target)) {
		tables = append(tables, c.Target[platform])
	}
	for _, registry := range slices.Sorted(maps.Keys(c.Patch)) {
		tables = append(tables, cargoDependencies{Dependencies: c.Patch[registry]})
	}
	for _, t := range tables {
		for _, dependencies := range []map[string]any{t.Dependencies, t.Dev, t.Build} {
			for name, description := range dependencies {
				m.addCrate(strings.ReplaceAll(name, "-", "_"), description)
			}
		}
	}
}

func (m *Manifest) addCrate(name string, description any) {
	table, _ := description.(map[string]any)
	renamed, _ := table["package"].(string)
	if m.Dependencies[name] = cmp.Or(renamed, name); table["workspace"] == true {
		m.Dependencies[name] = Inherited
	}
	if folder, ok := table["path"].(string); ok {
		m.addFolder(name, folder)
	}
}
