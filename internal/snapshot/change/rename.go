package change

import (
	"cmp"
	"slices"
	"strings"

	"resident/internal/base/lines"
)

// pairRenames joins each deleted file to the added one that has over half of
// its text, as git does. Only files whose texts may both be shown are joined.
func pairRenames(files []*File) []*File {
	// A line in more deleted files than this, such as a licence's, tells none apart.
	const commonLine = 20
	holders, sizes := map[string][]int{}, make([]int, len(files))
	for i, f := range files {
		if f.Status == Deleted {
			for line := range distinctLines(f.Was.Lines) {
				holders[line], sizes[i] = append(holders[line], i), sizes[i]+len(line)
			}
		}
	}
	type pair struct {
		from, to int
		likeness float64
	}
	var pairs []pair
	for to, f := range files {
		if f.Status != Added || f.Tree == nil || len(holders) == 0 {
			continue
		}
		own, shared, common, size := distinctLines(f.Tree.Lines), map[int]int{}, 0, 0
		for line := range own {
			size += len(line)
			if len(holders[line]) > commonLine {
				common += len(line)
				continue
			}
			for _, from := range holders[line] {
				shared[from] += len(line)
			}
		}
		for from, n := range shared {
			if likeness := float64(n) / float64(max(n, sizes[from]-common, size-common)); likeness > 0.5 {
				pairs = append(pairs, pair{from, to, likeness})
			}
		}
	}
	slices.SortFunc(pairs, func(a, b pair) int {
		return cmp.Or(cmp.Compare(b.likeness, a.likeness), a.to-b.to, a.from-b.from)
	})
	for _, p := range pairs {
		if from, to := files[p.from], files[p.to]; from != nil && to.From == "" {
			to.Status, to.From, to.Was, files[p.from] = Renamed, from.Path, from.Was, nil
		}
	}
	return slices.DeleteFunc(files, func(f *File) bool { return f == nil })
}

func distinctLines(text lines.Text) map[string]bool {
	set := map[string]bool{}
	for line := range strings.Lines(text.String()) {
		if line = strings.TrimSpace(line); line != "" {
			set[line] = true
		}
	}
	return set
}
