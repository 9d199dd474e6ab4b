// Package git reads git's own formats. [ReadRepository] reads the index and the
// config itself and runs no program. Only a [Clone] runs git.
package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Files is how a repository's files are read, so that the caller can tell when
// one of them has changed.
type Files interface {
	// Read returns nothing for what is not a regular file, and Text also on failure.
	Read(path string, limit int64) ([]byte, error)
	Text(path string) string
	Exists(path string) bool
	IsFolder(path string) bool
}

// A Repository is what git's own files say about a work tree. It is immutable.
type Repository struct {
	Fold     Folding
	Tracked  []TrackedPath // sorted by key, each key once
	Excludes string        // the global ignore file, then info/exclude

	// Foreign is set for a nested work tree whose index is outside the root. Any
	// .git file can point there, so its names show only if they are on disk.
	Foreign bool
}

// Folding is how a repository compares names. Git turns both kinds on when it
// finds that the file system does the same.
type Folding struct {
	ignoreCase bool // core.ignoreCase, which covers ASCII only
	precompose bool // core.precomposeUnicode
}

// Apply returns a name in the form that is compared.
func (f Folding) Apply(name string) string {
	if f.precompose {
		name = norm.NFC.String(name)
	}
	if !f.ignoreCase || !strings.ContainsFunc(name, func(r rune) bool { return 'A' <= r && r <= 'Z' }) {
		return name
	}
	folded := []byte(name)
	for i, b := range folded {
		if 'A' <= b && b <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
}

// FindDir returns the git directory of the work tree whose top is dir, or ""
// if it is not one. In a submodule or linked work tree, .git is a file that
// points to it.
func FindDir(in Files, dir string) string {
	gitDir := filepath.Join(dir, ".git")
	if !in.IsFolder(gitDir) {
		target, ok := strings.CutPrefix(firstLine(in.Text(gitDir)), "gitdir: ")
		if !ok {
			return ""
		}
		gitDir = resolve(dir, target)
	}
	if !in.Exists(filepath.Join(gitDir, "HEAD")) || !in.IsFolder(filepath.Join(commonDirOf(in, gitDir), "objects")) {
		return ""
	}
	return gitDir
}

// commonDirOf returns the part of a git directory that linked work trees share.
func commonDirOf(in Files, gitDir string) string {
	if target := firstLine(in.Text(filepath.Join(gitDir, "commondir"))); target != "" {
		return resolve(gitDir, target)
	}
	return gitDir
}

// ReadRepository reads the repository of the work tree at dir. If gitDir is
// empty, dir is a plain folder, to which only the global ignore file applies.
func ReadRepository(in Files, dir, gitDir string) (*Repository, error) {
	if gitDir == "" {
		return &Repository{Excludes: in.Text(readConfig(in, "", "").excludesFile(dir))}, nil
	}
	commonDir := commonDirOf(in, gitDir)
	settings := readConfig(in, gitDir, commonDir)
	repo := &Repository{
		Fold: Folding{
			ignoreCase: isTrue(settings.values["core.ignorecase"]),
			precompose: runtime.GOOS == "darwin" && isTrue(settings.values["core.precomposeunicode"]),
		},
		Excludes: in.Text(settings.excludesFile(dir)) + "\n" + in.Text(filepath.Join(commonDir, "info", "exclude")),
	}

	hashBytes := sha1.Size
	if settings.values["extensions.objectformat"] == "sha256" {
		hashBytes = sha256.Size
	}
	tracked, err := readIndex(in, gitDir, hashBytes)
	if err != nil {
		return nil, err
	}
	for i := range tracked {
		tracked[i].Key = repo.Fold.Apply(tracked[i].Path)
	}
	slices.SortFunc(tracked, func(a, b TrackedPath) int { return strings.Compare(a.Key, b.Key) })
	repo.Tracked = slices.CompactFunc(tracked, func(a, b TrackedPath) bool { return a.Key == b.Key })
	return repo, nil
}

// Equal lets a cache outlive a rewrite of the index that changed no path, as
// "git status" often makes.
func (r *Repository) Equal(other *Repository) bool {
	return r != nil && other != nil && r.Foreign == other.Foreign &&
		r.Fold == other.Fold && r.Excludes == other.Excludes && slices.Equal(r.Tracked, other.Tracked)
}
