package walk

import (
	"crypto/sha1"
	"crypto/sha256"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A repository is what git's own files say about a work tree. It is immutable.
type repository struct {
	fold     folding
	tracked  []trackedPath // sorted by key, each key once
	excludes string        // the global ignore file, then info/exclude

	// foreign is set for a nested work tree whose index is outside the root. Any
	// .git file can point there, so its names show only if they are on disk.
	foreign bool
}

// folding is how a repository compares names. Git turns both kinds on when it
// finds that the file system does the same.
type folding struct {
	ignoreCase bool // core.ignoreCase, which covers ASCII only
	precompose bool // core.precomposeUnicode
}

func (f folding) apply(name string) string {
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

// findGitDir returns the git directory of the work tree whose top is dir, or ""
// if it is not one. In a submodule or linked work tree, .git is a file that
// points to it.
func findGitDir(in *inputs, dir string) string {
	gitDir := filepath.Join(dir, ".git")
	if in.stat(gitDir) != folderInput {
		target, ok := strings.CutPrefix(firstLine(in.text(gitDir)), "gitdir: ")
		if !ok {
			return ""
		}
		gitDir = resolve(dir, target)
	}
	if in.stat(filepath.Join(gitDir, "HEAD")) == absentInput ||
		in.stat(filepath.Join(commonDirOf(in, gitDir), "objects")) != folderInput {
		return ""
	}
	return gitDir
}

// commonDirOf returns the part of a git directory that linked work trees share.
func commonDirOf(in *inputs, gitDir string) string {
	if target := firstLine(in.text(filepath.Join(gitDir, "commondir"))); target != "" {
		return resolve(gitDir, target)
	}
	return gitDir
}

// readRepository reads the repository of the work tree at dir. If gitDir is
// empty, dir is a plain folder, to which only the global ignore file applies.
func readRepository(in *inputs, dir, gitDir string) (*repository, error) {
	if gitDir == "" {
		return &repository{excludes: in.text(readConfig(in, "", "").excludesFile(dir))}, nil
	}
	commonDir := commonDirOf(in, gitDir)
	settings := readConfig(in, gitDir, commonDir)
	repo := &repository{
		fold: folding{
			ignoreCase: isTrue(settings.values["core.ignorecase"]),
			precompose: runtime.GOOS == "darwin" && isTrue(settings.values["core.precomposeunicode"]),
		},
		excludes: in.text(settings.excludesFile(dir)) + "\n" + in.text(filepath.Join(commonDir, "info", "exclude")),
	}

	hashBytes := sha1.Size
	if settings.values["extensions.objectformat"] == "sha256" {
		hashBytes = sha256.Size
	}
	tracked, err := readIndex(in, gitDir, hashBytes)
	if err != nil {
		return nil, err
	}
	repo.track(tracked)
	return repo, nil
}

func (r *repository) track(paths []trackedPath) {
	for i := range paths {
		paths[i].key = r.fold.apply(paths[i].path)
	}
	slices.SortFunc(paths, func(a, b trackedPath) int { return strings.Compare(a.key, b.key) })
	r.tracked = slices.CompactFunc(paths, func(a, b trackedPath) bool { return a.key == b.key })
}

// equal lets a cache outlive a rewrite of the index that changed no path, as
// "git status" often makes.
func (r *repository) equal(other *repository) bool {
	return r != nil && other != nil && r.foreign == other.foreign &&
		r.fold == other.fold && r.excludes == other.excludes && slices.Equal(r.tracked, other.tracked)
}
