package imports

import (
	"path"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
	"resident/internal/base/wordset"
	"resident/internal/project/manifest"
	"resident/internal/snapshot"
)

var (
	pythonStatement = lazy.Regexp(`^\s*(?:from\s+([\pL\pN_.]+)\s+)?import\b\s*(\([^)]*\)|(?:[^\n;#\\]|\\\r?\n)+)`)
	pythonComment   = lazy.Regexp(`#.*`)
)

func readPython(f *snapshot.File) (h Header) {
	const longest = 20_000 // bytes of one statement, so that a bracket that never closes costs little
	for n := 1; n <= f.Lines.Count(); n++ {
		line, at := strings.TrimLeft(f.Lines.Line(n), " \t\uFEFF"), f.Lines.Offset(n+1)
		if at -= len(line); !strings.HasPrefix(line, "from ") && !strings.HasPrefix(line, "import ") {
			continue
		}
		m := pythonStatement().FindStringSubmatch(f.Text[at:min(len(f.Text), at+longest)])
		if m == nil {
			continue
		}
		s := Statement{Range: lines.Range{Start: n, End: n + strings.Count(m[0], "\n")}, Module: m[1]}
		for item := range strings.SplitSeq(pythonComment().ReplaceAllString(m[2], ""), ",") {
			if words := strings.Fields(strings.Trim(item, "()\\ \t\r\n")); len(words) > 0 && m[1] != "" {
				s.Names = append(s.Names, words[0])
			} else if len(words) > 0 {
				h.Statements = append(h.Statements, Statement{Range: s.Range, Module: words[0]})
			}
		}
		if n = s.End; m[1] != "" {
			h.Statements = append(h.Statements, s)
		}
	}
	return h
}

// pythonStandard lists the standard modules whose names projects also give to their own.
var pythonStandard = wordset.Of(`abc argparse ast asyncio base64 builtins calendar codecs collections concurrent contextlib
	copy csv dataclasses datetime decimal email enum functools glob hashlib html http importlib inspect io itertools json
	locale logging math multiprocessing numbers operator os pathlib pickle platform queue random re secrets select shutil
	signal socket sqlite3 ssl string struct subprocess sys tempfile threading time token tokenize traceback types typing
	unittest urllib uuid warnings weakref xml`)

// IsStandardPython reports whether a module is one of the better known of Python's own.
func IsStandardPython(module string) bool { return pythonStandard.Has(strings.Split(module, ".")[0]) }

// pythonAt returns the package, module or namespace package at a path without its extension.
func (r *Resolver) pythonAt(stem string) []string {
	for _, endings := range [][]string{{"/__init__.py"}, {".py"}, {"/__init__.pyi"}, {".pyi"}} {
		if found := r.existing(stem, endings...); found != nil {
			return found
		}
	}
	if slices.ContainsFunc(r.under(stem), func(f *snapshot.File) bool { return strings.HasPrefix(path.Ext(f.Path), ".py") }) {
		return []string{stem + "/"}
	}
	return nil
}

// Submodule returns the module of a name in a Python package.
func (r *Resolver) Submodule(pkg Target, name string) (t Target) {
	for _, p := range pkg.Paths {
		if strings.HasSuffix(p, "/") || stemOf(p) == "__init__" {
			t.Paths = append(t.Paths, r.pythonAt(path.Join(path.Dir(p), name))...)
		}
	}
	t.Sure = pkg.Sure && t.Paths != nil
	return t
}

func (r *Resolver) isPythonPackage(dir string) bool {
	return r.file(path.Join(dir, "__init__.py")) != nil
}

