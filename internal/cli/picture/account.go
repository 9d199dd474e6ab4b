package picture

import (
	"strings"

	"resident/internal/format"
)

// An account is a section of the residency that no tile stands for.
type account struct {
	Title string   `json:"title"`
	Lines []string `json:"lines"`
}

func accounts(d *format.Document) (all []account) {
	for _, b := range d.Blocks {
		if b.Head != format.GuideHead && b.Head != format.LayoutHead && b.Head != format.ExemplarHead {
			continue
		}
		a := account{Title: strings.TrimPrefix(b.Head, "## ")}
		for _, item := range b.Items {
			a.Lines = append(a.Lines, strings.Join(append([]string{item.Label}, item.List...), " "))
		}
		all = append(all, a)
	}
	return all
}
