package change

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/lines"
	"resident/internal/snapshot"
)

// A patch is one file's part of a pasted diff. A side that does not exist has no path.
type patch struct {
	from, to  string
	fragments []fragment
}

// A fragment is a run of lines before and after, context included, without line endings.
type fragment struct {
	line     int
	was, now []string
}

var (
	gitHeader   = lazy.Regexp(`^diff --git "?\w/(.+?)"? "?\w/(.+?)"?$`)
	gitMetadata = lazy.Regexp(`^(?:index \w+\.\.|(?:old|new|new file|deleted file) mode |` +
		`(?:dis)?similarity index |(?:rename|copy) (?:from|to) |Binary files |\\ )`)
	fragmentHeader = lazy.Regexp(`^@@(?: -\d+(?:,\d+)? \+(\d+))?`)
)

// A Diff is the unified diff in an intent.
type Diff struct {
	patches []*patch
	// Rest is the intent without it.
	Rest string
}

// ParseDiff finds a diff in an intent, or returns nil. A pasted one is often cut
// short or miscounted, which gitdiff rejects, so its counts are not used.
func ParseDiff(intent string) *Diff {
	if !strings.Contains(intent, "\n+++ ") && !strings.Contains(intent, "diff --git ") {
		return nil
	}
	d := &Diff{}
	var p *patch // nil outside the diff
	var rest strings.Builder
	all := strings.Split(strings.ReplaceAll(intent, "\r\n", "\n"), "\n")
	for i := 0; i < len(all); i++ {
		line := all[i]
		header, opening := gitHeader().FindStringSubmatch(line), fragmentHeader().FindStringSubmatch(line)
		switch {
		case header != nil:
			p = &patch{from: header[1], to: header[2]}
			d.patches = append(d.patches, p)
		case strings.HasPrefix(line, "--- ") && i+1 < len(all) && strings.HasPrefix(all[i+1], "+++ "):
			if p == nil || p.fragments != nil {
				p = &patch{}
				d.patches = append(d.patches, p)
			}
			p.from, p.to = pathIn(line, "a/"), pathIn(all[i+1], "b/")
			i++
		case p != nil && gitMetadata().MatchString(line):
		case p != nil && opening != nil:
			start, _ := strconv.Atoi(opening[1]) // without one, the first match wins
			p.fragments = append(p.fragments, fragment{line: start})
		case p != nil && p.fragments != nil && (line == "" || strings.ContainsAny(line[:1], " +-")):
			p.fragments[len(p.fragments)-1].add(cmp.Or(line, " "))
		default:
			opensDiff := i+1 < len(all) && (strings.HasPrefix(all[i+1], "diff --git ") ||
				strings.HasPrefix(all[i+1], "--- "))
			if !strings.HasPrefix(line, "```") || p == nil && !opensDiff { // its fence goes with it
				rest.WriteString(line + "\n")
			}
			p = nil
		}
	}
	d.Rest = strings.TrimSpace(rest.String())
	return d
}

func pathIn(header, prefix string) string {
	name, _, _ := strings.Cut(header[len("--- "):], "\t")
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	if name == "/dev/null" {
		return ""
	}
	return strings.TrimPrefix(strings.TrimSpace(name), prefix)
}

func (f *fragment) add(line string) {
	if line[0] != '+' {
		f.was = append(f.was, line[1:])
	}
	if line[0] != '-' {
		f.now = append(f.now, line[1:])
	}
}

// Change finds the diff in a snapshot, whether or not it has been applied. It
// returns nil if the diff is about other things, as a failed test's is.
func (d *Diff) Change(ctx context.Context, s *snapshot.Snapshot) (*Change, error) {
	var files []*File
	isOfTree := false
	for _, p := range d.patches {
		f := p.file(s)
		isOfTree = isOfTree || find(s, f.Path) != nil || f.Status == Deleted
		files = append(files, f)
	}
	if !isOfTree {
		return nil, nil
	}
	slices.SortStableFunc(files, func(a, b *File) int { return strings.Compare(a.Path, b.Path) })
	files = slices.CompactFunc(files, func(a, b *File) bool { return a.Path == b.Path })
	return finish(ctx, files, func(*File) {})
}

func (p *patch) file(s *snapshot.Snapshot) *File {
	f := &File{Path: cmp.Or(p.to, p.from), Status: Modified, isPasted: true}
	switch {
	case p.from == "":
		f.Status = Added
	case p.to == "":
		f.Status = Deleted
	case p.from != p.to && !strings.HasPrefix(p.from, p.to): // as against x.orig
		f.Status, f.From = Renamed, p.from
	}
	if tree := cmp.Or(find(s, p.to), find(s, p.from)); tree != nil && p.fragments != nil && f.Status != Deleted {
		was, applied := p.apply(tree.Lines, true)
		now, pending := p.apply(tree.Lines, false)
		// Where both sides are found, one lies within the other, and the longer is the tree's.
		if applied && (!pending || p.from == "" || was.Count() <= now.Count()) {
			f.Path, f.Tree, f.Was.Lines = tree.Path, tree, was
			return f
		} else if pending && p.from != "" {
			f.Path, f.Tree, f.Now.Lines, f.Pending, f.Note = tree.Path, tree, now, true, "not applied yet"
			return f
		}
	}
	var was, now []string
	for _, x := range p.fragments {
		was, now = append(was, x.was...), append(now, x.now...)
	}
	f.Was.Lines, f.Now.Lines = join(was), join(now)
	if f.Status != Deleted && p.fragments != nil {
		f.Note = "its lines were not found in the tree"
	}
	return f
}

// find allows for a diff that was made above or below the root.
func find(s *snapshot.Snapshot, name string) *snapshot.Analysed {
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "/") {
		if f := s.Find(rest); f != nil {
			return f
		}
	}
	i := slices.IndexFunc(s.Resident, func(f *snapshot.Analysed) bool { return strings.HasSuffix(f.Path, "/"+name) })
	if i < 0 {
		return nil
	}
	return s.Resident[i]
}

// apply replaces one side of every fragment with the other, each at the match nearest to its line.
func (p *patch) apply(text lines.Text, reverse bool) (result lines.Text, ok bool) {
	same := func(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }
	rest := strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n")
	var done []string
	passed := 0
	for _, x := range p.fragments {
		from, to := x.was, x.now
		if reverse {
			from, to = to, from
		}
		for len(from) > 0 && len(to) > 0 && from[len(from)-1] == "" && to[len(to)-1] == "" {
			from, to = from[:len(from)-1], to[:len(to)-1] // blank lines after a diff are not its context
		}
		at, wanted := -1, x.line-1-passed
		for i := 0; i+len(from) <= len(rest) && (at < 0 || i-wanted < wanted-at); i++ {
			if slices.EqualFunc(rest[i:i+len(from)], from, same) {
				at = i
			}
		}
		if at < 0 {
			return result, false
		}
		// Context keeps the tree's spelling, since pasting may have changed its white space.
		found := rest[at : at+len(from)]
		done = append(done, rest[:at]...)
		for _, line := range to {
			if i := slices.Index(from, line); i >= 0 {
				line = found[i]
			}
			done = append(done, line)
		}
		rest, passed = rest[at+len(from):], passed+at+len(from)
	}
	return join(append(done, rest...)), true
}

func join(all []string) lines.Text {
	if strings.Join(all, "") == "" {
		return lines.Of("")
	}
	return lines.Of(strings.Join(all, "\n") + "\n")
}