// pythonModule has no sys.path to go by, which is set when the program runs. It is
// sure only where the folders that are likely to be on it agree.
func (r *Resolver) pythonModule(from, name string) Target {
	rest := strings.TrimLeft(name, ".")
	below := strings.ReplaceAll(rest, ".", "/")
	if dots := len(name) - len(rest); dots > 0 {
		return sure(r.pythonAt(path.Join(path.Dir(from), strings.Repeat("../", dots-1), below)))
	}
	top, inner, _ := strings.Cut(below, "/")
	own := path.Dir(from) // the folder of a script, or the one above a package
	for own != "." && r.isPythonPackage(own) {
		own = path.Dir(own)
	}
	// Each of these is where the top-level package or module may be.
	all := remember(&r.pythonTops, top, func() (stems []string) {
		for _, root := range r.rootsOf(top) {
			if stem := path.Join(root, top); !r.isPythonPackage(root) && r.pythonAt(stem) != nil {
				stems = append(stems, stem)
			}
		}
		slices.Sort(stems)
		return stems
	})
	var likely []string
	for _, root := range r.pythonPath(from) {
		stem := path.Join(root, top)
		if _, exists := slices.BinarySearch(all, stem); exists && (root == own || !pythonStandard.Has(top)) {
			likely = append(likely, stem)
		}
	}
	found := r.declaredPython(name)
	isCertain := len(found) == 1 && likely == nil
	switch f := r.file(from); {
	case f != nil && len(all) > 1 && strings.Contains(f.Text, "sys.path"):
	case r.isPythonPackage(path.Join(own, top)) && strings.HasPrefix(from, path.Join(own, top)+"/"):
		all, isCertain = []string{path.Join(own, top)}, true // its own package is loaded already
	case len(likely) == 1 && found == nil && (len(all) == 1 || path.Dir(likely[0]) == own || r.isPythonProject(from, likely[0])):
		all, isCertain = likely, true
	case len(all) == 1 && found == nil:
		isCertain = r.isPythonPackage(all[0]) && !pythonStandard.Has(top)
	case found != nil:
		all = likely
	}
	for _, stem := range all {
		found = append(found, r.pythonAt(path.Join(stem, inner))...)
	}
	switch {
	case found != nil, all != nil:
		return Target{found, isCertain && found != nil}
	case pythonStandard.Has(top):
		return foreign
	case r.rootsOf(top) != nil: // a folder within a package may be put on the path
		return r.guessPython(below)
	case r.isPythonPackage("."), r.namesPythonProject(top): // the package's folder has another name
		return r.guessPython(path.Clean("./" + inner))
	}
	return foreign
}

// declaredPython returns the modules that manifests put in a folder of another name.
func (r *Resolver) declaredPython(name string) (found []string) {
	name = strings.ReplaceAll(name, ".", "/")
	for _, m := range r.Manifests().In(manifest.Python) {
		for pkg, folders := range m.Folders {
			if rest, ok := within(name, strings.ReplaceAll(pkg, ".", "/")); ok {
				found = append(found, r.pythonAt(path.Join(folders[0], rest))...)
			}
		}
	}
	return found
}

// pythonPath returns the folders above a file, and those where a project above it keeps its source.
func (r *Resolver) pythonPath(from string) (roots []string) {
	for _, dir := range Ancestors(path.Dir(from)) {
		roots = append(roots, dir, path.Join(dir, "src"))
	}
	for _, m := range r.Manifests().Above(from) {
		roots = append(roots, m.Folders[""]...)
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// isPythonProject reports whether a module belongs to the same project as a file.
func (r *Resolver) isPythonProject(from, stem string) bool {
	own, other := r.Manifests().Above(from).In(manifest.Python), r.Manifests().Above(stem).In(manifest.Python)
	return len(own) > 0 && len(other) > 0 && own[0] == other[0] && slices.Contains(
		append([]string{own[0].Dir, path.Join(own[0].Dir, "src")}, own[0].Folders[""]...), path.Dir(stem))
}

func (r *Resolver) namesPythonProject(top string) bool {
	return slices.ContainsFunc(r.Manifests().In(manifest.Python), func(m *manifest.Manifest) bool {
		return strings.EqualFold(strings.ReplaceAll(m.Name, "-", "_"), top)
	})
}

// guessPython returns every module whose path ends as a name does.
func (r *Resolver) guessPython(name string) (t Target) {
	if name == "." {
		return Target{Paths: r.existing("__init__.py", "")}
	}
	for _, root := range r.rootsOf(name) {
		t.Paths = append(t.Paths, r.pythonAt(path.Join(root, name))...)
	}
	return t
}
