package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/base/prose"
	"resident/internal/base/tokens"
	"resident/internal/format"
)

const (
	maxRefusalTokens = 600
	listedFolders    = 6
	// usefulEvidence is the room for code that a suggested call should leave.
	usefulEvidence = 8000
)

// A Refusal is the error of a build whose coverage does not fit its budget.
type Refusal struct {
	Coverage       claim.Level
	Needed, Budget int
	// Estimated is set if Needed and the folders' costs come from a sample. Needed is still surely over Budget.
	Estimated bool
	// Files and SourceTokens are the size of the tree.
	Files, SourceTokens int
	// Alternatives would fit, the least budget first.
	Alternatives []Alternative
	GradedFits   bool
	heaviest     []folderCost
}

// An Alternative is a change to a refused call. Any one of its arguments makes it.
type Alternative struct {
	Arguments []Argument
	Effect    string
}

// An Argument has a number, a string or a list of strings as its value.
type Argument struct {
	Name  string
	Value any
}

// refuse works out what budget would do, where the tokens go, and which calls would fit.
func (j *Judged) refuse(ctx context.Context, req BuildRequest, needed int) *Refusal {
	r := &Refusal{
		Coverage: claim.Level(req.Coverage), Needed: needed, Budget: req.Budget, Files: len(j.Resident),
		SourceTokens: j.Tokens(),
	}
	r.offer("the least that would do", Argument{"budget", (needed/100 + 1) * 100})
	if r.Coverage != claim.CoverAtoms {
		return r
	}
	r.offer("with room for more code", Argument{"budget", (needed + 2*usefulEvidence) / 1000 * 1000})
	folders, total := j.folderCosts(j.answer.LedgerTokens)
	j.offerNarrowing(ctx, r, req, folders, total, needed-total)
	return r
}

func (r *Refusal) offer(effect string, arguments ...Argument) {
	r.Alternatives = append(r.Alternatives, Alternative{arguments, effect})
}

// offerNarrowing adds the calls that fit by asking for less. The atoms cost total, and all else costs rest.
func (j *Judged) offerNarrowing(
	ctx context.Context, r *Refusal, req BuildRequest, folders []folderCost, total, rest int,
) {
	r.GradedFits = j.render(plan.Goal{Coverage: claim.CoverGraded, Budget: req.Budget}, 0).Tokens <= req.Budget
	r.heaviest = heaviest(folders, total)
	// Whatever is not ledger may be needed by any narrower call too.
	room := req.Budget - rest - min(usefulEvidence, req.Budget/2)
	at, err := j.engine.locate(req.Path)
	if err != nil { // the tree is a commit, and not a root
		at.folder = "."
	}
	for _, f := range nearestFitting(folders, room) {
		if ways := j.onlyFolder(ctx, req, at, f.path); ways != nil {
			r.offer("only this folder", ways...)
		}
	}
	without := toExclude(r.heaviest, total-room)
	exclude := slices.Concat(req.Exclude, without)
	if without != nil && canBeTyped(strings.Join(exclude, "")) &&
		j.fits(ctx, req.Budget, at.folder, req.Include, exclude) {
		r.offer("without these folders", Argument{"exclude", exclude})
	}
}

// Error words the refusal for a tool's caller.
func (r *Refusal) Error() string { return r.Unwrap().Error() }

// Unwrap returns the refusal with its arguments as JSON.
func (r *Refusal) Unwrap() error {
	return r.Explain(func(a Argument) string {
		text, _ := json.Marshal(map[string]any{a.Name: a.Value}) // strings and numbers always marshal
		return string(text)
	})
}

// Explain words the refusal. spell writes an argument as the caller would give
// it, or returns "" for one that the caller lacks.
func (r *Refusal) Explain(spell func(Argument) string) *Error {
	if r.Coverage != claim.CoverAtoms {
		return failure(Refused, fmt.Sprintf("Refused: even the best evidence needs %s tokens with its header, "+
			"over the budget of %s. Try again with %s or more.",
			prose.Number(r.Needed), prose.Number(r.Budget), spell(r.Alternatives[0].Arguments[0])))
	}
	advice := "Nothing was cut short."
	if r.GradedFits {
		advice = "Try again with " + spell(Argument{"coverage", "graded"}) +
			": it shows the relevant code, and only counts the other files."
	}
	var calls, costs []format.Item
	for _, a := range r.Alternatives {
		if i := slices.IndexFunc(a.Arguments, func(a Argument) bool { return spell(a) != "" }); i >= 0 {
			calls = append(calls, format.Item{Label: spell(a.Arguments[i]) + " (" + a.Effect + ")"})
		}
	}
	for _, f := range r.heaviest {
		costs = append(costs, format.Item{Label: format.Path(f.path+"/") + " " + prose.Number(f.tokens)})
	}
	roughly := ""
	if r.Estimated {
		roughly = "roughly "
	}
	e := failure(Refused, fmt.Sprintf("Refused: every atom of %s (%s tokens of source) and the best evidence need "+
		"%s tokens, over the budget of %s. %s",
		prose.Count(r.Files, "file"), prose.Number(r.SourceTokens),
		roughly+prose.Number(r.Needed), prose.Number(r.Budget), advice))
	for {
		e.Document.Blocks = nil
		if len(calls) > 0 {
			e.Document.Blocks = []format.Block{{Head: "## Arguments that would fit with every atom", Items: calls}}
		}
		if len(costs) > 0 {
			e.Document.Blocks = append(e.Document.Blocks,
				format.Block{Head: "## Heaviest folders, " + roughly + "in tokens of atoms", Items: costs})
		}
		// Long folder names must not make the refusal long.
		switch {
		case tokens.Count(e.Error()) < maxRefusalTokens:
			return e
		case len(costs) > 0:
			costs = costs[:len(costs)-1]
		default:
			calls = calls[:len(calls)-1]
		}
	}
}
