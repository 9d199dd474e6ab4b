// Package reach answers the questions that follow links: which tests reach some code, what
// a request goes through, and how a definition is reached.
package reach

import (
	"context"
	"slices"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/base/lazy"
	"resident/internal/base/prose"
	"resident/internal/parse/filetype"
	"resident/internal/project/graph"
	"resident/internal/project/history"
	"resident/internal/rank/intent"
)

var (
	asksForTests = lazy.Regexp(`(?i)^\W*(?:(?:which|what|are there(?: any)?) (?:\w+ )?(?:tests?|specs?)` +
		`(?: files?)? (?:that )?(?:cover|exercise|reach|touch|hit|call|use|test|run|for|break|fail|would|will|should|must|do I)|` +
		`(?:(?:where are|find|list|show(?: me)?) )?(?:the |all )?(?:tests|specs) (?:for|of|covering|that)\b|` +
		`(?:(?:where|how) )?(?:is|are) \S+ (?:tested|covered)\W*$)`)
	asksForPath = lazy.Regexp(`(?i)what happens|\btrace\b|\bfollow\b|\bwalk\b|\bflow\b|\b(?:handle|serve)[sd]\b|` +
		`\b(?:who|what|which \w+(?: \w+)?) (?:calls?|requests?)\b|^\W*[a-z]+ /\S*$`)
	asksForCallers = lazy.Regexp(`(?i)\bcall (?:paths?|chains?)\b|` +
		`\bhow (?:is|does) \S+ (?:get )?(?:reached|triggered)|` +
		`\b(?:which|what) (?:\w+ )?(?:routes?|endpoints?|commands?|jobs?|entry points?) ` +
		`(?:can )?(?:reach|call|lead|end up|use|trigger)`)

	request = lazy.Regexp("(?:^|[\\s\"'`])" +
		`((?:(?i:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) +)?/[\w/:{}<>\[\].*~%-]*)`)
	// codeName matches a path, or a name that is no English word: it is qualified, compound, called or quoted.
	codeName = lazy.Regexp("`[^`]+`|" + `[\pL\w$/#:.-]*(?:\w[./#_:]+\w|\p{Ll}\p{Lu})[\pL\w$/#:.-]*|\w+\(\)`)
)

// isBrief tells a question from a report, which may quote a request or speak of tests and yet ask for neither.
func isBrief(in *intent.Intent) bool {
	const longest = 200 // bytes
	return len(in.Text) <= longest && !strings.Contains(strings.TrimSpace(in.Text), "\n")
}

// IsForTests reports whether an intent is such as "which tests cover X".
func IsForTests(req plan.Request) bool {
	return isBrief(req.Intent) && asksForTests().MatchString(req.Intent.Text)
}

// IsForPaths reports whether an intent is such as "what happens when POST /pots is called" or "which routes reach X".
func IsForPaths(req plan.Request) bool {
	text := req.Intent.Text
	return isBrief(req.Intent) &&
		(asksForCallers().MatchString(text) || asksForPath().MatchString(text) && requestIn(text) != "")
}

// requestIn returns such as "POST /pots", or "".
func requestIn(text string) string {
	if m := request().FindStringSubmatch(text); m != nil {
		return strings.TrimRight(m[1], ".:")
	}
	return ""
}

// One question is about a few names, and a name with more definitions than these says too little. Tests can be
// ranked for all the layers that share a name, as an interface and its drivers do, but paths are listed one by one.
const mostNames, mostTested, mostTraced = 4, 32, 4

// named returns what an intent names: a route, or its names that look like code, or else the verb's object.
func named(ctx context.Context, g *graph.Graph, text string, most int) (nodes []graph.Node, _ error) {
	queries := codeName().FindAllString(text, mostNames)
	if url := requestIn(text); url != "" {
		queries = []string{url}
	} else if m := loneName().FindStringSubmatch(text); queries == nil && m != nil {
		queries = []string{m[1] + m[2]}
	}
	for _, query := range queries {
		found, err := g.Find(ctx, strings.Trim(query, "`.:"))
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(n graph.Node) bool { return filetype.RoleOf(n.File.Path) == filetype.Test })
		if len(found) <= most {
			nodes = append(nodes, found...)
		}
	}
	return nodes, nil
}

var loneName = lazy.Regexp(`(?i)(?:cover|exercise|reach|touch|hit|call|use|test|for|of|to|chang)(?:e?s?|ing) ` +
	`(?:the )?(\w+)(?: function| method| class)?\W*$|\b(?:is|are) (\w+) (?:tested|covered|reached)`)

