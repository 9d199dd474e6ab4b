package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"resident/internal/base/parallel"
	"resident/internal/base/prose"
	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/project/symbol"
	"resident/internal/snapshot"
	"resident/ledger"
	"resident/segment"
)

// A line longer than longLine bytes is shown as an excerpt around its first match.
const (
	longLine     = 2000
	excerptBytes = 200
)

// occurrences lists every matching line, grouped by file.
func occurrences(ctx context.Context, files []*snapshot.File, q search.Query, req AtomsRequest) (answer, error) {
	lines := make([][]int, len(files))
	err := parallel.Each(ctx, len(files), nil, func(i int) error {
		lines[i] = files[i].Matches(q)
		return nil
	})
	if err != nil {
		return answer{}, err
	}
	var holders []int
	total := 0
	for i := range files {
		if total += len(lines[i]); len(lines[i]) > 0 {
			holders = append(holders, i)
		}
	}
	if err := req.checkSize(total); err != nil {
		return answer{}, err
	}
	found := make([][]match, len(holders))
	err = parallel.Each(ctx, len(holders), req.Progress.stage(definingStage), func(n int) (err error) {
		found[n], err = fileOccurrences(ctx, files[holders[n]], lines[holders[n]], q, req)
		return err
	})
	if err != nil {
		return answer{}, err
	}
	ms := matches{all: slices.Concat(found...), query: q}
	d := &format.Document{Title: ms.title(), Header: sentences(ms.limit(req), unsearched(files), nextStep(ms, req))}
	d.Blocks = append(ms.blocks(func(match) bool { return true }), ms.restBlocks(req)...)
	return answer{d, ms.report(req)}, nil
}

func unsearched(files []*snapshot.File) string {
	n := 0
	for _, f := range files {
		if !f.Readable {
			n++
		}
	}
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("Not searched: %s (binary, secret or unreadable).", prose.Count(n, "file"))
}

// nextStep suggests another match where this one finds nothing, or mixes up several definitions.
func nextStep(ms matches, req AtomsRequest) string {
	switch n := len(ms.where(func(m match) bool { return m.relation == symbol.Definition })); {
	case len(ms.all) == 0:
		return `Matching is case-sensitive; match "substring" or "regex" (with (?i)) finds more.`
	case n > 1 && (req.Match == "" || req.Match == "word"):
		return fmt.Sprintf(`It has %s; for the uses of one, ask for Type.Name or file#Name with match "symbol".`, prose.Count(n, "definition"))
	}
	return ""
}

func fileOccurrences(ctx context.Context, f *snapshot.File, lines []int, q search.Query, req AtomsRequest) (found []match, _ error) {
	kind, defines := req.Kind, map[int]bool{}
	var definitions []segment.Definition
	// Parsing a minified bundle or a data file would be slow and say nothing.
	if f.Skip == "" || kind == definitionKind {
		outline, err := f.Parse(ctx)
		if err != nil {
			return nil, err
		}
		definitions = outline.Definitions
	}
	for _, d := range definitions {
		if _, ok := slices.BinarySearch(lines, d.Line); ok && q.Index(d.Name) >= 0 {
			defines[d.Line] = true
		}
	}
	atoms := atomSet{}
	if kind != "" && kind != definitionKind {
		for _, a := range ledger.Extract(ledger.Source{Path: f.Path, Text: f.Text}) {
			if hasKind(a, kind) && q.Index(a.Text) >= 0 {
				atoms.add(a.Text)
			}
		}
	}
	var within []*segment.Definition
	if req.report {
		within = symbol.WithinEach(definitions, f.Lines.Count())
	}
	for _, n := range lines {
		m := match{file: f, line: n, relation: symbol.Use}
		ofKind := kind == "" || defines[n] && (kind == definitionKind || kind == ledger.Identifier.String())
		if !ofKind && !atoms.isOn(m.text()) {
			continue
		}
		if defines[n] {
			m.relation = symbol.Definition
		}
		if req.report {
			m.within = within[n]
		}
		found = append(found, m)
	}
	return found, nil
}

// An atomSet files atoms under their longest word, so that a line is searched
// only for those that it could hold.
type atomSet map[string][]ledger.Atom

func asciiWords(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func (s atomSet) add(atom string) {
	longest := slices.MaxFunc(append(asciiWords(atom), ""), func(a, b string) int { return len(a) - len(b) })
	s[longest] = append(s[longest], ledger.Atom{Text: atom})
}

// isOn reports whether line holds one of the atoms as a whole token.
func (s atomSet) isOn(line string) bool {
	words := append(asciiWords(line), "")
	slices.Sort(words)
	var candidates []ledger.Atom
	for _, word := range slices.Compact(words) {
		candidates = append(candidates, s[word]...)
	}
	return len(ledger.Missing(candidates, line)) < len(candidates)
}

func excerpt(line string, q search.Query) string {
	if len(line) <= longLine {
		return line
	}
	start := max(0, q.Index(line)-excerptBytes/2)
	text := strings.ToValidUTF8(line[start:min(len(line), start+excerptBytes)], "")
	return fmt.Sprintf("[excerpt from byte %d of %d] …%s…", start+1, len(line), text)
}
