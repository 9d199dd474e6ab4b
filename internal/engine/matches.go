package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"resident/internal/base/prose"
	"resident/internal/base/search"
	"resident/internal/base/tokens"
	"resident/internal/format"
	"resident/internal/parse/filetype"
	"resident/internal/project/symbol"
	"resident/internal/snapshot"
	"resident/segment"
)

const (
	// floodTokens is the most that list_atoms sends unasked under an automatic
	// budget: about what a residency then spends on a whole question.
	floodTokens = 4000
	// Of those, the counts by file may take countTokens, and the header and fence take about frameTokens.
	countTokens, frameTokens = 500, 250

	restHead = "## Lines not shown, by file"
)

// A match is one line that answers a query.
type match struct {
	file *snapshot.File
	line int
	// relation is to the symbol. For any other query it is Definition or Use.
	relation symbol.Relation
	within   *segment.Definition
	// counted says that the text result only counts it, and cut that a limit left it out.
	counted, cut bool
}

// matches are the lines of one answer, each file's together and in order.
type matches struct {
	all   []match
	query search.Query
	// ofSymbol says that the relations are to a symbol.
	ofSymbol bool
}

func (m match) text() string {
	return strings.TrimSuffix(strings.TrimSuffix(m.file.Lines.Line(m.line), "\n"), "\r")
}

// byFile splits some matches into runs of one file.
func byFile(all []match) (runs [][]match) {
	for len(all) > 0 {
		n := 1
		for n < len(all) && all[n].file == all[0].file {
			n++
		}
		runs, all = append(runs, all[:n]), all[n:]
	}
	return runs
}

func (ms matches) where(keep func(match) bool) []match {
	return slices.DeleteFunc(slices.Clone(ms.all), func(m match) bool { return !keep(m) })
}

func (ms matches) title() string {
	return "Total: " + prose.Count(len(ms.all), "line") + " in " + prose.Count(len(byFile(ms.all)), "file")
}

// roleOrder puts first the files that a change is likeliest to be about.
var roleOrder = []filetype.Role{filetype.Source, filetype.Example, filetype.Test, filetype.Config, filetype.Docs, filetype.History}

func roleRank(path string) int { return slices.Index(roleOrder, filetype.RoleOf(path)) }

// best returns the matches that can be shown, the most telling first. With an intent the files are in order already.
func (ms matches) best(req AtomsRequest) []*match {
	var best []*match
	order := map[*snapshot.File]int{}
	for i := range ms.all {
		m := &ms.all[i]
		if !m.counted || req.report {
			best = append(best, m)
		}
		if _, known := order[m.file]; !known && !req.isRanked() {
			order[m.file] = roleRank(m.file.Path)
			if m.file.Skip != "" {
				order[m.file] = len(roleOrder)
			}
		}
	}
	slices.SortStableFunc(best, func(a, b *match) int {
		return cmp.Or(cmp.Compare(b.relation, a.relation), cmp.Compare(order[a.file], order[b.file]))
	})
	return best
}

// limit marks the matches that a request leaves out, and returns a sentence about them.
func (ms matches) limit(req AtomsRequest) string {
	if req.Limit == 0 && !req.Brief {
		return ""
	}
	best := ms.best(req)
	keep := min(req.Limit, len(best))
	if req.Limit == 0 {
		if keep = ms.fitting(best, floodTokens-frameTokens); keep < len(best) {
			keep = max(1, ms.fitting(best, floodTokens-frameTokens-countTokens))
		}
	}
	if keep == len(best) {
		return ""
	}
	for _, m := range best[keep:] {
		m.cut = true
	}
	rest := fmt.Sprintf("For all of them, repeat the call with limit %d, or narrow it by `path` or `include`.", len(best))
	if len(best) > MaxMatches {
		rest = "For the rest, narrow the call by `path` or `include`."
	}
	return fmt.Sprintf("Showing the best %s of %s; the rest are counted by file. %s", prose.Number(keep), prose.Number(len(best)), rest)
}

