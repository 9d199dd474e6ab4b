// Package git reads git's own formats. [ReadRepository] reads the index and the
// config, and a [Database] the objects and refs. Neither runs a program, since a
// repository's config could name one.
package git

import (
	"crypto/sha1"
	"crypto/sha256"
	"path"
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

	// GlobalAttributes is weaker than any .gitattributes, and InfoAttributes stronger.
	GlobalAttributes, InfoAttributes string
	// CommonDir is the git directory that the repository's work trees share. It
	// is empty for a plain folder and for a bare repository.
	CommonDir string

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

// Precomposed returns f for names that are equal whatever their Unicode normal form.
func (f Folding) Precomposed() Folding {
	f.precompose = true
	return f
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
		return globalRules(readConfig(in, "", ""), dir), nil
	}
	commonDir := commonDirOf(in, gitDir)
	settings := readConfig(in, gitDir, commonDir)
	repo := globalRules(settings, dir)
	repo.Fold = Folding{
		ignoreCase: isTrue(settings.values["core.ignorecase"]),
		precompose: runtime.GOOS == "darwin" && isTrue(settings.values["core.precomposeunicode"]),
	}
	repo.Excludes += "\n" + in.Text(filepath.Join(commonDir, "info", "exclude"))
	repo.InfoAttributes = in.Text(filepath.Join(commonDir, "info", "attributes"))
	if gitDir != commonDir || !isTrue(settings.values["core.bare"]) {
		repo.CommonDir = commonDir
	}

	hashBytes := sha1.Size
	if settings.values["extensions.objectformat"] == "sha256" {
		hashBytes = sha256.Size
	}
	entries, err := readIndex(in, gitDir, hashBytes)
	if err != nil {
		return nil, err
	}
	tracked := make([]TrackedPath, len(entries))
	for i, e := range entries {
		e.Key = repo.Fold.Apply(e.Path)
		tracked[i] = e.TrackedPath
	}
	slices.SortFunc(tracked, func(a, b TrackedPath) int { return strings.Compare(a.Key, b.Key) })
	repo.Tracked = slices.CompactFunc(tracked, func(a, b TrackedPath) bool { return a.Key == b.Key })
	return repo, nil
}

func globalRules(settings *config, dir string) *Repository {
	return &Repository{
		Excludes:         settings.globalFile("core.excludesfile", "ignore", dir),
		GlobalAttributes: settings.globalFile("core.attributesfile", "attributes", dir),
	}
}

// WorktreeID returns the name under which a repository keeps the linked work tree
// at dir, or "". It goes by the .git file alone, whose path is stale in a tree
// that was moved, copied or mounted elsewhere.
func WorktreeID(in Files, dir string) string {
	target, _ := strings.CutPrefix(firstLine(in.Text(filepath.Join(dir, ".git"))), "gitdir: ")
	parent, id := path.Split(path.Clean(strings.ReplaceAll(target, `\`, "/")))
	if path.Base(parent) != "worktrees" {
		return ""
	}
	return id
}

// Equal lets a cache outlive a rewrite of the index that changed no path, as
// "git status" often makes.
func (r *Repository) Equal(other *Repository) bool {
	return r != nil && other != nil && r.Foreign == other.Foreign && r.CommonDir == other.CommonDir &&
		r.GlobalAttributes == other.GlobalAttributes && r.InfoAttributes == other.InfoAttributes &&
		r.Fold == other.Fold && r.Excludes == other.Excludes && slices.Equal(r.Tracked, other.Tracked)
}
