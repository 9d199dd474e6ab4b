package picture

import (
	"resident/internal/engine"
	"resident/internal/format"
	"resident/internal/residency/plan"
)

// data is what the script reads; page/model.js describes the same fields. It
// holds no source text beyond what the residency does.
type data struct {
	Title    string        `json:"title"`
	Header   string        `json:"header"`
	Intent   string        `json:"intent"`
	Coverage plan.Coverage `json:"coverage"`
	Budget   int           `json:"budget"`
	Tokens   int           `json:"tokens"`
	Spending spending      `json:"spending"`
	// Files with evidence come first, best first.
	Files      []file    `json:"files"`
	Skipped    []skipped `json:"skipped"`
	Mentions   []mention `json:"mentions"`
	Unfit      []unfit   `json:"unfit"`
	UnfitCount int       `json:"unfitCount"`
}

type file struct {
	Path   string     `json:"path"`
	Tokens int        `json:"tokens"`
	Lines  int        `json:"lines"`
	Depth  plan.Depth `json:"depth"`
	// Cost is the size of the file's block in the residency.
	Cost  int      `json:"cost,omitempty"`
	Notes []string `json:"notes,omitempty"`
	Spans []span   `json:"spans,omitempty"`
}

type span struct {
	Start  int       `json:"start"`
	End    int       `json:"end"`
	Form   plan.Form `json:"form"`
	Tokens int       `json:"tokens"`
	Ref    string    `json:"ref"`
	Why    []string  `json:"why,omitempty"`
	Text   string    `json:"text,omitempty"`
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

type unfit struct {
	Path  string `json:"path"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Name  string `json:"name"`
}

func describe(r *engine.Residency, intent string, budget int) data {
	spent, costs := measure(r)
	d := data{
		Title: r.Document.Title, Header: r.Document.Opening(), Intent: intent, Coverage: r.Plan.Coverage,
		Budget: budget, Tokens: r.Tokens, Spending: spent, UnfitCount: r.Plan.UnfitCount,
		Files: []file{}, Skipped: []skipped{}, Mentions: []mention{}, Unfit: []unfit{},
	}
	for _, f := range r.Plan.Files {
		d.Files = append(d.Files, file{
			Path: f.Path, Tokens: f.Tokens(), Lines: f.Lines.Count(), Depth: f.Depth, Cost: costs[f.Path], Notes: f.Altered, Spans: spans(f),
		})
	}
	for _, f := range r.Snapshot.Skipped {
		d.Skipped = append(d.Skipped, skipped{f.Path, f.Skip})
	}
	for _, m := range r.Plan.Mentions {
		d.Mentions = append(d.Mentions, mention{m.Name, m.Lines, m.Hidden})
	}
	for _, u := range r.Plan.Unfit {
		d.Unfit = append(d.Unfit, unfit{u.Ref.Path, u.Ref.Start, u.Ref.End, u.Name})
	}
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

// spending divides a residency's tokens by what their lines are for.
type spending struct {
	Verbatim   int `json:"verbatim"`
	Compressed int `json:"compressed"`
	// Atoms and Definitions are the tombstones of files at those depths.
	Atoms       int `json:"atoms"`
	Definitions int `json:"definitions"`
	Paths       int `json:"paths"`
	Skipped     int `json:"skipped"`
	// Frame is the header, the fence, and the notes on mentions and on what did not fit.
	Frame int `json:"frame"`
}

// measure divides the whole. files has the size of each file's block, by path.
func measure(r *engine.Residency) (s spending, files map[string]int) {
	depths := map[string]plan.Depth{}
	for _, f := range r.Plan.Files {
		depths[f.Path] = f.Depth
	}
	files, s.Frame = map[string]int{}, r.Tokens
	for i, cost := range r.Document.Costs() {
		b := r.Document.Blocks[i]
		spend := func(purpose *int, tokens int) {
			s.Frame -= tokens
			*purpose += tokens
			files[b.Path] += tokens
		}
		if b.Path == "" {
			for _, tokens := range append(cost.Items, cost.Head) {
				spend(s.section(b.Head), tokens)
			}
			continue
		}
		spend(&s.Paths, cost.Head)
		for j, item := range b.Items {
			spend(s.item(item.Form, depths[b.Path]), cost.Items[j])
		}
	}
	return s, files
}

func (s *spending) section(head string) *int {
	switch head {
	case format.NamesHead, format.FoldersHead:
		return &s.Paths
	case format.SkippedHead, format.SummariesHead:
		return &s.Skipped
	}
	return &s.Frame
}

func (s *spending) item(form format.Form, depth plan.Depth) *int {
	switch {
	case form == format.Verbatim:
		return &s.Verbatim
	case form == format.Counted:
		return &s.Compressed
	case depth == plan.DepthDefinitions:
		return &s.Definitions
	}
	return &s.Atoms
}
