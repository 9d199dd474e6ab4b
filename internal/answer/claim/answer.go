package claim

import (
	"resident/internal/answer/held"
	"resident/internal/base/lines"
	"resident/internal/format"
	"resident/internal/project/symbol"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
)

// A Tree is what claims are checked against. Nothing in it comes from a plan.
type Tree struct {
	*snapshot.Snapshot
	// Change is how the tree differs from a base, or nil.
	Change *change.Change
	// Held is what the agent has from earlier residencies, or nil.
	Held    *held.Context
	Caveats format.Caveats
	// Resolver returns the one resolver of the call.
	Resolver func() *symbol.Resolver
}

// An Answer is the claims of one residency, as they were read from its text, and the tree that they are about.
type Answer struct {
	Tree
	Coverage Coverage
	Claims   []Claim
	Shown    Shown
}

// Shown is the verbatim lines of a residency, by path and in order.
type Shown map[string][]lines.Range

func (s Shown) has(path string, line int) bool {
	ranges := s[path]
	i := lines.Search(ranges, line)
	return i < len(ranges) && ranges[i].Start <= line
}

// hidden counts the lines of a file that the agent has neither from this residency nor from an earlier one.
func (a *Answer) hidden(path string, numbers ...int) (n int) {
	var earlier held.File
	if a.Held != nil && len(numbers) > 0 && a.Find(path) != nil {
		earlier = a.Held.Of(a.Find(path))
	}
	for _, line := range numbers {
		if !a.Shown.has(path, line) && !earlier.Has(line, line) {
			n++
		}
	}
	return n
}

// file returns the resident or skipped file with a path, or nil.
func (a *Answer) file(path string) *snapshot.File {
	if f := a.Find(path); f != nil {
		return f.File
	}
	for _, f := range a.Skipped {
		if f.Path == path {
			return f
		}
	}
	return nil
}
