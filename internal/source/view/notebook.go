package view

import (
	"encoding/json"
	"fmt"
	"strings"
)

type notebookCell struct {
	Type   string     `json:"cell_type"`
	Source cellSource `json:"source"`
	Input  cellSource `json:"input"` // a code cell's source in nbformat 3
}

// A cellSource is stored as one string or as a list of lines.
type cellSource string

func (s *cellSource) UnmarshalJSON(data []byte) error {
	var lines []string
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(s))
	}
	err := json.Unmarshal(data, &lines)
	*s = cellSource(strings.Join(lines, ""))
	return err
}

// notebookCells returns the sources of a Jupyter notebook's cells, each under a
// marker in the percent format that editors use: "# %% cell 2 [markdown]".
func notebookCells(text string) (string, bool) {
	var notebook struct {
		Cells      []notebookCell
		Worksheets []struct{ Cells []notebookCell } // nbformat 3
	}
	if err := json.Unmarshal([]byte(text), &notebook); err != nil || notebook.Cells == nil && notebook.Worksheets == nil {
		return "", false
	}
	for _, sheet := range notebook.Worksheets {
		notebook.Cells = append(notebook.Cells, sheet.Cells...)
	}
	var b strings.Builder
	for i, cell := range notebook.Cells {
		source := string(cell.Source + cell.Input)
		if source == "" {
			continue
		}
		fmt.Fprintf(&b, "# %%%% cell %d", i+1)
		switch cell.Type {
		case "markdown", "heading":
			b.WriteString(" [markdown]")
		case "raw":
			b.WriteString(" [raw]")
		}
		b.WriteString("\n" + source)
		if !strings.HasSuffix(source, "\n") {
			b.WriteByte('\n')
		}
	}
	return b.String(), true
}
