// Package strategy holds the ways of putting a tree in a context that the
// bench compares. Each gives an [Output], and none is scored here.
package strategy

import (
	"strings"

	"resident/internal/engine"
	"resident/internal/model/verdict"
)

// The names of the product and of the baseline, which every run measures.
const (
	Resident = "Resident with ledger"
	BM25     = "BM25 top-k"
	// Windows is the baseline for a feature.
	Windows = "Ranked windows"
)

// A Strategy is a question to ask about each pack, and what to do with the answers.
type Strategy struct {
	Name string
	// Plans is set for the forms of Resident, which start from a residency and
	// its budget. The others put a model's answers in place of the source.
	Plans bool

	question question
	atoms    atoms
	// restores brings back a whole pack when its shown form lacks any fact.
	restores bool
}

// atoms says which of the atoms that are not shown a strategy lists.
type atoms uint8

const (
	noAtoms      atoms = iota
	droppedAtoms       // those of dropped lines, but not those that a compressed body lost
	allAtoms
)

// All returns the eight strategies, the product first.
func All() []Strategy {
	return []Strategy{
		{Name: Resident, Plans: true, question: withKind, atoms: allAtoms},
		{Name: "Resident, tombstones only", Plans: true, question: withKind, atoms: droppedAtoms},
		{Name: "Resident, no ledger", Plans: true, question: withKind},
		{Name: "Stock plus ledger", question: withoutKind, atoms: allAtoms},
		{Name: "Stock", question: withoutKind},
		{Name: "Segpilot plus ledger", question: perSegment, atoms: allAtoms},
		{Name: "Segpilot", question: perSegment},
		{Name: "nutsheLLM", question: withKind, restores: true},
	}
}

// Output gives the strategy's text: from the residency if it plans, and
// otherwise from the verdicts, which must then hold a model's answers.
func (s Strategy) Output(r *engine.Residency, v *Verdicts) *Output {
	if s.Plans {
		out := s.fromResidency(r)
		out.Leads = r.Plan.Leads
		return out
	}
	return s.fromAnswers(v)
}

// A question is a way of asking a model about a pack.
type question uint8

const (
	withKind    question = iota // the whole intent, and that the text is a file's
	withoutKind                 // the whole intent alone
	perSegment                  // the start of the intent, the kind, and which file is being read
	questions                   // how many there are
)

// Segpilot's own bounds, in characters, on the goal and on the whole intent.
const (
	segpilotGoal   = 140
	segpilotIntent = 240
)

func (q question) ask(intent, path, content string) verdict.Question {
	asked := verdict.Question{Intent: intent, Kind: verdict.KindFileRead, Path: path, Content: content}
	switch q {
	case withoutKind:
		asked.Kind = ""
	case perSegment:
		asked.Intent = clip(clip(intent, segpilotGoal)+" — reading "+path, segpilotIntent)
	}
	return asked
}

// clip puts text on one line of at most limit characters.
func clip(text string, limit int) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > limit {
		return strings.TrimSpace(string(line[:limit-1])) + "…"
	}
	return string(line)
}
