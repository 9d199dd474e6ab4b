// Package answer lists the kinds of answer, and picks the one for a request.
//
// A kind is a folder here and a line in the list. It gathers what it needs once, and lays that out on a
// [plan.Sheet] as lines and as the claims of package claim. Package render prints any plan, and package
// verify checks any text.
package answer

import (
	"context"
	"slices"

	"resident/internal/answer/change"
	"resident/internal/answer/feature"
	"resident/internal/answer/overview"
	"resident/internal/answer/plan"
	"resident/internal/answer/question"
	"resident/internal/answer/reach"
)

// A Kind is one way to answer.
type Kind struct {
	// Name is what the `kind` argument and reports call it.
	Name string
	// Recognise reports whether a request that names no kind is of this one.
	Recognise func(plan.Request) bool
	// Gather does all the work that does not depend on the budget. It declines by returning nil,
	// as it must if a request names its kind and is for a later one of the same name.
	Gather func(context.Context, *plan.Input) (plan.LayOut, error)
	// Implied is set if another argument than `kind` asks for it. Only Recognise then decides.
	Implied bool
	// Unranked is set if it has no question, so that the judge is given no intent. It must not decline.
	Unranked bool
}

// kinds are in order of precedence: the first that applies, and does not decline, answers.
var kinds = []Kind{
	{Name: "change", Recognise: change.IsReport, Gather: change.GatherReport, Implied: true, Unranked: true},
	{Name: "change", Recognise: change.Recognise, Gather: change.Gather, Implied: true},
	{Name: Overview, Recognise: overview.Recognise, Gather: overview.Gather, Unranked: true},
	{Name: "question", Recognise: reach.IsForTests, Gather: reach.GatherTests},
	{Name: "question", Recognise: reach.IsForPaths, Gather: reach.GatherPaths},
	{Name: "question", Recognise: question.IsLookup, Gather: question.GatherLookup},
	{Name: "feature", Recognise: feature.Recognise, Gather: feature.Gather},
	{Name: "question", Recognise: func(plan.Request) bool { return true }, Gather: question.Gather},
}

// Overview is the kind that a caller can ask for with no intent.
const Overview = "overview"

// Names returns the kinds that a caller can name, in alphabetical order.
func Names() (names []string) {
	for _, k := range kinds {
		if !k.Implied {
			names = append(names, k.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func (k Kind) applies(req plan.Request) bool {
	if req.Kind == "" || k.Implied {
		return k.Recognise(req)
	}
	return req.Kind == k.Name
}

// IsRanked reports whether the answer to a request needs verdicts on its intent.
func IsRanked(req plan.Request) bool {
	i := slices.IndexFunc(kinds, func(k Kind) bool { return k.applies(req) })
	return i < 0 || !kinds[i].Unranked
}

// An Answer is gathered, and can be planned at any size.
type Answer struct {
	*plan.Input
	// Name is that of the kind that answered.
	Name   string
	layOut plan.LayOut
}

// Gather has the first kind that applies answer. Where the kind that was named declines, it answers as a question
// under its own name.
func Gather(ctx context.Context, in *plan.Input) (*Answer, error) {
	for _, k := range kinds {
		if !k.applies(in.Request) {
			continue
		}
		if layOut, err := k.Gather(ctx, in); layOut != nil || err != nil {
			return &Answer{in, k.Name, layOut}, err
		}
	}
	layOut, err := question.Gather(ctx, in)
	return &Answer{in, in.Kind, layOut}, err
}

// Plan lays the answer out in room tokens.
func (a *Answer) Plan(goal plan.Goal, room int) *plan.Plan { return a.Input.Plan(goal, room, a.layOut) }
