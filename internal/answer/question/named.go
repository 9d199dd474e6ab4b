package question

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"resident/internal/answer/plan"
	"resident/internal/base/lines"
	"resident/internal/base/search"
	"resident/internal/parse/filetype"
	"resident/judge"
	"resident/segment"
)

// A definition is one that a file of the snapshot has.
type definition struct {
	file int
	segment.Definition
}

// candidateFor returns a definition's lines, or as many of the first as fit in limit tokens.
func (e *Evidence) candidateFor(d definition, limit int, why string) plan.Candidate {
	f := e.Files[d.file]
	x := plan.Candidate{File: d.file, Range: lines.Range{Start: d.Start, End: d.End}, Why: why}
	if f.TokensOf(d.Start, d.Line) > limit/2 {
		x.Start = d.Line // its comment would crowd it out
	}
	for x.End = d.Line; x.End < d.End && f.TokensOf(x.Start, x.End+1) <= limit; {
		x.End++
	}
	return x
}

// pickDefinitions picks the definitions of the names that a question asks about, the product's own first.
func (e *Evidence) pickDefinitions(found []definition) {
	const most, tokens = 4, 640 // which leaves a lookup room for the name's other lines
	rank := func(d definition) int {
		f := e.Files[d.file]
		if filetype.IsBuilt(f.Path) {
			return int(filetype.History) + 1
		}
		return int(f.Index.Role)
	}
	slices.SortStableFunc(found, func(a, b definition) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(e.Shares[b.file], e.Shares[a.file]))
	})
	found = found[:min(len(found), most)]
	for _, d := range found {
		if x := e.candidateFor(d, tokens/len(found), "the intent names it"); e.Size(x) <= segment.MaxTokens {
			e.named = append(e.named, x)
		}
	}
}

// findQuoted picks the lines around each phrase that a question quotes, in the nearest files.
func (e *Evidence) findQuoted() {
	const most, around = 3, 8 // places, and lines on each side
	var found []plan.Candidate
	for _, quote := range e.Intent.Quotes {
		q := search.Word(quote)
		for _, i := range e.Nearest {
			f := e.Files[i]
			for _, line := range f.Matches(q) {
				x := plan.Candidate{
					File: i, Range: f.Segments[f.SegmentAt(line)], Why: "it holds text that the intent quotes",
				}
				x.Start, x.End = max(x.Start, line-around), min(x.End, line+around)
				if len(found) < most && e.Size(x) <= segment.MaxTokens {
					found = append(found, x)
				}
			}
		}
	}
	e.named = append(e.named, found...)
}

// findHelpers picks the constants and short functions that the best evidence
// uses, without which it cannot be read. A name counts if its own file defines
// it once, or else just one of the nearest source files does.
func (e *Evidence) findHelpers() {
	const nearFiles, longest = 200, 150 // tokens
	if len(e.Best) == 0 {
		return
	}
	user := e.Best[0]
	used := map[string][]definition{}
	words := plan.Words(e.Files[user.File].Lines.Slice(user.Start, user.End))
	for _, word := range words {
		used[word] = nil
	}
	for _, i := range e.Nearest[:min(len(e.Nearest), nearFiles)] {
		f := e.Files[i]
		isKindred := f.Index.Role == filetype.Source && f.Language == e.Files[user.File].Language
		if i != user.File && (!isKindred || filetype.IsBuilt(f.Path)) {
			continue
		}
		for _, d := range f.Definitions() {
			// From afar, a plain word is more likely a local or a library's.
			if found, ok := used[d.Name]; ok && (i == user.File || isDistinctive(d.Name)) {
				used[d.Name] = append(found, definition{i, d})
			}
		}
	}
	for _, word := range words {
		found := used[word]
		delete(used, word)
		own := slices.DeleteFunc(slices.Clone(found), func(d definition) bool { return d.file != user.File })
		if len(own) > 0 {
			found = own
		}
		if len(found) != 1 {
			continue
		}
		d := found[0]
		isCapitals := len(d.Name) > 2 && d.Name == strings.ToUpper(d.Name)
		isConstant := d.Kind == segment.Value && (d.Parent == "" && isDistinctive(d.Name) || isCapitals)
		isShort := e.Files[d.file].TokensOf(d.Line, d.End) <= longest
		if (isConstant || d.Kind == segment.Function) && isShort && !e.isRuledOut(d) {
			e.Helpers = append(e.Helpers, e.candidateFor(d, 2*longest, "the best evidence uses it"))
		}
	}
	slices.SortStableFunc(e.Helpers, func(a, b plan.Candidate) int { return e.Size(a) - e.Size(b) })
}

// isRuledOut reports whether a definition was dropped outright, by a model or with no score at all,
// and did not only rank too low.
func (e *Evidence) isRuledOut(d definition) bool {
	v := e.Verdicts[d.file][e.Files[d.file].SegmentAt(d.Line)]
	return v.Outcome == judge.Dropped && (v.Prior != judge.Failed || v.Score == 0)
}

// isDistinctive reports whether a name has several words, as max_size and
// Client.send have, and int32 and Block have not.
func isDistinctive(name string) bool {
	runes := []rune(strings.Trim(name, "_-"))
	for i := 1; i < len(runes); i++ {
		before, r := runes[i-1], runes[i]
		startsWord := unicode.IsUpper(r) &&
			(!unicode.IsUpper(before) || i+1 < len(runes) && unicode.IsLower(runes[i+1]))
		if startsWord || unicode.IsLetter(r) && !unicode.IsLetter(before) || r > unicode.MaxLatin1 {
			return true
		}
	}
	return false
}
