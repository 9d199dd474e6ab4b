package overview

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/base/tokens"
	"resident/internal/format"
	"resident/internal/parse/filetype"
)

// An Overview is as much of a survey as fits.
type Overview struct {
	Excerpts   []Excerpt
	Guides     claim.Guides
	Folders    []claim.Folder
	Signatures claim.Signatures
}

const (
	labelTokens = format.VerbatimTokens
	// mostLines of any file but a document are given. It leaves the planner a few to close gaps with, under sixty.
	mostLines = 45
)

// A fitting is an overview that is being filled.
type fitting struct {
	*Survey
	Overview
	// taken holds the lines that are given of each file, and signed how many more stand in signatures.
	taken  map[int]map[int]bool
	signed map[int]int
}

// Fit fills about room tokens. Each part has a share, and what one leaves is divided among the later ones.
func (v *Survey) Fit(room int) *Overview {
	f := &fitting{Survey: v, taken: map[int]map[int]bool{}, signed: map[int]int{}}
	excerpts := func(all []Excerpt) func(int) int { return func(room int) int { return f.addExcerpts(all, room) } }
	left := 100
	for _, part := range []struct {
		percent int
		add     func(room int) (spent int)
	}{
		{15, excerpts(v.About)},
		{14, excerpts(v.Structure)},
		{8, excerpts(v.Commands)},
		{9, excerpts(v.Manifests)},
		{9, f.addGuides},
		{24, f.addFolders},
		{21, f.addSignatures},
	} {
		room -= part.add(max(0, room) * part.percent / left)
		left -= part.percent
	}
	return &f.Overview
}

// addExcerpts gives each file an equal part of the room, and the first whatever the others cannot use.
func (f *fitting) addExcerpts(all []Excerpt, room int) (spent int) {
	const leastUseful = 120 // tokens of one file
	sizes := map[int]int{}
	var files []int
	for _, x := range all {
		if sizes[x.File] == 0 {
			files = append(files, x.File)
			sizes[x.File] = f.headTokens(x.File)
		}
		sizes[x.File] += f.tree.Resident[x.File].TokensOf(x.Start, x.End) + labelTokens
	}
	for n, file := range files {
		reserved := 0
		for _, later := range files[n+1:] {
			reserved += min(sizes[later], room/len(files))
		}
		limit := min(room, spent+max(leastUseful, room-spent-min(reserved, room/2)))
		for _, x := range all {
			if x.File != file {
				continue
			}
			cost, whole := f.addExcerpt(x, limit-spent)
			spent += cost
			if !whole {
				break
			}
		}
	}
	return spent
}

func (f *fitting) headTokens(file int) int {
	if len(f.taken[file]) > 0 {
		return 0
	}
	return format.HeadTokens + format.DepthTokens + tokens.Count(f.tree.Resident[file].Path)
}

// addExcerpt adds as much as fits, and if that is not all, stops at the end of a paragraph where it can.
func (f *fitting) addExcerpt(x Excerpt, room int) (cost int, whole bool) {
	file, taken := f.tree.Resident[x.File], f.taken[x.File]
	isDocument := filetype.ByPath(file.Path).Role == filetype.Docs ||
		file.Index.Role == filetype.Docs && !filetype.ByPath(file.Path).Kind.IsSource()
	fixed := f.headTokens(x.File) + labelTokens
	price := func(end int) (sum int) {
		for n := x.Start; n <= end; n++ {
			if !taken[n] {
				sum += file.TokensOf(n, n)
			}
		}
		return sum
	}
	end, paragraphEnd, sum := x.Start-1, 0, fixed
	for ; end < x.End && (isDocument || len(taken)+end+1-x.Start < mostLines); end++ {
		if !taken[end+1] {
			sum += file.TokensOf(end+1, end+1)
		}
		if sum > room {
			break
		}
		if file.Lines.IsBlank(end+1) && end > x.Start &&
			!hashHeading().MatchString(strings.TrimSpace(file.Lines.Line(end))) {
			paragraphEnd = end
		}
	}
	whole = end == x.End
	if !whole && 2*(paragraphEnd-x.Start) > end-x.Start {
		end = paragraphEnd
	}
	if price(end) == 0 {
		return 0, whole
	}
	cost, x.End = fixed+price(end), end
	if taken == nil {
		taken = map[int]bool{}
		f.taken[x.File] = taken
	}
	for n := x.Start; n <= x.End; n++ {
		taken[n] = true
	}
	f.Excerpts = append(f.Excerpts, x)
	return cost, whole
}

