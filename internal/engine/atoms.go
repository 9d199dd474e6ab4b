package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/rank/intent"
	"resident/internal/snapshot"
	"resident/ledger"
)

// An AtomsRequest asks where a query occurs or, without one, which atoms there are.
type AtomsRequest struct {
	Query, Match, Kind string
	Path               string
	Include            []string
	// Intent puts the relevant files first.
	Intent   string
	Progress Progress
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
	query, err := req.query()
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(req.Intent) != "" {
		if err := CheckIntent(req.Intent); err != nil {
			return nil, err
		}
	}
	at, err := e.locate(req.Path)
	if err != nil {
		return nil, err
	}
	listing, err := e.list(ctx, at.tree(), req.Include, e.hidden, snapshot.Options{
		Folder: at.folder, ReadSkipped: req.Query != "", Progress: req.Progress.stage(readingStage),
	})
	if err != nil {
		return nil, err
	}
	d, err := e.atomsIn(ctx, listing, query, req)
	if err != nil {
		return nil, err
	}
	return e.withCaveats(d, at, listing, req), nil
}

func (e *Engine) atomsIn(ctx context.Context, listing *snapshot.Listing, query search.Query, req AtomsRequest) (*format.Document, error) {
	ranked := strings.TrimSpace(req.Intent) != ""
	if !ranked && req.Query != "" {
		return occurrences(ctx, slices.Concat(listing.Resident, listing.Skipped), query, req)
	}
	s, err := listing.Analyse(ctx, req.Progress.stage(parsingStage))
	if err != nil {
		return nil, err
	}
	if ranked {
		e.sortByRelevance(Input{Snapshot: s, Intent: intent.Parse(req.Intent)})
	}
	if req.Query == "" {
		return inventory(ctx, s.Resident, req.Kind, ranked)
	}
	return occurrences(ctx, s.Files(), query, req)
}

func (req AtomsRequest) query() (search.Query, error) {
	switch {
	case req.Kind != "" && !slices.Contains(Kinds(), req.Kind):
		return search.Query{}, failure(Usage, "Unknown kind. Use one of "+strings.Join(Kinds(), ", ")+".")
	case len(req.Query) > MaxQueryBytes:
		return search.Query{}, overLimit("bytes in the query", len(req.Query), MaxQueryBytes, "Search for a distinctive part of it.")
	case strings.Contains(req.Query, "\n"):
		return search.Query{}, failure(Usage, "The query has a line break, and matches stay within a line. Search for one of its lines.")
	}
	switch req.Match {
	case "", "word":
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
	return search.Query{}, failure(Usage, "Unknown match. Use word, substring or regex.")
}

func (e *Engine) sortByRelevance(in Input) {
	shares := make(map[*snapshot.Analysed]float64, len(in.Resident))
	for i, ruling := range e.rank(in) {
		shares[in.Resident[i]] = ruling.Share(in.Resident[i])
	}
	slices.SortStableFunc(in.Resident, func(a, b *snapshot.Analysed) int { return cmp.Compare(shares[b], shares[a]) })
}
