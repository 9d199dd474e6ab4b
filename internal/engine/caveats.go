package engine

import (
	"slices"
	"strings"

	"resident/internal/base/prose"
	"resident/internal/format"
	"resident/internal/parse/filetype"
	"resident/internal/snapshot"
	"resident/internal/source/view"
	"resident/internal/source/walk"
)

// The kinds of caveat that are not a reason for skipping.
const (
	unmatchedGlob   = "glob that matches nothing"
	otherRoot       = "other root"
	linkInRoot      = "symlink to a path in the root"
	undecodedText   = "text that is not valid UTF-8"
	binarySource    = "source file with NUL bytes"
	notebookOutputs = "notebook's outputs"
	maskedValues    = "file with masked values"
)

// remedies says what reaches each kind of thing that a call does not search.
var remedies = map[string]string{
	unmatchedGlob:          "globs are relative to the root, and see no ignored file",
	otherRoot:              "give it as `path`",
	linkInRoot:             "not followed; use its target",
	undecodedText:          "bad bytes read as U+FFFD; declare its encoding in .gitattributes, as in `*.c encoding=GBK`",
	binarySource:           "if it is text, declare that in .gitattributes, as in `*.c encoding=UTF-16LE`",
	notebookOutputs:        "only cell sources are read; use another tool",
	maskedValues:           "only --no-mask, at start-up, searches them",
	walk.Worktree:          "give it as `path` if you work there",
	walk.IgnoredRepository: "give it as `path`",
	walk.Symlink:           "not followed; only --root, at start-up, adds a folder",
	walk.AbsentSubmodule:   "run git submodule update --init",
	walk.Sparse:            "run git sparse-checkout add",
	view.Pointer:           "its content is not here; run git lfs pull or git annex get",
	view.SecretFile:        "only --no-mask, at start-up, reads it",
}

// maxLinks bounds the symlinks that one call resolves. A tree of packages may have thousands.
const maxLinks = 100

// gaps collects caveats by kind, in the order in which the kinds are met.
type gaps struct{ format.Caveats }

func (g *gaps) add(kind string, names ...string) {
	i := slices.IndexFunc(g.Caveats, func(c format.Caveat) bool { return c.Noun == kind })
	if i < 0 {
		remedy, ok := remedies[kind]
		if !ok {
			remedy = "use another tool"
		}
		i, g.Caveats = len(g.Caveats), append(g.Caveats, format.Caveat{Noun: kind, Remedy: remedy})
	}
	g.Caveats[i].Count++
	g.Caveats[i].Names = append(g.Caveats[i].Names, names...)
}

func (g *gaps) addUndecoded(f *snapshot.File) {
	if f.Undecoded() {
		g.add(undecodedText, format.Path(f.Path))
	} else if f.Skip == view.Binary && filetype.ByPath(f.Path).Kind.IsSource() {
		g.add(binarySource, format.Path(f.Path))
	}
}

// A reach is what a listing or a snapshot knows of the edges of its call.
type reach interface {
	Unmatched() []string
	Unentered() []walk.Entry
}

// edges returns what lies beyond a call's files. With nameRoots it holds
// absolute paths, which a residency must not, to be the same in any folder.
func (e *Engine) edges(at place, r reach, nameRoots bool) *gaps {
	g := new(gaps)
	hidden := SplitGlobs(strings.Join(e.hidden, ","))
	for _, glob := range r.Unmatched() {
		if !slices.Contains(hidden, glob) || !nameRoots { // the user's own, which list_atoms was not given
			g.add(unmatchedGlob, format.Path(shorten(glob)))
		}
	}
	for _, root := range e.roots {
		switch {
		case root == at.root || at.root == nil || at.folder != ".":
		case nameRoots:
			g.add(otherRoot, format.Path(root.Dir()))
		default:
			g.add(otherRoot)
		}
	}
	links := 0
	for _, entry := range r.Unentered() {
		kind, name := entry.Skip, format.Path(entry.Path)
		if kind == walk.Symlink && links < maxLinks {
			links++
			if target, ok := e.target(at.root, entry.Path); ok {
				kind, name = linkInRoot, name+" -> "+format.Path(target)
			}
		}
		g.add(kind, name)
	}
	return g
}

// target returns where a path with a symlink leads, if the tools may read that.
func (e *Engine) target(root *walk.Root, name string) (string, bool) {
	if root == nil {
		return "", false
	}
	target, ok := root.Target(name)
	return target, ok && e.visible[root].Admits(target)
}

// residencyCaveats leaves out what a residency says anyway: what is masked, and
// the skipped files that no step of the user's would bring in.
func (e *Engine) residencyCaveats(at place, s *snapshot.Snapshot) format.Caveats {
	g := e.edges(at, s, false)
	for _, f := range s.Files() {
		switch f.Skip {
		case view.Pointer:
			g.add(f.Skip, format.Path(f.Path))
		case "", view.Binary:
			g.addUndecoded(f)
		}
	}
	return g.Caveats
}

// withCaveats adds to an answer of list_atoms all that it did not search.
func (e *Engine) withCaveats(d *format.Document, at place, l *snapshot.Listing, req AtomsRequest) *format.Document {
	g := e.edges(at, l, true)
	for _, f := range slices.Concat(l.Resident, l.Skipped) {
		switch {
		case f.Readable, req.Query == "", f.Skip == view.Binary, f.Skip == walk.Deleted, f.Skip == walk.Symlink:
		case !slices.ContainsFunc(l.Unentered(), func(entry walk.Entry) bool { return entry.Path == f.Path }):
			g.add(f.Skip, format.Path(f.Path))
		}
		g.addUndecoded(f)
		if f.Masked > 0 {
			g.add(maskedValues, format.Path(f.Path))
		}
		if slices.Contains(f.Altered, view.NotebookCells) {
			g.add(notebookOutputs, format.Path(f.Path))
		}
	}
	if req.Query == "" && len(l.Skipped) > 0 {
		d.Header += " Not listed: the atoms of " + prose.Count(len(l.Skipped), "skipped file") + "; a query searches those that are text."
	}
	if l.Filtered > 0 && len(req.Include) > 0 {
		d.Header += " Include left out " + prose.Count(l.Filtered, "file") + "."
	}
	if len(d.Blocks) == 0 {
		d.Header += " Files that git ignores are not searched."
	}
	d.Header = strings.TrimSpace(d.Header + g.Remark())
	d.Blocks = append(d.Blocks, g.Blocks()...)
	return d
}