// addGuides names one more file of each kind in turn.
func (f *fitting) addGuides(room int) (spent int) {
	const kindTokens = 10
	counts := make([]int, len(f.Survey.Guides))
	spent = tokens.Count(claim.GuideHead)
	for grew := true; grew; {
		grew = false
		for n, g := range f.Survey.Guides {
			for range g.pace {
				if counts[n] == len(g.Paths) {
					break
				}
				cost := format.EntryTokens(g.Paths[counts[n]])
				if counts[n] == 0 {
					cost += kindTokens
				}
				if spent+cost <= room {
					spent, counts[n], grew = spent+cost, counts[n]+1, true
				}
			}
		}
	}
	for n, g := range f.Survey.Guides {
		if counts[n] > 0 {
			f.Overview.Guides = append(f.Overview.Guides,
				claim.Guide{Kind: g.Kind, Paths: g.Paths[:counts[n]], More: len(g.Paths) - counts[n]})
		}
	}
	return spent
}

// addFolders divides the tree as finely as the room allows.
func (f *fitting) addFolders(room int) (spent int) {
	const cheapestLine = 14 // tokens
	chosen, purposes := f.tree.divisions(room/cheapestLine), map[string]string{}
	for _, folder := range chosen[1:] {
		purposes[folder] = f.tree.purpose(folder)
	}
	first := func(n int) (layout claim.Layout) {
		for _, folder := range f.tree.folders(chosen[:n], purposes) {
			layout.Folders = append(layout.Folders, folder.line())
		}
		return layout
	}
	over := sort.Search(len(chosen), func(n int) bool { return plan.Price(first(n+1)) > room })
	layout := first(max(1, over))
	f.Folders = layout.Folders
	return plan.Price(layout)
}

func (f *fitting) addSignatures(room int) (spent int) {
	const fewUsed = 8 // with fewer, a small tree also lists what only its own file uses
	const most = 50   // more would be a list of the API
	spent = tokens.Count(claim.SignaturesHead)
	for _, s := range f.Survey.Signatures {
		if s.Users == 0 && len(f.Overview.Signatures) >= fewUsed ||
			len(f.taken[s.File])+f.signed[s.File]+s.Lines > mostLines {
			continue
		}
		line := claim.Signature{Path: s.Path, Range: s.Range, Users: s.Users, Text: s.Text}
		cost := tokens.Count(claim.Signatures{line}.Write().Items[0].String())
		if spent+cost > room || len(f.Overview.Signatures) == most {
			break
		}
		spent, f.signed[s.File] = spent+cost, f.signed[s.File]+s.Lines
		f.Overview.Signatures = append(f.Overview.Signatures, line)
	}
	slices.SortStableFunc(f.Overview.Signatures, func(a, b claim.Signature) int {
		return cmp.Compare(b.Users, a.Users)
	})
	return spent
}

// line describes the folder.
func (f Folder) line() claim.Folder {
	line := ""
	for _, extension := range f.Extensions {
		line += " " + format.Path(extension)
	}
	if len(f.Uses) > 0 {
		line += " ->"
	}
	for _, use := range f.Uses {
		line += fmt.Sprintf(" %s(%d)", format.Path(use.Path), use.Files)
	}
	if f.Purpose != "" {
		line += " " + strconv.Quote(f.Purpose)
	}
	return claim.Folder{Path: f.Path, Files: f.Files, Tokens: f.Tokens, About: strings.TrimSpace(line)}
}
