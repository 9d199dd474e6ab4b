package leftover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
	"resident/internal/base/search"
	"resident/internal/parse/filetype"
	"resident/internal/project/imports"
	"resident/internal/project/symbol"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
)

var (
	words = lazy.Regexp(`[\pL_][\pL\pN_]*`)
	// overriding marks a method that a base outside the tree has too.
	overriding = lazy.Regexp(`\b([oO]verride|super|parent::|base\.)`)
	// Other files import through these the names that they import.
	reexporting = lazy.Regexp(`(^|/)(__init__\.pyi?|index\.\w+|mod\.rs|lib\.rs)$`)
	// A key is a whole string, as the name of a setting, a variable of the environment or a flag is.
	quotedKey = lazy.Regexp("[\"'`]-{0,2}([A-Za-z_][\\w.-]*)[\"'`=]")
	configKey = lazy.Regexp(`(?m)^\s*(?:export |- )?"?([A-Za-z_][\w.-]*)"?\s*[:=]`)
)

// holding returns the lines of some files that hold a word, as text.
func (k *check) holding(files []*snapshot.File, word string) (all []symbol.Line) {
	if k.ctx.Err() != nil {
		return nil
	}
	for _, h := range snapshot.Holders(files, search.Word(word)) {
		for _, n := range h.Numbers {
			all = append(all, symbol.Line{File: h.File, Number: n})
		}
	}
	slices.SortStableFunc(all, func(a, b symbol.Line) int { return strings.Compare(a.File.Path, b.File.Path) })
	return all
}

// mention judges a line that holds a name as text. What records the past stays true.
func mention(_ symbol.Line, l Line) verdict {
	if l.File.Skip != "" || filetype.RoleOf(l.File.Path) == filetype.History ||
		filetype.LayerOf(l.File.Path) == filetype.Migration {
		return fine
	}
	return possible
}

// checkPath finds the imports of a file that was deleted or renamed, and the lines that spell its name.
func (k *check) checkPath(f *change.File) {
	if f.Status != change.Deleted && f.Status != change.Renamed {
		return
	}
	gone := f.OldPath()
	name := path.Base(gone)
	stem, _, _ := strings.Cut(name, ".")
	if reexporting().MatchString(gone) {
		name, stem = path.Base(path.Dir(gone))+"/"+name, path.Base(path.Dir(gone))
	}
	if stem = cmp.Or(stem, name); !k.mayCheck(stem) {
		return
	}
	isNamesake := func(other *snapshot.File) bool { return strings.HasSuffix("/"+other.Path, "/"+name) }
	hasNamesake := slices.ContainsFunc(k.now.files, isNamesake)
	before, after := imports.NewResolver(k.was.files), imports.NewResolver(k.now.files)
	k.report(Finding{Symbol: symbol.Symbol{Name: name, Path: gone}, Cause: FileGone}, k.holding(k.was.files, stem),
		func(was symbol.Line, now Line) verdict {
			for _, s := range imports.Read(was.File).Statements {
				if s.Start > was.Number || s.End < was.Number {
					continue
				}
				from, to := before.Resolve(was.File.Path, s.Module), after.Resolve(now.File.Path, s.Module)
				if slices.Contains(from.Paths, gone) && to.Paths == nil {
					return sureIf(from.Sure)
				}
			}
			if hasNamesake || search.Word(name).Index(was.File.Lines.Line(was.Number)) < 0 {
				return fine
			}
			return mention(was, now)
		})
}

func sureIf(is bool) verdict {
	if is {
		return sure
	}
	return possible
}

// checkRemovals finds the uses of the definitions, imports and keys that a file no longer has.
func (k *check) checkRemovals(f *change.File) {
	role := filetype.RoleOf(f.Path)
	if _, removed := f.Counts(); f.Was.File == nil || removed == 0 && f.From == "" || role.IsProse() {
		return
	}
	if f.Now.File != nil && role != filetype.Test {
		k.checkKeys(f)
	}
	// A file that is renamed within its folder keeps its package, and checkPath follows its imports.
	seen := map[string]bool{}
	for _, d := range k.declarations(k.now, f.Path) {
		seen[d.Qualified()] = path.Dir(f.OldPath()) == path.Dir(f.Path)
	}
	all := k.declarations(k.was, f.OldPath())
	for _, t := range f.Definitions {
		if t.Touch == change.Removed {
			all = append(all, symbol.Declaration{Symbol: symbol.Of(f.OldPath(), t.Definition)})
		}
	}
	gone := map[string]bool{}
	for _, d := range all {
		_, isKept := f.NewLine(d.Line)
		if seen[d.Qualified()] || isKept && f.From == "" || d.IsImport && f.Now.File == nil {
			continue
		}
		seen[d.Qualified()], gone[d.Name] = true, true
		// The members of a type are used through the type, whose lines are all found.
		switch {
		case gone[d.Parent[strings.LastIndex(d.Parent, ".")+1:]] || !k.mayCheck(d.Name):
		case d.IsImport:
			k.checkImport(f, d.Symbol)
		default:
			k.checkDefinition(f, d.Symbol)
		}
	}
}

// binding returns that of a name on a line. Where the line uses an alias of it, that is the worst on the line.
func (k *check) binding(s side, l Line, name string) symbol.Binding {
	references := k.references(s, l)
	named := slices.DeleteFunc(slices.Clone(references), func(r symbol.Reference) bool { return r.Name != name })
	if len(named) > 0 {
		return slices.MaxFunc(named, func(a, b symbol.Reference) int { return int(a.Binding) - int(b.Binding) }).Binding
	}
	if slices.ContainsFunc(references, func(r symbol.Reference) bool { return r.Binding == symbol.Missing }) {
		return symbol.Missing
	}
	return symbol.Unknown
}

