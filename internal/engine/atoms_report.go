package engine

import (
	"context"
	"strings"

	"resident/internal/format"
	"resident/internal/project/graph"
	"resident/internal/project/symbol"
)

// An AtomsReport is an answer of list_atoms as data. docs/cli.md describes its fields.
type AtomsReport struct {
	Total   int          `json:"total"`
	Files   int          `json:"files"`
	Lines   []ListedLine `json:"lines"`
	Omitted []FileCount  `json:"omitted,omitempty"`

	Symbol     *ListedSymbol  `json:"symbol,omitempty"`
	Relations  map[string]int `json:"relations,omitempty"`
	Aliases    []string       `json:"aliases,omitempty"`
	Candidates []ListedSymbol `json:"candidates,omitempty"`

	Atoms []ListedAtom `json:"atoms,omitempty"`
	Tests []graph.Test `json:"tests,omitzero"`

	Notes       string   `json:"notes"`
	NotSearched []string `json:"not_searched,omitempty"`
}

// A ListedLine is a line that matches.
type ListedLine struct {
	Path     string `json:"path"`
	Line     int    `json:"line"`
	Text     string `json:"text"`
	Within   string `json:"within"`
	Relation string `json:"relation,omitempty"`
	// Definition says that the line defines what it matches.
	Definition bool `json:"definition,omitempty"`

	// On a call path, Via is the definition or route that the line refers to. Entry says that Within
	// is a route, a command or a job, and Cut names the limit that kept it from being followed.
	Depth int    `json:"depth,omitempty"`
	Via   string `json:"via,omitempty"`
	Entry string `json:"entry,omitempty"`
	Cut   string `json:"cut,omitempty"`
}

// A FileCount is how many of a file's lines a limit left out.
type FileCount struct {
	Path  string `json:"path"`
	Lines int    `json:"lines"`
}

// A ListedSymbol is a definition, with the query that means it alone.
type ListedSymbol struct {
	Query string `json:"query"`
	Name  string `json:"name"`
	Kind  string `json:"kind"`
	Path  string `json:"path"`
	Line  int    `json:"line"`
}

// A ListedAtom is an atom, and how many files hold it.
type ListedAtom struct {
	Kind  string `json:"kind"`
	Text  string `json:"text"`
	Files int    `json:"files"`
}

// An answer is a result of list_atoms. Its report is filled in only for [Engine.ReportAtoms].
type answer struct {
	*format.Document
	report AtomsReport
}

// ReportAtoms is [Engine.Atoms] as data. For a symbol it has the lines that the text only counts.
func (e *Engine) ReportAtoms(ctx context.Context, req AtomsRequest) (report *AtomsReport, err error) {
	req.report = true
	err = e.run(func() error {
		a, err := e.answer(ctx, req)
		if err != nil {
			return err
		}
		report = &a.report
		if report.Notes = a.Header; report.Lines == nil {
			report.Lines = []ListedLine{}
		}
		return nil
	})
	return report, err
}

// report copies the matches, since it outlives the files' text.
func (ms matches) report(req AtomsRequest) AtomsReport {
	if !req.report {
		return AtomsReport{}
	}
	r := AtomsReport{Total: len(ms.all), Files: len(byFile(ms.all)), Omitted: ms.rest()}
	for _, m := range ms.where(func(m match) bool { return !m.cut }) {
		line := ListedLine{
			Path: m.file.Path, Line: m.line, Text: strings.Clone(excerpt(m.text(), ms.query)),
			Within: strings.Clone(withinName(m.within)), Definition: m.relation == symbol.Definition,
		}
		if ms.ofSymbol {
			line.Relation = m.relation.String()
		}
		r.Lines = append(r.Lines, line)
	}
	return r
}

func listed(s symbol.Symbol) ListedSymbol {
	return ListedSymbol{Query: s.Query(), Name: strings.Clone(s.Qualified()), Kind: s.Kind.String(), Path: s.Path, Line: s.Line}
}

// spell returns the lines of some blocks' items.
func spell(blocks []format.Block) (lines []string) {
	for _, b := range blocks {
		for _, item := range b.Items {
			lines = append(lines, strings.Join(append([]string{item.Label + item.Text}, item.List...), " "))
		}
	}
	return lines
}
