// Package overview answers "what is this repository?" from the tree alone: what
// its docs and manifests say, and what can be counted.
//
// It reads the index and the head of each source file, and the whole of only a
// few files.
package overview

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/base/search"
	"resident/internal/parse/filetype"
	"resident/internal/project/imports"
	"resident/internal/project/manifest"
	"resident/internal/rank/intent"
	"resident/internal/snapshot"
)

// A Survey is all that an overview could say, each list with the best first.
type Survey struct {
	// Folder is what is surveyed: "" for the root, or a path with its slash.
	Folder string
	// About is what the project says it is, Structure how it is laid out,
	// Manifests what it declares, and Commands how it is built and tested.
	About, Structure, Manifests, Commands []Excerpt
	// Guides name files by what they are for.
	Guides     []Guide
	Signatures []Signature
	// Weights says how central each resident file is, in no particular unit.
	Weights []float64

	tree *tree
}

// An Excerpt is some lines of a resident file. Any leading part of it makes sense alone.
type Excerpt struct {
	File int
	lines.Range
	Why string
}

// A tree is the resident files under the surveyed folder, with what is worked out of them once.
type tree struct {
	*snapshot.Snapshot
	folder string
	// Resident[first:limit] are under folder.
	first, limit int
	// manifests are all the snapshot's, the shallowest first.
	manifests, mainManifests []declared
	// imports holds what each resident file imports, as paths of files, or of folders with their slash.
	imports [][]string
	// importers counts the product's files that import each of those.
	importers map[string]int
}

// scope returns the folder that an intent asks for an overview of, if it does.
func scope(s *snapshot.Snapshot, in *intent.Intent) (folder string, ok bool) {
	if in.Overview == nil || len(s.Resident) == 0 {
		return "", false
	}
	folder = topFolder(s)
	subject := in.Overview.Subject
	if subject == "" || isCalled(path.Base(folder), subject) || slices.ContainsFunc(newTree(s, folder).names(), func(name string) bool { return isCalled(name, subject) }) {
		return folder, true
	}
	if !in.Overview.IsFolder {
		return "", false
	}
	// Of several folders with that name, the one nearest the top is meant.
	found := ""
	for _, f := range s.Resident {
		if at := strings.Index(strings.ToLower("/"+f.Path), "/"+subject+"/"); at >= 0 {
			if match := f.Path[:min(len(f.Path), at+len(subject)+1)]; strings.HasSuffix(match, "/") && (found == "" || depth(match) < depth(found)) {
				found = match
			}
		}
	}
	return found, found != ""
}

func topFolder(s *snapshot.Snapshot) string { return strings.TrimPrefix(s.Folder()+"/", "./") }

func isCalled(name, subject string) bool {
	return search.NewSpelling(name).Len() > 0 && search.NewSpelling(name) == search.NewSpelling(subject)
}

// names returns what the folder's own README and manifests call it.
func (t *tree) names() (names []string) {
	for _, i := range t.in(t.folder) {
		if f := t.Resident[i]; manifest.Is(f.Path) {
			names = append(names, shortName(manifest.Of(f.File)))
		}
	}
	if i, ok := t.readme(t.folder); ok {
		if all := sections(t.Resident[i]); len(all) > 0 {
			names = append(names, all[min(1, len(all)-1)].title)
		}
	}
	return names
}

// New surveys a folder, which is "" or ends in a slash. It fails only when ctx is done.
func New(ctx context.Context, s *snapshot.Snapshot, folder string) (_ *Survey, err error) {
	t := newTree(s, folder)
	resolver := imports.NewResolver(s.Files())
	t.findManifests(resolver.Manifests().All)
	if err := t.resolveImports(ctx, resolver); err != nil {
		return nil, err
	}
	v := &Survey{Folder: folder, tree: t, Weights: make([]float64, len(s.Resident))}
	entries := t.entryPoints()
	v.About, v.Structure, v.Manifests, v.Commands = t.about(entries), t.structure(), t.manifestExcerpts(), t.commands()
	if v.Signatures, err = t.mostUsed(ctx); err != nil {
		return nil, err
	}
	for i := t.first; i < t.limit; i++ {
		if f := s.Resident[i]; t.isProduct(i) {
			v.Weights[i] = float64(1+t.importers[f.Path]) * float64(min(f.Tokens(), largeFile))
		}
	}
	for _, sig := range v.Signatures {
		v.Weights[sig.File] += float64(sig.Users * largeFile)
	}
	v.Guides = t.guides(entries, v.Weights)
	return v, ctx.Err()
}

// largeFile is the size, in tokens, past which more says nothing of a file's importance.
const largeFile = 10_000

func newTree(s *snapshot.Snapshot, folder string) *tree {
	t := &tree{Snapshot: s, folder: folder}
	t.first, t.limit = t.under(folder)
	return t
}

// under returns the bounds of the resident files whose paths start with prefix.
func (t *tree) under(prefix string) (first, limit int) {
	from := func(key string) int {
		i, _ := slices.BinarySearchFunc(t.Resident, key, func(f *snapshot.Analysed, key string) int { return cmp.Compare(f.Path, key) })
		return i
	}
	return from(prefix), from(prefix + "\xff")
}

// in returns the files that are directly in a folder.
func (t *tree) in(folder string) (files []int) {
	first, limit := t.under(folder)
	for i := first; i < limit; i++ {
		if inner, _, isDeeper := strings.Cut(t.Resident[i].Path[len(folder):], "/"); isDeeper {
			_, end := t.under(folder + inner + "/")
			i = max(i, end-1)
		} else {
			files = append(files, i)
		}
	}
	return files
}

func (t *tree) find(name string) (int, bool) {
	i, _ := t.under(name)
	return i, i < len(t.Resident) && t.Resident[i].Path == name
}

// role is what a file is for within the surveyed folder, so that one of examples has source too.
func (t *tree) role(i int) filetype.Role {
	f := t.Resident[i]
	switch rest, ok := strings.CutPrefix(f.Path, t.folder); {
	case ok && isBorrowed(rest):
		return filetype.Example
	case ok && t.folder != "":
		return filetype.RoleOf(rest)
	}
	return f.Index.Role
}

func (t *tree) folderRole(folder string) filetype.Role {
	folder = strings.TrimPrefix(folder, t.folder)
	if isBorrowed(folder) {
		return filetype.Example
	}
	return filetype.RoleOf(folder + "any.c")
}

// isBorrowed reports whether a path is where projects keep copies of others. Those are resident, but not what the project is.
func isBorrowed(name string) bool {
	top, _, nested := strings.Cut(name, "/")
	return nested && (top == "deps" || top == "external" || top == "extern")
}

// isProduct reports whether a file is the project's own program text.
func (t *tree) isProduct(i int) bool {
	return t.role(i) == filetype.Source && isProgram(t.Resident[i])
}

func isProgram(f *snapshot.Analysed) bool {
	return filetype.ByPath(f.Path).Kind.IsSource() && f.Index.Role != filetype.Docs && !filetype.IsBuilt(f.Path)
}

// folderOf returns a path's folder with its slash, or "" for the root.
func folderOf(name string) string { return name[:strings.LastIndexByte(name, '/')+1] }

func parentOf(folder string) string { return folderOf(strings.TrimSuffix(folder, "/")) }

func depth(name string) int { return strings.Count(name, "/") }

func stemOf(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// shallowFirst orders files by depth, and otherwise leaves them as they are.
func (t *tree) shallowFirst(a, b int) int {
	return depth(t.Resident[a].Path) - depth(t.Resident[b].Path)
}
