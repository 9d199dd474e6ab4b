// Package leftover finds what a change left undone: uses that it did not carry along, names that it
// uses and nothing defines, and definitions that nothing uses any more.
//
// It resolves names twice, in the tree as it was and as it is. A line is sure only if it referred to
// a definition before and cannot work now. Whatever the resolver cannot follow is possible.
package leftover

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"resident/internal/parse/filetype"
	"resident/internal/project/symbol"
	"resident/internal/project/symbol/syntax"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
)

// These bound the work for a sweeping change. What they leave out is counted.
const (
	// mostSearches each take a pass over the tree, and mostNames one of the resolver over the files that hold them.
	mostSearches = 2000
	mostNames    = 100
	// mostSearched counts the files of all passes, so a tree of over 10,000 gets fewer.
	mostSearched = 20_000_000
	// mostLines are added lines, whose every name is resolved.
	mostLines = 3000
)

// A Line is one of the tree's.
type Line struct {
	File   *snapshot.File
	Number int
}

// A Cause is why the uses of a name may not work.
type Cause uint8

// The causes.
const (
	Removed      Cause = iota
	Moved              // to another file or type
	NewSignature       // of a function or constructor
	Unimported         // its import was removed
	FileGone           // a file was deleted or renamed
	Undefined          // the change takes it from a module or type that lacks it
)

// A Finding is a name, and its lines that may need an edit, in order of path and number.
type Finding struct {
	// Symbol has the name, and where it is or was. For an undefined name, Parent is what lacks it.
	symbol.Symbol
	Cause          Cause
	Sure, Possible []Line
}

// A Report is what a change left undone.
type Report struct {
	// Findings each have a line. Those with a sure one come first.
	Findings []Finding
	// Unused are the definitions whose last use the change removed.
	Unused []Line
	// Unresolved are the languages of changed code in which names are only matched by their spelling.
	Unresolved []string
	// UncheckedNames and UncheckedLines count the changed definitions and the added lines past the limits.
	UncheckedNames, UncheckedLines int
}

// Counts returns how many lines are sure, and how many possible. A line may be in several findings.
func (r *Report) Counts() (sure, possible int) {
	lines := [2]map[Line]bool{{}, {}}
	for _, f := range r.Findings {
		for i, all := range [][]Line{f.Sure, f.Possible} {
			for _, l := range all {
				lines[i][l] = true
			}
		}
	}
	return len(lines[0]), len(lines[1])
}

// A check compares the trees on the two sides of a change. After an error its lookups find nothing.
type check struct {
	*change.Change
	Report
	ctx context.Context
	err error

	was, now side
	// tree is the side that is on disk: now, unless the change is a diff that is not applied.
	tree *side
	// byOldPath and byNewPath have the changed files whose two texts are known.
	byOldPath, byNewPath map[string]*change.File
	// written has the words of the added lines, and defined the names of the added definitions.
	written, defined map[string]bool
	// These count towards the limits.
	searches, names int
}

// A side is the tree before or after the change.
type side struct {
	files []*snapshot.File
	// resolver is made when it is first asked for, which most edits never do of the old tree.
	resolver func() *symbol.Resolver
}

// Find checks a change to a snapshot. The resolver is that of the snapshot's files. It fails only when ctx is done.
func Find(ctx context.Context, s *snapshot.Snapshot, c *change.Change, resolver *symbol.Resolver) (*Report, error) {
	k := newCheck(ctx, s, c, resolver)
	for _, f := range c.Files {
		if t := filetype.ByPath(f.Path); t.Kind == filetype.Code && familyOf(f.Path) == syntax.Unresolved {
			k.Unresolved = slices.Compact(slices.Sorted(slices.Values(append(k.Unresolved, t.Name))))
		}
		k.checkPath(f)
		k.checkSignatures(f)
		k.checkRemovals(f)
	}
	if k.tree == &k.now {
		k.findUndefined()
		k.findUnused()
	}
	slices.SortStableFunc(k.Findings, func(a, b Finding) int {
		if (a.Sure == nil) != (b.Sure == nil) {
			return len(b.Sure) - len(a.Sure)
		}
		return cmp.Or(len(a.Sure)-len(b.Sure), len(a.Possible)-len(b.Possible))
	})
	return &k.Report, cmp.Or(k.err, ctx.Err())
}

