package picture

import (
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/engine"
	"resident/internal/format"
	"resident/internal/parse/filetype"
)

// data is what the script reads; page/model.js describes the same fields. It
// holds no source text beyond what the residency does.
type data struct {
	Title    string      `json:"title"`
	Header   string      `json:"header"`
	Intent   string      `json:"intent"`
	Headline string      `json:"headline"`
	Coverage claim.Level `json:"coverage"`
	// Budget is 0 for an automatic one, unless this kind of answer has a ceiling of its own and kept to it.
	Budget   int      `json:"budget"`
	Auto     bool     `json:"auto"`
	Tokens   int      `json:"tokens"`
	Spending spending `json:"spending"`
	// Files with evidence come first, best first.
	Files   []file    `json:"files"`
	Skipped []skipped `json:"skipped"`
	// Filtered counts the files that the globs left out.
	Filtered int       `json:"filtered"`
	Include  []string  `json:"include,omitempty"`
	Exclude  []string  `json:"exclude,omitempty"`
	Weak     bool      `json:"weak"`
	Sections []section `json:"sections"`
	Changes  []changed `json:"changes,omitempty"`
}

type file struct {
	Path string `json:"path"`
	// Ref reads the whole file. It is left out where it is the path.
	Ref    string     `json:"ref,omitempty"`
	Tokens int        `json:"tokens"`
	Lines  int        `json:"lines"`
	Depth  plan.Depth `json:"depth"`
	// Cost is the size of the file's block in the residency.
	Cost  int      `json:"cost,omitempty"`
	Notes []string `json:"notes,omitempty"`
	Spans []span   `json:"spans,omitempty"`
	// Role is "docs" or "test" for a file that a search puts after the source.
	Role string `json:"role,omitempty"`
}

var roles = map[filetype.Role]string{filetype.Docs: "docs", filetype.History: "docs", filetype.Test: "test"}

type span struct {
	Start  int       `json:"start"`
	End    int       `json:"end"`
	Form   plan.Form `json:"form"`
	Tokens int       `json:"tokens"`
	Ref    string    `json:"ref"`
	Why    []string  `json:"why,omitempty"`
	Text   string    `json:"text,omitempty"`
	// Declares are the names that verbatim text defines, which no ledger lists.
	Declares []string `json:"declares,omitempty"`
	// Defined and Atoms divide the span's ledger.
	Defined []string `json:"defined,omitempty"`
	Atoms   []string `json:"atoms,omitempty"`
}

type skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func describe(r *engine.Residency, req engine.BuildRequest) data {
	spent, costs := measure(r)
	d := data{
		Title: r.Document.Title, Header: r.Document.Opening(), Intent: req.Intent, Headline: headline(r, req.Intent),
		Coverage: r.Plan.Coverage, Auto: r.Plan.Auto, Tokens: r.Tokens, Spending: spent,
		Filtered: r.Filtered, Include: req.Include, Exclude: req.Exclude, Weak: r.Plan.Weak,
		Files: []file{}, Skipped: []skipped{}, Sections: sections(r), Changes: changes(r),
	}
	if !d.Auto {
		d.Budget = r.Plan.Budget
	} else if r.Tokens <= r.Plan.Ceiling {
		d.Budget = r.Plan.Ceiling
	}
	for _, f := range r.Plan.Files {
		out := file{
			Path: f.Path, Tokens: f.Tokens(), Lines: f.Lines.Count(), Depth: f.Depth, Cost: costs[f.Path],
			Notes: f.Altered, Spans: spans(f), Role: roles[f.Index.Role],
		}
		if ref := format.Path(f.Path); ref != f.Path {
			out.Ref = ref
		}
		d.Files = append(d.Files, out)
	}
	for _, f := range r.Skipped {
		d.Skipped = append(d.Skipped, skipped{f.Path, f.Skip})
	}
	return d
}

func headline(r *engine.Residency, intent string) string {
	switch title := r.Intent.Title; {
	case r.OnlyReport:
		return "What changed, and what to check"
	case r.Change != nil && (title == "" || !strings.HasPrefix(strings.TrimSpace(intent), title)):
		return "What the change affects" // the title is then of the change's names
	default:
		return title
	}
}

func spans(f plan.File) []span {
	var all []span
	for _, s := range f.Spans {
		out := span{
			Start: s.Start, End: s.End, Form: s.Form, Tokens: f.TokensOf(s.Start, s.End),
			Ref: f.Pager().Mint(s.Start, s.End).String(), Why: s.Why, Text: s.Body,
		}
		if s.Form == plan.Verbatim {
			out.Text = f.Lines.Slice(s.Start, s.End)
			for _, d := range f.Definitions() {
				if d.Line >= s.Start && d.Line <= s.End {
					out.Declares = append(out.Declares, d.Name)
				}
			}
		}
		for _, a := range s.Atoms {
			if a.Defined {
				out.Defined = append(out.Defined, format.Atom(a))
			} else {
				out.Atoms = append(out.Atoms, format.Atom(a))
			}
		}
		all = append(all, out)
	}
	return all
}
