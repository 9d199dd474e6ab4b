package render

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"resident/internal/answer/plan"
	"resident/internal/format"
	"resident/internal/project/symbol"
)

func symbols(all []plan.Symbol) []format.Item {
	items := make([]format.Item, len(all))
	for i, s := range all {
		items[i] = format.Item{Label: format.Path(s.Path), List: []string{strconv.Itoa(s.Line), format.Path(s.Qualified())}}
		for relation, n := range slices.Backward(s.Lines[:]) {
			if n > 0 {
				items[i].List = append(items[i].List, fmt.Sprintf("%s(%d of %d)", symbol.Relation(relation), s.Shown[relation], n))
			}
		}
	}
	return items
}

func lineNumbers(byPath map[string][]int) (items []format.Item) {
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		item := format.Item{Label: format.Path(path)}
		for _, n := range slices.Sorted(slices.Values(byPath[path])) {
			item.List = append(item.List, strconv.Itoa(n))
		}
		items = append(items, item)
	}
	return items
}
