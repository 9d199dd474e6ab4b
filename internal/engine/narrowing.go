package engine

import (
	"cmp"
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	kinds "resident/internal/answer"
	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/base/lazy"
	"resident/judge"
)

// onlyFolder returns the arguments that confine a request to a folder, if it would fit then.
func (j *Judged) onlyFolder(ctx context.Context, req BuildRequest, at place, folder string) []Argument {
	if !canBeTyped(folder) {
		return nil
	}
	var ways []Argument
	if at.folder == "." || !strings.Contains(strings.Join(req.Exclude, ""), "/") { // or else a glob may lose its folder
		ways = append(ways, Argument{"path", folder})
		if filepath.IsAbs(req.Path) { // a relative path might be found in another root
			ways[0].Value = filepath.Join(at.root.Dir(), folder)
		}
	}
	// Both ways give the same files. An include is the one to try, as it adds a remark to the header.
	if len(req.Include) == 0 { // a further one would only widen
		ways = append(ways, Argument{"include", folderGlob(folder)})
		folder, req.Include = at.folder, []string{folderGlob(folder)}
	}
	if ways == nil || !j.fits(ctx, req.Budget, folder, req.Include, req.Exclude) {
		return nil
	}
	return ways
}

// fits reports whether a narrower build would fit with every atom. Its best
// evidence may be other and larger, so it is planned afresh.
func (j *Judged) fits(ctx context.Context, budget int, folder string, include, exclude []string) bool {
	filter, err := newFilter(folder, include, exclude)
	if err != nil {
		return false
	}
	narrow := *j
	if narrow.Snapshot = j.Narrow(folder, filter); len(narrow.Resident) == 0 {
		return false
	}
	verdicts, err := j.verdictsOn(ctx, narrow.Request)
	if narrow.Change = j.Change.Within(narrow.Snapshot); err == nil {
		narrow.answer, err = kinds.Gather(ctx, plan.NewInput(narrow.Request, verdicts))
	}
	if err != nil {
		return false
	}
	const margin = 20 // the hashes of another text are a few tokens more or fewer
	return narrow.render(plan.Goal{Coverage: claim.CoverAtoms, Budget: budget}, 0).Tokens+margin <= budget
}

// verdictsOn returns the verdicts on a part of the judged tree. A model is not asked again: its own stand.
func (j *Judged) verdictsOn(ctx context.Context, part plan.Request) (verdicts [][]judge.Verdict, _ error) {
	if by, about := j.engine.judgeFor(part); by == (judge.Embedded{}) {
		ruling, err := j.engine.rule(ctx, by, part.Snapshot, about, nil)
		return ruling.Verdicts, err
	}
	for i, f := range j.Resident {
		if part.Find(f.Path) != nil {
			verdicts = append(verdicts, j.answer.Verdicts[i])
		}
	}
	return verdicts, nil
}

var globMark = lazy.Regexp(`[\\*?\[\]{}]`)

// folderGlob matches one folder, whatever its name.
func folderGlob(folder string) string { return "./" + globMark().ReplaceAllString(folder, `\$0`) }

// canBeTyped reports whether a name survives being copied into JSON or a shell.
func canBeTyped(name string) bool {
	return utf8.ValidString(name) && !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) })
}

// A folderCost is what the atoms under a folder cost, and its part of the answer.
type folderCost struct {
	path   string
	tokens int
	share  float64
}

func (j *Judged) folderCosts(ledgerTokens func(file int) int) (folders []folderCost, total int) {
	byPath := map[string]folderCost{}
	for i, f := range j.Resident {
		cost := ledgerTokens(i)
		total += cost
		for dir := path.Dir(f.Path); dir != "."; dir = path.Dir(dir) {
			byPath[dir] = folderCost{dir, byPath[dir].tokens + cost, byPath[dir].share + j.answer.Shares[i]}
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b folderCost) int {
		return cmp.Or(b.tokens-a.tokens, cmp.Compare(a.path, b.path))
	}), total
}

func nested(a, b string) bool {
	return strings.HasPrefix(a+"/", b+"/") || strings.HasPrefix(b+"/", a+"/")
}

// heaviest picks from folders, which are heaviest first, some that do not nest.
// One that holds most of the tree says little, and gives way to those within it.
func heaviest(folders []folderCost, total int) []folderCost {
	var picked []folderCost
	for _, f := range folders {
		within := slices.ContainsFunc(picked, func(p folderCost) bool { return nested(p.path, f.path) })
		divisible := f.tokens > total/2 && slices.ContainsFunc(folders, func(c folderCost) bool {
			return path.Dir(c.path) == f.path && c.tokens > total/20
		})
		if !within && !divisible {
			if picked = append(picked, f); len(picked) == listedFolders {
				break
			}
		}
	}
	return picked
}

// nearestFitting picks the two folders that fit and hold the most of the answer.
func nearestFitting(folders []folderCost, room int) []folderCost {
	folders = slices.Clone(folders)
	slices.SortStableFunc(folders, func(a, b folderCost) int { return cmp.Compare(b.share, a.share) })
	var picked []folderCost
	for _, f := range folders {
		if f.tokens <= room && len(picked) < 2 && (picked == nil || !nested(picked[0].path, f.path)) {
			picked = append(picked, f)
		}
	}
	return picked
}

// toExclude returns globs for the heavy folders furthest from the intent that
// together save enough, or nil if that would take the nearest one too.
func toExclude(heavy []folderCost, save int) []string {
	heavy = slices.Clone(heavy)
	slices.SortStableFunc(heavy, func(a, b folderCost) int { return cmp.Compare(a.share, b.share) })
	heavy = heavy[:max(0, len(heavy)-1)]
	for _, f := range heavy {
		save -= f.tokens
	}
	if save > 0 {
		return nil
	}
	// Put back what there is room for, nearest first.
	var globs []string
	for _, f := range slices.Backward(heavy) {
		if save+f.tokens <= 0 {
			save += f.tokens
		} else {
			globs = slices.Insert(globs, 0, folderGlob(f.path))
		}
	}
	return globs
}
