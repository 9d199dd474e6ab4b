package plan

import (
	"path"
	"slices"

	"resident/internal/base/tokens"
	"resident/internal/format"
)

// How a graded residency divides the room for its map, in percent. What one
// depth leaves unused passes to the next.
const (
	foldersPercent     = 12
	atomsPercent       = 28
	definitionsPercent = 35

	maxFolders = 200
)

// grade gives each file a depth, nearest to the intent first, and returns the
// folders that count the rest.
func (s *selection) grade(room int) ([]Depth, []Entry) {
	room = max(0, room)
	depths := slices.Repeat([]Depth{DepthFolder}, len(s.files))
	relevant := make([]bool, len(s.files))
	for _, x := range s.candidates {
		relevant[x.file] = true
	}
	for i := range s.shown {
		depths[i] = DepthName
	}
	for i := range s.listed {
		depths[i] = DepthName
	}
	folders := min(maxFolders, max(1, room*foldersPercent/100/format.FolderTokens))
	left := room - folders*format.FolderTokens

	// deepen goes down the files until a few in a row have not fitted: one huge
	// file should not stop it, and nor should it go on to distant tiny ones.
	deepen := func(depth Depth, allowance int, price func(i int) (cost int, wanted bool)) {
		const patience = 3
		misses := 0
		for _, i := range s.nearest {
			if depths[i] != DepthFolder && (depths[i] != DepthName || depth == DepthName) {
				continue
			}
			cost, wanted := price(i)
			if !wanted {
				continue
			}
			if cost > min(allowance, left) {
				misses++
				if misses == patience {
					return
				}
				continue
			}
			depths[i], misses = depth, 0
			allowance, left = allowance-cost, left-cost
		}
	}
	deepen(DepthAtoms, room*atomsPercent/100, func(i int) (int, bool) {
		if !relevant[i] {
			return 0, false
		}
		return s.files[i].Ledger().Tokens() + s.labelTokens(i), true
	})
	deepen(DepthDefinitions, left-room*(100-foldersPercent-atomsPercent-definitionsPercent)/100, func(i int) (int, bool) {
		if s.files[i].DefinitionCount == 0 {
			return 0, false
		}
		return s.files[i].Ledger().DefinedTokens + s.labelTokens(i), true
	})
	listed := map[string]bool{}
	deepen(DepthName, left, func(i int) (int, bool) {
		folder, base := path.Split(s.files[i].Path)
		cost := format.EntryTokens(base)
		if !listed[folder] {
			listed[folder] = true
			cost += tokens.Count(folder) + 1
		}
		return cost, true
	})

	s.spent += room - left
	return depths, s.foldRest(depths, folders)
}

// countByFolder is the least map: files with no evidence are only counted, and
// not even that if an earlier residency has accounted for them.
func (s *selection) countByFolder(accounted bool) ([]Depth, []Entry) {
	const folders = 6
	depths := slices.Repeat([]Depth{DepthFolder}, len(s.files))
	for i := range depths {
		if s.held(i).Complete {
			depths[i] = DepthAtoms
		} else if s.shown[i] != nil || s.listed[i] {
			depths[i] = DepthName
		}
	}
	if accounted {
		return depths, nil
	}
	return depths, s.foldRest(depths, folders)
}

func (s *selection) foldRest(depths []Depth, folders int) []Entry {
	var rest []string
	for i, f := range s.files {
		if depths[i] == DepthFolder {
			rest = append(rest, f.Path)
		}
	}
	return fold(rest, folders, false)
}

// labelTokens is what giving a file tombstones adds, before their atoms.
func (s *selection) labelTokens(file int) int {
	cost := format.TombstoneTokens
	if state := s.shown[file]; state != nil {
		state.runs(func(_, _ int, form lineForm) {
			if form == verbatimLine {
				cost += format.TombstoneTokens
			}
		})
	}
	return cost + s.blockTokens(file)
}
