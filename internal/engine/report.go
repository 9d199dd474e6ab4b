package engine

import (
	"cmp"
	"slices"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/project/graph"
	"resident/judge"
)

// A Report describes a residency for programs. Its JSON fields are promised for good.
type Report struct {
	Payload         string         `json:"payload"`
	Kind            string         `json:"kind"`
	Coverage        claim.Level    `json:"coverage"`
	SourceTokens    int            `json:"source_tokens"`
	ResidencyTokens int            `json:"residency_tokens"`
	SecretsMasked   int            `json:"secrets_masked"`
	Outcomes        map[string]int `json:"outcomes"`
	Files           []FileReport   `json:"files"`
	Leads           []LeadReport   `json:"leads"`
	// Tests are those to run for a change, and are left out without one.
	Tests []graph.Test `json:"tests,omitzero"`
}

// A LeadReport is a definition, or a part of one, that ranked next and is not shown.
type LeadReport struct {
	Path  string `json:"path"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Name  string `json:"name"`
}

// A FileReport describes one file.
type FileReport struct {
	Path   string       `json:"path"`
	Status string       `json:"status"`
	Reason string       `json:"reason,omitempty"`
	Depth  plan.Depth   `json:"depth"`
	Tokens int          `json:"tokens,omitempty"`
	Notes  []string     `json:"notes,omitempty"`
	Spans  []SpanReport `json:"spans"`
}

// A SpanReport describes a run of lines. Those of a resident file cover it,
// though below the depth "atoms" the payload does not label its tombstones.
type SpanReport struct {
	Start int       `json:"start"`
	End   int       `json:"end"`
	Ref   string    `json:"ref"`
	Form  plan.Form `json:"form"`
	Why   []string  `json:"why,omitempty"`
}

// Report describes the residency, with its files in path order.
func (r *Residency) Report() *Report {
	report := &Report{
		Payload: r.Text, Kind: r.Answered, Coverage: r.Plan.Coverage,
		SourceTokens: r.Snapshot.Tokens(), ResidencyTokens: r.Tokens,
		Outcomes: map[string]int{}, Leads: []LeadReport{},
	}
	if r.Change != nil {
		report.Tests = append([]graph.Test{}, slices.Concat(claim.All[claim.Tests](r.Plan.Sections())...)...)
	}
	for _, l := range r.Plan.Leads {
		report.Leads = append(report.Leads, LeadReport{l.Path, l.Start, l.End, l.Name})
	}
	for outcome, n := range r.Outcomes {
		report.Outcomes[judge.Outcome(outcome).String()] = n
	}
	for _, f := range r.Plan.Files {
		report.SecretsMasked += f.Masked
		file := FileReport{
			Path: f.Path, Status: "resident", Depth: f.Depth, Tokens: f.Tokens(), Notes: slices.Clone(f.Altered),
			Spans: []SpanReport{},
		}
		if why := f.Fallback; why != "" {
			file.Notes = append(file.Notes, "split as plain text: "+why)
		}
		spans := f.Spans
		if spans == nil && f.Text != "" {
			spans = []plan.Span{{Start: 1, End: f.Lines.Count(), Form: plan.Tombstone}}
		}
		for _, s := range spans {
			file.Spans = append(file.Spans,
				SpanReport{s.Start, s.End, f.Pager().Mint(s.Start, s.End).String(), s.Form, s.Why})
		}
		report.Files = append(report.Files, file)
	}
	for _, f := range r.Skipped {
		report.Files = append(report.Files,
			FileReport{Path: f.Path, Status: "skipped", Reason: f.Skip, Depth: plan.DepthNone, Spans: []SpanReport{}})
	}
	slices.SortFunc(report.Files, func(a, b FileReport) int { return cmp.Compare(a.Path, b.Path) })
	return report
}
