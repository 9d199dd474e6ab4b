package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"resident/internal/base/prose"
	"resident/internal/base/tokens"
	"resident/internal/residency/format"
	"resident/internal/residency/plan"
)

const (
	maxRefusalTokens = 600
	heaviestFolders  = 6
	// usefulEvidence is the room for code that a suggested call should leave.
	usefulEvidence = 8000
)

// A folderCost is what the atoms under a folder cost, and its part of the answer.
type folderCost struct {
	path   string
	tokens int
	share  float64
}

// refuse says what budget would do, where the tokens go, and which calls would fit.
func (j *Judged) refuse(ctx context.Context, req BuildRequest, needed int) *Error {
	coverage := plan.Coverage(req.Coverage)
	enough := (needed/100 + 1) * 100
	if coverage != plan.CoverAtoms {
		return failure(Refused, fmt.Sprintf("Refused: even the best evidence needs %s tokens with its header, over the budget of %s. "+
			"Try again with %s or more.", prose.Number(needed), prose.Number(req.Budget), req.spell("budget", enough)))
	}
	s := j.facts.Snapshot
	folders, total := j.folderCosts()
	// Whatever is not ledger may be needed by any narrower call too.
	room := req.Budget - (needed - total) - min(usefulEvidence, req.Budget/2)

	var calls []format.Item
	call := func(key string, value any, effect string) {
		calls = append(calls, format.Item{Label: req.spell(key, value) + " (" + effect + ")"})
	}
	lead := "Nothing was cut short."
	if j.render(plan.CoverGraded, 0).Tokens <= req.Budget {
		lead = "Try again with " + req.spell("coverage", "graded") +
			": it shows the relevant code and accounts for every file, in less depth further from the intent."
	}
	call("budget", enough, "the least that would do")
	call("budget", (needed+2*usefulEvidence)/1000*1000, "with room for more code")
	heaviest := heaviest(folders, total)
	for _, n := range j.narrowings(ctx, req, nearestFitting(folders, room), toExclude(heaviest, total-room)) {
		call(n.key, n.value, n.effect)
	}
	var costs []format.Item
	for _, f := range heaviest {
		costs = append(costs, format.Item{Label: format.Path(f.path+"/") + " " + prose.Number(f.tokens)})
	}

	e := failure(Refused, fmt.Sprintf("Refused: every atom of %s (%s tokens of source) and the best evidence need %s tokens, over the budget of %s. %s",
		prose.Count(len(s.Resident), "file"), prose.Number(s.Tokens()), prose.Number(needed), prose.Number(req.Budget), lead))
	for {
		e.Document.Blocks = []format.Block{{Head: "## Arguments that would fit with every atom", Items: calls}}
		if len(costs) > 0 {
			e.Document.Blocks = append(e.Document.Blocks, format.Block{Head: "## Heaviest folders, in tokens of atoms", Items: costs})
		}
		// Long folder names must not make the refusal long.
		switch {
		case tokens.Count(e.Error()) < maxRefusalTokens:
			return e
		case len(costs) > 0:
			costs = costs[:len(costs)-1]
		default:
			calls = calls[:len(calls)-1]
		}
	}
}

// spell writes an argument as the caller would give it.
func (r BuildRequest) spell(key string, value any) string {
	if !r.CommandLine {
		args, _ := json.Marshal(map[string]any{key: value}) // strings and numbers always marshal
		return string(args)
	}
	values, ok := value.([]string)
	if !ok {
		values = []string{fmt.Sprint(value)}
	}
	var flags []string
	for _, v := range values {
		if strings.ContainsAny(v, "*?[]{}()<>|&;$`\\'\"~#! ") {
			v = "'" + strings.ReplaceAll(v, "'", `'\''`) + "'"
		}
		flags = append(flags, "--"+key+" "+v)
	}
	return strings.Join(flags, " ")
}

func (j *Judged) folderCosts() (folders []folderCost, total int) {
	byPath := map[string]folderCost{}
	for i, f := range j.facts.Snapshot.Resident {
		cost := j.planner.LedgerTokens(i)
		total += cost
		for dir := path.Dir(f.Path); dir != "."; dir = path.Dir(dir) {
			byPath[dir] = folderCost{dir, byPath[dir].tokens + cost, byPath[dir].share + j.planner.Share(i)}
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
			if picked = append(picked, f); len(picked) == heaviestFolders {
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
