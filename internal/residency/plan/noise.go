package plan

import (
	"regexp"
	"slices"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/parse/filetype"
	"resident/internal/snapshot"
	"resident/segment"
)

// builtDiscount puts a compiled copy well behind the source that it was made from.
const builtDiscount = 0.02

var legalese = regexp.MustCompile(`(?i)copyright|licen[cs]e|warrant`)

// withoutLicence takes the legal notice off the start of a file's first candidate,
// unless the intent is about it. The result is empty if there was nothing else.
func (p *Planner) withoutLicence(x candidate) candidate {
	f := p.files[x.file]
	if x.start > 1 || f.Index.Role == filetype.Docs || legalese.MatchString(p.Intent.Title) {
		return x
	}
	last := x.end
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
		if !f.Lines.IsBlank(end) && end < x.end || !legalese.MatchString(paragraph) || !strings.ContainsAny(paragraph[:1], "/#-;<(%") {
			break
		}
		x.start, line = end+1, end
	}
	return x
}

var importLine = regexp.MustCompile(`(?m)^\s*(?:import\b|from \S+ import |(?:pub )?use \w|using \w|#\s*include\b|require(?:_relative)? |.*= require\()`)

// isImports reports whether some lines are a file's imports, and little else.
func isImports(f *snapshot.Analysed, r lines.Range) bool {
	const mostValues = 2 // such as a logger
	before := f.DefinedIn(lines.Range{Start: 1, End: r.End})
	return len(before) <= mostValues && !slices.ContainsFunc(before, func(d segment.Definition) bool { return d.Kind != segment.Value && d.End <= r.End }) &&
		f.Index.Role != filetype.Docs && importLine.MatchString(f.Lines.Slice(r.Start, r.End))
}

// isNoise reports whether a candidate would tell the agent little, however it ranks. It can still be a lead.
func (s *selection) isNoise(x candidate) bool {
	if s.isVerbatim(x.file, x.start, x.end) {
		return false
	}
	f := s.files[x.file]
	aboutImports := strings.Contains(strings.ToLower(s.Intent.Title), "import")
	return !aboutImports && isImports(f, lines.Range{Start: x.start, End: x.end}) || s.isBuilt(x.file) || s.isCopy(x)
}

// isBuilt reports whether a file is a compiled copy that the intent does not point at.
func (p *Planner) isBuilt(file int) bool {
	return filetype.IsBuilt(p.files[file].Path) && !strings.Contains(p.Intent.Text, "dist/")
}

// isCopy reports whether nine tenths of a candidate are shown already, in other files.
func (s *selection) isCopy(x candidate) bool {
	const fewest = 5 // lines; fewer may agree by chance
	own, copied := s.tellingLines(x), 0
	for _, line := range own {
		if file, ok := s.lineOwners[line]; ok && file != x.file {
			copied++
		}
	}
	return len(own) >= fewest && 10*copied >= 9*len(own)
}

// tellingLines returns a candidate's lines without their spaces, except those as short as "} else {".
func (p *Planner) tellingLines(x candidate) (telling []string) {
	const shortest = 12
	for line := range strings.Lines(p.files[x.file].Lines.Slice(x.start, x.end)) {
		if line = strings.Join(strings.Fields(line), ""); len(line) >= shortest {
			telling = append(telling, line)
		}
	}
	return telling
}
