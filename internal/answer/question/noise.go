package question

import (
	"strings"

	"resident/internal/answer/plan"
	"resident/internal/base/lazy"
	"resident/internal/parse/filetype"
	"resident/internal/snapshot"
)

// builtDiscount puts a compiled copy well behind the source that it was made from.
const builtDiscount = 0.02

var legalese = lazy.Regexp(`(?i)copyright|licen[cs]e|warrant`)

// WithoutLicence takes the legal notice off the start of a file's first candidate,
// unless the intent is about it. The result is empty if there was nothing else.
func WithoutLicence(in *plan.Input, x plan.Candidate) plan.Candidate {
	f := in.Files[x.File]
	if x.Start > 1 || f.Index.Role == filetype.Docs || legalese().MatchString(in.Intent.Title) {
		return x
	}
	x.Start = AfterLicence(f, x.End)
	return x
}

// AfterLicence returns the first line after any legal notice that ends within a file's first so many lines.
func AfterLicence(f *snapshot.Analysed, within int) (start int) {
	start, last := 1, within
	if f.DefinitionCount > 0 {
		last = min(last, f.Definitions()[0].Line-1)
	}
	// The notice is whole paragraphs, each of which opens as a comment does.
	for line := 1; line <= last; line++ {
		end := line
		for end < last && !f.Lines.IsBlank(end) {
			end++
		}
		paragraph := f.Lines.Slice(line, end)
		if !f.Lines.IsBlank(end) && end < within || !legalese().MatchString(paragraph) ||
			!strings.ContainsAny(paragraph[:1], "/#-;<(%") {
			break
		}
		start, line = end+1, end
	}
	return start
}

// withoutImports takes the imports off a candidate, unless the intent is about them. They share
// words with any question and answer few, so they are left to a lead. The result may be empty.
func (e *Evidence) withoutImports(x plan.Candidate) plan.Candidate {
	f := e.Files[x.File]
	isAsked := strings.Contains(strings.ToLower(e.Intent.Title), "import")
	if len(f.Definitions()) > 0 && x.Start < f.Definitions()[0].Start && x.Body == nil && !isAsked {
		x.Start = max(x.Start, plan.ImportsEnd(f)+1)
	}
	return x
}

// isNoise reports whether a candidate would tell the agent little, however it ranks. It can still be a lead.
// A twin in the same file is no copy in a report, whose fix may have to change both.
func (e *Evidence) isNoise(s *plan.Sheet, x plan.Candidate) bool {
	return x.Start > x.End ||
		!s.IsVerbatim(x.File, x.Start, x.End) && (e.IsBuilt(x.File) || s.IsCopy(x, e.Intent.Brief))
}

// IsBuilt reports whether a file is a compiled copy that the intent does not point at.
func (e *Evidence) IsBuilt(file int) bool {
	return filetype.IsBuilt(e.Files[file].Path) && !strings.Contains(e.Intent.Text, "dist/")
}
