package plan

import (
	"regexp"
	"strings"

	"resident/internal/parse/filetype"
	"resident/internal/snapshot"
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

// importsEnd returns the last line before a file's first definition, if imports stand there, and otherwise 0.
func importsEnd(f *snapshot.Analysed) int {
	if len(f.Definitions()) == 0 {
		return 0
	}
	if end := f.Definitions()[0].Start - 1; importLine.MatchString(f.Lines.Slice(1, end)) {
		return end
	}
	return 0
}

// withoutImports takes the imports off a candidate, unless the intent is about them. They share
// words with any question and answer few, so they are left to a lead. The result may be empty.
func (p *Planner) withoutImports(x candidate) candidate {
	f := p.files[x.file]
	if len(f.Definitions()) > 0 && x.start < f.Definitions()[0].Start && x.body == nil && !strings.Contains(strings.ToLower(p.Intent.Title), "import") {
		x.start = max(x.start, importsEnd(f)+1)
	}
	return x
}

// isNoise reports whether a candidate would tell the agent little, however it ranks. It can still be a lead.
func (s *selection) isNoise(x candidate) bool {
	return x.start > x.end || !s.isVerbatim(x.file, x.start, x.end) && (s.isBuilt(x.file) || s.isCopy(x))
}

// isBuilt reports whether a file is a compiled copy that the intent does not point at.
func (p *Planner) isBuilt(file int) bool {
	return filetype.IsBuilt(p.files[file].Path) && !strings.Contains(p.Intent.Text, "dist/")
}

// isCopy reports whether nine tenths of a candidate are shown already. A twin in
// the same file is no copy in a report, whose fix may have to change both.
func (s *selection) isCopy(x candidate) bool {
	const fewest = 5 // lines; fewer may agree by chance
	own, copied := s.tellingLines(x), 0
	for _, line := range own {
		if file, ok := s.lineOwners[line]; ok && (file != x.file || s.Intent.Brief) {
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
