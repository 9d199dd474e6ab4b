// Package render writes a plan as a residency, in the forms of package format.
package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"resident/internal/answer/plan"
	"resident/internal/base/prose"
	"resident/internal/format"
	"resident/internal/snapshot"
)

// Body renders the fenced part of a residency.
func Body(p *plan.Plan) []format.Block {
	blocks := make([]format.Block, 0, len(p.Files))
	section := func(head string, lines []format.Item) {
		if len(lines) > 0 {
			blocks = append(blocks, format.Block{Head: head, Items: lines})
		}
	}
	blocks = append(blocks, changeBlocks(p.Change)...)
	if isSpread(p) {
		section(format.BestHead, places(p.First))
	}
	section(format.SymbolsHead, symbols(p.Symbols))
	section(format.PossibleHead, lineNumbers(p.Possible))
	section(format.ExemplarHead, analogies(p.Analogies))
	section(format.MentionsHead, mentions(p.Mentions))
	section(format.AbsentHead, list("-", p.Absent))
	section(format.ChangedHead, slices.Concat(list(format.ChangedLabel, p.Changed), list(format.GoneLabel, p.Gone)))
	section(format.HeldHead, places(p.Held))
	section(format.UnfitHead, unfit(p))
	evidence := 0
	for ; evidence < len(p.Files) && p.Files[evidence].Evidence; evidence++ {
		blocks = append(blocks, fileBlock(p.Files[evidence]))
	}
	blocks = append(blocks, overviewBlocks(p.Overview)...)
	section(format.LeadsHead, places(p.Leads))
	var named []string
	for _, f := range p.Files[evidence:] {
		switch {
		case f.ListsAtoms():
			blocks = append(blocks, fileBlock(f))
		case f.Depth == plan.DepthName && !f.Listed:
			named = append(named, f.Path)
		}
	}
	section(format.NamesHead, names(named))
	var folders, skipped []format.Item
	for _, e := range p.Folders {
		folders = append(folders, format.Item{Label: format.Path(e.Path) + " " + strconv.Itoa(e.Count)})
	}
	section(format.FoldersHead, folders)
	for _, r := range p.Skipped {
		skipped = append(skipped, format.Item{Label: r.Reason + ":", List: entries(r.Entries)})
	}
	section(format.SkippedHead, skipped)
	section(format.SummariesHead, summaries(p.Summaries))
	return blocks
}

func fileBlock(f plan.File) format.Block {
	var notes []string
	listed := f.ListsAtoms()
	switch {
	case f.Depth == plan.DepthDefinitions:
		notes = append(notes, format.DefinitionsNote)
	case !listed:
		notes = append(notes, format.ExcerptsNote)
	case f.Text == "":
		notes = append(notes, "empty")
	}
	if f.SomeHeld {
		notes = append(notes, format.NewAtomsNote)
	}
	if why := f.Fallback; why != "" {
		notes = append(notes, "split as plain text: "+why)
	}
	b := format.FileBlock(f.Path, f.Altered, notes...)
	for _, s := range f.Spans {
		switch {
		case s.Form == plan.Verbatim:
			b.Items = append(b.Items, format.Item{Form: format.Verbatim, Start: s.Start, Text: f.Lines.Slice(s.Start, s.End)})
		case s.Form == plan.Compressed:
			b.Items = append(b.Items, format.Compressed(f.Pager().Mint(s.Start, s.End), s.Body))
			if len(s.Atoms) > 0 {
				b.Items = append(b.Items, format.Lost(s.Atoms))
			}
		case listed:
			b.Items = append(b.Items, format.Tombstone(f.Pager().Mint(s.Start, s.End), s.Atoms))
		}
	}
	return b
}

// isSpread reports whether the evidence has other spans than the best one.
func isSpread(p *plan.Plan) bool {
	shown := len(p.Held)
	for _, f := range p.Files {
		for _, s := range f.Spans {
			if s.Form != plan.Tombstone {
				shown++
			}
		}
	}
	return shown > 1
}

// places gives one line to each file, in the order of their first places.
func places(all []plan.Place) []format.Item {
	var paths []string
	byPath := map[string][]plan.Place{}
	for _, p := range all {
		if byPath[p.Path] == nil {
			paths = append(paths, p.Path)
		}
		byPath[p.Path] = append(byPath[p.Path], p)
	}
	items := make([]format.Item, len(paths))
	for i, path := range paths {
		items[i].Label = format.Path(path)
		for _, p := range byPath[path] {
			items[i].List = append(items[i].List, format.Place(p.Range, p.Name))
		}
	}
	return items
}

// list returns a line of paths or words, unless there are none.
func list(label string, words []string) []format.Item {
	if len(words) == 0 {
		return nil
	}
	item := format.Item{Label: label}
	for _, word := range words {
		item.List = append(item.List, format.Path(word))
	}
	return []format.Item{item}
}

func mentions(all []plan.Mention) []format.Item {
	var complete, absent, partial []string
	example := ""
	for _, m := range all {
		switch {
		case m.Lines == 0:
			absent = append(absent, m.Name)
		case m.Hidden == 0:
			complete = append(complete, fmt.Sprintf("%s(%d)", m.Name, m.Lines))
		default:
			skipped := ""
			if m.InSkipped > 0 {
				skipped = fmt.Sprintf("; skipped files hold %d", m.InSkipped)
			}
			partial, example = append(partial, fmt.Sprintf("%s(%d of %d%s)", m.Name, m.Hidden, m.Lines, skipped)), cmp.Or(example, m.Name)
		}
	}
	query, _ := json.Marshal(example) // a string always marshals
	return slices.DeleteFunc([]format.Item{
		{Label: "Every line shown:", List: complete},
		{Label: "On no line:", List: absent},
		{Label: format.LeftOutLabel + `, which a call such as list_atoms {"query":` + string(query) + "} gives:", List: partial},
	}, func(item format.Item) bool { return item.List == nil })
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
	byFolder := map[string][]string{}
	for _, p := range paths {
		folder, base := path.Split(p)
		folder = cmp.Or(folder, "./")
		byFolder[folder] = append(byFolder[folder], format.Path(base))
	}
	var items []format.Item
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		items = append(items, format.Item{Label: format.Path(folder), List: byFolder[folder]})
	}
	return items
}

func entries(all []plan.Entry) []string {
	list := make([]string, len(all))
	for i, e := range all {
		list[i] = format.Path(e.Path)
		if strings.HasSuffix(e.Path, "/") {
			list[i] += fmt.Sprintf(" (%d)", e.Count)
		}
	}
	return list
}

func summaries(files []*snapshot.File) []format.Item {
	items := make([]format.Item, len(files))
	for i, f := range files {
		items[i] = format.Item{Form: format.Counted, Label: "Summary of " + format.Path(f.Path), Text: f.Summary}
	}
	return items
}
