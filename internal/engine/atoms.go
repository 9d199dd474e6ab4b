package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"resident/internal/base/search"
	"resident/internal/residency/format"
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

// Atoms searches every text file under a folder, skipped ones too. It never calls a model.
func (e *Engine) Atoms(ctx context.Context, req AtomsRequest) (*format.Document, error) {
	query, err := req.query()
	if err != nil {
		return nil, err
	}
	ranked := strings.TrimSpace(req.Intent) != ""
	if ranked {
		if err := checkIntent(req.Intent); err != nil {
			return nil, err
		}
	}
	at, err := e.locate(req.Path)
	if err != nil {
		return nil, err
	}
	s, err := e.take(ctx, at.tree(), req.Include, e.hidden, snapshot.Options{
		Folder: at.folder, Analyse: ranked || req.Query == "", ReadSkipped: req.Query != "", Progress: req.Progress.stage("reading files"),
	})
	if err != nil {
		return nil, err
	}
	files := s.Resident
	if ranked {
		if files, err = byRelevance(ctx, s, req.Intent); err != nil {
			return nil, err
		}
	}
	if req.Query == "" {
		return inventory(ctx, files, req.Kind, ranked)
	}
	return occurrences(ctx, slices.Concat(files, s.Skipped), query, req)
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

func byRelevance(ctx context.Context, s *snapshot.Snapshot, intent string) ([]*snapshot.File, error) {
	ruling, err := judge.Embedded{}.Judge(ctx, judge.Request{Intent: intent, Files: s.Judged()})
	if err != nil {
		return nil, err
	}
	shares := make(map[*snapshot.File]float64, len(s.Resident))
	for i, f := range s.Resident {
		shares[f] = f.Share(ruling.Verdicts[i])
	}
	files := slices.Clone(s.Resident)
	slices.SortStableFunc(files, func(a, b *snapshot.File) int { return cmp.Compare(shares[b], shares[a]) })
	return files, nil
}
