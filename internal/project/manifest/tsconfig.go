package manifest

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tailscale/hujson"
)

// A TSConfig is what a tsconfig.json or jsconfig.json says of imports, with all that it extends.
// Its paths are from the root of the tree.
type TSConfig struct {
	// BaseURL is empty if none is set.
	BaseURL  string
	Paths    map[string][]string
	RootDirs []string
	// Extends lists the files that it takes settings from, at any depth, and References its other projects.
	Extends, References []string

	files, include, exclude []string
}

// Locate returns the path and text of the configuration that the file from names, if the tree has it.
type Locate func(from, name string) (path, text string, ok bool)

// ReadTSConfig reads a configuration as the TypeScript compiler does.
func ReadTSConfig(name, text string, locate Locate) *TSConfig {
	r := tsReader{locate: locate, configDir: path.Dir(name)}
	r.read(name, text)
	for pattern, targets := range r.Paths {
		for i, target := range targets {
			if r.BaseURL != "" {
				r.pathsDir = r.BaseURL
			}
			r.Paths[pattern][i] = r.join(r.pathsDir, target)
		}
	}
	if r.files == nil && r.include == nil {
		r.include = []string{r.configDir}
	}
	return &r.TSConfig
}

type tsReader struct {
	TSConfig
	locate Locate
	// configDir is the folder of the file that extends the others, and pathsDir that of the one that set Paths.
	configDir, pathsDir string
}

// read applies what a file extends, and then its own settings. Each replaces an earlier one whole.
func (r *tsReader) read(name, text string) {
	var c struct {
		Extends                 any
		Files, Include, Exclude []string
		References              []struct{ Path string }
		CompilerOptions         struct {
			BaseURL  *string
			Paths    map[string][]string
			RootDirs []string
		}
	}
	if standard, err := hujson.Standardize([]byte(withoutBOM(text))); err == nil {
		_ = json.Unmarshal(standard, &c) // a field of the wrong type leaves the others good
	}
	for _, base := range leaves(c.Extends) {
		if found, text, ok := r.locate(name, base); ok && !slices.Contains(r.Extends, found) {
			r.Extends = append(r.Extends, found)
			r.read(found, text)
		}
	}
	dir, options := path.Dir(name), c.CompilerOptions
	if options.BaseURL != nil {
		r.BaseURL = r.join(dir, *options.BaseURL)
	}
	if options.Paths != nil {
		r.Paths, r.pathsDir = options.Paths, dir
	}
	set := func(list *[]string, given []string) {
		for i := range given {
			given[i] = r.join(dir, given[i])
		}
		if given != nil {
			*list = given
		}
	}
	set(&r.RootDirs, options.RootDirs)
	set(&r.files, c.Files)
	set(&r.include, c.Include)
	set(&r.exclude, c.Exclude)
	r.References = nil // they are not inherited
	for _, reference := range c.References {
		r.References = append(r.References, r.join(dir, reference.Path))
	}
}

func (r *tsReader) join(dir, name string) string {
	if rest, ok := strings.CutPrefix(name, "${configDir}"); ok {
		return path.Join(r.configDir, rest)
	}
	return path.Join(dir, name)
}

// Covers reports whether a file is one that the configuration lists.
func (c *TSConfig) Covers(file string) bool {
	matches := func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(path.Join(pattern, "**"), file)
	}
	return slices.Contains(c.files, file) || slices.ContainsFunc(c.include, matches) && !slices.ContainsFunc(c.exclude, matches)
}
