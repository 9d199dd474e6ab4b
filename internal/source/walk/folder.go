package walk

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"resident/internal/source/git"
)

// A folder caches the plan of one folder. The plan holds while:
//   - the scope from above is the same;
//   - the folder has the same names, which its stamp vouches for;
//   - its rule files have the same text, which theirs do;
//   - if it has a .git, the repository is the same.
//
// Every use checks all four. A folder is reachable only from its parent's plan,
// so the cache is never larger than the tree.
type folder struct {
	path string // from the root: empty, or with a final slash

	mu    sync.Mutex
	outer *scope
	plan  *plan

	stamp Stamp
	names []name

	ruleStamps [len(ruleFiles)]Stamp
	rules      ruleTexts

	inputs   *inputs
	repo     *git.Repository
	worktree bool
}

// A visit is one use of a folder.
type visit struct {
	dir   *directory // nil if the folder is not on disk
	stamp Stamp
	now   time.Time

	outer     *scope
	submodule bool
}

// refresh returns the folder's current plan. Its errors are reasons.
func (f *folder) refresh(rootDir string, v visit) (*plan, error) {
	f.mu.Lock()
	defer f.mu.Unlock()

	names, rules, repo, worktree := f.names, f.rules, f.repo, f.worktree
	err := f.readNames(v)
	if err == nil {
		err = f.readRepository(rootDir, v)
	}
	if err == nil {
		err = f.readRules(rootDir, v)
	}
	if err != nil {
		f.outer = nil
		return nil, err
	}
	sameNames := len(names) == len(f.names) && (len(names) == 0 || &names[0] == &f.names[0])
	sameRules := f.outer == v.outer && rules == f.rules && repo == f.repo && worktree == f.worktree
	if sameNames && sameRules {
		return f.plan, nil
	}

	s, skip := v.outer, reason("")
	switch {
	case f.repo != nil:
		s = s.inRepository(f.repo)
	case v.submodule && len(f.names) == 0:
		skip = absentSubmodule
	case f.path != "" && !s.ignored && len(s.tracked) == 0 && isGitData(f.names):
		closed := *s
		closed.ignored = true
		s, skip = &closed, gitData
	}
	if sameRules && skip == f.plan.skip {
		s = f.plan.scope // so that a new name here does not undo the plans below
	} else {
		s = s.withRules(f.rules)
	}
	f.outer, f.plan = v.outer, newPlan(f.path, s, f.names, f.plan)
	f.plan.skip, f.plan.worktree = skip, f.worktree
	return f.plan, nil
}

// readNames replaces f.names only if they differ.
func (f *folder) readNames(v visit) error {
	if v.dir == nil {
		f.stamp, f.names = Stamp{}, nil
		return nil
	}
	stamp := v.stamp.settled(v.now)
	if folderStampsHold && f.stamp.matches(stamp) {
		return nil
	}
	file, err := v.dir.open(".")
	if err != nil {
		return unreadableFolder
	}
	defer func() { _ = file.Close() }()
	entries, err := file.ReadDir(-1)
	if err != nil && !isMissing(err) {
		return unreadableFolder
	}

	names := make([]name, len(entries))
	for i, entry := range entries {
		names[i] = name{entry.Name(), entry.IsDir()}
	}
	slices.SortFunc(names, name.compare)
	// A name that is replaced while the folder is read can come twice.
	if names = slices.Compact(names); !slices.Equal(names, f.names) {
		f.names = names
	}
	f.stamp = stamp
	return nil
}

