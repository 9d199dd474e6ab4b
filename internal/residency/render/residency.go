// Package render writes a plan as a residency.
//
// The body's grammar, which package verify reads back:
//
//	# PATH [(NOTE; ...)]             a resident file; notes give any depth below atoms
//	[A-B] verbatim                   followed by exactly those lines
//	[A-B@HASH] ATOM ...              a tombstone
//	[A-B@HASH] compressed, not verbatim, N lines
//	                                 followed by N lines that a model wrote
//	lost: ATOM ...                   the ledger of the compressed span above
//	## SECTION                       one of the sections below, a line for each entry
package render

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"resident/internal/base/prose"
	"resident/internal/residency/format"
	"resident/internal/residency/plan"
	"resident/internal/snapshot"
)

// The heads of the sections, the label of incomplete mentions, and the notes that give a file's depth.
const (
	MentionsHead  = "## Mentions of names in the intent"
	UnfitHead     = "## Relevant, but did not fit"
	NamesHead     = "## Files by name only"
	FoldersHead   = "## Other files, counted by folder"
	SkippedHead   = "## Skipped files, outside the coverage"
	SummariesHead = "## Summaries of skipped files"

	LeftOutLabel = "Lines left out"

	DefinitionsNote = "definitions"
	ExcerptsNote    = "excerpts"
)

// Body renders the fenced part of a residency.
func Body(p *plan.Plan) []format.Block {
	blocks := make([]format.Block, 0, len(p.Files))
	section := func(head string, lines []format.Item) {
		if len(lines) > 0 {
			blocks = append(blocks, format.Block{Head: head, Items: lines})
		}
	}
	section(MentionsHead, mentions(p.Mentions))
	section(UnfitHead, unfit(p))
	var named []string
	for _, f := range p.Files {
		switch {
		case f.Spans != nil || f.Depth == plan.DepthAtoms:
			blocks = append(blocks, fileBlock(f))
		case f.Depth == plan.DepthName:
			named = append(named, f.Path)
		}
	}
	section(NamesHead, names(named))
	var folders, skipped []format.Item
	for _, e := range p.Folders {
		folders = append(folders, format.Item{Label: format.Path(e.Path) + " " + strconv.Itoa(e.Count)})
	}
	section(FoldersHead, folders)
	for _, r := range p.Skipped {
		skipped = append(skipped, format.Item{Label: r.Reason + ":", Text: entries(r.Entries)})
	}
	section(SkippedHead, skipped)
	section(SummariesHead, summaries(p.Summaries))
	return blocks
}

// FileHead returns the line that opens a file's block in any tool's result.
func FileHead(f *snapshot.File, notes ...string) string {
	if len(f.Altered) > 0 {
		notes = append(notes, "unsafe to edit from: "+strings.Join(f.Altered, ", "))
	}
	if len(notes) == 0 {
		return "# " + format.Path(f.Path)
	}
	return "# " + format.Path(f.Path) + " (" + strings.Join(notes, "; ") + ")"
}

func fileBlock(f plan.File) format.Block {
	var notes []string
	listed := f.Depth == plan.DepthAtoms || f.Depth == plan.DepthDefinitions
	switch {
	case f.Depth == plan.DepthDefinitions:
		notes = append(notes, DefinitionsNote)
	case !listed:
		notes = append(notes, ExcerptsNote)
	case f.Text == "":
		notes = append(notes, "empty")
	}
	if why := f.Split().Fallback; why != "" {
		notes = append(notes, "split as plain text: "+why)
	}
	b := format.Block{Head: FileHead(f.File, notes...)}
	for _, s := range f.Spans {
		label := func() string { return "[" + f.Pager().Mint(s.Start, s.End).Label() + "]" }
		switch {
		case s.Form == plan.Verbatim:
			b.Items = append(b.Items, format.Item{Form: format.Verbatim, Start: s.Start, Text: f.Lines.Slice(s.Start, s.End)})
		case s.Form == plan.Compressed:
			b.Items = append(b.Items, format.Item{Form: format.Counted, Label: label() + " compressed, not verbatim", Text: s.Body})
			if s.Ledger != "" {
				b.Items = append(b.Items, format.Item{Label: "lost:", Text: s.Ledger})
			}
		case listed:
			b.Items = append(b.Items, format.Item{Label: label(), Text: s.Ledger})
		}
	}
	return b
}

func mentions(all []plan.Mention) []format.Item {
	var complete, absent, partial strings.Builder
	example := ""
	for _, m := range all {
		switch {
		case m.Lines == 0:
			absent.WriteString(" " + m.Name)
		case m.Hidden == 0:
			fmt.Fprintf(&complete, " %s(%d)", m.Name, m.Lines)
		default:
			fmt.Fprintf(&partial, " %s(%d of %d", m.Name, m.Hidden, m.Lines)
			if m.InSkipped > 0 {
				fmt.Fprintf(&partial, "; skipped files hold %d", m.InSkipped)
			}
			partial.WriteByte(')')
			if example == "" {
				example = m.Name
			}
		}
	}
	query, _ := json.Marshal(example) // a string always marshals
	return slices.DeleteFunc([]format.Item{
		{Label: "Every line shown:", Text: complete.String()},
		{Label: "On no line:", Text: absent.String()},
		{Label: LeftOutLabel + `, which a call such as list_atoms {"query":` + string(query) + "} gives:", Text: partial.String()},
	}, func(item format.Item) bool { return item.Text == "" })
}

func unfit(p *plan.Plan) []format.Item {
	var items []format.Item
	for _, u := range p.Unfit {
		items = append(items, format.Item{Label: strings.TrimSpace(format.Path(u.Ref.Path) + ":" + u.Ref.Label() + " " + u.Name)})
	}
	if more := p.UnfitCount - len(p.Unfit); more > 0 {
		items = append(items, format.Item{Label: "and " + prose.Number(more) + " less relevant"})
	}
	return items
}

// names gives one line to each folder.
func names(paths []string) []format.Item {
	byFolder := map[string]*strings.Builder{}
	var folders []string
	for _, p := range paths {
		folder, base := path.Split(p)
		if folder == "" {
			folder = "./"
		}
		if byFolder[folder] == nil {
			byFolder[folder] = &strings.Builder{}
			folders = append(folders, folder)
		}
		byFolder[folder].WriteString(" " + format.Path(base))
	}
	slices.Sort(folders)
	items := make([]format.Item, len(folders))
	for i, folder := range folders {
		items[i] = format.Item{Label: format.Path(folder), Text: byFolder[folder].String()}
	}
	return items
}

func entries(list []plan.Entry) string {
	var text strings.Builder
	for _, e := range list {
		text.WriteString(" " + format.Path(e.Path))
		if strings.HasSuffix(e.Path, "/") {
			fmt.Fprintf(&text, " (%d)", e.Count)
		}
	}
	return text.String()
}

func summaries(files []*snapshot.File) []format.Item {
	items := make([]format.Item, len(files))
	for i, f := range files {
		items[i] = format.Item{Form: format.Counted, Label: "Summary of " + format.Path(f.Path), Text: f.Summary}
	}
	return items
}
