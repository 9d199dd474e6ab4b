package summary

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"resident/internal/base/prose"
)

// Table summarises delimited text as its columns and first rows. The delimiter and
// the heading row come from the content, since spreadsheets save semicolons, titles
// and blank rows under the name .csv.
func Table(text string) string {
	var best [][]string
	for _, comma := range "\t;,| " {
		if comma == ' ' && best != nil {
			break // spaces split any sentence, so they are the last resort
		}
		// A decimal comma splits the rows of a semicolon table, but not its headings.
		if rows := tableRows(text, comma); len(rows) > len(best)+margin {
			best = rows
		}
	}
	if best == nil {
		return Text(text)
	}
	size := fmt.Sprintf("table, %s, %s", prose.PlainCount(lineCount(text), "line"), prose.PlainCount(len(best[0]), "column"))
	columns := ""
	if slices.ContainsFunc(best[0], isLabel) {
		columns, best = list("columns", best[0]), best[1:]
	}
	lines := []string{size, columns}
	for _, row := range best[:min(len(best), 2)] {
		lines = append(lines, labelled("row", strings.Join(row, " | ")))
	}
	return join(lines...)
}

// margin is how many more rows a delimiter must explain than a likelier one.
const margin = 1

// tableRows returns the opening rows that have the commonest number of cells, from the headings on.
func tableRows(text string, comma rune) [][]string {
	const sampled = 50
	r := csv.NewReader(strings.NewReader(parsed(text)))
	r.Comma, r.Comment, r.LazyQuotes, r.FieldsPerRecord = comma, '#', true, -1
	byWidth := map[int][][]string{}
	var rows [][]string
	for range sampled {
		row, err := r.Read()
		if err != nil {
			break
		}
		// A spreadsheet pads a title with empty cells to the table's width.
		if filled(row) < 2 {
			continue
		}
		byWidth[len(row)] = append(byWidth[len(row)], row)
		if len(byWidth[len(row)]) > len(rows) {
			rows = byWidth[len(row)]
		}
	}
	for len(rows) > 1 && filled(rows[0])*2 <= filled(rows[1]) {
		rows = rows[1:]
	}
	return rows
}

func filled(row []string) int {
	n := 0
	for _, cell := range row {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

func isLabel(cell string) bool {
	cell = strings.TrimSpace(cell)
	_, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return cell != "" && err != nil
}
