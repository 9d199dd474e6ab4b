package manifest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// pythonRootKeys lead to the settings of pyproject.toml that put folders on the import path.
var pythonRootKeys = []string{
	"tool.setuptools.packages.find.where", "tool.pytest.ini_options.pythonpath", "tool.pytest.pythonpath",
	"tool.pdm.build.package-dir", "tool.uv.build-backend.module-root", "tool.maturin.python-source",
	"tool.hatch.build.sources", "tool.hatch.build.targets.wheel.sources", "tool.pyright.extraPaths",
}

func readPyproject(m *Manifest, text string) {
	var all map[string]any
	if toml.Unmarshal([]byte(text), &all) != nil {
		return
	}
	at := func(keys string) (v any) {
		v = all
		for key := range strings.SplitSeq(keys, ".") {
			table, _ := v.(map[string]any)
			v = table[key]
		}
		return v
	}
	first := func(a, b string) string { return cmp.Or(slices.Concat(leaves(at(a)), leaves(at(b)))...) }
	m.Name = first("project.name", "tool.poetry.name")
	m.Description = strings.Join(strings.Fields(first("project.description", "tool.poetry.description")), " ")
	for _, keys := range pythonRootKeys {
		renames, isTable := at(keys).(map[string]any) // Hatch maps a folder to the package that it becomes
		for _, folder := range slices.Sorted(maps.Keys(renames)) {
			m.addFolder(strings.ReplaceAll(cmp.Or(leaves(renames[folder])...), "/", "."), folder)
		}
		for _, folder := range leaves(at(keys)) {
			if !isTable {
				m.addFolder("", folder)
			}
		}
	}
	folders, _ := at("tool.setuptools.package-dir").(map[string]any)
	for name, folder := range folders {
		m.addFolder(name, cmp.Or(leaves(folder)...))
	}
	packages, _ := at("tool.poetry.packages").([]any)
	for _, p := range packages {
		p, _ := p.(map[string]any)
		m.addFolder(strings.ReplaceAll(cmp.Or(leaves(p["to"])...), "/", "."), cmp.Or(leaves(p["from"])...))
	}
}

var (
	setupName       = anyOf(`\bname\s*=\s*["']([\w.-]+)`)
	setupPackageDir = anyOf(`package_dir["']?\s*[=:]\s*(?:\{([^}]*)\}|dict\(([^)]*)\))`)
	setupPair       = anyOf(`(?:["']([\w.]*)["']\s*:|(\w+)\s*=)\s*["']([^"']*)["']`)
	cfgPackageDir   = anyOf(`^package_dir\s*=(.*(?:\n[ \t].*)*)`)
	cfgPair         = anyOf(`([\w.]*)[ \t]*=[ \t]*([^\s,]+)`)
)

// readSetupPy reads package_dir where it is a literal.
func readSetupPy(m *Manifest, text string) {
	m.describe(text)
	if found := setupName().FindStringSubmatch(text); found != nil {
		m.Name = cmp.Or(m.Name, found[1])
	}
	if found := setupPackageDir().FindStringSubmatch(text); found != nil {
		for _, pair := range setupPair().FindAllStringSubmatch(found[1]+found[2], -1) {
			m.addFolder(pair[1]+pair[2], pair[3])
		}
	}
}

func readSetupCfg(m *Manifest, text string) {
	m.describe(text)
	if found := cfgPackageDir().FindStringSubmatch(text); found != nil {
		for _, pair := range cfgPair().FindAllStringSubmatch(found[1], -1) {
			m.addFolder(pair[1], pair[2])
		}
	}
}
