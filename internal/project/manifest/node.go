package manifest

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
)

func readPackageJSON(m *Manifest, text string) {
	var p struct {
		Name, Description                    string
		Source, Module, Main, Types, Typings string
		Browser, Exports, Workspaces         any
		Imports                              map[string]any
		Scripts                              map[string]string

		Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string
	}
	_ = json.Unmarshal([]byte(text), &p) // a field of the wrong type leaves the others good
	m.Name, m.Description, m.Scripts, m.Imports = p.Name, p.Description, p.Scripts, subpaths(p.Imports)
	browser, _ := p.Browser.(string)
	for _, entry := range []string{p.Source, p.Module, p.Main, browser, p.Types, p.Typings} {
		if entry != "" {
			m.Entries = append(m.Entries, path.Join(m.Dir, entry))
		}
	}
	if exports, _ := p.Exports.(map[string]any); slices.ContainsFunc(slices.Collect(maps.Keys(exports)), isSubpath) {
		m.Exports = subpaths(exports)
	} else if p.Exports != nil {
		m.Exports = map[string][]string{".": leaves(p.Exports)}
	}
	if yarn, ok := p.Workspaces.(map[string]any); ok {
		p.Workspaces = yarn["packages"]
	}
	for _, pattern := range leaves(p.Workspaces) {
		m.addMember(pattern)
	}
	for _, group := range []map[string]string{p.PeerDependencies, p.OptionalDependencies, p.DevDependencies, p.Dependencies} {
		maps.Copy(m.Dependencies, group)
	}
	for name, version := range m.Dependencies {
		protocol, rest, _ := strings.Cut(version, ":")
		switch {
		case protocol == "file", protocol == "link", protocol == "portal", protocol == "workspace" && isSubpath(rest):
			m.addFolder(name, rest)
		case isSubpath(version):
			m.addFolder(name, version)
		}
	}
}

func isSubpath(name string) bool { return strings.HasPrefix(name, ".") }

func subpaths(conditional map[string]any) map[string][]string {
	targets := map[string][]string{}
	for subpath, target := range conditional {
		targets[subpath] = leaves(target)
	}
	return targets
}

// leaves returns the strings in a decoded value, at any depth.
func leaves(v any) (found []string) {
	switch v := v.(type) {
	case string:
		return []string{v}
	case []any:
		for _, element := range v {
			found = append(found, leaves(element)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			found = append(found, leaves(v[key])...)
		}
	}
	return found
}

var (
	pnpmPackages = anyOf(`^packages:(.*(?:\n(?:[ \t#-].*|\r?))*)`)
	listItem     = anyOf(`(?:^\s*-|[\[,])\s*["']?([^"'\s,\]#]+)`)
)

func readPnpmWorkspace(m *Manifest, text string) {
	if list := pnpmPackages().FindStringSubmatch(text); list != nil {
		for _, item := range listItem().FindAllStringSubmatch(list[1], -1) {
			m.addMember(item[1])
		}
	}
}
