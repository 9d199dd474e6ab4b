package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"strings"
)

const (
	launcherName = "launcher.cjs"
	// The MCP registry allows a description 100 characters.
	description = "An MCP server that gives a coding agent the code that matters, and accounts for the rest"
)

//go:embed launcher.cjs
var launcher []byte

// An npmPackage is a package.json. None has a script: npm itself picks the
// platform's package from among the launcher's optional dependencies.
type npmPackage struct {
	Name        string `json:"name"`
	Version     string `json:"version"`
	Description string `json:"description"`
	License     string `json:"license"`
	Private     bool   `json:"private,omitempty"`

	Bin                  map[string]string `json:"bin,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`
	MCPName              string            `json:"mcpName,omitempty"`

	OS  []string `json:"os,omitempty"`
	CPU []string `json:"cpu,omitempty"`
	// PreferUnplugged keeps Yarn from leaving the program in a zip file.
	PreferUnplugged bool `json:"preferUnplugged,omitempty"`
}

func (r *release) newPackage() npmPackage {
	p := npmPackage{Name: "resident-mcp", Version: r.version, Description: description, License: "MIT", Private: true}
	if r.owner != "" {
		p.Name, p.Private = "@"+strings.ToLower(r.owner)+"/resident", false
	}
	return p
}

func (r *release) platformPackage(t target) npmPackage {
	p := r.newPackage()
	p.Name += "-" + t.nodeOS + "-" + t.nodeCPU
	p.Description = "Resident's program for " + t.String()
	p.OS, p.CPU, p.PreferUnplugged = []string{t.nodeOS}, []string{t.nodeCPU}, true
	return p
}

// launcherPackage depends only on what was built, so that npm looks for no name that a stranger could take.
func (r *release) launcherPackage() npmPackage {
	p := r.newPackage()
	p.Bin, p.MCPName = map[string]string{"resident": launcherName}, r.registryName()
	p.OptionalDependencies = map[string]string{}
	for _, t := range r.targets {
		p.OptionalDependencies[r.platformPackage(t).Name] = r.version
	}
	return p
}

// writePackage names and lays out a tarball as `npm pack` does.
func (r *release) writePackage(p npmPackage, files []file) error {
	data, err := tarball("package", append([]file{{"package.json", indented(p), plain}}, files...))
	if err != nil {
		return err
	}
	return r.write(strings.NewReplacer("@", "", "/", "-").Replace(p.Name)+"-"+p.Version+".tgz", data)
}

func (r *release) registryName() string { return "io.github." + cmp.Or(r.owner, "OWNER") + "/resident" }

// registryManifest returns the MCP registry's server.json.
func (r *release) registryManifest() []byte {
	type object = map[string]any
	return indented(object{
		"$schema":     "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
		"name":        r.registryName(),
		"title":       "Resident",
		"description": description,
		"version":     r.version,
		"packages": []object{{
			"registryType":     "npm",
			"identifier":       r.newPackage().Name,
			"version":          r.version,
			"transport":        object{"type": "stdio"},
			"packageArguments": []object{{"type": "positional", "value": "serve"}},
		}},
	})
}

func indented(manifest any) []byte {
	data, _ := json.MarshalIndent(manifest, "", "  ") // strings, lists and maps always encode
	return append(data, '\n')
}
