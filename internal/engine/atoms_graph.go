package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/base/prose"
	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/project/graph"
	"resident/internal/project/history"
	"resident/internal/project/symbol"
	"resident/internal/snapshot"
)

const (
	testsMatch, callersMatch = "tests", "callers"
	linkedQueries            = `Name, Type.Name, file#Name, a file, or a request such as "POST /pots"`
	// briefLinks is how many links list_atoms sends unasked: about floodTokens.
	briefLinks = 80
)

// linked answers a match that follows the graph. The call's path and globs only choose what the query means.
func (e *Engine) linked(ctx context.Context, at place, listing *snapshot.Listing, req AtomsRequest) (answer, error) {
	tree, err := e.withRoot(ctx, at, listing.Files(), req)
	if err != nil {
		return answer{}, err
	}
	asked := positions(listing.Files())
	var commits *history.History
	if req.Match == testsMatch {
		root := listing
		if len(tree) > len(asked) { // the tests may stand outside the call's path
			root, _ = e.list(ctx, at.tree(), nil, e.hidden, snapshot.Options{Folder: ".", ReadSkipped: true})
		}
		commits = history.Of(ctx, cmp.Or(root, listing))
	}
	g := graph.New(tree, symbol.NewResolver(tree), commits)
	nodes, err := g.Find(ctx, cmp.Or(req.Query, at.folder))
	if err != nil {
		return answer{}, err
	}
	isBeyond := func(n graph.Node) bool { _, ok := asked[n.File.Path]; return !ok }
	if within := slices.DeleteFunc(slices.Clone(nodes), isBeyond); len(within) > 0 {
		nodes = within
	}
	switch {
	case len(nodes) == 0:
		return answer{Document: &format.Document{Title: "No such definition, file or route was found",
			Header: "Give " + linkedQueries + `. Match "word" finds any text.`}}, nil
	case len(nodes) > 1 && nodes[0].Definition.Name != "":
		var found []symbol.Symbol
		for _, n := range nodes {
			found = append(found, n.Symbol())
		}
		return candidates(found, req, "Ambiguous: "+prose.Count(len(found), "definition")+" match"), nil
	case req.Match == testsMatch:
		return testsAnswer(ctx, g, nodes, req)
	}
	return callersAnswer(ctx, g, nodes, req)
}

func testsAnswer(ctx context.Context, g *graph.Graph, nodes []graph.Node, req AtomsRequest) (answer, error) {
	var subjects []graph.Subject
	for _, n := range nodes {
		subjects = append(subjects, n.Subject())
	}
	files := graph.ListedFiles
	if req.Limit > 0 {
		files = req.Limit
	}
	tests, err := g.TestsOf(ctx, subjects, files)
	a := answer{Document: &format.Document{Title: "Tests listed: " + prose.Number(len(tests.List))}}
	a.Header = tests.Summary()
	if tests.More > 0 {
		a.Header += fmt.Sprintf(" For those too, repeat the call with limit %d.", files+tests.More)
	}
	if tests.List != nil {
		a.Blocks = []format.Block{claim.Tests(tests.List).Write()}
	}
	a.report.Tests = append([]graph.Test{}, tests.List...)
	paths := map[string]bool{}
	for _, t := range tests.List {
		paths[t.Path] = true
	}
	a.report.Total, a.report.Files = len(tests.List), len(paths)
	return a, err
}

func callersAnswer(ctx context.Context, g *graph.Graph, nodes []graph.Node, req AtomsRequest) (answer, error) {
	var steps []graph.Step
	for _, n := range nodes {
		found, err := g.Callers(ctx, n)
		if err != nil {
			return answer{}, err
		}
		steps = append(steps, found...)
	}
	var a answer
	files, cuts := map[string]bool{}, map[string]int{}
	for _, s := range steps {
		files[s.From.File.Path] = true
		cuts[s.Cut]++
	}
	a.report.Total, a.report.Files = len(steps), len(files)
	notes := []string{graph.PathsCaveat}
	if !req.report {
		steps = slices.DeleteFunc(steps, func(s graph.Step) bool { return s.Minor })
	}
	if !slices.ContainsFunc(steps, func(s graph.Step) bool { return !s.Minor }) {
		notes = slices.Insert(notes, 0, graph.NoCallers)
	}
	if n := a.report.Total - len(steps); n > 0 {
		notes = append(notes, "Only counted: "+prose.Count(n, "line")+
			` in tests or unlikely to be uses; match "symbol" lists a definition's.`)
	}
	for _, limit := range []string{"depth", "width"} {
		if cuts[limit] > 0 {
			notes = append(notes, fmt.Sprintf("Cut in %s: %s not followed further; ask for its callers in turn.",
				limit, prose.Count(cuts[limit], "caller")))
		}
	}
	most := req.Limit
	if most == 0 && req.Brief {
		most = briefLinks
	}
	if most > 0 && most < len(steps) {
		notes = append(notes, fmt.Sprintf("Cut in width: showing %d of %d, those that lead to an entry first. "+
			"For all of them, repeat the call with limit %[2]d.", most, len(steps)))
		steps = graph.Trim(steps, most)
	}
	a.Document = &format.Document{
		Title:  "Total: " + prose.Count(a.report.Total, "line") + " in " + prose.Count(len(files), "file"),
		Header: sentences(notes...),
	}
	if len(steps) > 0 {
		a.Blocks = []format.Block{claim.LinksOf("what leads to it", steps, false).Write()}
	}
	for _, s := range steps {
		a.report.Lines = append(a.report.Lines, listedStep(s))
	}
	return a, nil
}

func listedStep(s graph.Step) ListedLine {
	line := ListedLine{
		Path: s.From.File.Path, Line: s.Line, Relation: symbol.Possible.String(),
		Text:  strings.Clone(excerpt(match{file: s.From.File, line: s.Line}.text(), search.Word(s.To.Definition.Name))),
		Depth: s.Depth, Via: strings.Clone(s.To.Name()), Entry: s.From.Entry(), Cut: s.Cut,
	}
	if s.Sure {
		line.Relation = symbol.Use.String()
	}
	if s.From.Name() != line.Path {
		line.Within = strings.Clone(s.From.Name())
	}
	return line
}
