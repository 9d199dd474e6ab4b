package snapshot

import (
	"errors"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// MaxGlobs bounds the globs of a call, since each is tried on every path.
const MaxGlobs = 200

// A Filter picks files by glob. The zero Filter picks all.
//
// A glob is relative to the root or to the folder asked for. One without a
// slash matches at any depth, and one that matches a folder matches all in it.
// One that matches nothing in a tree is read again as it may have been meant:
// in another spelling, as a list with commas, or after a "!" as an exclude.
type Filter struct {
	folder                     string
	typedInclude, typedExclude []string
	relative                   func(string) (string, bool)

	include, exclude []glob
	// narrows is set if only what an include matches is picked.
	narrows   bool
	unmatched []string
}

// ErrBadGlob is NewFilter's error.
var ErrBadGlob = errors.New("a glob has an unclosed [ or {")

// NewFilter checks the globs, and drops blank ones. Until the filter meets a
// tree's paths, each glob stands for all its readings.
func NewFilter(folder string, include, exclude []string) (Filter, error) {
	f := Filter{
		folder:       norm.NFC.String(folder),
		typedInclude: slices.DeleteFunc(slices.Clone(include), isBlank),
		typedExclude: slices.DeleteFunc(slices.Clone(exclude), isBlank),
	}
	for _, text := range slices.Concat(f.typedInclude, f.typedExclude) {
		if readings(text, nil) == nil {
			return Filter{}, ErrBadGlob
		}
	}
	return f.In(nil), nil
}

// In returns the filter for a source on disk, in which a glob may be absolute.
func (f Filter) In(source Source) Filter {
	if root, ok := source.(interface{ Relative(string) (string, bool) }); ok {
		f.relative = root.Relative
	}
	f.include, f.exclude, f.narrows = f.allReadings(f.typedInclude), f.allReadings(f.typedExclude), len(f.typedInclude) > 0
	return f
}

func (f Filter) allReadings(typed []string) []glob {
	var globs []glob
	for _, text := range typed {
		for _, piece := range slices.Compact(append([]string{text}, SplitGlobs(text)...)) {
			for _, g := range readings(piece, f.relative) {
				globs = append(globs, g, glob{escape(brackets(), g.pattern), g.anchored}, glob{escape(bracketsAndBraces(), g.pattern), g.anchored})
			}
		}
	}
	return slices.Compact(globs)
}

// on returns the filter with each glob in the first reading that matches one of a tree's paths.
func (f Filter) on(paths []string) Filter {
	f.include, f.exclude, f.narrows, f.unmatched = nil, nil, false, nil
	spare := MaxGlobs - len(f.typedInclude) - len(f.typedExclude)
	for i, text := range slices.Concat(f.typedInclude, f.typedExclude) {
		pieces := SplitGlobs(text)
		if _, ok := f.first(text, paths); ok || len(pieces) == 0 || len(pieces)-1 > spare {
			pieces = []string{text}
		}
		spare -= len(pieces) - 1
		for _, piece := range pieces {
			f.add(piece, i < len(f.typedInclude), paths)
		}
	}
	return f
}

func (f *Filter) add(text string, isInclude bool, paths []string) {
	g, ok := f.first(text, paths)
	if rest, negated := strings.CutPrefix(text, "!"); negated && isInclude && !ok {
		isInclude = false
		g, ok = f.first(rest, paths)
	}
	if !ok {
		f.unmatched = append(f.unmatched, text)
	}
	if isInclude {
		f.include, f.narrows = append(f.include, g), true
	} else {
		f.exclude = append(f.exclude, g)
	}
}

// first returns the first reading that matches a path, or else the last.
func (f Filter) first(text string, paths []string) (g glob, ok bool) {
	for _, g = range readings(text, f.relative) {
		if g = g.literal(f.folder, paths); g.matchesAny(f.folder, paths) {
			return g, true
		}
	}
	return g, false
}

// Admits reports whether the filter picks a file.
func (f Filter) Admits(file string) bool {
	return (!f.narrows || f.matches(f.include, file)) && !f.matches(f.exclude, file)
}

// mayAdmitIn reports whether the filter could pick a file in a folder that was not listed.
func (f Filter) mayAdmitIn(dir string) bool {
	included := !f.narrows || slices.ContainsFunc(f.include, func(g glob) bool { return g.mayMatchIn(f.folder, dir) })
	return included && !f.matches(f.exclude, dir)
}

func (f Filter) matches(globs []glob, file string) bool {
	return slices.ContainsFunc(globs, func(g glob) bool { return g.nearest(f.folder, file) != "" })
}

// names reports whether the folder asked for, or an include, is the file's very path.
func (f Filter) names(file string) bool {
	file = norm.NFC.String(file)
	return file == f.folder || slices.ContainsFunc(f.include, func(g glob) bool {
		name := strings.ReplaceAll(g.pattern, `\`, "")
		return g.pattern == file || name == file || name == within(f.folder, file) || name == path.Base(file)
	})
}

// namedFolder returns the innermost folder of a file that was asked for by name, or "".
func (f Filter) namedFolder(file string) string {
	named := glob{f.folder, true}.nearest(".", path.Dir(file))
	for _, g := range f.include {
		if dir := g.stem().nearest(f.folder, path.Dir(file)); len(dir) > len(named) {
			named = dir
		}
	}
	return named
}
