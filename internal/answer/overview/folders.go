package overview

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"resident/internal/parse/filetype"
)

// A Folder counts the resident files under it that no deeper Folder takes.
type Folder struct {
	// Path ends in "/". The root is "./".
	Path          string
	Files, Tokens int
	// Extensions are those of most of its tokens.
	Extensions []string
	// Uses are the folders that it imports from, the most used first.
	Uses []Use
	// Purpose is the opening of its own description.
	Purpose string
}

// A Use is a folder, and how many files of another import from it.
type Use struct {
	Path  string
	Files int
}

// divisions returns the surveyed folder, and then up to most others in the order in which they deserve a line.
func (t *tree) divisions(most int) []string {
	// Tests and docs count for little, so that the lines go to the product.
	const otherDiscount, topBonus, fewestFiles = 12, 4, 3
	weights, children, direct := map[string]int{}, map[string][]string{}, map[string]bool{}
	hasProduct := map[string]bool{} // only such a folder is divided further
	for i := t.first; i < t.limit; i++ {
		isProduct := t.isProduct(i) && !isTooling(t.Resident[i].Path[len(t.folder):])
		weight := 1 + min(t.Resident[i].Tokens(), largeFile)
		if !isProduct {
			weight = 1 + weight/otherDiscount
		}
		direct[folderOf(t.Resident[i].Path)] = true
		for folder := folderOf(t.Resident[i].Path); folder != t.folder; folder = parentOf(folder) {
			if weights[folder] == 0 {
				children[parentOf(folder)] = append(children[parentOf(folder)], folder)
			}
			weights[folder], hasProduct[folder] = weights[folder]+weight, hasProduct[folder] || isProduct
		}
	}
	isPackage := map[string]bool{}
	for _, m := range t.mainManifests {
		isPackage[m.folder] = true
	}
	chosen, priority := []string{t.folder}, map[string]int{}
	var offer func(parent string, level int)
	levels := map[string]int{}
	offer = func(parent string, level int) {
		for _, folder := range children[parent] {
			// One with only a few subfolders needs no line, and a package's line stands for its src.
			isBare := !direct[folder] && hasProduct[folder] && len(children[folder]) <= fewestFiles
			if home := strings.TrimSuffix(strings.TrimSuffix(folder, "src/"), "lib/"); isBare || home != folder && home != t.folder && isPackage[home] {
				offer(folder, level)
				continue
			}
			if first, limit := t.under(folder); level > 1 && limit-first < fewestFiles && !isPackage[folder] {
				continue
			}
			levels[folder], priority[folder] = level, weights[folder]/level
			if level == 1 || isPackage[folder] {
				priority[folder] = weights[folder] * topBonus
			}
		}
	}
	offer(t.folder, 1)
	for len(priority) > 0 && len(chosen) <= most {
		best := slices.MaxFunc(slices.Sorted(maps.Keys(priority)), func(a, b string) int { return priority[a] - priority[b] })
		delete(priority, best)
		chosen = append(chosen, best)
		if hasProduct[best] {
			offer(best, levels[best]+1)
		}
	}
	return chosen
}

// folders counts every file in the deepest of some folders that holds it.
func (t *tree) folders(chosen []string, purposes map[string]string) []Folder {
	const mostUses = 5
	type tally struct {
		Folder
		extensions, uses map[string]int
	}
	tallies := map[string]*tally{}
	for _, folder := range chosen {
		tallies[folder] = &tally{Folder{Path: orRoot(folder), Purpose: purposes[folder]}, map[string]int{}, map[string]int{}}
	}
	// An import from outside the surveyed folder goes by its own folder.
	owner := func(name string) string {
		for folder := folderOf(strings.TrimPrefix(name, "./")); strings.HasPrefix(folder, t.folder); folder = parentOf(folder) {
			if tallies[folder] != nil {
				return folder
			}
		}
		return folderOf(name)
	}
	for i := t.first; i < t.limit; i++ {
		f, used := t.Resident[i], map[string]bool{}
		own := owner(f.Path)
		row := tallies[own]
		row.Files, row.Tokens = row.Files+1, row.Tokens+f.Tokens()
		row.extensions[path.Ext(f.Path)] += f.Tokens()
		// A test beside the code may import what the code must not.
		isAside := (!t.isProduct(i) || strings.HasSuffix(f.Path, ".d.ts")) && t.folderRole(own) == filetype.Source
		for _, target := range t.imports[i] {
			if other := owner(target); other != own && !used[other] && !isAside {
				used[other] = true
				row.uses[orRoot(other)]++
			}
		}
	}
	var all []Folder
	for _, folder := range slices.Sorted(maps.Keys(tallies)) {
		row := tallies[folder]
		for _, extension := range mostFirst(row.extensions) {
			if extension != "" && 4*row.extensions[extension] > row.Tokens {
				row.Extensions = append(row.Extensions, extension)
			}
		}
		for _, other := range mostFirst(row.uses)[:min(len(row.uses), mostUses)] {
			row.Uses = append(row.Uses, Use{other, row.uses[other]})
		}
		if row.Files > 0 {
			all = append(all, row.Folder)
		}
	}
	return all
}

func mostFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}
