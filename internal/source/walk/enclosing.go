package walk

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"resident/internal/source/git"
)

// enclosing caches the scope that the root gets from its repository and from the
// folders between the two.
type enclosing struct {
	mu     sync.Mutex
	inputs *inputs
	repo   *git.Repository
	steps  []step
	scope  *scope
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
	repo, steps, err := readEnclosing(in, rootDir)
	if err != nil {
		return nil, err
	}
	s := follow(repo, steps)
	// Whoever names an ignored folder as the root means to see it.
	if s.ignored {
		steps = nil
		if repo, err = git.ReadRepository(in, rootDir, ""); err != nil {
			return nil, err
		}
		s = follow(repo, nil)
	}
	if !repo.Equal(e.repo) || !slices.Equal(steps, e.steps) {
		e.repo, e.steps, e.scope = repo, steps, s
	}
	e.inputs = in
	return e.scope, nil
}

// readEnclosing returns the nearest repository at or above the root, and the way
// down from its top.
func readEnclosing(in *inputs, rootDir string) (*git.Repository, []step, error) {
	var steps []step
	top, gitDir := rootDir, git.FindDir(in, rootDir)
	for ; gitDir == ""; gitDir = git.FindDir(in, top) {
		if filepath.Dir(top) == top {
			top, steps = rootDir, nil
			break
		}
		steps = append(steps, step{name: filepath.Base(top)})
		top = filepath.Dir(top)
	}
	slices.Reverse(steps)

	dir := top
	for i := range steps {
		for kind, file := range ruleFiles {
			path := filepath.Join(dir, file)
			if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
				in.stamps[path] = Stamp{} // A stamp would be that of a symlink's target.
				continue
			}
			data, err := in.Read(path, MaxFileBytes)
			if err != nil && kind != gitAttributes {
				return nil, nil, unreadableRules
			}
			steps[i].rules[kind] = decode(data)
		}
		dir = filepath.Join(dir, steps[i].name)
	}
	repo, err := git.ReadRepository(in, top, gitDir)
	return repo, steps, err
}

func follow(repo *git.Repository, steps []step) *scope {
	s := new(scope).inRepository(repo)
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
