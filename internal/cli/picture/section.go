package picture

import (
	"fmt"
	"slices"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/base/lines"
	"resident/internal/engine"
	"resident/internal/format"
)

// A section is one claim of the plan. The page prints its lines and links the paths in them, so a new claim
// needs nothing here.
type section struct {
	Title string   `json:"title"`
	Lines []string `json:"lines,omitempty"`
	// Kind is set where the page does more with it than that.
	Kind string `json:"kind,omitempty"`
	// Places are the lines that it points at, if it is a list of them.
	Places []place `json:"places,omitempty"`
}

var sectionKinds = map[string]string{
	claim.LeadsHead:      "leads",
	claim.SignaturesHead: "signatures",
	claim.ChangeHead:     "change",
	claim.LeftBehindHead: "check",
	claim.TestsHead:      "tests",
	claim.DiffHead:       "diff",
}

// A place is lines that the residency names.
type place struct {
	Path  string `json:"path"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Name  string `json:"name"`
	Ref   string `json:"ref"`
	// Defines are the definitions on those lines that Name spells out.
	Defines []string `json:"defines,omitempty"`
	// Tokens is the size of those lines, and Above that of the lines before them.
	Tokens int `json:"tokens"`
	Above  int `json:"above"`
}

// sections returns the whole plan in the order of the text. One section stands for the files' blocks.
func sections(r *engine.Residency) (all []section) {
	for _, c := range r.Plan.Sections() {
		head, body, _ := strings.Cut(strings.TrimSuffix(c.Write().String(), "\n"), "\n")
		s := section{Title: strings.TrimPrefix(head, "## "), Lines: strings.Split(body, "\n"), Kind: sectionKinds[head]}
		switch c := c.(type) {
		case claim.Places:
			for _, at := range c.List {
				s.Places = append(s.Places, placeOf(r, at.Path, at.Range, at.Name))
			}
		case claim.Signatures:
			for _, at := range c {
				s.Places = append(s.Places, placeOf(r, at.Path, at.Range, at.Text))
			}
		}
		all = append(all, s)
	}
	return slices.Insert(all, len(r.Plan.Before), section{Title: "Evidence", Kind: "evidence"})
}

// placeOf measures some lines of a resident file.
func placeOf(r *engine.Residency, path string, at lines.Range, name string) place {
	f := r.Find(path)
	tokens := f.TokensOf(at.Start, at.End)
	p := place{
		Path: path, Start: at.Start, End: at.End, Name: name,
		Ref:    fmt.Sprintf("%s:%d-%d", format.Path(path), at.Start, at.End),
		Tokens: tokens, Above: f.TokensOf(1, at.End) - tokens,
	}
	if name == "" {
		return p
	}
	for _, d := range f.Definitions() {
		if d.Start <= at.End && d.End >= at.Start && strings.Contains(name, d.Name) {
			p.Defines = append(p.Defines, d.Name)
		}
	}
	return p
}
