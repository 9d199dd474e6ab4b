package render

import (
	"fmt"
	"strconv"

	"resident/internal/answer/plan"
	"resident/internal/base/prose"
	"resident/internal/format"
)

func analogies(all []plan.Analogy) (items []format.Item) {
	for _, a := range all {
		claim := fmt.Sprintf("%s: %s is in the text or path of %s", format.ExemplarLabel, strconv.Quote(a.Name), prose.Count(a.Files, "file"))
		if a.Files > 0 {
			claim += ", all below"
		}
		if a.Unread > 0 {
			claim += fmt.Sprintf(". Binary, secret or unread, and so searched by path only: %s", prose.Count(a.Unread, "file"))
		}
		items = append(items, format.Item{Label: claim + "."})
		items = append(items, list(format.SpellingsLabel+":", a.Spellings)...)
		add := func(label string, entries []string) {
			if len(entries) > 0 {
				items = append(items, format.Item{Label: label + ":", List: entries})
			}
		}
		add(format.AllShownLabel, refs(a.AllShown))
		add(format.NotShownLabel, refs(a.NotShown))
		add(format.InSkippedLabel, refs(a.InSkipped))
		add(format.InPathLabel, refs(a.InPath))
		add(format.EmbeddedLabel, refs(a.Embedded))
		add(format.CountedLabel, entries(a.Counted))
	}
	return items
}

func refs(all []plan.Place) []string {
	list := make([]string, len(all))
	for i, p := range all {
		list[i] = format.Path(p.Path)
		if p.Start > 0 {
			list[i] += fmt.Sprintf(":%d-%d", p.Start, p.End)
		}
	}
	return list
}
