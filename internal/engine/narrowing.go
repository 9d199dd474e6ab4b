package engine

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"resident/internal/residency/plan"
	"resident/judge"
)

// A narrowing is an argument with which a refused request would fit.
type narrowing struct {
	key    string
	value  any
	effect string
}

// narrowings tries the request on each of some folders alone, and without
// others, and returns the arguments that worked.
func (j *Judged) narrowings(ctx context.Context, req BuildRequest, only []folderCost, without []string) []narrowing {
	folder, root := ".", ""
	if at, err := j.engine.locate(req.Path); err == nil {
		folder = at.folder
		if filepath.IsAbs(req.Path) {
			root = at.root.Dir() // a relative path might be found in another root
		}
	}
	var found []narrowing
	for _, f := range only {
		n := narrowing{"path", f.path, "only this folder"}
		if root != "" {
			n.value = filepath.Join(root, f.path)
		}
		var fits bool
		switch {
		case !canBeTyped(f.path):
		case req.CommandLine: // its path is the root, and a further include would only widen
			n.key, n.value = "include", folderGlob(f.path)
			fits = len(req.Include) == 0 && j.fits(ctx, req.Budget, folder, []string{folderGlob(f.path)}, req.Exclude)
		case folder == "." || !strings.Contains(strings.Join(req.Exclude, ""), "/"): // or else a glob may lose its folder
			fits = j.fits(ctx, req.Budget, f.path, req.Include, req.Exclude)
		}
		if fits {
			found = append(found, n)
		}
	}
	exclude := slices.Concat(req.Exclude, without)
	if without != nil && canBeTyped(strings.Join(exclude, "")) && j.fits(ctx, req.Budget, folder, req.Include, exclude) {
		found = append(found, narrowing{"exclude", exclude, "without these folders"})
	}
	return found
}

// fits reports whether a narrower build would fit with every atom. Its best
// evidence may be other and larger, so it is planned afresh. A model is not
// asked again: its verdicts stand.
func (j *Judged) fits(ctx context.Context, budget int, folder string, include, exclude []string) bool {
	filter, err := newFilter(folder, include, exclude)
	if err != nil {
		return false
	}
	in := j.planner.Input
	in.Snapshot, in.Verdicts = in.Snapshot.Narrow(folder, filter), nil
	files := in.Snapshot.Resident
	if len(files) == 0 {
		return false
	}
	if embedded, ok := j.engine.judge.(judge.Embedded); ok {
		ruling, err := embedded.Judge(ctx, judge.Request{Intent: in.Intent, Files: in.Snapshot.Judged()})
		if err != nil {
			return false
		}
		in.Verdicts = ruling.Verdicts
	} else {
		for i, f := range j.facts.Snapshot.Resident {
			if n := len(in.Verdicts); n < len(files) && files[n] == f {
				in.Verdicts = append(in.Verdicts, j.planner.Verdicts[i])
			}
		}
	}
	narrow := *j
	narrow.facts.Snapshot = in.Snapshot
	if narrow.planner, err = plan.New(ctx, in); err != nil {
		return false
	}
	const margin = 20 // the hashes of another text are a few tokens more or fewer
	return narrow.render(plan.CoverAtoms, 0).Tokens+margin <= budget
}

var globMark = regexp.MustCompile(`[\\*?\[\]{}]`)

// folderGlob matches one folder, whatever its name.
func folderGlob(folder string) string { return "./" + globMark.ReplaceAllString(folder, `\$0`) }

// canBeTyped reports whether a name survives being copied into JSON or a shell.
func canBeTyped(name string) bool {
	return utf8.ValidString(name) && !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) })
}