func newCheck(ctx context.Context, s *snapshot.Snapshot, c *change.Change, resolver *symbol.Resolver) *check {
	k := &check{Change: c, ctx: ctx, written: map[string]bool{}, defined: map[string]bool{}}
	k.byOldPath, k.byNewPath = map[string]*change.File{}, map[string]*change.File{}
	for _, f := range c.Files {
		if f.Was.File == nil && f.Now.File == nil {
			continue
		}
		if k.byOldPath[f.OldPath()], k.byNewPath[f.Path] = f, f; f.Was.File != nil {
			k.was.files = append(k.was.files, f.Was.File)
		}
		if f.Now.File != nil {
			k.now.files = append(k.now.files, f.Now.File)
		}
		for _, t := range f.Definitions {
			k.defined[t.Name] = k.defined[t.Name] || t.Touch == change.Introduced
		}
		for _, h := range f.Hunks {
			for _, word := range words().FindAllString(f.Now.Text(h.Now), -1) {
				k.written[word] = true
			}
		}
	}
	for _, f := range s.Files() {
		if k.byOldPath[f.Path] == nil && k.byNewPath[f.Path] == nil {
			k.was.files, k.now.files = append(k.was.files, f), append(k.now.files, f)
		}
	}
	k.was.resolver = sync.OnceValue(func() *symbol.Resolver { return symbol.NewResolver(k.was.files) })
	k.now.resolver, k.tree = func() *symbol.Resolver { return resolver }, &k.now
	if slices.ContainsFunc(c.Files, func(f *change.File) bool { return f.Pending }) {
		k.now.resolver = sync.OnceValue(func() *symbol.Resolver { return symbol.NewResolver(k.now.files) })
		k.tree = &k.was
	}
	return k
}

// keep returns a lookup's result, and remembers its error.
func keep[T any](k *check, lookUp func() (T, error)) (result T) {
	if k.err = cmp.Or(k.err, k.ctx.Err()); k.err == nil {
		result, k.err = lookUp()
	}
	return result
}

func (k *check) lines(s side, of symbol.Symbol) []symbol.Line {
	if result := keep(k, func() (*symbol.Result, error) { return s.resolver().Lines(k.ctx, of) }); result != nil {
		return result.Lines
	}
	return nil
}

func (k *check) references(s side, l Line) []symbol.Reference {
	return keep(k, func() ([]symbol.Reference, error) { return s.resolver().References(k.ctx, l.File.Path, l.Number) })
}

func (k *check) declarations(s side, path string) []symbol.Declaration {
	return keep(k, func() ([]symbol.Declaration, error) { return s.resolver().Declarations(k.ctx, path) })
}

// maySearch counts a search against its limit.
func (k *check) maySearch() bool {
	most := min(mostSearches, mostSearched/max(1, len(k.now.files)))
	if k.searches++; k.searches > most {
		k.UncheckedNames++
	}
	return k.searches <= most
}

// mayCheck reports whether the tree holds a name, and the limits leave room to resolve it.
func (k *check) mayCheck(name string) bool {
	if !k.maySearch() || k.holding(k.now.files, name) == nil {
		return false
	}
	if k.names++; k.names > mostNames {
		k.UncheckedNames++
	}
	return k.names <= mostNames
}

func familyOf(path string) syntax.Family { return syntax.LanguageOf(filetype.ByPath(path).Name).Family }

// kept returns where an old line is after the change, unless the change removed or edited it.
func (k *check) kept(old Line) (Line, bool) {
	f := k.byOldPath[old.File.Path]
	if f == nil {
		return old, true
	}
	n, ok := f.NewLine(old.Number)
	return Line{f.Now.File, n}, ok && f.Now.File != nil
}

// A verdict is what becomes of a line.
type verdict uint8

const (
	fine verdict = iota
	possible
	sure
)

// report judges those of some old lines that the change kept, and records the ones that are not fine.
func (k *check) report(f Finding, old []symbol.Line, judge func(was symbol.Line, now Line) verdict) {
	for _, was := range old {
		line, ok := k.kept(Line{was.File, was.Number})
		if !ok {
			continue
		}
		v := judge(was, line)
		if changed := k.byOldPath[was.File.Path]; changed != nil && changed.Pending {
			line = Line{was.File, was.Number}
		}
		switch {
		case v == sure && line.File.Skip == "": // what is generated or vendored is not the author's to edit
			f.Sure = append(f.Sure, line)
		case v != fine:
			f.Possible = append(f.Possible, line)
		}
	}
	// Definitions of one name leave the same lines in doubt.
	isSaid := func(other Finding) bool { return other.Name == f.Name && slices.Equal(other.Possible, f.Possible) }
	if f.Sure != nil || f.Possible != nil && !slices.ContainsFunc(k.Findings, isSaid) {
		k.Findings = append(k.Findings, f)
	}
}
