package plan

import (
	"slices"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/base/lines"
	"resident/internal/base/tokens"
	"resident/internal/format"
	"resident/judge"
)

// A Sheet is one answer in the making: the lines that are shown so far, what else it says, and their estimated
// cost. Lines get onto it through a [Room].
type Sheet struct {
	*Input
	Goal
	// Weak makes the header warn that little ties the evidence to the intent.
	Weak bool
	// Ceiling is that of the [Plan]. A follow-up starts with one.
	Ceiling int

	// Of the tokens spent, those spared are of lines that the agent holds. They are not sent, but an automatic
	// budget counts them, or each follow-up would reach for less likely lines.
	limit, spent, spared int
	tight                bool
	shown                map[int]*shown
	// deepened are the files that list their atoms though the coverage does not ask for it.
	deepened map[int]bool
	// lineOwners says which file each shown line came from, so that copies can be told.
	lineOwners map[string]int
	order      []int
	first      []claim.Place
	ranked     []Candidate
	leadTokens int
	before     []func() claim.Claim
	after      []claim.Claim
	remarks    []string
}

// shown is what is admitted of one file.
type shown struct {
	// forms is indexed by line, with a tombstone before the first and after the last.
	forms  []lineForm
	bodies []*judge.Compressed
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

// Spent returns the tokens that the sheet has used.
func (s *Sheet) Spent() int { return s.spent }

// Spend uses tokens on something that is said, and not shown.
func (s *Sheet) Spend(tokens int) { s.spent += tokens }

// Say puts a claim before the evidence. It is made once all the lines are chosen, so that it can count those
// that are shown, and the caller spends what it will cost. An empty claim is left out.
func (s *Sheet) Say(write func() claim.Claim) { s.before = append(s.before, write) }

// Add puts a claim after the evidence, and spends what it costs.
func (s *Sheet) Add(c claim.Claim) {
	s.after = append(s.after, c)
	s.Spend(Price(c))
}

// Price returns the tokens of a claim.
func Price(c claim.Claim) int {
	if b := c.Write(); len(b.Items) > 0 {
		return tokens.Count(b.String())
	}
	return 0
}

// Remark adds a sentence of advice to the header. It must hold no text from the tree.
func (s *Sheet) Remark(sentence string) {
	if !slices.Contains(s.remarks, sentence) {
		s.remarks = append(s.remarks, sentence)
	}
}

// Order puts the blocks of some files first, in that order. The others follow by the judge's scores.
func (s *Sheet) Order(files ...int) { s.order = append(s.order, files...) }

// IsEmpty reports whether no line is shown, and none is left for a lead.
func (s *Sheet) IsEmpty() bool { return len(s.shown) == 0 && len(s.ranked) == 0 }

// InView reports whether the agent will have a line, from this residency or an earlier one.
func (s *Sheet) InView(l Line) bool {
	return s.IsVerbatim(l.File, l.Number, l.Number) || s.held(l.File).Has(l.Number, l.Number)
}

// IsVerbatim reports whether all of some lines are shown.
func (s *Sheet) IsVerbatim(file, start, end int) bool {
	return !s.has(file, start, end, tombstoneLine) && !s.has(file, start, end, compressedLine)
}

// has reports whether any of some lines has a form.
func (s *Sheet) has(file, start, end int, form lineForm) bool {
	if f := s.shown[file]; f != nil {
		return slices.Contains(f.forms[start:end+1], form)
	}
	return form == tombstoneLine
}

// listsAtoms reports whether a file has a block of tombstones whatever is shown of it.
func (s *Sheet) listsAtoms(file int) bool {
	return (s.Coverage == claim.CoverAtoms || s.deepened[file]) && !s.held(file).Complete
}

// BlockTokens is what a file's first evidence costs before its own lines.
func (s *Sheet) BlockTokens(file int) int {
	if s.listsAtoms(file) || s.shown[file] != nil {
		return 0
	}
	return format.HeadTokens + format.DepthTokens + s.PathTokens(file)
}

// Cost estimates what showing some lines verbatim would add.
func (s *Sheet) Cost(file, start, end int) int {
	if s.held(file).Has(start, end) {
		return 0
	}
	f, state := s.Files[file], s.shown[file]
	isShown := func(line int) bool { return state != nil && state.forms[line] == verbatimLine }
	label := format.VerbatimTokens
	if s.listsAtoms(file) {
		label += format.TombstoneTokens // a new run cuts a tombstone in two
	}
	cost := s.BlockTokens(file)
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
		// Shown atoms leave the ledger. An automatic budget ignores that, so as to show the same in every coverage.
		if s.listsAtoms(file) && s.held(file).Atoms == nil && !s.Auto {
			cost -= f.Ledger().TokensOf(from, line)
		}
	}
	return cost
}

// Show shows some lines whatever they cost. reason is for reports, and is not sent.
func (s *Sheet) Show(file, start, end int, reason string) {
	if s.Auto && s.held(file).Has(start, end) && !s.IsVerbatim(file, start, end) {
		size := s.Files[file].TokensOf(start, end)
		s.spent, s.spared = s.spent+size, s.spared+size
	}
	s.spent += s.Cost(file, start, end)
	s.mark(file, start, end, verbatimLine, reason)
}

func (s *Sheet) mark(file, start, end int, form lineForm, reason string) {
	if s.shown[file] == nil {
		s.shown[file] = &shown{forms: make([]lineForm, s.Files[file].Lines.Count()+2)}
	}
	state := s.shown[file]
	for line := start; line <= end; line++ {
		state.forms[line] = form
	}
	state.whys = append(state.whys, why{start, reason})
}

// IsCopy reports whether nine tenths of a candidate's lines stand in candidates that an automatic budget has
// admitted: in any file, or unless inItsOwn is set, in another.
func (s *Sheet) IsCopy(c Candidate, inItsOwn bool) bool {
	const fewest = 5 // lines; fewer may agree by chance
	own, copied := s.tellingLines(c), 0
	for _, line := range own {
		if file, ok := s.lineOwners[line]; ok && (file != c.File || inItsOwn) {
			copied++
		}
	}
	return len(own) >= fewest && 10*copied >= 9*len(own)
}

// tellingLines returns a candidate's lines without their spaces, except those as short as "} else {".
func (s *Sheet) tellingLines(c Candidate) (telling []string) {
	const shortest = 12 // bytes
	for line := range strings.Lines(s.Files[c.File].Lines.Slice(c.Start, c.End)) {
		if line = strings.Join(strings.Fields(line), ""); len(line) >= shortest {
			telling = append(telling, line)
		}
	}
	return telling
}

// takeOutHeld hides the admitted lines that the agent holds, and returns the main ones.
func (s *Sheet) takeOutHeld() (places []claim.Place) {
	const most, shortest = 12, 3 // places, and lines in one
	for _, i := range s.Nearest {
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
					places = append(places, s.Place(i, lines.Range{Start: start, End: end}))
				}
			}
		})
		if slices.Max(state.forms) == tombstoneLine {
			delete(s.shown, i)
		}
	}
	return places
}
