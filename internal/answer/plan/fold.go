package plan

import (
	"cmp"
	"slices"
	"strings"

	"resident/internal/answer/claim"
)

// Fold accounts for sorted paths in at most limit entries. It starts from the
// root and keeps splitting off the fullest subfolder; with names set, what room
// is left then goes to naming the files of the smallest groups.
func Fold(paths []string, limit int, names bool) []claim.Entry {
	if len(paths) == 0 {
		return nil
	}
	if names && len(paths) <= limit {
		return byName(paths)
	}
	type group struct {
		folder string
		paths  []string
		parent int // index in chosen
	}
	var chosen, candidates []group
	var counts []int
	entries := 0
	choose := func(g group) {
		g.folder = commonFolder(g.paths)
		if len(chosen) > 0 {
			counts[g.parent] -= len(g.paths)
			if counts[g.parent] == 0 {
				entries--
			}
		}
		for rest := g.paths; len(rest) > 0; {
			n := 1
			if slash := strings.IndexByte(rest[0][len(g.folder):], '/'); slash >= 0 {
				prefix := rest[0][:len(g.folder)+slash+1]
				for n < len(rest) && strings.HasPrefix(rest[n], prefix) {
					n++
				}
				candidates = append(candidates, group{paths: rest[:n], parent: len(chosen)})
			}
			rest = rest[n:]
		}
		chosen, counts = append(chosen, g), append(counts, len(g.paths))
		entries++
	}
	choose(group{paths: paths})
	for entries < limit && len(candidates) > 0 {
		// A folder's weight falls with depth, so that the top of the tree is mapped first.
		weight := func(g group) int { return 1000 * len(g.paths) / (1 + strings.Count(chosen[g.parent].folder, "/")) }
		best := 0
		for i := range candidates {
			if weight(candidates[i]) > weight(candidates[best]) {
				best = i
			}
		}
		g := candidates[best]
		candidates = slices.Delete(candidates, best, best+1)
		choose(g)
	}
	var folded []claim.Entry
	for i, g := range chosen {
		switch {
		case counts[i] == 0:
		case names && counts[i] == len(g.paths) && entries+counts[i]-1 <= limit:
			entries += counts[i] - 1
			folded = append(folded, byName(g.paths)...)
		default:
			folded = append(folded, claim.Entry{Path: cmp.Or(g.folder, "./"), Count: counts[i]})
		}
	}
	slices.SortFunc(folded, func(a, b claim.Entry) int { return cmp.Compare(a.Path, b.Path) })
	return folded
}

func byName(paths []string) []claim.Entry {
	entries := make([]claim.Entry, len(paths))
	for i, p := range paths {
		entries[i] = claim.Entry{Path: p, Count: 1}
	}
	return entries
}

// commonFolder returns the deepest folder that holds all the sorted paths, with its slash.
func commonFolder(paths []string) string {
	first, last := paths[0], paths[len(paths)-1]
	n := 0
	for n < min(len(first), len(last)) && first[n] == last[n] {
		n++
	}
	return first[:strings.LastIndexByte(first[:n], '/')+1]
}
