package imports

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
	"resident/internal/base/wordset"
	"resident/internal/project/manifest"
	"resident/internal/snapshot"
)

// jsSpecifier matches from a keyword to the name of its module.
var jsSpecifier = lazy.Regexp("^(?:from\\s*|import\\s*|(?:import|require)\\s*\\(\\s*(?:/\\*.*?\\*/\\s*)*)[\"'`]([^\"'`\\s]+)[\"'`]")

func readJavaScript(f *snapshot.File) (h Header) {
	const longest = 400 // bytes from a keyword to the end of its module's name
	opened := 0         // the line of an "import {" or "export {" that awaits its "from"
	for n := 1; n <= f.Lines.Count(); n++ {
		line := f.Lines.Line(n)
		code := strings.TrimLeft(line, " \t\uFEFF")
		if strings.HasPrefix(code, "//") || strings.HasPrefix(code, "* ") && !strings.Contains(code, "import(") {
			continue
		}
		if strings.HasPrefix(code, "<script") { // of a component, whose code may start on the same line
			code = strings.TrimLeft(code[strings.Index(code, ">")+1:], " ")
		}
		if strings.HasPrefix(code, "import ") || strings.HasPrefix(code, "export ") {
			opened = n
		}
		for _, keyword := range []string{"from", "import", "require"} {
			for rest := line; strings.Contains(rest, keyword); {
				rest = rest[strings.Index(rest, keyword)+len(keyword):]
				at := f.Lines.Offset(n+1) - len(rest) - len(keyword)
				m := jsSpecifier().FindStringSubmatch(f.Text[at:min(len(f.Text), at+longest)])
				if m == nil || keyword == "from" && opened == 0 || strings.Contains(m[1], "${") {
					continue
				}
				s := Statement{Range: lines.Range{Start: n, End: n}, Module: m[1]}
				if keyword == "from" {
					s.Start = opened
				}
				h.Statements = append(h.Statements, s)
			}
		}
		if strings.ContainsAny(code, "\"';(=") && !strings.Contains(code, "//") {
			opened = 0
		}
	}
	return h
}

var (
	// jsSources lists, for the extension that an import has, those of the files that it can mean. The compiler
	// takes the first that there is and Node the one that is spelt, so each counts.
	jsSources = map[string][]string{
		".js":  {".ts", ".tsx", ".d.ts", ".js", ".jsx"},
		".jsx": {".tsx", ".ts", ".d.ts", ".jsx", ".js"},
		".mjs": {".mts", ".d.mts", ".mjs"},
		".cjs": {".cts", ".d.cts", ".cjs"},
	}
	// jsBundled lists the endings that only a bundler adds to a name.
	jsBundled = []string{".mjs", ".mts", ".cjs", ".cts", ".vue", ".svelte", ".json"}
	// jsPlatforms lists what React Native puts before an extension.
	jsPlatforms = []string{"", ".ios", ".android", ".native", ".web"}
	// jsBuilt lists the folders that a package's entries are usually built into.
	jsBuilt = wordset.Of("dist lib build out es esm cjs types")

	nodeStandard = wordset.Of(`assert assert/strict async_hooks buffer child_process cluster crypto dgram dns dns/promises
		events fs fs/promises http http2 https module net os path path/posix path/win32 perf_hooks process querystring readline
		stream stream/promises stream/web string_decoder timers timers/promises tls tty url util v8 vm worker_threads zlib`)
)

// jsFile returns the files that a path names, with or without an extension.
func (r *Resolver) jsFile(name string) (found []string) {
	if len(r.startingWith(strings.TrimSuffix(name, path.Ext(name)))) == 0 {
		return nil
	}
	if sources, ok := jsSources[path.Ext(name)]; ok {
		found = r.existing(strings.TrimSuffix(name, path.Ext(name)), sources...)
	} else {
		found = r.existing(name, "")
	}
	if found == nil || path.Ext(name) == "" {
		found = nil // a file without an extension is no module
		for _, platform := range jsPlatforms {
			if platform == "" || len(r.startingWith(name+platform)) > 0 {
				found = append(found, r.existing(name+platform, jsSources[".js"]...)...)
			}
		}
	}
	if found == nil {
		return r.existing(name, jsBundled...)
	}
	return found
}

// jsAt resolves a path as a file, and failing that as a folder.
func (r *Resolver) jsAt(name string) Target {
	if found := r.jsFile(name); found != nil && name != "." {
		return sure(found)
	}
	return r.jsFolder(name)
}

