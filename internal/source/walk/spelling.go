package walk

import (
	"errors"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// This file turns names as people and agents type them into the root's own. It
// only spells: what it returns reaches a file through Stat or List, like any path.

// Spellings returns what a path or glob may stand for, starting with itself.
func Spellings(typed string) []string {
	bare := strings.Trim(typed, " \t\r\n\"'`")
	if u, err := url.Parse(bare); err == nil && u.Scheme == "file" && (u.Host == "" || u.Host == "localhost") {
		bare = u.Path
		if filepath.VolumeName(strings.TrimPrefix(bare, "/")) != "" {
			bare = bare[1:]
		}
	}
	slashed := strings.ReplaceAll(bare, `\`, "/")
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(slashed, "~/") {
		slashed = filepath.ToSlash(home) + slashed[1:]
	}
	// Clients write a file that the user points at as @path.
	spellings := []string{typed, bare, slashed, strings.TrimPrefix(slashed, "@")}
	return slices.DeleteFunc(slices.Compact(spellings), func(s string) bool { return s == "" && typed != "" })
}

// Find returns the path within the root that a typed name stands for: the first
// of its spellings that exists, or else the first that would be inside.
func (r *Root) Find(typed string) (found string, inside bool) {
	for i, spelling := range Spellings(typed) {
		rel, ok := r.Relative(spelling)
		if !ok && i == 0 {
			return "", false
		} else if !ok {
			continue
		}
		if rel = r.throughPackageLink(rel); i == 0 {
			found = rel
		}
		for _, rel := range slices.Compact([]string{rel, r.stored(rel)}) {
			if _, err := r.stat(rel); !errors.Is(err, ErrNotFound) {
				return rel, true
			}
		}
	}
	return found, true
}

// Relative returns name as a clean path within the root, if it stays there. An
// absolute name may come to the root through symlinks, but none within it is followed.
func (r *Root) Relative(name string) (string, bool) {
	if !filepath.IsAbs(name) {
		name = path.Clean(filepath.ToSlash(name))
		return name, name != ".." && !strings.HasPrefix(name, "../") && !strings.HasPrefix(name, "/")
	}
	if rel, ok := within(r.dir, name); ok {
		return rel, true
	}
	volume := filepath.VolumeName(name)
	if volume != filepath.VolumeName(r.resolved) {
		return "", false // To look at a network path is to connect to its host.
	}
	names := strings.Split(filepath.ToSlash(filepath.Clean(name)[len(volume):]), "/")
	for i := range names {
		resolved, err := filepath.EvalSymlinks(volume + strings.Join(names[:i+1], "/") + "/")
		if err != nil {
			break
		}
		if rel, ok := within(r.resolved, resolved); ok {
			return path.Join(rel, path.Join(names[i+1:]...)), true
		}
	}
	return "", false
}

func within(dir, name string) (string, bool) {
	rel, err := filepath.Rel(dir, name)
	rel = filepath.ToSlash(rel)
	return rel, err == nil && rel != ".." && !strings.HasPrefix(rel, "../")
}

// stored respells each name of a path that the tree has only in another Unicode normal form.
func (r *Root) stored(rel string) string {
	names := strings.Split(rel, "/")
	for i, typed := range names {
		composed := norm.NFC.String(typed)
		if composed == norm.NFD.String(typed) {
			continue
		}
		dir, p, err := r.descend(names[:i], r.now())
		if err != nil {
			break
		}
		dir.close()
		for _, c := range p.children {
			if norm.NFC.String(c.text) == composed {
				if names[i] = c.text; c.text == typed {
					break
				}
			}
		}
	}
	return strings.Join(names, "/")
}

// Target returns where a path leads if its symlinks are followed, provided that
// it has some, and that the root shows what is there.
func (r *Root) Target(rel string) (string, bool) {
	names, err := splitPath(rel)
	// The link itself must show, or else a hidden one could be told from a missing one.
	for err == nil && len(names) > 0 {
		if e, _ := r.stat(path.Join(names...)); e.Skip == Symlink {
			break
		}
		names = names[:len(names)-1]
	}
	if len(names) == 0 {
		return "", false
	}
	resolved, err := filepath.EvalSymlinks(filepath.Join(r.resolved, rel))
	target, inside := within(r.resolved, resolved)
	if err != nil || !inside {
		return "", false
	}
	if _, err := r.stat(target); err != nil && !errors.Is(err, ErrIsFolder) {
		return "", false
	}
	return target, true
}
