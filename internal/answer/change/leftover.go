package change

import (
	"cmp"
	"fmt"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/base/prose"
	"resident/internal/base/tokens"
	"resident/internal/format"
	"resident/internal/project/leftover"
)

// Under an automatic budget so many possible lines are quoted, for one name and for all. With more, most are idle.
const possibleOfName, possibleInAll = 5, 15

// leftBehind names as many findings as fit. The sure lines of all of them come before any possible one.
func (r *report) leftBehind(room plan.Room, auto bool) claim.LeftBehind {
	const cutTokens = 20 // the call that lists what is not quoted
	findings, c, spent := r.left.Findings, claim.LeftBehind{Caveat: r.caveat()}, 0
	c.Sure, c.Possible = r.left.Counts()
	fits := func(text string, more int) bool {
		cost := tokens.Count(text) + 1 + more
		if !room.Fits(spent + cost) {
			return false
		}
		spent += cost
		return true
	}
	quote := func(name *claim.LeftName, mark string, all []leftover.Line) {
		for _, l := range all {
			q := claim.QuoteOf(mark, l.File, l.Number)
			if !fits(q.String(), 0) {
				return
			}
			name.Quotes = append(name.Quotes, q)
		}
	}
	// Each name gets its first line before any gets its second.
	for _, f := range findings {
		name := claim.LeftName{Sentence: sentence(f)}
		if !fits(name.Sentence, min(len(f.Sure)+len(f.Possible)-1, 1)*cutTokens) {
			break
		}
		quote(&name, claim.SureMark, f.Sure[:min(1, len(f.Sure))])
		c.Names = append(c.Names, name)
	}
	for i := range c.Names {
		quote(&c.Names[i], claim.SureMark, findings[i].Sure[len(c.Names[i].Quotes):])
	}
	unused := claim.LeftName{Sentence: prose.Count(len(r.left.Unused), "definition") +
		" lost the last use that was found."}
	quote(&unused, claim.UnusedMark, r.left.Unused)
	allowed := possibleInAll
	for i := range c.Names {
		f, name := findings[i], &c.Names[i]
		possible := f.Possible
		if auto {
			possible = possible[:min(len(possible), possibleOfName, allowed)]
			allowed -= len(possible)
		}
		if quote(name, claim.PossibleMark, possible); len(name.Quotes) < len(f.Sure)+len(f.Possible) {
			name.Sentence += " " + listing(f)
		}
	}
	if more := len(findings) - len(c.Names); more > 0 {
		c.Names = append(c.Names, claim.LeftName{Sentence: "No room for " + prose.Count(more, "more name") +
			": give a `budget`."})
	}
	if r.left.Unused != nil {
		c.Names = append(c.Names, unused)
	}
	return c
}

func sentence(f leftover.Finding) string {
	name, path := format.Path(f.Qualified()), format.Path(f.Path)
	text := map[leftover.Cause]string{
		leftover.Removed:      name + " was removed from " + path,
		leftover.Moved:        name + " was moved out of " + path,
		leftover.NewSignature: name + " has a new signature in " + path,
		leftover.Unimported:   name + " is no longer imported by " + path,
		leftover.FileGone:     path + " was deleted or renamed",
		leftover.Undefined:    format.Path(f.Name) + " is not defined by " + format.Path(f.Parent),
	}[f.Cause]
	var counts []string
	if f.Sure != nil {
		counts = append(counts, fmt.Sprint(len(f.Sure), " sure"))
	}
	if f.Possible != nil {
		counts = append(counts, fmt.Sprint(len(f.Possible), " possible"))
	}
	return text + ": " + strings.Join(counts, ", ") + "."
}

// listing gives the call that lists all of a finding's lines, among others.
func listing(f leftover.Finding) string {
	if f.Cause == leftover.NewSignature {
		return fmt.Sprintf("For all, call list_atoms with query %q and match \"symbol\".", f.Query())
	}
	stem, _, _ := strings.Cut(strings.Split(f.Name, "/")[0], ".") // as an import spells a file
	return fmt.Sprintf("For all, call list_atoms with query %q.", cmp.Or(stem, f.Name))
}

func (r *report) caveat() string {
	text := "Not checked: types, behaviour, and names that are made at run time"
	if all := r.left.Unresolved; all != nil {
		text += "; in " + strings.Join(all, " and ") + ", anything but the spelling of removed and redefined names"
	}
	if names, added := r.left.UncheckedNames, r.left.UncheckedLines; names+added > 0 {
		text += "; the last " + prose.Count(names, "changed name") + " and " + prose.Count(added, "added line") +
			", so give a `path`"
	}
	return text + "."
}
