package graph

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/parallel"
	"resident/internal/base/word"
	"resident/internal/base/wordset"
	"resident/internal/project/symbol"
	"resident/internal/snapshot"
	"resident/segment"
)

// The bounds on call paths. A request passes some five layers, and the client has a few more.
const (
	mostCallerDepth, mostCalleeDepth = 8, 4
	// mostClientDepth is how far they go past a request. Beyond its button, a client's callers are its whole interface.
	mostClientDepth = 2
	// mostWidth is how many of one node's neighbours are followed, and mostNodes how many in all.
	mostWidth, mostNodes = 25, 150
	// mostCallerBytes is how much source may be resolved for the callers of callers, which takes some seconds.
	mostCallerBytes = 24 << 20
)

// PathsCaveat goes with every call path, and NoCallers with one that has only minor steps.
const (
	PathsCaveat = "Imports are not listed. Not followed: names and URLs put together at run time, events and queues."
	NoCallers   = "No likely caller was found outside tests."
)

// A Step is a link on a call path.
type Step struct {
	Link
	// Depth is 1 for the links of the node that the paths start from.
	Depth int
	// Minor says that it is in a test or is unlikely, so that it is not followed.
	Minor bool
	// Cut is "depth" if it is too far out to be followed, or "width" if there are too many others or too much source.
	Cut string
}

// Callers returns the links into a node, the links into those in turn, and so on. Each step
// comes after the one that it leads to, as in an outline. It fails only when ctx is done.
func (g *Graph) Callers(ctx context.Context, n Node) ([]Step, error) {
	g.ctx = ctx
	return g.walk(n, mostCallerDepth, g.callers, func(l Link) Node { return l.From }, g.within(g.mostSearches(), mostCallerBytes))
}

// within returns a test that admits up to so many nodes, and one only if the files that hold its name,
// together with those of the nodes that it admitted before, come to at most so many bytes.
func (g *Graph) within(nodes, bytes int) func(Node) bool {
	counted := map[*snapshot.File]bool{}
	return func(n Node) bool {
		if nodes--; nodes < 0 {
			return false
		}
		holders, size := g.holding(n.Definition.Name), 0
		for _, h := range holders {
			if !counted[h.File] {
				size += len(h.Text)
			}
		}
		if size > bytes {
			return false
		}
		for _, h := range holders {
			counted[h.File] = true
		}
		bytes -= size
		return true
	}
}

// Callees is [Graph.Callers] in the other direction: from a route or a definition to what it calls.
func (g *Graph) Callees(ctx context.Context, n Node) ([]Step, error) {
	g.ctx = ctx
	return g.walk(n, mostCalleeDepth, g.callees, func(l Link) Node { return l.To }, func(Node) bool { return true })
}

// walk goes breadth first, so that a node is followed where it is nearest to the start.
func (g *Graph) walk(
	start Node, mostDepth int, links func(Node) []Link, far func(Link) Node, admits func(Node) bool,
) ([]Step, error) {
	type branch struct {
		Step
		children []*branch
		// mostDepth is the limit below it.
		mostDepth int
	}
	root := &branch{Step: Step{Link: Link{From: start, To: start}}, mostDepth: mostDepth}
	queue, seen := []*branch{root}, map[Node]bool{start: true}
	for i := 0; i < len(queue) && !g.failed(nil); i++ {
		b, width := queue[i], 0
		found := links(far(b.Link))
		if b.Depth == b.mostDepth && len(found) > 0 {
			b.Cut = "depth"
			continue
		}
		// The last line that leads to a node has its branch under it.
		last := map[Node]int{}
		for j, l := range found {
			last[far(l)] = j
		}
		for j, l := range found {
			n, child := far(l), &branch{Step: Step{Link: l, Depth: b.Depth + 1}, mostDepth: b.mostDepth}
			if l.Type == Requests {
				child.mostDepth = min(b.mostDepth, child.Depth+mostClientDepth)
			}
			child.Minor, b.children = isTest(n.File) || l.chance < leastChance, append(b.children, child)
			switch {
			case child.Minor || seen[n] || last[n] != j || n == Node{File: n.File}:
			case width == mostWidth || len(queue) == mostNodes:
				child.Cut = "width"
			case !admits(n):
				child.Cut, width = "width", width+1
			default:
				queue, seen[n], width = append(queue, child), true, width+1
			}
		}
	}
	var steps []Step
	var flatten func(*branch)
	flatten = func(b *branch) {
		for _, child := range b.children {
			steps = append(steps, child.Step)
			flatten(child)
		}
	}
	flatten(root)
	return steps, g.err
}

// Trim returns at most n of some steps, in their order: those on the way to an entry or a request
// first, and the nearest of each sort. Whatever is kept keeps the steps that it hangs from.
func Trim(steps []Step, n int) (kept []Step) {
	const deepest = mostCallerDepth + 1
	ranks, below, isGoal := make([]int, len(steps)), [deepest + 1]bool{}, make([]bool, len(steps))
	parallel.Batches(len(steps), func(i int) {
		isGoal[i] = !steps[i].Minor && (steps[i].Type == Requests || steps[i].From.Entry() != "")
	})
	for i, s := range slices.Backward(steps) {
		matters := below[s.Depth+1] || isGoal[i]
		below[s.Depth], below[s.Depth+1] = below[s.Depth] || matters, false
		if ranks[i] = s.Depth*len(steps) + i; !matters {
			ranks[i] += deepest * len(steps)
		}
	}
	sorted := slices.Sorted(slices.Values(ranks))
	for i, s := range steps {
		if n >= len(steps) || ranks[i] < sorted[n] {
			kept = append(kept, s)
		}
	}
	return kept
}

