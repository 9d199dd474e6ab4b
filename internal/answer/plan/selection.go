package plan

import (
	"slices"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/base/tokens"
	"resident/internal/format"
	"resident/segment"
)

// A selection is the evidence admitted so far, and its estimated cost.
type selection struct {
	*Planner
	Goal
	shown map[int]*shown
	spent int
	// evidenceStart is what was spent before any evidence.
	evidenceStart int
	// spared is what held evidence would have cost, and askedTokens what the mentions cost that a question asks for.
	spared, askedTokens int
	first               []Place
	// answers are the single lines that are shown for what they name.
	answers []fileLine
	// lineOwners says which file each shown line came from, so that copies can be told.
	lineOwners map[string]int
	// listed are the files that an overview or an analogy names, and holders those of each exemplar.
	listed  map[int]bool
	holders []namedHolders
}

// shown is what is admitted of one file.
type shown struct {
	// forms is indexed by line, with a tombstone before the first and after the last.
	forms  []lineForm
	bodies []*Body
	whys   []why
}

type lineForm uint8

const (
	tombstoneLine lineForm = iota
	verbatimLine
	compressedLine
	heldLine // only while they are taken out
)

type why struct {
	line int
	text string
}

func (s *selection) admit(x candidate, limit int) bool {
	if s.has(x.file, x.start, x.end, compressedLine) {
		return true
	}
	// A body stands for its whole pack, so it is of no use once a part is shown.
	if c := x.body; c != nil && !s.has(x.file, c.Start, c.End, verbatimLine) && !s.has(x.file, c.Start, c.End, compressedLine) {
		return s.admitCompressed(x, limit)
	}
	cost := s.cost(x.file, x.start, x.end)
	start, end, partial := s.signature(x)
	if partial {
		cost += s.cost(x.file, start, end)
	}
	if cost > 0 && cost > limit-s.spent {
		return false
	}
	s.show(x.file, x.start, x.end, x.why)
	if s.Auto {
		for _, line := range s.tellingLines(x) {
			s.lineOwners[line] = x.file
		}
	}
	if partial {
		s.show(x.file, start, end, signatureReason)
	}
	return true
}

func (s *selection) admitCompressed(x candidate, limit int) bool {
	c := x.body
	// Its label and its list of lost atoms, and it cuts a tombstone in two.
	cost := s.blockTokens(x.file) + tokens.Count(c.Text) + 3*format.TombstoneTokens
	if cost > limit-s.spent {
		return false
	}
	s.spent += cost
	f := s.file(x.file)
	for line := c.Start; line <= c.End; line++ {
		f.forms[line] = compressedLine
	}
	f.bodies, f.whys = append(f.bodies, c), append(f.whys, why{c.Start, x.why})
	return true
}

const signatureReason = "it is the signature of the lines below"

// signature returns the opening lines of the function that a candidate starts inside.
func (s *selection) signature(x candidate) (start, end int, ok bool) {
	const longestSignature = 30 // lines
	f := s.files[x.file]
	for _, d := range f.Definitions() {
		if d.Line >= x.start {
			break
		}
		if d.Kind != segment.Function || d.End < x.start {
			continue
		}
		end = d.Line
		for open := 0; end < min(x.start-1, d.Line+longestSignature-1); end++ {
			open += strings.Count(f.Lines.Line(end), "(") - strings.Count(f.Lines.Line(end), ")")
			if open <= 0 {
				break
			}
		}
		return d.Line, end, f.TokensOf(d.Line, end) < segment.MaxTokens/10 && !s.has(x.file, d.Line, end, compressedLine)
	}
	return 0, 0, false
}

// listsAtoms reports whether a file has a block of tombstones whatever is shown of it.
func (s *selection) listsAtoms(file int) bool {
	return s.Coverage == CoverAtoms && !s.held(file).Complete
}

// blockTokens is what a file's first evidence costs before its own lines.
func (s *selection) blockTokens(file int) int {
	if s.listsAtoms(file) || s.shown[file] != nil {
		return 0
	}
	return format.HeadTokens + format.DepthTokens + s.pathTokens(file)
}

