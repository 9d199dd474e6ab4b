package render

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"resident/internal/answer/plan"
	"resident/internal/base/prose"
	"resident/internal/base/tokens"
	"resident/internal/format"
	"resident/internal/snapshot"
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
	Snapshot *snapshot.Snapshot
	// Outcomes counts all segments, and Asked those that a model was asked about.
	Outcomes, Asked Outcomes
	// Judge is named only where a model was asked.
	Judge           string
	IntentShortened bool
	// Root is the number of the root among the server's. Its path would make the bytes depend on the folder.
	Root int
	// Since is the id of the residency that this one builds on. SinceUnknown is set if one was named in vain.
	Since        string
	SinceUnknown bool
	// Guessed is set when the call gave words.
	Guessed bool
	// Caveats say what the call did not search.
	Caveats format.Caveats
}

// A Residency is a rendered plan.
type Residency struct {
	// ID is what a follow-up names it by.
	ID       string
	Document *format.Document
	// Text is the document as one part, and Tokens its exact size.
	Text   string
	Tokens int
}

// Whole renders a plan with its header.
func Whole(p *plan.Plan, facts Facts) Residency {
	d := &format.Document{Blocks: append(Body(p), facts.Caveats.Blocks()...)}
	fenced := d.Fenced()
	claim, rest := coverage(p, facts), strings.TrimRight(" "+remarks(p, facts), " ")+facts.Caveats.Remark()+changeClaim(p.Change)+legend(p, facts)
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %q %q %q %s", facts.Root, facts.Since, claim, rest, fenced))
	id := hex.EncodeToString(sum[:8])
	d.Title = "Residency " + id
	// The header states the size of the whole, itself included. Counts add up
	// here because the header ends in a newline and the fence starts with "<".
	body := format.Tokens(fenced)
	for total := body; ; {
		d.Header = fmt.Sprintf("%s\n%s tokens of source in %s.%s",
			claim, prose.Number(facts.Snapshot.Tokens()), prose.Number(total), rest)
		opening := d.Opening()
		counted := body + tokens.Count(opening)
		if counted == total {
			return Residency{id, d, opening + fenced, total}
		}
		total = counted
	}
}

func coverage(p *plan.Plan, facts Facts) string {
	s, files := facts.Snapshot, prose.Count(len(p.Files), "file")
	var text string
	switch p.Coverage {
	case plan.CoverAtoms:
		text = "Coverage: every atom of " + files + ", verified."
	case plan.CoverGraded:
		at := map[plan.Depth]int{}
		for _, f := range p.Files {
			at[f.Depth]++
		}
		text = fmt.Sprintf("Coverage: graded, verified. Of %s: every atom of %s, only the definition names of %s, "+
			"only the name of %s, only a count by folder of %s. A name that is absent here may still be in the tree.",
			files, prose.Number(at[plan.DepthAtoms]), prose.Number(at[plan.DepthDefinitions]),
			prose.Number(at[plan.DepthName]), prose.Number(at[plan.DepthFolder]))
	case plan.CoverEvidence:
		text = "Coverage: none is claimed. This is only the evidence found among " + files + "; what is absent here may still be in the tree."
	}
	switch n := len(s.Skipped); {
	case n == 0 || p.Coverage == plan.CoverEvidence:
	case p.Skipped == nil:
		text += " " + prose.Count(n, "file") + " skipped: as before."
	default:
		text += " " + prose.Count(n, "file") + " skipped: named or summarised at the end, and not covered."
	}
	switch {
	case facts.Since != "":
		text += " This builds on Residency " + facts.Since + ": every claim is for the two together, and what that holds is not repeated."
	case facts.SinceUnknown:
		text += " This server does not hold the result that `since` names, for this root and with all its parts, so this is the whole answer."
	}
	return text
}

func remarks(p *plan.Plan, facts Facts) string {
	var text strings.Builder
	if n := facts.Snapshot.Filtered; n > 0 {
		fmt.Fprintf(&text, "Include and exclude left out %s. ", prose.Count(n, "file"))
	}
	masked, evidence := 0, false
	for _, f := range p.Files {
		masked += f.Masked
		evidence = evidence || f.Evidence
	}
	if masked > 0 {
		fmt.Fprintf(&text, "%s masked (best effort). ", prose.Count(masked, "secret"))
	}
	switch {
	case len(p.Files) == 0:
		text.WriteString("Every file is skipped: read one with page_original, or give its exact path in `include`. ")
	case p.Overview != nil:
		text.WriteString("This is an overview, quoted and counted from the tree; give `path` for that of one folder. ")
	case !evidence && p.Change == nil && p.UnfitCount == 0 && p.First == nil:
		text.WriteString("Nothing bears on the intent, so no code is shown: ask again with `words`, your guesses at the code's own. ")
	case p.Weak && facts.Guessed:
		text.WriteString("The evidence is weak: the answer may be elsewhere, or not in this tree. ")
	case p.Weak:
		text.WriteString("The evidence is weak: ask again with `words`, your guesses at the code's own. ")
	}
	if p.HeldLeads > 0 {
		fmt.Fprintf(&text, "Held already, and still relevant: %s. ", prose.Count(p.HeldLeads, "lead"))
	}
	if p.UnfitCount > 0 {
		fmt.Fprintf(&text, "%s did not fit. ", prose.Count(p.UnfitCount, "relevant segment"))
	}
	if p.Unsearched > 0 {
		fmt.Fprintf(&text, "The intent has too many names: the mentions of %d are not reported; list_atoms finds them. ", p.Unsearched)
	}
	var judged, failed []string
	for outcome, n := range facts.Asked {
		if entry := fmt.Sprintf("%s %s", prose.Number(n), judge.Outcome(outcome)); n > 0 && judge.Outcome(outcome).IsFailure() {
			failed = append(failed, entry)
		} else if n > 0 {
			judged = append(judged, entry)
		}
	}
	if len(judged) > 0 {
		fmt.Fprintf(&text, "Segments judged by %s: %s. ", facts.Judge, strings.Join(judged, ", "))
	}
	if len(failed) > 0 {
		fmt.Fprintf(&text, "Failures, which keep the embedded verdict: %s. ", strings.Join(failed, ", "))
	}
	if facts.IntentShortened {
		text.WriteString("The intent was shortened to fit the judge's window. ")
	}
	return text.String()
}

func legend(p *plan.Plan, facts Facts) string {
	const verbatim = "\n`[A-B] verbatim` is followed by exactly those lines."
	if !slices.ContainsFunc(p.Files, plan.File.ListsAtoms) {
		if facts.Since != "" {
			return ""
		}
		return verbatim + " page_original reads more, as `path:A-B` or `path#Name`."
	}
	text := verbatim + " `[A-B@hash]` stands for lines not shown and lists their atoms (exact names, paths, errors, URLs, numbers, commands);" +
		" page_original reads them as `path:A-B@hash` or `path#Name`. An atom is listed once a file: where it is defined, else where it" +
		" first occurs, and not if shown text has it. So absence from a range proves nothing; list_atoms finds every occurrence."
	if p.Coverage == plan.CoverGraded {
		text += " A file marked (" + format.DefinitionsNote + ") lists only defined names, and one marked (" + format.ExcerptsNote + ") lists none."
	}
	return text
}
