package prose

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Table aligns the first column left and the others right, two spaces apart. A
// row that is shorter than the first is a remark, and its end runs on.
func Table(rows [][]string) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			if i == 0 || len(row) == len(widths) {
				widths[i] = max(widths[i], utf8.RuneCountInString(cell))
			}
		}
	}
	var table strings.Builder
	for _, row := range rows {
		line := fmt.Sprintf("%-*s", widths[0], row[0])
		for i, cell := range row[1:] {
			line += fmt.Sprintf("  %*s", widths[i+1], cell)
		}
		table.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return table.String()
}