// readRepository sets f.repo if the folder is the top of a work tree. As in git,
// a folder that has tracked files stays with the repository that tracks them.
// The root's own repository comes with its scope.
func (f *folder) readRepository(rootDir string, v visit) error {
	hasDotGit := contains(f.names, name{".git", true}) || contains(f.names, name{".git", false})
	if !hasDotGit || f.path == "" || len(v.outer.tracked) > 0 {
		f.inputs, f.repo, f.worktree = nil, nil, false
		return nil
	}
	if f.outer == v.outer && f.inputs.fresh(v.now) {
		return nil
	}
	in, dir := newInputs(v.now), filepath.Join(rootDir, f.path)
	gitDir, id := git.FindDir(in, dir), git.WorktreeID(in, dir)
	f.worktree = id != "" && v.outer.commonDir != "" && in.IsFolder(filepath.Join(v.outer.commonDir, "worktrees", id))
	if gitDir == "" {
		f.inputs, f.repo = in, nil
		return nil
	}
	repo, err := git.ReadRepository(in, dir, gitDir)
	if err != nil {
		return err
	}
	index, err := filepath.EvalSymlinks(filepath.Join(gitDir, "index"))
	repo.Foreign = err != nil || !strings.HasPrefix(index, rootDir+string(filepath.Separator))
	// In a folder of checkouts, the main one stands beside its worktrees.
	main, _ := filepath.EvalSymlinks(repo.CommonDir)
	f.worktree = f.worktree || id != "" && filepath.Base(main) == ".git" && strings.HasPrefix(filepath.Dir(main), rootDir+string(filepath.Separator))
	f.inputs = in
	if !repo.Equal(f.repo) {
		f.repo = repo
	}
	return nil
}

// readRules fails if an ignore file cannot be read, rather than show what it may
// be there to hide.
func (f *folder) readRules(rootDir string, v visit) error {
	for i, file := range ruleFiles {
		if !contains(f.names, name{file, false}) {
			f.ruleStamps[i], f.rules[i] = Stamp{}, ""
			continue
		}
		err := f.readRuleFile(v, i)
		for attempt := 1; attempt < readAttempts && errors.Is(err, ErrChanged); attempt++ {
			err = f.readRuleFile(v, i)
		}
		if i == residentIgnore && errors.Is(err, vanished) {
			f.ruleStamps[i] = Stamp{}
			f.rules[i], err = newInputs(v.now).residentIgnore(filepath.Join(rootDir, f.path, file))
		}
		if err != nil {
			f.ruleStamps[i], f.rules[i] = Stamp{}, ""
			if i != gitAttributes && !errors.Is(err, vanished) {
				return unreadableRules
			}
		}
	}
	return nil
}

func (f *folder) readRuleFile(v visit, i int) error {
	info, err := v.dir.lstat(ruleFiles[i])
	if isMissing(err) || err == nil && !info.kind.IsRegular() {
		return vanished // Git does not follow a symlink here either.
	} else if err != nil {
		return unreadable
	}
	stamp := info.stamp
	if f.ruleStamps[i].matches(stamp) {
		return nil
	}
	data, err := readFile(v.dir, ruleFiles[i], stamp)
	f.ruleStamps[i], f.rules[i] = stamp.settled(v.now), decode(data)
	return err
}

// open starts a visit to a subfolder of dir. The caller closes the visit's dir.
func (c *child) open(dir *directory, now time.Time) (visit, error) {
	v := visit{now: now, outer: c.scope, submodule: c.tracked}
	switch {
	case c.entry.Skip != "":
		return v, reason(c.entry.Skip)
	case strings.Count(c.entry.Path, "/") >= maxDepth:
		return v, tooDeep
	case !c.onDisk:
		return v, nil
	}
	var err error
	v.dir, v.stamp, err = dir.enter(c.text)
	if errors.Is(err, vanished) {
		return v, nil
	}
	return v, err
}

// lstat completes the entry of a file in dir, with a stamp that may not have
// settled. ok is false if an untracked file has gone since the plan was made.
func (c *child) lstat(dir *directory) (e Entry, ok bool) {
	e = c.entry
	if e.Skip != "" {
		return e, true
	}
	info, err := dir.lstat(c.text)
	switch {
	case isMissing(err) || err == nil && info.kind.IsDir():
		e.Skip = string(deleted)
		return e, c.tracked
	case err != nil:
		e.Skip = string(unreadable)
	case info.kind&fs.ModeSymlink != 0:
		e.Skip = string(symlink)
	case !info.kind.IsRegular():
		e.Skip = string(special)
	case info.stamp.size > MaxFileBytes:
		e.Size, e.Skip = info.stamp.size, string(tooLarge)
	default:
		e.Size, e.Stamp, e.listed = info.stamp.size, info.stamp, info.stamp
	}
	return e, true
}
