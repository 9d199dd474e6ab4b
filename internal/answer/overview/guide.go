package overview

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/wordset"
	"resident/internal/parse/filetype"
	"resident/internal/snapshot"
	"resident/segment"
)

// A Guide names the main files of one kind.
type Guide struct {
	Kind  string
	Paths []string
	// pace is how many are named in each turn.
	pace int
}

var (
	// entryField opens the part of a manifest that points at programs, or at a library's front.
	entryField = lazy.Regexp(`^\s*(?:"(?:main|module|bin|exports|source|start|start[:-][\w-]+|dev)"\s*:|\[\[bin\]\]|\[lib\]|\[(?:project|tool\.poetry)\.scripts\]|entry_points|console_scripts|main-is:)`)
	entryWord  = lazy.Regexp(`[\w./-]+(?::\w+)?`)
	entryStems = wordset.Of(`main __main__ index app server cli manage wsgi asgi program application lib __init__`)
	nearTop    = wordset.Of(`src lib app server source sources`)
)

// entryPoints returns where the programs start and the libraries are entered: the
// files that the manifests point at, then those with a main function, then those named by convention.
func (t *tree) entryPoints() []int {
	var named, mains, conventional []int
	packages := map[string]string{t.folder: ""}
	for _, m := range t.mainManifests {
		if !isTooling(m.folder[len(t.folder):]) {
			named = append(named, t.declaredEntries(m)...)
			packages[m.folder] = cmp.Or(packages[m.folder], shortName(m.Manifest))
		}
	}
	for i := t.first; i < t.limit; i++ {
		switch f := t.Resident[i]; {
		case t.role(i) != filetype.Source || path.Base(f.Path) == "build.rs" || path.Base(f.Path) == "Setup.hs" || isSample(f.Path) || strings.HasSuffix(f.Path, ".gemspec"):
		case isProgram(f) && hasMain(f) && !isTooling(f.Path[len(t.folder):]):
			mains = append(mains, i)
		case isConventionalEntry(f, packages) && !isTooling(f.Path[len(t.folder):]):
			conventional = append(conventional, i)
		}
	}
	slices.SortStableFunc(mains, func(a, b int) int { return cmp.Or(t.shallowFirst(a, b), t.Resident[b].Tokens()-t.Resident[a].Tokens()) })
	slices.SortStableFunc(conventional, t.shallowFirst)
	seen := map[int]bool{}
	return slices.DeleteFunc(slices.Concat(named, mains, conventional), func(i int) bool {
		repeated := seen[i]
		seen[i] = true
		return repeated
	})
}

var toolingFolders = wordset.Of(`scripts script tools extra hack tool support ci fuzz doctest`)

func isTooling(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return toolingFolders.Has(top) || strings.Contains(name, "/tool/") || strings.Contains(name, "/scripts/")
}

// isSample goes by a class's name, since on the JVM the folders are those of its package.
func isSample(name string) bool {
	return strings.HasSuffix(stemOf(name), "Benchmark") || strings.HasSuffix(stemOf(name), "Example")
}

func hasMain(f *snapshot.Analysed) bool {
	return slices.ContainsFunc(f.Definitions(), func(d segment.Definition) bool {
		isMethod := d.Parent != "" && !strings.Contains(f.Lines.Line(d.Line), "static")
		return d.Kind == segment.Function && !isMethod && (d.Name == "main" || d.Name == "Main" && f.Language != "go")
	})
}