// jsFolder returns the entries of a folder's package.json, or else its index.
func (r *Resolver) jsFolder(dir string) Target {
	var entries []string
	isPackage := r.file(path.Join(dir, "package.json")) != nil
	for _, m := range r.Manifests().At(dir) {
		if isPackage && m.System == manifest.Node {
			entries = append(entries, m.Entries...)
		}
	}
	if t := r.jsEntries(dir, entries); t.Paths != nil {
		return t
	}
	if index := r.jsFile(path.Join(dir, "index")); index != nil || !isPackage {
		return Target{index, index != nil && entries == nil}
	}
	return Target{Paths: r.jsFile(path.Join(dir, "src/index"))}
}

// jsEntries resolves the paths that a package points at. For one that is built, it guesses the source.
func (r *Resolver) jsEntries(dir string, entries []string) (t Target) {
	t.Sure = entries != nil
	for _, entry := range entries {
		found := slices.Concat(r.jsFile(entry), r.jsFile(entry+"/index"))
		rest, _ := within(entry, dir)
		for rest = cmp.Or(rest, entry); jsBuilt.Has(strings.Split(rest, "/")[0]) && strings.Contains(rest, "/"); {
			_, rest, _ = strings.Cut(rest, "/")
			stem := strings.TrimSuffix(strings.TrimSuffix(rest, path.Ext(rest)), ".d")
			if source := r.jsFile(path.Join(dir, "src", stem)); source != nil && !slices.Contains(t.Paths, source[0]) {
				found, t.Sure = append(found, source...), false
			}
		}
		t.Paths, t.Sure = append(t.Paths, found...), t.Sure && found != nil
	}
	return t
}

// jsModule follows the TypeScript compiler for aliases, and Node for packages:
// https://www.typescriptlang.org/docs/handbook/modules/reference.html, https://nodejs.org/api/packages.html.
func (r *Resolver) jsModule(from, name string) Target {
	name, _, _ = strings.Cut(name, "?") // a bundler's option
	if name == "." || name == ".." || strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
		return r.jsRelative(from, name)
	}
	own, others := r.tsconfigsOf(from)
	if t := r.jsAliased(own, name); t.Paths != nil {
		return t
	}
	if t := r.jsPackaged(from, name); t.Paths != nil {
		return t
	}
	for _, c := range others {
		if t := r.jsAliased([]*manifest.TSConfig{c}, name); t.Paths != nil {
			return Target{Paths: t.Paths}
		}
	}
	pkg, _ := splitPackage(name)
	isDependency := slices.ContainsFunc(r.Manifests().DependingOn(pkg), func(m *manifest.Manifest) bool {
		return m.System == manifest.Node &&
			m.Dependencies[pkg] != "" && !strings.HasPrefix(m.Dependencies[pkg], "workspace:") && m.Folders[pkg] == nil
	})
	if strings.Contains(pkg, ":") || nodeStandard.Has(name) || isDependency && len(r.packagesNamed(pkg)) == 0 {
		return foreign
	}
	return r.guessJavaScript(from, name)
}

func (r *Resolver) jsRelative(from, name string) Target {
	at := path.Join(path.Dir(from), name)
	if base := path.Base(name); base == "." || base == ".." || strings.HasSuffix(name, "/") {
		return r.jsFolder(at)
	}
	if t := r.jsAt(at); t.Paths != nil {
		return t
	}
	// The folders of rootDirs count as one.
	own, _ := r.tsconfigsOf(from)
	var found []string
	for _, c := range own {
		for _, root := range c.RootDirs {
			for _, other := range c.RootDirs {
				if rest, ok := within(at, root); ok || root == "." {
					found = append(found, r.jsAt(path.Join(other, cmp.Or(rest, at))).Paths...)
				}
			}
		}
	}
	return sure(found)
}

// guessJavaScript takes a name for an alias that a bundler's configuration defines, which is a program.
func (r *Resolver) guessJavaScript(from, name string) Target {
	plain := strings.TrimLeft(name, "@~#$/")
	_, rest, _ := strings.Cut(name, "/")
	if plain == name && rest == "" { // a dependency, even if a folder has its name
		return Target{}
	}
	for _, tail := range []string{plain, rest} {
		for _, root := range []string{"src", ".", "src/lib", "app"} {
			if t := r.jsAt(path.Join(r.home(from), root, tail)); t.Paths != nil && tail != "" {
				return Target{Paths: t.Paths}
			}
		}
	}
	var found []string
	for _, tail := range []string{plain, rest} {
		for _, root := range r.rootsOf(tail) {
			found = append(found, r.jsAt(path.Join(root, tail)).Paths...)
		}
		if found != nil {
			break
		}
	}
	return Target{Paths: found}
}