// fitting returns how many of some matches can be shown in a number of tokens.
func (ms matches) fitting(best []*match, budget int) int {
	type section struct {
		file     *snapshot.File
		relation symbol.Relation
	}
	headed, labelled := map[section]bool{}, map[*segment.Definition]bool{}
	for n, m := range best {
		budget -= tokens.Count(strconv.Itoa(m.line) + ":" + excerpt(m.text(), ms.query) + "\n")
		if s := (section{m.file, min(m.relation, symbol.Use)}); !headed[s] {
			headed[s], budget = true, budget-tokens.Count(ms.block([]match{*m}).Head+"\n")
		} else if m.relation == symbol.Definition {
			budget -= format.EntryTokens(strconv.Itoa(m.line) + ",")
		}
		if ms.ofSymbol && m.within != nil && !labelled[m.within] {
			labelled[m.within], budget = true, budget-tokens.Count(withinLabel(m.within)+"\n")
		}
		if budget < 0 {
			return n
		}
	}
	return len(best)
}

// blocks returns a block for each file that has any of some matches left to show.
func (ms matches) blocks(keep func(match) bool) (blocks []format.Block) {
	for _, run := range byFile(ms.where(func(m match) bool { return !m.counted && !m.cut && keep(m) })) {
		blocks = append(blocks, ms.block(run))
	}
	return blocks
}

func (ms matches) block(run []match) format.Block {
	var items []format.Item
	var defined, notes []string
	var within *segment.Definition
	for _, m := range run {
		if m.relation == symbol.Definition {
			defined = append(defined, strconv.Itoa(m.line))
		}
		// A line that opens a definition names it itself, though not its parent.
		if ms.ofSymbol && m.within != within && (m.within == nil || m.within.Line != m.line || m.within.Parent != "") {
			items = append(items, format.Item{Label: withinLabel(m.within)})
		}
		within = m.within
		items = append(items, format.Item{Label: strconv.Itoa(m.line) + ":", Text: excerpt(m.text(), ms.query)})
	}
	const mostMarks = 50 // keeps the head to a line; kind "definition" lists them all
	if len(defined) > mostMarks {
		defined = append(defined[:mostMarks], "…")
	}
	if defined != nil {
		notes = append(notes, "definition at "+strings.Join(defined, ", "))
	}
	f := run[0].file
	if f.Skip != "" {
		notes = append(notes, f.Skip)
	}
	block := format.FileBlock(f.Path, f.Altered, notes...)
	block.Items = items
	return block
}

func withinName(d *segment.Definition) string {
	if d == nil {
		return ""
	}
	return symbol.Of("", *d).Qualified()
}

func withinLabel(d *segment.Definition) string {
	return "in " + cmp.Or(strings.Join(strings.Fields(withinName(d)), " "), "the top level")
}

// rest counts by file the matches that a limit left out, the most first.
func (ms matches) rest() (counts []FileCount) {
	for _, run := range byFile(ms.where(func(m match) bool { return m.cut })) {
		counts = append(counts, FileCount{run[0].file.Path, len(run)})
	}
	slices.SortStableFunc(counts, func(a, b FileCount) int { return b.Lines - a.Lines })
	return counts
}

// restBlocks returns the section of those counts, if there are any. It too is short if the limit was not asked for.
func (ms matches) restBlocks(req AtomsRequest) []format.Block {
	counts := ms.rest()
	if counts == nil {
		return nil
	}
	block, spent := format.Block{Head: restHead}, 0
	for i, c := range counts {
		label := format.Path(c.Path) + ": " + prose.Number(c.Lines)
		if req.Limit == 0 {
			spent += tokens.Count(label + "\n")
		}
		if spent > countTokens {
			lines := 0
			for _, c := range counts[i:] {
				lines += c.Lines
			}
			block.Items = append(block.Items, format.Item{Label: "and " + prose.Count(lines, "line") + " in " + prose.Count(len(counts)-i, "other file")})
			break
		}
		block.Items = append(block.Items, format.Item{Label: label})
	}
	return []format.Block{block}
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(s string) bool { return s == "" }), " ")
}
