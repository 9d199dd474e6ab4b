package walk

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"resident/internal/source/git"
)

// enclosing caches the scope that the root gets from its repository and from the folders above it.
type enclosing struct {
	opensPackages bool

	mu     sync.Mutex
	inputs *inputs
	way    way
	scope  *scope
}

// A way leads from the top of the file system to the root.
type way struct {
	top   string
	steps []step
	// repo is the nearest repository. Its work tree starts after so many steps.
	repo    *git.Repository
	outside int
}

// A step leads from a folder, which has these rules, to a subfolder.
type step struct {
	rules ruleTexts
	name  string
}

func (e *enclosing) refresh(rootDir string, now time.Time) (*scope, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.inputs.fresh(now) {
		return e.scope, nil
	}

	in := newInputs(now)
	w, err := readWay(in, rootDir, true)
	// Whoever names an ignored folder as the root means to see it.
	if err == nil && w.follow().ignored {
		w, err = readWay(in, rootDir, false)
	}
	if err != nil {
		return nil, err
	}
	if !w.repo.Equal(e.way.repo) || w.outside != e.way.outside || !slices.Equal(w.steps, e.way.steps) {
		e.way, e.scope = w, w.follow()
		e.scope.opensPackages = e.opensPackages
	}
	e.inputs = in
	return e.scope, nil
}

// readWay reads every .residentignore above the root, and if asked git's files as far as the nearest repository.
func readWay(in *inputs, rootDir string, withGit bool) (w way, err error) {
	workTree, gitDir := rootDir, ""
	for dir := rootDir; withGit; dir = filepath.Dir(dir) {
		if gitDir = git.FindDir(in, dir); gitDir != "" {
			workTree = dir
		}
		withGit = gitDir == "" && filepath.Dir(dir) != dir
	}
	for w.top = rootDir; filepath.Dir(w.top) != w.top; w.top = filepath.Dir(w.top) {
		dir, s := filepath.Dir(w.top), step{name: filepath.Base(w.top)}
		if s.rules[residentIgnore], err = in.residentIgnore(filepath.Join(dir, ruleFiles[residentIgnore])); err != nil {
			return w, unreadableRules
		}
		if len(dir) < len(workTree) {
			w.outside++
		} else if s.rules[gitIgnore], err = in.gitRules(filepath.Join(dir, ruleFiles[gitIgnore])); err != nil {
			return w, unreadableRules
		} else {
			s.rules[gitAttributes], _ = in.gitRules(filepath.Join(dir, ruleFiles[gitAttributes])) // these hide nothing
		}
		w.steps = append(w.steps, s)
	}
	slices.Reverse(w.steps)
	w.repo, err = git.ReadRepository(in, workTree, gitDir)
	return w, err
}

// gitRules reads a rule file as git does, which follows no symlink to one.
func (in *inputs) gitRules(path string) (string, error) {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		in.stamps[path] = Stamp{} // A stamp would be that of a symlink's target.
		return "", nil
	}
	data, err := in.Read(path, MaxFileBytes)
	return decode(data), err
}

func (w way) follow() *scope {
	s := &scope{fold: w.repo.Fold, top: strings.TrimSuffix(filepath.ToSlash(w.top), "/") + "/"}
	return s.down(w.steps[:w.outside]).inRepository(w.repo).down(w.steps[w.outside:])
}

func (s *scope) down(steps []step) *scope {
	for _, step := range steps {
		s = s.withRules(step.rules)
		hidden := s.hides(step.name, true)
		s = s.enter(step.name)
		if hidden {
			s.resident = nil // They would hide the whole root.
			s.ignored = s.ignored || isVersionData(step.name)
		}
	}
	return s
}
