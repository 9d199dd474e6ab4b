package picture

import (
	"fmt"
	"slices"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/engine"
	"resident/internal/format"
)

// data is what the script reads; page/model.js describes the same fields. It
// holds no source text beyond what the residency does.
type data struct {
	Title    string      `json:"title"`
	Header   string      `json:"header"`
	Intent   string      `json:"intent"`
	Headline string      `json:"headline"`
	Coverage claim.Level `json:"coverage"`
	Budget   int         `json:"budget"`
	Auto     bool        `json:"auto"`
	Tokens   int         `json:"tokens"`
	Spending spending    `json:"spending"`
	// Files with evidence come first, best first.
	Files   []file    `json:"files"`
	Skipped []skipped `json:"skipped"`
	// Filtered counts the files that the globs left out.
	Filtered int       `json:"filtered"`
	Include  []string  `json:"include,omitempty"`
	Exclude  []string  `json:"exclude,omitempty"`
	Mentions []mention `json:"mentions"`
	First    []place   `json:"first"`
	Leads    []place   `json:"leads"`
	Absent   []string  `json:"absent,omitempty"`
	Weak     bool      `json:"weak"`
	// Signatures are an overview's, each with its text for a name.
	Signatures []place `json:"signatures,omitempty"`
	// Accounts are the sections that nothing above stands for, as the agent reads them.
	Accounts []account `json:"accounts,omitempty"`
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
	// Changed are the lines of a change, which need not be shown.
	Changed []place `json:"changed,omitempty"`
}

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

type mention struct {
	Name   string `json:"name"`
	Lines  int    `json:"lines"`
	Hidden int    `json:"hidden"`
}

// A place is lines that the residency names.
type place struct {
	Path  string `json:"path"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Name  string `json:"name"`
	Ref   string `json:"ref"`
	// Tokens is the size of those lines, and Above that of the lines before them.
	Tokens int `json:"tokens"`
	Above  int `json:"above"`
}

func describe(r *engine.Residency, req engine.BuildRequest) data {
	spent, costs := measure(r)
	sections := r.Plan.Sections()
	d := data{
		Title: r.Document.Title, Header: r.Document.Opening(), Intent: req.Intent, Headline: r.Intent.Title,
		Coverage: r.Plan.Coverage, Budget: engine.Ceiling(req.Budget), Auto: r.Plan.Auto, Tokens: r.Tokens, Spending: spent,
		Filtered: r.Snapshot.Filtered, Include: req.Include, Exclude: req.Exclude,
		Absent: slices.Concat(claim.All[claim.Absent](sections)...), Weak: r.Plan.Weak,
		Files: []file{}, Skipped: []skipped{}, Mentions: []mention{}, First: []place{}, Leads: []place{},
	}
	byPath := map[string]plan.File{}
	if r.Change != nil && (d.Headline == "" || !strings.HasPrefix(strings.TrimSpace(req.Intent), d.Headline)) {
		d.Headline = "What the change affects" // the title is then of the change's names
	}
	changed := changedLines(r)
	for _, f := range r.Plan.Files {
		byPath[f.Path] = f
		out := file{Path: f.Path, Tokens: f.Tokens(), Lines: f.Lines.Count(), Depth: f.Depth, Cost: costs[f.Path], Notes: f.Altered, Spans: spans(f), Changed: changed[f.Path]}
		if ref := format.Path(f.Path); ref != f.Path {
			out.Ref = ref
		}
		d.Files = append(d.Files, out)
	}
	for _, f := range r.Snapshot.Skipped {
		d.Skipped = append(d.Skipped, skipped{f.Path, f.Skip})
	}
	for _, count := range claim.All[claim.Count](sections) {
		for _, m := range count.Names {
			d.Mentions = append(d.Mentions, mention{m.Text, m.Lines, m.Hidden})
		}
	}
	at := func(path string, start, end int, name string) place {
		f := byPath[path]
		tokens := f.TokensOf(start, end)
		return place{path, start, end, name, fmt.Sprintf("%s:%d-%d", format.Path(path), start, end), tokens, f.TokensOf(1, end) - tokens}
	}
	for _, p := range r.Plan.First {
		d.First = append(d.First, at(p.Path, p.Start, p.End, p.Name))
	}
	for _, p := range r.Plan.Leads {
		d.Leads = append(d.Leads, at(p.Path, p.Start, p.End, p.Name))
	}
	for _, s := range slices.Concat(claim.All[claim.Signatures](sections)...) {
		d.Signatures = append(d.Signatures, at(s.Path, s.Start, s.End, s.Text))
	}
	if d.Auto && r.Tokens <= r.Plan.Ceiling {
		d.Budget = r.Plan.Ceiling
	}
	d.Accounts = accounts(sections)
	return d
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