// isConventionalEntry takes a file such as src/index.ts, lib/NAME.rb or bin/NAME near the top of a package.
func isConventionalEntry(f *snapshot.Analysed, packages map[string]string) bool {
	folder, stem := folderOf(f.Path), strings.ToLower(stemOf(f.Path))
	if base := path.Base(folder); base == "bin" || base == "exe" {
		_, ok := packages[parentOf(folder)]
		return ok && (isProgram(f) || strings.HasPrefix(f.Text, "#!")) && path.Ext(f.Path) != ".sh"
	}
	if stem == "__init__" || stem == "__main__" {
		folder = parentOf(folder)
	}
	if _, ok := packages[folder]; !ok && nearTop.Has(strings.ToLower(path.Base(folder))) {
		folder = parentOf(folder)
	}
	if home, _, ok := strings.Cut(f.Path, "src/main/"); ok { // a JVM library's front has the library's name
		return isProgram(f) && isCalled(packages[home], stem)
	}
	if name := packages[parentOf(folder)]; isCalled(name, stem) && f.Language == "haskell" { // as in Web/NAME.hs
		return true
	}
	name, ok := packages[folder]
	return ok && isProgram(f) && f.Text != "" && !strings.HasSuffix(f.Path, "css") && (entryStems.Has(stem) || isCalled(name, stem))
}

// declaredEntries returns the program files that a manifest's entry fields name.
func (t *tree) declaredEntries(m declared) (found []int) {
	const most = 2 // a library may export dozens
	text := t.Resident[m.file].Lines
	for n := 1; n <= text.Count(); n++ {
		if !entryField().MatchString(text.Line(n)) {
			continue
		}
		for _, word := range entryWord().FindAllString(text.Slice(n, fieldEnd(text, n)), -1) {
			names := []string{word}
			if module, _, ok := strings.Cut(word, ":"); ok { // Python's package.module:function
				module = strings.ReplaceAll(module, ".", "/")
				names = []string{module + ".py", module + "/__init__.py", "src/" + module + ".py", "src/" + module + "/__init__.py"}
			}
			for _, name := range names {
				if i, ok := t.find(path.Join(m.folder, name)); ok && len(found) < most && t.isProduct(i) && !strings.HasSuffix(name, ".d.ts") && !strings.Contains(name, "/static/") && !strings.Contains(name, ".config.") && !slices.Contains(found, i) {
					found = append(found, i)
				}
			}
		}
	}
	return found
}

func (t *tree) guides(entries []int, weights []float64) []Guide {
	var manifests, builds, central, tests []int
	for _, m := range t.mainManifests {
		manifests = append(manifests, m.file)
	}
	for i := t.first; i < t.limit; i++ {
		name := strings.ToLower(t.Resident[i].Path[len(t.folder):])
		switch {
		case taskFiles.Has(name) || buildFiles.Has(name) || toolConfig().MatchString(name):
			builds = append(builds, i)
		case weights[i] > 0 && !slices.Contains(entries, i):
			central = append(central, i)
		case t.role(i) == filetype.Test && isProgram(t.Resident[i]) && t.Resident[i].Text != "":
			tests = append(tests, i)
		}
	}
	slices.SortStableFunc(central, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	slices.SortStableFunc(tests, func(a, b int) int { return t.Resident[b].Tokens() - t.Resident[a].Tokens() })
	docs := slices.DeleteFunc(t.documents(), func(i int) bool {
		name := t.Resident[i].Path
		return !t.isCentral(i) || offTopicTitle().MatchString(stemOf(name)) && !t.isGuide(i) || strings.Contains(name, ".github/") && !t.isGuide(i)
	})
	slices.SortStableFunc(docs, func(a, b int) int { return t.documentOrder(a) - t.documentOrder(b) })

	workflows := t.workflows()
	var all []Guide
	add := func(kind string, pace int, files []int) {
		g := Guide{Kind: kind, pace: pace}
		for _, i := range files {
			g.Paths = append(g.Paths, t.Resident[i].Path)
		}
		if g.Paths != nil {
			all = append(all, g)
		}
	}
	add("Entry points", 4, entries)
	add("Manifests", 2, manifests)
	add("Build, and main CI", 2, append(builds, workflows[:min(len(workflows), 1)]...))
	add("Source, most used and largest first", 4, central)
	add("Tests, largest first", 1, tests)
	add("Docs", 2, docs)
	return all
}

func (t *tree) documentOrder(i int) int {
	if t.isGuide(i) || structureName().MatchString(stemOf(t.Resident[i].Path)) {
		return 0
	}
	return 1
}