// cost estimates what showing some lines verbatim would add.
func (s *selection) cost(file, start, end int) int {
	f, state := s.files[file], s.shown[file]
	isShown := func(line int) bool { return state != nil && state.forms[line] == verbatimLine }
	label := format.VerbatimTokens
	if s.listsAtoms(file) {
		label += format.TombstoneTokens // a new run cuts a tombstone in two
	}
	if s.held(file).Has(start, end) {
		return 0
	}
	cost := s.blockTokens(file)
	for line := start; line <= end; line++ {
		if isShown(line) {
			continue
		}
		from := line
		for line < end && !isShown(line+1) {
			line++
		}
		cost += f.TokensOf(from, line) + label + (line-from)/longestSpan*format.VerbatimTokens
		for _, neighbour := range [...]int{from - 1, line + 1} {
			if isShown(neighbour) {
				cost -= label
			}
		}
		// An automatic budget shows the same evidence in every coverage, so it takes no credit.
		if s.listsAtoms(file) && s.held(file).Atoms == nil && !s.Auto {
			cost -= f.Ledger().TokensOf(from, line) // shown atoms leave the ledger
		}
	}
	return cost
}

func (s *selection) show(file, start, end int, reason string) {
	if s.held(file).Has(start, end) && !s.isVerbatim(file, start, end) {
		s.spared += s.files[file].TokensOf(start, end)
	}
	s.spent += s.cost(file, start, end)
	f := s.file(file)
	for line := start; line <= end; line++ {
		f.forms[line] = verbatimLine
	}
	f.whys = append(f.whys, why{start, reason})
}

func (s *selection) file(file int) *shown {
	if s.shown[file] == nil {
		s.shown[file] = &shown{forms: make([]lineForm, s.files[file].Lines.Count()+2)}
	}
	return s.shown[file]
}

// has reports whether any of some lines has a form.
func (s *selection) has(file, start, end int, form lineForm) bool {
	if f := s.shown[file]; f != nil {
		return slices.Contains(f.forms[start:end+1], form)
	}
	return form == tombstoneLine
}

// isInView reports whether the agent will have a line, from this residency or an earlier one.
func (s *selection) isInView(l fileLine) bool {
	return s.isVerbatim(l.file, l.line, l.line) || s.held(l.file).Has(l.line, l.line)
}

func (s *selection) isVerbatim(file, start, end int) bool {
	return !s.has(file, start, end, tombstoneLine) && !s.has(file, start, end, compressedLine)
}

// takeOutHeld hides the admitted lines that the agent holds, and returns the main ones.
func (s *selection) takeOutHeld() []Place {
	const most, shortest = 12, 3 // places, and lines in one
	var places []Place
	for _, i := range s.nearest {
		state := s.shown[i]
		if state == nil || s.held(i).Shown == nil {
			continue
		}
		for _, ref := range s.held(i).Shown {
			for line := ref.Start; line <= ref.End; line++ {
				if state.forms[line] == verbatimLine {
					state.forms[line] = heldLine
				}
			}
		}
		state.runs(func(start, end int, form lineForm) {
			if form == heldLine {
				clear(state.forms[start : end+1])
				if end-start+1 >= shortest && len(places) < most {
					places = append(places, s.place(i, lines.Range{Start: start, End: end}))
				}
			}
		})
		if slices.Max(state.forms) == tombstoneLine {
			delete(s.shown, i)
		}
	}
	return places
}

// unfitEntries gives about a hundredth of the room to them, and at least three.
func unfitEntries(room int) int { return min(max(3, room/100/format.UnfitTokens), 30) }

// unfit returns the best of the relevant segments that are not shown whole, and their number.
func (s *selection) unfit(limit int) ([]Unfit, int) {
	var unfit []Unfit
	seen := map[[2]int]bool{}
	for _, x := range s.candidates {
		if seen[[2]int{x.file, x.segment}] || !s.has(x.file, x.start, x.end, tombstoneLine) {
			continue
		}
		seen[[2]int{x.file, x.segment}] = true
		if len(unfit) == limit {
			continue
		}
		f := s.files[x.file]
		seg := f.Segments[x.segment]
		entry := Unfit{Ref: f.Pager().Mint(seg.Start, seg.End)}
		if defined := f.DefinedIn(seg); len(defined) > 0 {
			entry.Name = defined[0].Name
		}
		unfit = append(unfit, entry)
	}
	return unfit, len(seen)
}
