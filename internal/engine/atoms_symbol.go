package engine

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"resident/internal/base/prose"
	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/project/symbol"
	"resident/internal/snapshot"
)

const symbolMatch = "symbol"

// The sections of a symbol's lines.
var relationHeads = []struct {
	head      string
	relations []symbol.Relation
}{
	{"## Definitions and uses", []symbol.Relation{symbol.Definition, symbol.Use}},
	{"## Possible uses", []symbol.Relation{symbol.Possible}},
	{"## Text that spells its qualified name", []symbol.Relation{symbol.Text}},
}

// withRoot returns some files with the rest of their root, whose types the code in them may use.
func (e *Engine) withRoot(ctx context.Context, at place, files []*snapshot.File, req AtomsRequest) ([]*snapshot.File, error) {
	if at.folder == "." && len(req.Include) == 0 {
		return files, nil
	}
	root, err := e.list(ctx, at.tree(), nil, e.hidden, snapshot.Options{Folder: ".", ReadSkipped: true})
	if err != nil {
		return files, ctx.Err() // a root that is too large to list only leaves more in doubt
	}
	asked := positions(files)
	return slices.Concat(files, slices.DeleteFunc(slices.Concat(root.Resident, root.Skipped), func(f *snapshot.File) bool {
		_, ok := asked[f.Path]
		return ok
	})), nil
}

func positions(files []*snapshot.File) map[string]int {
	at := make(map[string]int, len(files))
	for i, f := range files {
		at[f.Path] = i
	}
	return at
}

// symbolLines relates the lines of some files to the definition that a query names.
func (e *Engine) symbolLines(ctx context.Context, at place, files []*snapshot.File, req AtomsRequest) (answer, error) {
	tree, err := e.withRoot(ctx, at, files, req)
	if err != nil {
		return answer{}, err
	}
	resolver, asked := symbol.NewResolver(tree), positions(files)
	beyond := func(s symbol.Symbol) bool { _, ok := asked[s.Path]; return !ok }
	found, err := resolver.Find(ctx, req.Query)
	if err != nil {
		return answer{}, err
	}
	if within := slices.DeleteFunc(slices.Clone(found), beyond); len(within) > 0 {
		found = within
	}
	if len(found) > 1 {
		return candidates(found, req, "Ambiguous: "+prose.Count(len(found), "definition")+" match"), nil
	}
	s := symbol.Undefined(req.Query)
	if len(found) == 1 {
		s = found[0]
	} else if found, err = resolver.Find(ctx, s.Name); err != nil {
		return answer{}, err
	} else if len(found) > 0 {
		return candidates(found, req, "No such definition was found, but its name has "+prose.Count(len(found), "other")), nil
	}
	result, err := resolver.Lines(ctx, s)
	if err != nil {
		return answer{}, err
	}
	ms := matches{query: search.Word(s.Name), ofSymbol: true}
	for _, l := range result.Lines {
		if _, ok := asked[l.File.Path]; ok && (req.Kind == "" || l.Relation == symbol.Definition) {
			ms.all = append(ms.all, match{file: l.File, line: l.Number, relation: l.Relation, within: l.Within, counted: !l.Shown()})
		}
	}
	slices.SortStableFunc(ms.all, func(a, b match) int { return asked[a.file.Path] - asked[b.file.Path] })
	if err := req.checkSize(len(ms.all)); err != nil {
		return answer{}, err
	}
	return symbolAnswer(s, result, ms, unsearched(files), req), nil
}

func symbolAnswer(s symbol.Symbol, result *symbol.Result, ms matches, unsearched string, req AtomsRequest) answer {
	counts := map[string]int{}
	for r := range symbol.Definition + 1 {
		counts[r.String()] = len(ms.where(func(m match) bool { return m.relation == r }))
	}
	header := fmt.Sprintf("By relation: %s definition, %s use, %s possible, %s other, %s text.", prose.Number(counts["definition"]),
		prose.Number(counts["use"]), prose.Number(counts["possible"]), prose.Number(counts["other"]), prose.Number(counts["text"]))
	if !req.report && slices.ContainsFunc(ms.all, func(m match) bool { return m.counted }) {
		header += ` Other symbols of that name and comments, strings and documents are only counted; match "word" lists them.`
	}
	if s.Path == "" {
		header = "No definition of it was found, so no line is known to be a use. " + header
	}
	if n := len(byFile(ms.where(func(m match) bool { return m.relation == symbol.Possible && result.Unresolved[m.file.Path] }))); n > 0 {
		header += " In " + prose.Count(n, "file") + " names cannot be resolved (no resolver for the language, or no parse), so every doubtful line is possible."
	}
	if result.Partial {
		header += " It has more other names than were followed, so uses under those are missing."
	}
	a := answer{Document: &format.Document{Title: ms.title(), Header: sentences(header, symbol.Unseen(s), ms.limit(req), unsearched)}}
	a.report = ms.report(req)
	a.report.Relations, a.report.Aliases = counts, result.Aliases
	if s.Path != "" {
		a.report.Symbol = new(listed(s))
		about := format.Block{Head: "## Symbol", Items: []format.Item{candidateItem(s)}}
		if result.Aliases != nil {
			about.Items = append(about.Items, format.Item{Label: "also named:", List: result.Aliases})
		}
		a.Blocks = append(a.Blocks, about)
	}
	for _, section := range relationHeads {
		if blocks := ms.blocks(func(m match) bool { return slices.Contains(section.relations, m.relation) }); blocks != nil {
			a.Blocks = append(append(a.Blocks, format.Block{Head: section.head}), blocks...)
		}
	}
	a.Blocks = append(a.Blocks, ms.restBlocks(req)...)
	return a
}

func candidateItem(s symbol.Symbol) format.Item {
	query := s.Query()
	if strings.ContainsFunc(query, func(r rune) bool { return !strconv.IsPrint(r) }) || strings.HasPrefix(query, "#") {
		query = strconv.Quote(query)
	}
	return format.Item{Label: fmt.Sprintf("%s (%s, line %d)", query, s.Kind, s.Line)}
}

// candidates lists the definitions that a query might mean, those in source files first.
func candidates(found []symbol.Symbol, req AtomsRequest, title string) answer {
	slices.SortStableFunc(found, func(a, b symbol.Symbol) int { return roleRank(a.Path) - roleRank(b.Path) })
	a := answer{Document: &format.Document{Title: title, Header: "No lines were looked for. Call again with one of these as the query."}}
	a.Blocks = []format.Block{{Head: "## Candidates"}}
	budget := floodTokens - frameTokens
	for n, s := range found {
		item := candidateItem(s)
		if req.Brief {
			budget -= format.Tokens(item.Label + "\n")
		}
		if req.Limit > 0 && n == req.Limit || req.Limit == 0 && budget < 0 {
			a.Header += fmt.Sprintf(" Showing the first %s; for all of them, repeat the call with limit %d.", prose.Number(n), len(found))
			break
		}
		a.Blocks[0].Items, a.report.Candidates = append(a.Blocks[0].Items, item), append(a.report.Candidates, listed(s))
	}
	return a
}
