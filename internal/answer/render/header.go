package render

import (
	"fmt"
	"slices"
	"strings"

	"resident/internal/answer/plan"
	"resident/internal/base/prose"
	"resident/judge"
)

// Outcomes counts segments by outcome.
type Outcomes [judge.Transport + 1]int

// ByName returns the counts that are not zero.
func (o Outcomes) ByName() map[string]int {
	counts := map[string]int{}
	for outcome, n := range o {
		if n > 0 {
			counts[judge.Outcome(outcome).String()] = n
		}
	}
	return counts
}

// Facts are what a header reports besides the plan.
type Facts struct {
	plan.Request
	// Outcomes counts all segments, and Asked those that a model was asked about.
	Outcomes, Asked Outcomes
	// Judge is named only where a model was asked.
	Judge           string
	IntentShortened bool
	// Root is the number of the root among the server's. Its path would make the bytes depend on the folder.
	Root int
	// SinceUnknown is set if the call named an earlier residency in vain.
	SinceUnknown bool
}

// sentences returns the header. Every answer pays for it, so each is said only where it applies.
func sentences(p *plan.Plan, facts Facts) []string {
	all := []string{p.Covers.String()}
	add := func(applies bool, sentence string) {
		if applies {
			all = append(all, sentence)
		}
	}
	add(facts.SinceUnknown, "This server does not hold the result that `since` names, "+
		"for this root and with all its parts, so this is the whole answer.")
	all = append(all, p.Remarks...)
	add(len(p.Files) == 0, "Every file is skipped: read one with page_original, or give its exact path in `include`.")
	guessed := len(facts.Intent.Words) > 0
	add(p.Weak && guessed, "The evidence is weak: the answer may be elsewhere, or not in this tree.")
	add(p.Weak && !guessed, "The evidence is weak: ask again with `words`, your guesses at the code's own.")
	add(facts.Filtered > 0, "Include and exclude left out "+prose.Count(facts.Filtered, "file")+".")
	masked := 0
	for _, f := range p.Files {
		if f.Spans != nil {
			masked += f.Masked
		}
	}
	add(masked > 0, prose.Count(masked, "secret")+" masked (best effort).")
	var judged, failed []string
	for outcome, n := range facts.Asked {
		entry := fmt.Sprintf("%s %s", prose.Number(n), judge.Outcome(outcome))
		if n > 0 && judge.Outcome(outcome).IsFailure() {
			failed = append(failed, entry)
		} else if n > 0 {
			judged = append(judged, entry)
		}
	}
	add(judged != nil, "Segments judged by "+facts.Judge+": "+strings.Join(judged, ", ")+".")
	add(failed != nil, "Failures, which keep the embedded verdict: "+strings.Join(failed, ", ")+".")
	add(facts.IntentShortened, "The intent was shortened to fit the judge's window.")
	add(facts.Caveats != nil, strings.TrimSpace(facts.Caveats.Remark()))
	return append(all, legend(p))
}

// legend says what was checked, and how to read tombstones if there are any.
func legend(p *plan.Plan) string {
	const checked = "Quotes and coverage are verified, relevance is not."
	if !slices.ContainsFunc(p.Files, func(f plan.File) bool { return f.ListsAtoms }) {
		return checked
	}
	return checked + "\n`[A-B@hash]` stands for lines not shown and lists their atoms (exact names, paths, errors, " +
		"URLs, numbers, commands); page_original reads them as `path:A-B@hash`. An atom is listed once a file: " +
		"where it is defined, else where it first occurs, and not if shown text has it. " +
		"So absence from a range proves nothing; list_atoms finds every occurrence."
}
