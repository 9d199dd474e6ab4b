package view

import (
	"encoding/json"
	"fmt"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/parse/filetype"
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
// marker in the percent format that editors use: "# %% cell 2 [markdown]". The
// marker of a code cell names its language, unless that is Python.
func notebookCells(text string) (string, bool) {
	var notebook struct {
		Cells      []notebookCell
		Worksheets []struct{ Cells []notebookCell } // nbformat 3
		Metadata   json.RawMessage
	}
	if err := json.Unmarshal([]byte(text), &notebook); err != nil || notebook.Cells == nil && notebook.Worksheets == nil {
		return "", false
	}
	for _, sheet := range notebook.Worksheets {
		notebook.Cells = append(notebook.Cells, sheet.Cells...)
	}
	language := kernelLanguage(notebook.Metadata)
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
		default:
			if language != "" && language != "python" {
				b.WriteString(" [" + language + "]")
			}
		}
		b.WriteString("\n" + source)
		if !strings.HasSuffix(source, "\n") {
			b.WriteByte('\n')
		}
	}
	return b.String(), true
}

// kernelLanguage returns the name of a notebook's language, if it is one that is known.
func kernelLanguage(metadata json.RawMessage) string {
	var fields struct{ Kernelspec struct{ Language string } }
	if err := json.Unmarshal(metadata, &fields); err != nil {
		return "" // the cells are worth reading without it
	}
	return filetype.Named(strings.ToLower(fields.Kernelspec.Language)).Name
}

var languageTag = lazy.Regexp(`(?m)^(# %% cell \d+) \[(.+)\]$`)

// WithoutCellLanguages returns a notebook's view as it was when markers named
// no language. The lines are the same, and refs of that time are pinned to them.
func WithoutCellLanguages(text string) string {
	return languageTag().ReplaceAllStringFunc(text, func(marker string) string {
		if m := languageTag().FindStringSubmatch(marker); m[2] != "markdown" && m[2] != "raw" {
			return m[1]
		}
		return marker
	})
}
