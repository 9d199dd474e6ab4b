package verify

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/format"
	"resident/internal/snapshot"
)

// checkOverview expects an overview's files to exist, its sizes to be true and its signatures to be the source's.
func (r *reading) checkOverview(s *snapshot.Snapshot) error {
	for _, name := range r.guided() {
		if s.Find(name) == nil {
			return fmt.Errorf("%s: named in the overview, but not resident", name)
		}
	}
	for _, line := range r.sections[format.SignaturesHead] {
		name, at, rest := nextRef(line)
		_, text, _ := strings.Cut(rest, " ")
		f := s.Find(name)
		if f == nil || at.Start < 1 || at.End > f.Lines.Count() ||
			!strings.Contains(strings.Join(strings.Fields(f.Lines.Slice(at.Start, at.End)), " "), strings.TrimSuffix(text, format.Ellipsis)) {
			return fmt.Errorf("%s: a signature is not in lines %d-%d", name, at.Start, at.End)
		}
	}
	return r.checkLayout(s)
}

// guided returns the overview's main files.
func (r *reading) guided() (paths []string) {
	for _, line := range r.sections[format.GuideHead] {
		_, list, _ := strings.Cut(line, ": ")
		for list != "" && !moreClaim.MatchString(list) {
			var name string
			name, list = nextPath(list)
			paths = append(paths, name)
		}
	}
	return paths
}

func (r *reading) checkLayout(s *snapshot.Snapshot) error {
	type size struct{ files, tokens int }
	left := map[string]*size{}
	for _, line := range r.sections[format.LayoutHead] {
		folder, rest := nextPath(line)
		left[folder] = &size{}
		if _, err := fmt.Sscan(rest, &left[folder].files, &left[folder].tokens); err != nil {
			return fmt.Errorf("%s: it has no size", folder)
		}
	}
	if len(left) == 0 {
		return nil
	}
	for _, f := range s.Resident {
		dir := path.Dir(f.Path)
		for dir != "." && left[dir+"/"] == nil {
			dir = path.Dir(dir)
		}
		if claimed := left[dir+"/"]; claimed != nil {
			claimed.files, claimed.tokens = claimed.files-1, claimed.tokens-f.Tokens()
		}
	}
	for folder, claimed := range left {
		if *claimed != (size{}) {
			return fmt.Errorf("%s: its size is off by %d files and %d tokens", folder, claimed.files, claimed.tokens)
		}
	}
	return nil
}

var (
	moreClaim = regexp.MustCompile(`^\(\d+ more\)$`)
	refLines  = regexp.MustCompile(`^:(\d+)-(\d+)(?: |$)`)
	bareRef   = regexp.MustCompile(`^([^" ]\S*):\d+-\d+(?: |$)`)
)

// nextRef takes a path, and its lines if it has any, from the front of a list.
func nextRef(list string) (name string, at lines.Range, rest string) {
	if m := bareRef.FindStringSubmatch(list); m != nil {
		name, rest = m[1], list[len(m[1]):]
	} else {
		name, rest = nextPath(list)
	}
	if m := refLines.FindStringSubmatch(rest); m != nil {
		at.Start, _ = strconv.Atoi(m[1]) // a number too large is not in the file
		at.End, _ = strconv.Atoi(m[2])
		rest = rest[len(m[0]):]
	}
	return name, at, rest
}
