package engine

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"resident/internal/base/parallel"
	"resident/internal/base/prose"
	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/snapshot"
	"resident/ledger"
)

// A line longer than longLine bytes is shown as an excerpt around its first match.
const (
	longLine     = 2000
	excerptBytes = 200
)

// occurrences lists every matching line, grouped by file.
func occurrences(ctx context.Context, files []*snapshot.File, q search.Query, req AtomsRequest) (*format.Document, error) {
	matches := make([][]int, len(files))
	err := parallel.Each(ctx, len(files), nil, func(i int) error {
		matches[i] = files[i].Matches(q)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var holders []int
	total, unsearched := 0, 0
	for i, f := range files {
		total += len(matches[i])
		if len(matches[i]) > 0 {
			holders = append(holders, i)
		} else if !f.Readable {
			unsearched++
		}
	}
	if total > MaxMatches {
		return nil, overLimit("matching lines", total, MaxMatches, "Narrow the query, or give `path` or `include`.")
	}
	blocks := make([]format.Block, len(holders))
	err = parallel.Each(ctx, len(holders), req.Progress.stage(definingStage), func(n int) (err error) {
		blocks[n], err = fileOccurrences(ctx, files[holders[n]], matches[holders[n]], q, req.Kind)
		return err
	})
	if err != nil {
		return nil, err
	}
	blocks = slices.DeleteFunc(blocks, func(b format.Block) bool { return len(b.Items) == 0 })
	total = 0
	for _, b := range blocks {
		total += len(b.Items)
	}
	d := &format.Document{Title: "Total: " + prose.Count(total, "line") + " in " + prose.Count(len(blocks), "file"), Blocks: blocks}
	if unsearched > 0 {
		d.Header = fmt.Sprintf("Not searched: %s (binary, secret or unreadable).", prose.Count(unsearched, "file"))
	}
	if total == 0 {
		d.Header += ` Matching is case-sensitive; match "substring" or "regex" (with (?i)) finds more.`
	}
	d.Header = strings.TrimSpace(d.Header)
	return d, nil
}

func fileOccurrences(ctx context.Context, f *snapshot.File, lines []int, q search.Query, kind string) (format.Block, error) {
	defines := map[int]bool{}
	// Parsing a minified bundle or a data file would be slow and say nothing.
	if f.Skip == "" || kind == definitionKind {
		outline, err := f.Parse(ctx)
		if err != nil {
			return format.Block{}, err
		}
		for _, d := range outline.Definitions {
			if _, ok := slices.BinarySearch(lines, d.Line); ok && q.Index(d.Name) >= 0 {
				defines[d.Line] = true
			}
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
	var items []format.Item
	var defined, notes []string
	for _, n := range lines {
		line := strings.TrimSuffix(strings.TrimSuffix(f.Lines.Line(n), "\n"), "\r")
		ofKind := kind == "" || defines[n] && (kind == definitionKind || kind == ledger.Identifier.String())
		if !ofKind && !atoms.isOn(line) {
			continue
		}
		if defines[n] {
			defined = append(defined, strconv.Itoa(n))
		}
		items = append(items, format.Item{Label: strconv.Itoa(n) + ":", Text: excerpt(line, q)})
	}
	const mostMarks = 50 // keeps the head to a line; kind "definition" lists them all
	if len(defined) > mostMarks {
		defined = append(defined[:mostMarks], "…")
	}
	if defined != nil {
		notes = append(notes, "definition at "+strings.Join(defined, ", "))
	}
	if f.Skip != "" {
		notes = append(notes, f.Skip)
	}
	block := format.FileBlock(f.Path, f.Altered, notes...)
	block.Items = items
	return block, nil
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
