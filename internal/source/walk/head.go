package walk

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"resident/internal/source/git"
)

var (
	errNoRepository = errors.New("this folder is not in a git repository: paste a diff into the intent instead")
	errForeign      = errors.New("this folder's git directory is outside the root: start Resident on the folder itself")
)

// A Head is where a tree stands in its repository.
type Head struct {
	GitDir string
	// ID is the tree's commit, or "" for the one that is checked out.
	ID string
	// Below leads from the work tree's top down to the root. If instead the top
	// lies within the root, Prefix is its path, with a final slash.
	Below  []string
	Prefix string
}

// Open opens the repository, which the caller closes.
func (h Head) Open() *git.Database { return git.Open(newInputs(time.Now()), h.GitDir) }

// Head finds the repository that a folder or a file is in.
func (r *Root) Head(folder string) (Head, error) {
	names, err := splitPath(folder)
	if err != nil {
		return Head{}, err
	}
	dir, p, err := r.descend(names, r.now())
	if errors.Is(err, ErrNotFolder) {
		names = names[:len(names)-1]
		dir, p, err = r.descend(names, r.now())
	}
	dir.close()
	switch {
	case err != nil:
		return Head{}, err
	case p.scope.commonDir == "":
		return Head{}, errNoRepository
	case p.scope.foreign:
		return Head{}, errForeign
	}
	inRoot := names[:max(len(names)-p.scope.depth, 0)]
	head := Head{Below: make([]string, max(p.scope.depth-len(names), 0))}
	if len(inRoot) > 0 {
		head.Prefix = strings.Join(inRoot, "/") + "/"
	}
	top := filepath.Join(r.resolved, head.Prefix)
	for i := range slices.Backward(head.Below) {
		top, head.Below[i] = filepath.Dir(top), filepath.Base(top)
	}
	head.GitDir = git.FindDir(newInputs(r.now()), top)
	return head, nil
}