// implicit are the methods that a language or a framework calls for code that names only their class.
var implicit = wordset.Of("__init__ initialize constructor __construct perform call __call__ __invoke handle")

// callers returns the links into a node, the surest first.
func (g *Graph) callers(n Node) []Link {
	links := g.into(n, true)
	if owner, ok := g.owner(n); ok {
		var indirect []Link
		if implicit.Has(n.Definition.Name) {
			indirect = g.into(owner, true)
		} else if familyOf(n.File) == "python" && !slices.ContainsFunc(links, func(l Link) bool { return l.Sure }) {
			indirect = g.served(owner) // a hook of a view, such as get_queryset
		}
		for _, l := range indirect {
			l.Sure = false
			links = append(links, l)
		}
	}
	var all []Link
	type evidence struct {
		from Node
		line int
	}
	seen := map[evidence]bool{}
	add := func(l Link) {
		if e := (evidence{l.From, l.Line}); !seen[e] {
			all, seen[e] = append(all, l), true
		}
	}
	slices.SortStableFunc(links, func(a, b Link) int { return cmp.Compare(b.chance, a.chance) })
	for _, l := range links {
		if l.From.Route == nil || l.Type == Serves {
			add(l)
			continue
		}
		// One for each place where it is mounted, and on its own line too.
		for _, r := range g.routesOn[place{l.From.File, l.From.Route.Start}] {
			if r.Declaration == l.From.Route.Declaration {
				l.From = r.node()
				add(l)
				add(Link{Type: Serves, From: l.From, To: l.To, Line: r.Line, Sure: l.Sure, chance: l.chance})
			}
		}
	}
	return all
}

// callees returns the links from a node to the functions that it calls, in the order of its lines.
func (g *Graph) callees(n Node) (links []Link) {
	start, end := n.Definition.Line, n.Definition.End
	if r := n.Route; r != nil {
		if handlers := g.handlers(r); handlers != nil {
			for _, h := range handlers {
				links = append(links, Link{Type: Serves, From: n, To: h, Line: r.Line, Sure: true, chance: 1})
			}
			return links
		}
		start, end = r.Start, r.End
	} else if n.Definition.Kind == segment.Type {
		return nil
	}
	seen := map[Node]bool{n: true}
	for line := start; line <= end; line++ {
		if !g.isUse(n.File, line) {
			continue
		}
		text, asked := n.File.Lines.Line(line), map[string]bool{}
		for from, to := range word.All(text) {
			// A route names its handler, and Ruby calls without brackets.
			isCall := strings.HasPrefix(text[to:], "(") || n.Route != nil || familyOf(n.File) == "ruby"
			if !isCall || asked[text[from:to]] || g.failed(nil) {
				continue
			}
			asked[text[from:to]] = true
			nodes, sure := g.meant(n.File, line, text[from:to])
			for _, to := range g.implementations(nodes) {
				isLocal := to.File == n.File && start <= to.Definition.Line && to.Definition.Line <= end
				if to.Definition.Kind == segment.Function && !seen[to] && !isLocal && to.File.Skip == "" {
					seen[to] = true
					links = append(links, Link{Uses, n, to, line, sure && len(nodes) == 1 && to == nodes[0], 1})
				}
			}
		}
	}
	return links
}

// implementations adds to some nodes what implements those that have no body.
func (g *Graph) implementations(nodes []Node) []Node {
	const mostNamesakes = 3 // past which a name says nothing
	if len(nodes) > mostNamesakes {
		return nil
	}
	for _, n := range nodes {
		if d := n.Definition; d.Kind != segment.Function || d.Parent == "" || d.End > d.Line {
			continue
		}
		result, err := g.symbols.Lines(g.ctx, n.Symbol())
		if g.failed(err) {
			return nil
		}
		for _, l := range result.Lines {
			if l.Relation == symbol.Definition && l.Within != nil && !isTest(l.File) {
				nodes = append(slices.Clip(nodes), Node{File: l.File, Definition: *l.Within})
			}
		}
	}
	return nodes
}

// handlers returns what serves a route by a decorator or by its name: the method, or failing that its class.
func (g *Graph) handlers(r *Route) (nodes []Node) {
	class := Node{File: r.file}
	if r.Controller != "" {
		if class = g.controller(r); class.File == nil {
			return nil
		}
	}
	for _, d := range outlineOf(class.File) {
		if r.isAction(d) || r.isDecorating(d) {
			nodes = append(nodes, Node{File: class.File, Definition: d})
		}
	}
	if nodes == nil && r.Controller != "" {
		return []Node{class}
	}
	return nodes
}

// entries say what starts a definition, by its file's path and its opening lines.
var entries = []struct {
	name    string
	pattern func() *regexp.Regexp
}{
	{"job", lazy.Regexp(`@(\w+\.)?(shared_task|task|periodic_task|actor|job|Scheduled|Cron)\b|` +
		`(?is)(^|/)(jobs|workers)/\S*\n.*\b(perform|handle|run)\b`)},
	{"command", lazy.Regexp(`@(\w+\.)*[cC]ommand\b|cobra\.Command\{|\b(func|def|fn|fun|void|function) main\(|` +
		`(?is)/commands?/\S*\n.*\b(handle|execute)\(`)},
}

// Entry returns "route", "command" or "job" if a node is where a program is entered, and otherwise "".
func (n Node) Entry() string {
	if n.Route != nil {
		return "route"
	}
	for _, e := range entries {
		if d := n.Definition; d.Name != "" && e.pattern().MatchString(n.File.Path+"\n"+n.File.Lines.Slice(d.Start, d.Line)) {
			return e.name
		}
	}
	return ""
}
