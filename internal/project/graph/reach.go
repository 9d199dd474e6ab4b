package graph

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/snapshot"
	"resident/segment"
)

// The walk from some code out to its tests is bounded, since a hook runs it after every edit.
const (
	// mostSteps is how many nodes have their links looked up.
	mostSteps = 120
	// exactBytes is how much source the resolver may read. Later steps go by names and imports alone.
	exactBytes = 1 << 20
	// stepFactor is what a link keeps of its weight: a test that is further away is less likely to notice.
	stepFactor = 0.6
	// ownerFactor is the same for a member's class, whose users may reach the member through a framework.
	ownerFactor = 0.25
	// leastWeight ends a path.
	leastWeight = 0.002
)

// A step is a node that the walk has reached.
type step struct {
	Node
	weight float64
	// from is the step that it leads to, or nil for the code in question.
	from *step
	// isOwner says that it is only the class of that, and loose that such a step or a whole file is on its way.
	isOwner, loose bool
}

// A hit is a line of a test file that leads to the code.
type hit struct {
	line   int
	weight float64
	to     *step
	// shared says that the line runs for all of the file's tests, as a set-up does.
	shared bool
}

// isTraced reports whether links lead all the way to the code, and not only to its class or its file.
func (h hit) isTraced() bool { return !h.to.loose }

// why spells the way from the test to the code.
func (h hit) why() string {
	const longest = 4 // names
	var names []string
	for s := h.to; s != nil; s = s.from {
		switch {
		case s.from == nil:
			names = append(names, s.Name())
		case s.isOwner:
			names = append(names, s.Name()+", which has ")
		default:
			names = append(names, s.Name()+" -> ")
		}
	}
	if len(names) > longest {
		names = slices.Replace(names, longest-2, len(names)-1, "… -> ")
	}
	verb := "uses "
	if h.to.Route != nil {
		verb = "requests "
	}
	return verb + strings.Join(names, "")
}

// reach follows links out from some code, the likeliest first, and returns the lines of tests that it comes to.
func (g *Graph) reach(subjects []Subject) map[*snapshot.File][]hit {
	hits, best := map[*snapshot.File][]hit{}, map[Node]float64{}
	var queue []*step
	push := func(s *step) {
		if s.weight >= leastWeight && s.weight > best[s.Node] {
			best[s.Node], queue = s.weight, append(queue, s)
		}
	}
	for _, s := range subjects {
		for _, start := range g.starts(s) {
			push(start)
		}
	}
	unread := exactBytes
	for steps := min(mostSteps, g.mostSearches()); steps > 0; steps-- {
		if len(queue) == 0 || g.failed(nil) {
			break
		}
		s := slices.MaxFunc(queue, func(a, b *step) int { return cmp.Compare(a.weight, b.weight) })
		queue = slices.DeleteFunc(queue, func(other *step) bool { return other.Node == s.Node })
		size := 0
		for _, h := range g.holding(s.Definition.Name) {
			size += len(h.Text)
		}
		exact := size <= unread && slices.Contains(outlineOf(s.File), s.Definition)
		if exact {
			unread -= size
		}
		links, users := g.into(s.Node, exact), map[*snapshot.File]bool{}
		for _, l := range links {
			users[l.From.File] = true
		}
		// What many files use says less of each of them.
		share := s.weight / math.Sqrt(float64(max(1, len(users))))
		var f *snapshot.File
		var inTest bool
		var tests *suite
		for _, l := range links {
			if l.From.File != f { // a file's links mostly come together
				f, inTest, tests = l.From.File, isTest(l.From.File), nil
				if holdsTests(f) {
					tests = suiteOf(f)
				}
			}
			weight, inCase := share*l.chance, tests.caseAt(l.Line) >= 0
			if weight > 0 && (inCase || inTest) {
				d := l.From.Definition
				shared := d.Kind != segment.Function || strings.HasPrefix(strings.ToLower(d.Name), "set")
				hits[f] = append(hits[f], hit{l.Line, weight, s, shared})
			}
			if !inCase && (!inTest || l.From.Definition.Name != "") {
				push(&step{l.From, weight * stepFactor, s, false, s.loose})
			}
		}
		if owner, ok := g.owner(s.Node); ok {
			push(&step{owner, s.weight * ownerFactor, s, true, true})
		}
	}
	for f, all := range hits {
		if slices.ContainsFunc(all, hit.isTraced) {
			hits[f] = slices.DeleteFunc(all, func(h hit) bool { return !h.isTraced() })
		}
	}
	return hits
}

// starts returns the first steps for a subject.
func (g *Graph) starts(s Subject) (steps []*step) {
	f := g.byPath[s.Path]
	if f == nil { // it was deleted, and only the names of its definitions are left
		f = &snapshot.File{Path: s.Path}
	}
	definitions := s.Definitions
	if definitions == nil && s.Lines == nil && f.Skip == "" {
		definitions = outlineOf(f)
	}
	file := &step{Node: Node{File: f}, weight: ownerFactor, loose: true}
	for _, d := range definitions {
		steps = append(steps, &step{Node: Node{File: f, Definition: d}, weight: 1})
	}
	for _, r := range g.allRoutes() { // a handler that is written in place is no definition
		isChanged := func(at lines.Range) bool { return at.Start <= r.End && r.Start <= max(at.Start, at.End) }
		if r.file == f && (s.Lines == nil && s.Definitions == nil || slices.ContainsFunc(s.Lines, isChanged)) {
			steps = append(steps, &step{Node: r.node(), weight: 1})
		}
	}
	if steps == nil {
		file.weight, file.loose = 1, false
	}
	return append(steps, file)
}

// holdsTests reports whether a file may have tests. Rust has them beside the code.
func holdsTests(f *snapshot.File) bool {
	return isTest(f) || strings.HasSuffix(f.Path, ".rs") && strings.Contains(f.Text, "test]")
}
