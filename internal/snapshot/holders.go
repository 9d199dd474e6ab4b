package snapshot

import (
	"resident/internal/base/parallel"
	"resident/internal/base/search"
)

// A Holder is a file, and the numbers of its lines that match some query.
type Holder struct {
	*File
	Numbers []int
}

// Holders searches some files on every core, and returns those that match, in their order.
func Holders(files []*File, q search.Query) (holders []Holder) {
	found := make([][]int, len(files))
	parallel.Batches(len(files), func(i int) { found[i] = files[i].Matches(q) })
	for i, numbers := range found {
		if numbers != nil {
			holders = append(holders, Holder{files[i], numbers})
		}
	}
	return holders
}
