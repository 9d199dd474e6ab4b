package claim

import (
	"context"
	"fmt"
	"path"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/format"
)

// The heads of an overview's sections.
const (
	GuideHead  = "## Overview: main files"
	LayoutHead = "## Overview: folders. Files and tokens, less listed subfolders; " +
		"-> what it imports most (from how many files); its own description"
	SignaturesHead = "## Overview: most used types and functions. Ref, files seen to use it, signature"
)

// Guides name resident files by what they are for.
//
//	KIND: PATH ... [(N more)]
type Guides []Guide

// A Guide names some files of one kind, and counts the others.
type Guide struct {
	Kind  string
	Paths []string
	More  int
}

func (all Guides) paths() (paths []string) {
	for _, g := range all {
		paths = append(paths, g.Paths...)
	}
	return paths
}

// Write implements [Claim].
func (all Guides) Write() format.Block {
	b := format.Block{Head: GuideHead}
	for _, g := range all {
		entries := each(g.Paths, format.Path)
		if g.More > 0 {
			entries = append(entries, fmt.Sprintf("(%d more)", g.More))
		}
		labelled(&b, g.Kind+":", entries)
	}
	return b
}

func readGuides(_ string, b *body) Claim {
	var all Guides
	for l := range b.lines() {
		g := Guide{Kind: l.label()}
		if rest, ok := strings.CutSuffix(l.rest, " more)"); ok {
			i := max(0, strings.LastIndex(rest, " "))
			l.rest, g.More = rest[:i], number(strings.TrimSpace(rest[i:]))
		}
		g.Paths = l.words()
		all = append(all, g)
	}
	return all
}

// Check implements [Claim].
func (all Guides) Check(_ context.Context, a *Answer) error {
	for _, name := range all.paths() {
		if a.Find(name) == nil {
			return fmt.Errorf("%s: named in the overview, but not resident", name)
		}
	}
	return nil
}

// A Layout gives the size of some folders, less those of their subfolders that it also has.
//
//	FOLDER/ FILES TOKENS ABOUT
//	As before: FOLDER/ ...
type Layout struct {
	Folders []Folder
	// Unchanged are the folders whose lines the agent holds.
	Unchanged []string
}

// A Folder is one line of a [Layout]. About describes it, and is no claim.
type Folder struct {
	Path          string
	Files, Tokens int
	About         string
}

const unchangedLabel = "As before:"

func (Layout) paths() []string { return nil }

// Write implements [Claim].
func (c Layout) Write() format.Block {
	b := format.Block{Head: LayoutHead, Items: each(c.Folders, func(f Folder) format.Item {
		text := fmt.Sprintf("%s %d %d %s", format.Path(f.Path), f.Files, f.Tokens, f.About)
		return format.Item{Label: strings.TrimSpace(text)}
	})}
	labelled(&b, unchangedLabel, each(c.Unchanged, format.Path))
	return b
}

func readLayout(_ string, b *body) Claim {
	var c Layout
	for l := range b.lines() {
		if l.skip(unchangedLabel + " ") {
			c.Unchanged = l.words()
			continue
		}
		f := Folder{Path: l.word(), Files: l.number(), Tokens: l.number()}
		f.About = l.rest
		c.Folders = append(c.Folders, f)
	}
	return c
}

// Check implements [Claim].
func (c Layout) Check(_ context.Context, a *Answer) error {
	found := map[string]*Folder{}
	for _, name := range append(each(c.Folders, func(f Folder) string { return f.Path }), c.Unchanged...) {
		found[name] = &Folder{}
	}
	for _, f := range a.Resident {
		dir := path.Dir(f.Path)
		for dir != "." && found[dir+"/"] == nil {
			dir = path.Dir(dir)
		}
		if size := found[dir+"/"]; size != nil {
			size.Files, size.Tokens = size.Files+1, size.Tokens+f.Tokens()
		}
	}
	for _, said := range c.Folders {
		if size := found[said.Path]; size.Files != said.Files || size.Tokens != said.Tokens {
			return fmt.Errorf("%s: its size is off by %d files and %d tokens",
				said.Path, said.Files-size.Files, said.Tokens-size.Tokens)
		}
	}
	return nil
}

// Signatures quote the openings of some definitions.
//
//	PATH:A-B USERS SIGNATURE
type Signatures []Signature

// A Signature stands within its lines, with each run of spaces made one. Users is an estimate, and no claim.
type Signature struct {
	Path string
	lines.Range
	Users int
	Text  string
}

func (all Signatures) paths() []string { return each(all, func(s Signature) string { return s.Path }) }

// Write implements [Claim].
func (all Signatures) Write() format.Block {
	return format.Block{Head: SignaturesHead, Items: each(all, func(s Signature) format.Item {
		return format.Item{Label: fmt.Sprintf("%s %d %s", ref(s.Path, s.Range), s.Users, s.Text)}
	})}
}

func readSignatures(_ string, b *body) Claim {
	var all Signatures
	for l := range b.lines() {
		var s Signature
		s.Path, s.Range = l.ref()
		s.Users = l.number()
		s.Text = l.rest
		all = append(all, s)
	}
	return all
}

// Check implements [Claim].
func (all Signatures) Check(_ context.Context, a *Answer) error {
	for _, s := range all {
		f, text := a.Find(s.Path), strings.TrimSuffix(s.Text, format.Ellipsis)
		if f == nil || s.Start < 1 || s.Start > s.End || s.End > f.Lines.Count() ||
			!strings.Contains(strings.Join(strings.Fields(f.Lines.Slice(s.Start, s.End)), " "), text) {
			return fmt.Errorf("%s: a signature is not in lines %d-%d", s.Path, s.Start, s.End)
		}
	}
	return nil
}
