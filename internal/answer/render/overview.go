package render

import (
	"fmt"
	"slices"

	"resident/internal/answer/overview"
	"resident/internal/format"
)

// overviewBlocks renders what an overview says besides its excerpts.
func overviewBlocks(o *overview.Overview) []format.Block {
	if o == nil {
		return nil
	}
	guides, folders, signatures := format.Block{Head: format.GuideHead}, format.Block{Head: format.LayoutHead}, format.Block{Head: format.SignaturesHead}
	for _, g := range o.Guides {
		item := list(g.Kind+":", g.Paths)[0]
		if g.More > 0 {
			item.List = append(item.List, fmt.Sprintf("(%d more)", g.More))
		}
		guides.Items = append(guides.Items, item)
	}
	for _, f := range o.Folders {
		folders.Items = append(folders.Items, format.Item{Label: f.String()})
	}
	for _, s := range o.Signatures {
		signatures.Items = append(signatures.Items, format.Item{Label: s.String()})
	}
	return slices.DeleteFunc([]format.Block{guides, folders, signatures}, func(b format.Block) bool { return b.Items == nil })
}
