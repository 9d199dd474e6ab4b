package imports

import (
	"maps"
	"path"
	"slices"
	"strings"

	"resident/internal/project/manifest"
)

// tsconfigsOf returns the configurations that list a file in the nearest folder that has any such, and the
// others above it, the nearest first.
func (r *Resolver) tsconfigsOf(file string) (own, others []*manifest.TSConfig) {
	both := remember(&r.covering, file, func() [2][]*manifest.TSConfig {
		for _, dir := range Ancestors(path.Dir(file)) {
			isFound := own != nil
			for _, c := range r.tsconfigsIn(dir) {
				if !isFound && c.Covers(file) {
					own = append(own, c)
				} else {
					others = append(others, c)
				}
			}
		}
		return [2][]*manifest.TSConfig{own, others}
	})
	return both[0], both[1]
}

// tsconfigsIn returns a folder's configurations and those that they refer to, but for the ones that serve as bases.
func (r *Resolver) tsconfigsIn(dir string) []*manifest.TSConfig {
	return remember(&r.tsconfigs, dir, func() []*manifest.TSConfig { return r.readTSConfigs(dir) })
}

func (r *Resolver) readTSConfigs(dir string) []*manifest.TSConfig {
	var names []string
	for _, f := range slices.Concat(r.startingWith(path.Join(dir, "tsconfig.")), r.startingWith(path.Join(dir, "jsconfig."))) {
		names = append(names, f.Path)
	}
	configs := map[string]*manifest.TSConfig{}
	for i := 0; i < len(names); i++ {
		if f := r.file(names[i]); f != nil && path.Ext(f.Path) == ".json" && configs[f.Path] == nil {
			configs[f.Path] = manifest.ReadTSConfig(f.Path, f.Text, r.locateTSConfig)
			names = append(names, configs[f.Path].References...)
		}
	}
	var all []*manifest.TSConfig
	for _, name := range slices.Sorted(maps.Keys(configs)) {
		extends := func(c *manifest.TSConfig) bool { return slices.Contains(c.Extends, name) }
		if path.Base(name) == "tsconfig.json" || !slices.ContainsFunc(slices.Collect(maps.Values(configs)), extends) {
			all = append(all, configs[name])
		}
	}
	return all
}

func (r *Resolver) locateTSConfig(from, name string) (found, text string, ok bool) {
	stems := []string{path.Join(path.Dir(from), name)}
	if pkg, rest := splitPackage(name); !strings.HasPrefix(name, ".") {
		stems = nil
		for _, m := range r.packagesNamed(pkg) {
			for _, target := range append(matchPattern(m.Exports, "./"+rest), rest) {
				stems = append(stems, path.Join(m.Dir, target))
			}
		}
	}
	for _, stem := range stems {
		if files := r.existing(stem, "", ".json", "/tsconfig.json"); files != nil {
			return files[0], r.file(files[0]).Text, true
		}
	}
	return "", "", false
}

// jsAliased resolves a name by the paths and base URLs of some configurations.
func (r *Resolver) jsAliased(configs []*manifest.TSConfig, name string) (all Target) {
	all.Sure = true
	for _, c := range configs {
		targets := matchPattern(c.Paths, name)
		if c.BaseURL != "" {
			targets = append(targets, path.Join(c.BaseURL, name))
		}
		for _, target := range targets {
			if t := r.jsAt(path.Clean(target)); t.Paths != nil {
				all = Target{append(all.Paths, t.Paths...), all.Sure && t.Sure}
				break
			}
		}
	}
	return all
}

// matchPattern returns the targets of the key that is a name, or else of the pattern with the longest
// prefix that fits it. What the pattern's "*" stands for is put in each.
func matchPattern(patterns map[string][]string, name string) (targets []string) {
	if exact, ok := patterns[name]; ok {
		return slices.Clone(exact)
	}
	longest := -1
	for _, pattern := range slices.Sorted(maps.Keys(patterns)) { // of two with one prefix, that with a suffix comes last
		prefix, suffix, isPattern := strings.Cut(pattern, "*")
		rest, hasPrefix := strings.CutPrefix(name, prefix)
		if star, hasSuffix := strings.CutSuffix(rest, suffix); isPattern && hasPrefix && hasSuffix && len(prefix) >= longest {
			longest, targets = len(prefix), nil
			for _, target := range patterns[pattern] {
				targets = append(targets, strings.ReplaceAll(target, "*", star))
			}
		}
	}
	return targets
}
