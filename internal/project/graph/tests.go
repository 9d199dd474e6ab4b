package graph

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"resident/internal/base/lines"
	"resident/internal/base/prose"
	"resident/internal/project/runner"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
	"resident/segment"
)

// A Subject is code whose tests are wanted.
type Subject struct {
	Path string
	// Definitions are those of the file that matter. Without any, all of it does.
	Definitions []segment.Definition
	// Lines are those that were changed, if any were, and Text has them as they were and are.
	Lines []lines.Range
	Text  string
}

// Subject returns the node as code whose tests are wanted.
func (n Node) Subject() Subject {
	switch {
	case n.Route != nil:
		return Subject{Path: n.File.Path, Lines: []lines.Range{n.Route.Range}}
	case n.Definition.Name != "":
		return Subject{Path: n.File.Path, Definitions: []segment.Definition{n.Definition}}
	}
	return Subject{Path: n.File.Path}
}

// Changed returns what a change touched.
func Changed(c *change.Change) (subjects []Subject) {
	for _, f := range c.Files {
		s := Subject{Path: f.Path}
		for _, t := range f.Definitions {
			s.Definitions = append(s.Definitions, t.Definition)
		}
		var text strings.Builder
		for _, h := range f.Hunks {
			s.Lines = append(s.Lines, f.InTree(h))
			text.WriteString(f.OldText(h) + "\n")
			if change.Length(h.Now) > 0 {
				text.WriteString(f.Now.Lines.Slice(h.Now.Start, h.Now.End))
			}
		}
		s.Text = text.String()
		subjects = append(subjects, s)
	}
	return subjects
}

// A Test is one to run, or a whole file of them.
type Test struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	// End is the last line of the test that starts on Line.
	End int `json:"-"`
	// Name stands on Line. Where Command runs the whole file, it is that of the likeliest test there.
	Name string `json:"name"`
	Why  string `json:"why"`
	// Command is one line for a POSIX shell at the root.
	Command string `json:"command"`
}

// Tests are those that are likeliest to notice a change, best first.
type Tests struct {
	List []Test
	// More counts the other files of tests that have some link to the code.
	More int
}

// Summary says what the list is not, and goes with every one. It holds no text from the tree.
func (t Tests) Summary() string {
	const caveat = " may reach this code in ways that were not followed."
	switch {
	case t.List == nil:
		return "No test was found by calls, routes, names or history, but some" + caveat
	case t.More > 0:
		return "The tests are a place to start: others" + caveat +
			" Weaker links lead to " + prose.Count(t.More, "more file") + "."
	}
	return "The tests are a place to start: others" + caveat
}

const (
	// ListedFiles is how many files of tests are named unasked. Few readers run more before the whole suite.
	ListedFiles = 6
	// listedCases is how many tests of one file are named apart. With more, the whole file is the shorter command.
	listedCases = 2
)

// Tests returns the tests of [ListedFiles] files that reach some code. It fails only when ctx is done.
func (g *Graph) Tests(ctx context.Context, subjects []Subject) (Tests, error) {
	return g.TestsOf(ctx, subjects, ListedFiles)
}

// TestsOf is [Graph.Tests] for any number of files.
func (g *Graph) TestsOf(ctx context.Context, subjects []Subject, files int) (Tests, error) {
	g.ctx = ctx
	var tests Tests
	for _, c := range ranked(g.weigh(subjects)) {
		// A command is one line, so it cannot spell a path with a line break.
		if strings.ContainsFunc(c.Path, unicode.IsControl) {
			continue
		}
		if files > 0 {
			listed := g.list(c)
			tests.List, files = append(tests.List, listed...), files-min(1, len(listed))
		} else if runner.IsNamedAsTest(c.Path) {
			tests.More++
		}
	}
	return tests, g.err
}

// A suite is the tests of a file.
type suite struct {
	cases []runner.Case
	// around has, for each line, one more than the index of the innermost test around it.
	around []int32
}

func suiteOf(f *snapshot.File) *suite {
	return snapshot.Fact(f, "suite", func() *suite {
		s := &suite{runner.Cases(f.Path, f.Lines, outlineOf(f)), make([]int32, f.Lines.Count()+1)}
		for i, c := range s.cases {
			for line := c.Start; line <= min(c.End, f.Lines.Count()); line++ {
				s.around[line] = int32(i + 1)
			}
		}
		return s
	})
}

// CasesOf returns the tests of a file, which must not be changed.
func CasesOf(f *snapshot.File) []runner.Case { return suiteOf(f).cases }

// caseAt returns the index of the innermost test around a line, or -1. The suite may be nil.
func (s *suite) caseAt(line int) int {
	if s == nil {
		return -1
	}
	return int(s.around[line]) - 1
}

// list returns the entries for a file: those of its tests that reach the code if they are few, or else one for all.
func (g *Graph) list(c *candidate) (tests []Test) {
	all := suiteOf(c.File)
	cases := all.cases
	entry := func(i int, why string) Test {
		return Test{Path: c.Path, Line: cases[i].Line, End: cases[i].End, Name: strings.Clone(cases[i].Name),
			Why: strings.Clone(strings.Join(strings.Fields(why), " "))}
	}
	slices.SortStableFunc(c.hits, func(a, b hit) int { return cmp.Compare(b.weight, a.weight) })
	whole := c.changed || !c.isTraced() // its tests may reach the code unseen
	var reached []int
	isReached := make([]bool, len(cases))
	for _, h := range c.hits {
		switch i := all.caseAt(h.line); {
		case h.weight < c.hits[0].weight*leastChance || i >= 0 && isReached[i]:
		case i < 0:
			whole = whole || h.shared
		default:
			isReached[i], reached, tests = true, append(reached, i), append(tests, entry(i, h.why()))
		}
	}
	switch {
	case cases == nil:
		return nil
	case tests == nil:
		tests = []Test{entry(0, c.why())}
	case !c.isTraced() || c.changed:
		tests[0] = entry(reached[0], c.why())
	case !whole && len(tests) <= listedCases:
		for n, i := range reached {
			tests[n].Command = g.folders.One(c.File, cases[i])
		}
		return tests
	case len(tests) > 1:
		tests[0].Why += "; so may " + prose.Count(len(tests)-1, "other test") + " here"
	}
	tests[0].Command = g.folders.All(c.File, cases)
	return tests[:1]
}
