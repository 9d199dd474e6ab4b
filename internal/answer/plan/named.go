package plan

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"resident/internal/base/search"
	"resident/internal/parse/filetype"
	"resident/segment"
)

// A definition is one that a file of the snapshot has.
type definition struct {
	file int
	segment.Definition
}

// candidateFor returns a definition's lines, or as many of the first as fit in limit tokens.
func (p *Planner) candidateFor(d definition, limit int, why string) candidate {
	f := p.files[d.file]
	x := candidate{file: d.file, segment: f.SegmentAt(d.Line), start: d.Start, end: d.End, why: why}
	if f.TokensOf(d.Start, d.Line) > limit/2 {
		x.start = d.Line // its comment would crowd it out
	}
	for x.end = d.Line; x.end < d.End && f.TokensOf(x.start, x.end+1) <= limit; {
		x.end++
	}
	return x
}

// showDefinitions picks the definitions of the names that a question asks about, the product's own first.
func (p *Planner) showDefinitions(found []definition) {
	const most, tokens = 4, 640 // which leaves a lookup room for the name's other lines
	rank := func(d definition) int {
		f := p.files[d.file]
		if filetype.IsBuilt(f.Path) {
			return int(filetype.History) + 1
		}
		return int(f.Index.Role)
	}
	slices.SortStableFunc(found, func(a, b definition) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(p.shares[b.file], p.shares[a.file]))
	})
	found = found[:min(len(found), most)]
	for _, d := range found {
		if x := p.candidateFor(d, tokens/len(found), "the intent names it"); p.size(x) <= segment.MaxTokens {
			p.named = append(p.named, x)
		}
	}
}

// showQuoted picks the lines around each phrase that a question quotes, in the nearest files.
func (p *Planner) showQuoted() {
	const most, around = 3, 8 // places, and lines on each side
	var found []candidate
	for _, quote := range p.Intent.Quotes {
		q := search.Word(quote)
		for _, i := range p.nearest {
			f := p.files[i]
			for _, line := range f.Matches(q) {
				j := f.SegmentAt(line)
				x := candidate{file: i, segment: j, start: max(f.Segments[j].Start, line-around), end: min(f.Segments[j].End, line+around)}
				x.why = "it holds text that the intent quotes"
				if len(found) < most && p.size(x) <= segment.MaxTokens {
					found = append(found, x)
				}
			}
		}
	}
	p.named = append(p.named, found...)
}

// settleLookup treats a question as a lookup only if the tree has what it names. Otherwise it needs the ranking after all.
func (p *Planner) settleLookup() {
	if p.named != nil || slices.ContainsFunc(p.mentions, func(m mention) bool { return m.lines != nil }) {
		p.lookup = p.Intent.Lookup
	}
}

// findHelpers picks the constants and short functions that the best evidence
// uses, without which it cannot be read. A name counts if its own file defines
// it once, or else just one of the nearest source files does.
func (p *Planner) findHelpers() {
	const nearFiles, longest = 200, 150 // tokens
	if len(p.best) == 0 {
		return
	}
	user := p.best[0]
	used := map[string][]definition{}
	words := strings.FieldsFunc(p.files[user.file].Lines.Slice(user.start, user.end), isNotInWord)
	for _, word := range words {
		used[word] = nil
	}
	for _, i := range p.nearest[:min(len(p.nearest), nearFiles)] {
		f := p.files[i]
		if i != user.file && (f.Index.Role != filetype.Source || f.Language != p.files[user.file].Language || filetype.IsBuilt(f.Path)) {
			continue
		}
		for _, d := range f.Definitions() {
			// From afar, a plain word is more likely a local or a library's.
			if found, ok := used[d.Name]; ok && (i == user.file || isDistinctive(d.Name)) {
				used[d.Name] = append(found, definition{i, d})
			}
		}
	}
	for _, word := range words {
		found := used[word]
		delete(used, word)
		if own := slices.DeleteFunc(slices.Clone(found), func(d definition) bool { return d.file != user.file }); len(own) > 0 {
			found = own
		}
		if len(found) != 1 {
			continue
		}
		d := found[0]
		isConstant := d.Kind == segment.Value && (d.Parent == "" && isDistinctive(d.Name) || len(d.Name) > 2 && d.Name == strings.ToUpper(d.Name))
		if (isConstant || d.Kind == segment.Function) && p.files[d.file].TokensOf(d.Line, d.End) <= longest {
			p.helpers = append(p.helpers, p.candidateFor(d, 2*longest, "the best evidence uses it"))
		}
	}
	slices.SortStableFunc(p.helpers, func(a, b candidate) int { return p.size(a) - p.size(b) })
}

func isNotInWord(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// isDistinctive reports whether a name has several words, as max_size and
// Client.send have, and int32 and Block have not.
func isDistinctive(name string) bool {
	runes := []rune(strings.Trim(name, "_-"))
	for i := 1; i < len(runes); i++ {
		before, r := runes[i-1], runes[i]
		startsWord := unicode.IsUpper(r) && (!unicode.IsUpper(before) || i+1 < len(runes) && unicode.IsLower(runes[i+1]))
		if startsWord || unicode.IsLetter(r) && !unicode.IsLetter(before) || r > unicode.MaxLatin1 {
			return true
		}
	}
	return false
}