// nearest returns the definitions of the segments that the judge puts first, for an intent that names none.
func nearest(in *plan.Input) (subjects []graph.Subject) {
	const mostFiles = 2
	for _, i := range in.Nearest {
		f, best := in.Files[i], 0
		if f.Index.Role != filetype.Source || len(f.Segments) == 0 {
			continue
		}
		if len(subjects) == mostFiles || in.Shares[i] == 0 {
			break
		}
		for j, v := range in.Verdicts[i] {
			if v.Score > in.Verdicts[i][best].Score {
				best = j
			}
		}
		definitions := f.DefinedIn(f.Segments[best])
		subjects = append(subjects, graph.Subject{Path: f.Path, Definitions: definitions, Text: in.Intent.Text})
	}
	return subjects
}

// GatherTests answers with the tests, their commands, and the text of the first few.
func GatherTests(ctx context.Context, in *plan.Input) (plan.LayOut, error) {
	if !IsForTests(in.Request) {
		return nil, nil
	}
	g := graph.New(in.Snapshot.Files(), in.Resolver(), history.Of(ctx, in.Snapshot))
	nodes, err := named(ctx, g, in.Intent.Text, mostTested)
	if err != nil {
		return nil, err
	}
	var subjects []graph.Subject
	for _, n := range nodes {
		subjects = append(subjects, n.Subject())
	}
	if nodes == nil {
		subjects = nearest(in)
	}
	tests, err := g.Tests(ctx, subjects)
	if err != nil || nodes == nil && tests.List == nil {
		return nil, err
	}
	return func(s *plan.Sheet) {
		const allowance = 1200 // tokens, for a few tests to copy from
		s.Remark(tests.Summary())
		if nodes == nil {
			s.Remark("The intent singles out no definition or file, so they are for the code that is nearest to it.")
		}
		say(s, claim.Tests(tests.List))
		room := s.Room().Allow(allowance)
		for _, n := range nodes {
			show(s, room, n, 1)
		}
		for _, t := range tests.List {
			if i, ok := s.IndexOf(t.Path); ok {
				room.Show(i, t.Line, min(t.End, t.Line+longestExcerpt), "it reaches the code")
			}
		}
	}, nil
}

// GatherPaths answers with the links from the routes or definitions that an intent names, and the code on the way.
func GatherPaths(ctx context.Context, in *plan.Input) (plan.LayOut, error) {
	if !IsForPaths(in.Request) {
		return nil, nil
	}
	g := graph.New(in.Snapshot.Files(), in.Resolver(), nil)
	nodes, err := named(ctx, g, in.Intent.Text, mostTraced)
	var callers, callees []graph.Step
	for _, n := range nodes {
		var steps []graph.Step
		if err == nil {
			steps, err = g.Callers(ctx, n)
			callers = append(callers, slices.DeleteFunc(steps, func(s graph.Step) bool { return s.Minor })...)
		}
		if err == nil && n.Route != nil {
			steps, err = g.Callees(ctx, n)
			callees = append(callees, steps...)
		}
	}
	if err != nil || nodes == nil {
		return nil, err
	}
	return func(s *plan.Sheet) {
		const allowance = 2500 // tokens: a handler and the few functions that do its work
		s.Remark(graph.PathsCaveat)
		sayLinks(s, "what it calls", callees, true)
		sayLinks(s, "what leads to it", callers, false)
		room := s.Room().Allow(allowance)
		for _, n := range nodes {
			show(s, room, n, longestExcerpt)
		}
		byDepth := func(a, b graph.Step) int { return a.Depth - b.Depth }
		for _, step := range slices.SortedStableFunc(slices.Values(callees), byDepth) {
			if step.Sure || step.Depth <= 2 {
				show(s, room, step.To, longestExcerpt)
			}
		}
	}, nil
}

// longestExcerpt is in lines. A link gives the whole range of what is longer.
const longestExcerpt = 60

// show shows the first lines of a route or a definition, if they fit.
func show(s *plan.Sheet, room plan.Room, n graph.Node, count int) {
	start, end := n.Definition.Line, n.Definition.End
	if n.Route != nil {
		start, end = n.Route.Start, n.Route.End
	}
	if i, ok := s.IndexOf(n.File.Path); ok && start > 0 {
		s.Order(i)
		room.Show(i, start, min(end, start+count-1), "it is on the path")
	}
}

func say(s *plan.Sheet, c claim.Claim) {
	s.Spend(plan.Price(c))
	s.Say(func() claim.Claim { return c })
}

// sayLinks says as many links as a third of the room has.
func sayLinks(s *plan.Sheet, title string, steps []graph.Step, outward bool) {
	const mostLinks = 30
	n, room := min(len(steps), mostLinks), s.Room().Share(33)
	for n > 0 && !room.Fits(plan.Price(claim.LinksOf(title, graph.Trim(steps, n), outward))) {
		n /= 2
	}
	switch {
	case n < len(steps):
		s.Remark("Cut in width: " + prose.Count(len(steps)-n, "link") + " of " + title + " not listed.")
	case n == 0 && !outward:
		s.Remark(graph.NoCallers)
	}
	say(s, claim.LinksOf(title, graph.Trim(steps, n), outward))
}
