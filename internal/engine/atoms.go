package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"resident/internal/answer/plan"
	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/project/symbol"
	"resident/internal/rank/intent"
	"resident/internal/snapshot"
	"resident/judge"
	"resident/ledger"
)

// An AtomsRequest asks where a query occurs or, without one, which atoms there are.
type AtomsRequest struct {
	Query, Match, Kind string
	Path               string
	Include            []string
	// Intent puts the relevant files first.
	Intent string
	// Limit, if set, is the most lines to show. Without it, Brief cuts a flood down to its best part.
	Limit    int
	Brief    bool
	Progress Progress

	report bool // the answer is wanted as data
}

// definitionKind selects defined names, whatever their kind.
const definitionKind = "definition"

// Kinds returns the values that an AtomsRequest's Kind may have.
func Kinds() []string {
	kinds := []string{definitionKind}
	for k := range ledger.Command + 1 {
		kinds = append(kinds, k.String())
	}
	return kinds
}

func hasKind(a ledger.Atom, kind string) bool {
	return kind == a.Kind.String() || kind == definitionKind && a.Defined
}

func (e *Engine) atoms(ctx context.Context, req AtomsRequest) (*format.Document, error) {
	a, err := e.answer(ctx, req)
	return a.Document, err
}

func (e *Engine) answer(ctx context.Context, req AtomsRequest) (answer, error) {
	query, err := req.query()
	if err != nil {
		return answer{}, err
	}
	if req.isRanked() {
		if err := CheckIntent(req.Intent); err != nil {
			return answer{}, err
		}
	}
	at, err := e.locate(req.Path)
	if err != nil {
		return answer{}, err
	}
	listing, err := e.list(ctx, at.tree(), req.Include, e.hidden, snapshot.Options{
		Folder: at.folder, ReadSkipped: req.Query != "", Progress: req.Progress.stage(readingStage),
	})
	if err != nil {
		return answer{}, err
	}
	a, err := e.atomsIn(ctx, at, listing, query, req)
	if err != nil {
		return answer{}, err
	}
	searched := len(a.Blocks)
	a.Document = e.withCaveats(a.Document, at, listing, req)
	a.report.NotSearched = spell(a.Blocks[searched:])
	return a, nil
}

func (e *Engine) atomsIn(ctx context.Context, at place, listing *snapshot.Listing, query search.Query, req AtomsRequest) (answer, error) {
	if req.isLinked() {
		return e.linked(ctx, at, listing, req)
	}
	files := listing.Files()
	if req.isRanked() || req.Query == "" {
		s, err := listing.Analyse(ctx, req.Progress.stage(parsingStage))
		if err != nil {
			return answer{}, err
		}
		if req.isRanked() {
			if err := e.sortByRelevance(ctx, s, intent.Parse(req.Intent)); err != nil {
				return answer{}, err
			}
		}
		if req.Query == "" {
			return inventory(ctx, s.Resident, req)
		}
		files = s.Files()
	}
	if req.Match == symbolMatch {
		return e.symbolLines(ctx, at, files, req)
	}
	return occurrences(ctx, files, query, req)
}

func (req AtomsRequest) isLinked() bool { return req.Match == testsMatch || req.Match == callersMatch }

func (req AtomsRequest) isRanked() bool { return strings.TrimSpace(req.Intent) != "" }

// checkSize refuses to list more lines than anyone could read. It can still count them.
func (req AtomsRequest) checkSize(lines int) error {
	if lines > MaxMatches && (req.Limit > MaxMatches || req.Limit == 0 && !req.Brief) {
		return overLimit("matching lines", lines, MaxMatches, "Narrow the query, or give `limit`, `path` or `include`.")
	}
	return nil
}

func (req AtomsRequest) query() (search.Query, error) {
	switch {
	case req.Kind != "" && !slices.Contains(Kinds(), req.Kind):
		return search.Query{}, failure(Usage, "Unknown kind. Use one of "+strings.Join(Kinds(), ", ")+".")
	case req.Limit < 0:
		return search.Query{}, failure(Usage, "The limit must be a whole number from 1.")
	case req.isLinked() && (req.Kind != "" || strings.TrimSpace(req.Query+req.Path) == ""):
		return search.Query{}, failure(Usage, "Match "+req.Match+" takes no kind, and needs a query: "+linkedQueries+".")
	case req.Match == symbolMatch && req.Query != "" && symbol.Undefined(req.Query).Name == "":
		return search.Query{}, failure(Usage, "Match symbol needs a definition as its query: Name, Type.Name or file#Type.Name.")
	case req.Match == symbolMatch && req.Query != "" && req.Kind != "" && req.Kind != definitionKind:
		return search.Query{}, failure(Usage, "With match symbol, the only kind is definition.")
	case len(req.Query) > MaxQueryBytes:
		return search.Query{}, overLimit("bytes in the query", len(req.Query), MaxQueryBytes, "Search for a distinctive part of it.")
	case strings.Contains(req.Query, "\n"):
		return search.Query{}, failure(Usage, "The query has a line break, and matches stay within a line. Search for one of its lines.")
	}
	switch req.Match {
	case "", "word", symbolMatch, callersMatch, testsMatch:
		return search.Word(req.Query), nil
	case "substring":
		return search.Substring(req.Query), nil
	case "regex":
		q, err := search.Regex(req.Query)
		if err != nil {
			return q, failure(Usage, fmt.Sprintf("The query is not a valid regular expression (RE2): %v. "+
				"Correct it, or use match substring to take it literally.", err))
		}
		return q, nil
	}
	return search.Query{}, failure(Usage, "Unknown match. Use word, substring, regex, symbol, callers or tests.")
}

// sortByRelevance asks the embedded judge, whichever is configured: only a build may call a model.
func (e *Engine) sortByRelevance(ctx context.Context, s *snapshot.Snapshot, about *intent.Intent) error {
	ruling, err := e.rule(ctx, judge.Embedded{}, s, about, nil)
	if err != nil {
		return err
	}
	sorted := make([]*snapshot.Analysed, len(s.Resident))
	for n, i := range plan.NewInput(plan.Request{Snapshot: s}, ruling.Verdicts).Nearest {
		sorted[n] = s.Resident[i]
	}
	s.Resident = sorted
	return nil
}
