package render

import (
	"fmt"
	"slices"
	"strconv"

	"resident/internal/answer/plan"
	"resident/internal/base/prose"
	"resident/internal/format"
)

// changeBlocks lists a change, the lines that it removed, and the names that it broke.
func changeBlocks(c *plan.Change) []format.Block {
	if c == nil {
		return nil
	}
	var files, old []format.Item
	for _, line := range c.Summaries {
		files = append(files, format.Item{Label: line})
	}
	for _, e := range c.Folders {
		files = append(files, format.Item{Label: format.Path(e.Path) + " " + strconv.Itoa(e.Count)})
	}
	for _, o := range c.Old {
		old = append(old, format.Item{Form: format.Counted, Label: format.Path(o.Path) + " before " + strconv.Itoa(o.Before), Text: o.Text})
	}
	return slices.DeleteFunc([]format.Block{
		{Head: format.ChangeHead, Items: files},
		{Head: format.OldLinesHead, Items: old},
		{Head: format.BrokenHead, Items: mentions(c.Uses)},
		{Head: format.UneditedHead, Items: lineNumbers(c.Unedited)},
	}, func(b format.Block) bool { return len(b.Items) == 0 })
}

// changeClaim says what the change is, how much of it is shown, and what is complete.
func changeClaim(c *plan.Change) string {
	if c == nil {
		return ""
	}
	from := "in the pasted diff"
	if c.Base != "" {
		from = fmt.Sprintf("since commit %.10s", c.Base)
	}
	if c.IsMergeBase {
		from += ", the merge base"
	}
	text := "\nNo file has changed " + from + "."
	if len(c.Files) > 0 {
		added, removed := 0, 0
		for _, f := range c.Files {
			a, r := f.Counts()
			added, removed = added+a, removed+r
		}
		text = fmt.Sprintf("\nChange: %s %s, +%d -%d lines, of which +%d -%d are shown. ",
			prose.Count(len(c.Files), "file"), from, added, removed, c.NewShown, c.OldShown) + completeness(c)
	}
	if c.Uncompared > 0 {
		text += fmt.Sprintf(" Not compared: %s, such as symlinks, submodules and files over 8 MiB.", prose.Count(c.Uncompared, "path"))
	}
	return text
}

func completeness(c *plan.Change) string {
	text := "Complete: the list of its files"
	if n := len(c.Files) - len(c.Summaries); n > 0 {
		text += fmt.Sprintf(" (for lack of room, %s only counted by folder)", prose.Number(n))
	}
	if len(c.Uses) > 0 {
		text += ", and the count of lines that hold each name listed as removed or redefined"
	}
	text += ". Ranked, and not complete: the other code that it may affect."
	if c.Unreported > 0 {
		text += fmt.Sprintf(" No room for %s removed or redefined: give a larger budget, or a `path`.", prose.Count(c.Unreported, "more name"))
	}
	return text
}