func (k *check) checkDefinition(f *change.File, s symbol.Symbol) {
	finding := Finding{Symbol: s}
	if k.defined[s.Name] || f.From != "" && f.Now.File.Matches(search.Word(s.Name)) != nil {
		finding.Cause = Moved
	}
	body := lines.Range{Start: s.Line, End: s.Line}
	if d := symbol.Within(f.Was.Definitions, s.Line); d != nil && d.Name == s.Name {
		body = lines.Range{Start: d.Start, End: d.End}
	}
	// The resolver cannot see into a library, nor follow every way of declaring a name.
	isInherited := s.Parent != "" && (overriding().MatchString(f.Was.Text(body)) || strings.HasPrefix(s.Name, "__"))
	mayRemain := finding.Cause == Moved || k.written[s.Name] || isInherited
	all := k.lines(k.was, s)
	isUnique := change.IsCompound(s.Name) && !slices.ContainsFunc(all, func(l symbol.Line) bool {
		return l.Relation == symbol.Other
	})
	k.report(finding, all, func(was symbol.Line, now Line) verdict {
		switch {
		case was.Relation == symbol.Text && !mayRemain && (was.Qualified || isUnique):
			return mention(was, now)
		case !mayRefer(was, s):
			return fine
		case was.Relation == symbol.Definition: // an override, which may now be dead
			return possibleIf(!mayRemain && s.Parent != "")
		}
		switch binding := k.binding(k.now, now, s.Name); {
		case binding == symbol.Bound, binding == symbol.Foreign && k.importsAnew(now):
			return fine
		case was.Relation == symbol.Possible:
			// The plain words of a whole file would match all over the tree, and its imports are followed anyway.
			isTelling := change.IsCompound(s.Name) || f.Status == change.Modified
			return possibleIf(isTelling && (finding.Cause != Moved && !isInherited || binding >= symbol.Lacking))
		default:
			return sureIf(!mayRemain || binding == symbol.Missing || binding == symbol.Undeclared ||
				binding == symbol.Foreign)
		}
	})
}

// mayRefer is like [symbol.Line.Shown], less the doubts that are nearly always idle: in a record of the past,
// about a test's definition in another file, and a plain word in a language that has nothing to do
// with the definition's.
func mayRefer(l symbol.Line, s symbol.Symbol) bool {
	switch {
	case l.Relation != symbol.Possible:
		return l.Relation > symbol.Possible
	case filetype.RoleOf(s.Path) == filetype.Test && l.File.Path != s.Path, mention(l, Line{File: l.File}) == fine:
		return false
	}
	return change.IsCompound(s.Name) || familyOf(l.File.Path) == familyOf(s.Path) ||
		filetype.LayerOf(l.File.Path) == filetype.Template
}

func possibleIf(is bool) verdict {
	if is {
		return possible
	}
	return fine
}

// importsAnew reports whether the change gave a line's file other imports, by which a name may now be a library's.
func (k *check) importsAnew(l Line) bool {
	f, header := k.byNewPath[l.File.Path], imports.Read(l.File)
	return f != nil && !header.Holds(l.Number) &&
		slices.ContainsFunc(header.Statements, func(s imports.Statement) bool {
			return f.Touches(s.Range)
		})
}

func (k *check) checkImport(f *change.File, s symbol.Symbol) {
	files := []*snapshot.File{f.Was.File}
	if reexporting().MatchString(f.Path) {
		files = k.was.files
	}
	k.report(Finding{Symbol: s, Cause: Unimported}, k.holding(files, s.Name), func(was symbol.Line, now Line) verdict {
		after := k.binding(k.now, now, s.Name)
		if after != symbol.Missing && (after != symbol.Undeclared || now.File != f.Now.File) {
			return fine
		}
		// In JavaScript a library's name may be a global too, as React and describe are.
		before, language := k.binding(k.was, Line{was.File, was.Number}, s.Name), filetype.ByPath(f.Path).Name
		if before == after {
			return fine
		}
		return sureIf(after == symbol.Missing || language == "go" || language == "python" || language == "java" ||
			before == symbol.Bound)
	})
}

// checkKeys follows the keys that a file no longer has: a configuration's or a locale's into
// the code, and those that code no longer reads into the configuration and the docs.
func (k *check) checkKeys(f *change.File) {
	isConfig := func(path string) bool {
		return filetype.RoleOf(path) == filetype.Config || filetype.LayerOf(path) == filetype.SourceLocale
	}
	keys, seen := quotedKey(), map[string]bool{}
	if isConfig(f.Path) {
		keys = configKey()
	}
	for _, h := range f.Hunks {
		for _, m := range keys.FindAllStringSubmatch(f.Was.Text(h.Was), -1) {
			key := m[1]
			if seen[key] || !change.IsCompound(key) || f.Now.File.Matches(search.Word(key)) != nil || k.written[key] {
				continue
			}
			if seen[key] = true; !k.maySearch() {
				continue
			}
			all := slices.DeleteFunc(k.holding(k.was.files, key), func(l symbol.Line) bool {
				_, isKept := k.kept(Line{l.File, l.Number})
				return !isKept || keys == configKey() && isConfig(l.File.Path) // where it is another key
			})
			isRead := func(l symbol.Line) bool {
				return !isConfig(l.File.Path) && filetype.RoleOf(l.File.Path) != filetype.Docs
			}
			if keys == configKey() || !slices.ContainsFunc(all, isRead) {
				k.report(Finding{Symbol: symbol.Symbol{Name: key, Path: f.Path}}, all, mention)
			}
		}
	}
}
