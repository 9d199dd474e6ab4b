package change

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"resident/internal/base/parallel"
	"resident/internal/base/search"
	"resident/internal/base/wordset"
	"resident/internal/parse/filetype"
	"resident/internal/snapshot"
	"resident/segment"
)

// A Name is one that other code can no longer use as it did.
type Name struct {
	Text string
	// File has the definition, which is zero for the name of a file or a key.
	File       *File
	Definition Touched
	// Lines are all those of resident files that hold it, and InSkipped counts the rest.
	Lines     []Line
	InSkipped int
	// quiet is set if it is reported only while some line holds it.
	quiet bool
}

// A Line is a line of one of a snapshot's resident files.
type Line struct{ File, Number int }

var (
	constructors = wordset.Of(`__init__ __new__ __construct constructor initialize init new`)
	compound     = regexp.MustCompile(`[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9][_-]+[A-Za-z0-9]`)
	// A key is a whole string, as the name of a setting, a variable of the environment or a flag is.
	quotedKey = regexp.MustCompile("[\"'`]-{0,2}([A-Za-z_][\\w.-]*)[\"'`=]")
	configKey = regexp.MustCompile(`(?m)^\s*(?:export |- )?([A-Za-z_][\w.-]*)\s*[:=]`)
)

// IsCompound reports whether a name has several words, as max_size and maxSize have.
func IsCompound(name string) bool { return compound.MatchString(name) }

// IsConstructor reports whether a method of this name is called by its type's.
func IsConstructor(name string) bool { return constructors.Has(name) }

// findBroken finds every line that holds a name which the change removed, or whose signature it changed.
func (c *Change) findBroken(ctx context.Context, s *snapshot.Snapshot) error {
	const mostNames = 200 // each takes a pass over the tree
	var names []Name
	seen := map[string]bool{}
	for _, f := range c.Files {
		for _, n := range f.broken() {
			if len(names) < mostNames && !seen[n.Text] && !strings.ContainsAny(n.Text, " \t\r\n(") { // which a list of names could not spell
				seen[n.Text], names = true, append(names, n)
			}
		}
	}
	files := s.Files()
	err := parallel.Each(ctx, len(names), nil, func(i int) error {
		n, query := &names[i], search.Word(names[i].Text)
		for file, f := range files {
			for _, line := range f.Matches(query) {
				if file < len(s.Resident) {
					n.Lines = append(n.Lines, Line{file, line})
				} else {
					n.InSkipped++
				}
			}
		}
		return nil
	})
	c.Broken = slices.DeleteFunc(names, func(n Name) bool { return n.quiet && len(n.Lines)+n.InSkipped == 0 })
	// A deleted file may have been moved out of sight, so it gives away only names that the tree has anyway.
	held := map[string]bool{}
	for _, n := range c.Broken {
		held[n.Text] = len(n.Lines)+n.InSkipped > 0
	}
	for _, f := range c.Files {
		if f.Status == Deleted {
			f.Definitions = slices.DeleteFunc(f.Definitions, func(t Touched) bool { return !held[t.Name] })
		}
	}
	return err
}

func (f *File) broken() (names []Name) {
	role := filetype.RoleOf(f.Path)
	if gone := f.gonePath(); gone != "" {
		base := path.Base(gone)
		for _, name := range []string{base, strings.TrimSuffix(base, path.Ext(base))} {
			// A plain stem, such as "utils", is ranked instead: most of its lines are about something else.
			if name == base && !strings.HasPrefix(base, "index.") && !strings.HasPrefix(base, "__") || IsCompound(name) {
				names = append(names, Name{Text: name, File: f, quiet: true})
			}
		}
	}
	if role == filetype.Docs || role == filetype.History {
		return names
	}
	for _, t := range f.Definitions {
		name := t.Name
		if t.Kind == segment.Function && t.Parent != "" && constructors.Has(name) {
			name = t.Parent
		}
		// The plain members of a removed type are used through the type, whose lines are all found.
		if t.Touch == NewSignature || t.Touch == Removed && (!t.Inner || IsCompound(name)) {
			names = append(names, Name{Text: name, File: f, Definition: t, quiet: f.Status == Deleted || t.Inner || role == filetype.Test})
		}
	}
	if f.Status == Deleted || role == filetype.Test {
		return names
	}
	keys := []*regexp.Regexp{quotedKey}
	if role == filetype.Config {
		keys = append(keys, configKey)
	}
	for _, h := range f.Hunks {
		for _, key := range keys {
			for _, m := range key.FindAllStringSubmatch(f.Was.Text(h.Was), -1) {
				if (key == configKey || IsCompound(m[1])) && search.Word(m[1]).Index(f.Now.Lines.String()) < 0 {
					names = append(names, Name{Text: m[1], File: f, quiet: true})
				}
			}
		}
	}
	return names
}

func (f *File) gonePath() string {
	if f.Status == Deleted {
		return f.Path
	}
	return f.From
}
