package verify

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"resident/internal/answer/held"
	"resident/internal/base/lines"
	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
)

var (
	changeClaim     = regexp.MustCompile(`\nChange: ([\d,]+) files? [^+]*\+(\d+) -(\d+) lines, of which \+(\d+) -(\d+) are shown\.`)
	unreportedClaim = regexp.MustCompile(`No room for ([\d,]+) more names?`)
)

// oldLines are lines that a residency says were removed before a line of a file.
type oldLines struct {
	path, text string
	before     int
}

func (r *reader) oldLines(label string) (o oldLines, err error) {
	o.path, label = nextPath(label)
	if _, err := fmt.Sscanf(label, "before %d,", &o.before); err != nil {
		return o, fmt.Errorf("%s: removed lines have no place", o.path)
	}
	o.text, err = r.counted(label)
	return o, err
}

// Change checks what a residency says of a change to s: that it accounts for every
// changed file, that its removed lines are those, and that its counts are true.
func (found Result) Change(s *snapshot.Snapshot, c *change.Change) error {
	if c == nil {
		return nil
	}
	r := found.reading
	var added, removed, newShown, oldShown int
	old := r.old
	for _, f := range c.Files {
		for _, h := range f.Hunks {
			added, removed = added+change.Length(h.Now), removed+change.Length(h.Was)
			for line := h.Now.Start; line <= h.Now.End && f.Tree != nil && !f.Pending; line++ {
				newShown += 1 - r.hidden(s, found.Shown, f.Path, []int{line})
			}
			text := f.OldText(h)
			if text == "" || c.Base == "" {
				continue
			}
			if len(old) > 0 && old[0] == (oldLines{f.Path, strings.TrimSuffix(text, "\n") + "\n", h.Now.Start}) {
				old = old[1:]
			} else if !r.earlier.HasOld(held.OldKey(f.Path, text)) {
				continue
			}
			oldShown += lines.Of(text).Count()
		}
	}
	if len(old) > 0 {
		return fmt.Errorf("%s: lines are said to be removed, but were not", old[0].path)
	}
	claim := changeClaim.FindStringSubmatch(r.header)
	if claim == nil {
		claim = []string{"", "0", "0", "0", "0", "0"}
	}
	for i, n := range []int{len(c.Files), added, removed, newShown, oldShown} {
		if strings.ReplaceAll(claim[i+1], ",", "") != strconv.Itoa(n) {
			return fmt.Errorf("the header counts %s of the change where there are %d", claim[i+1], n)
		}
	}
	return errors.Join(r.checkChangedFiles(c), r.checkBroken(c), r.checkUnedited(s, c), r.checkNames(format.BrokenHead, s, found.Shown))
}

func (r *reading) checkChangedFiles(c *change.Change) error {
	counts, paths := map[string]int{}, make([]string, len(c.Files))
	for i, f := range c.Files {
		paths[i] = f.Path
	}
	for _, line := range r.sections[format.ChangeHead] {
		path, rest := nextPath(line)
		n, err := strconv.Atoi(rest)
		if err != nil {
			i, found := slices.BinarySearch(paths, path)
			if !found || !strings.HasPrefix(rest, string(c.Files[i].Status)) {
				return fmt.Errorf("%s: not changed as is said", path)
			}
			n = 1
		}
		counts[path] += n
	}
	return checkCounts(paths, counts)
}

// checkUnedited expects each line that is pointed at to hold a broken name, outside the change.
func (r *reading) checkUnedited(s *snapshot.Snapshot, c *change.Change) error {
	for _, entry := range r.sections[format.UneditedHead] {
		path, numbers := nextPath(entry)
		f := s.Find(path)
		for number := range strings.FieldsSeq(numbers) {
			line, _ := strconv.Atoi(number)
			holds := func(name change.Name) bool { return search.Word(name.Text).Index(f.Lines.Line(line)) >= 0 }
			if f == nil || line < 1 || line > f.Lines.Count() || c.Edits(path, line) || !slices.ContainsFunc(c.Broken, holds) {
				return fmt.Errorf("%s: line %s is said to hold a removed or redefined name unedited, but does not", path, number)
			}
		}
	}
	return nil
}

// checkBroken expects every broken name to be listed, or else counted in the header.
func (r *reading) checkBroken(c *change.Change) error {
	listed := map[string]bool{}
	for _, line := range r.sections[format.BrokenHead] {
		_, list, _ := strings.Cut(line, ": ")
		for _, entry := range mentionClaim.FindAllStringSubmatch(list, -1) {
			listed[entry[1]] = true
		}
	}
	unlisted, claimed := 0, "0"
	for _, name := range c.Broken {
		if !listed[name.Text] {
			unlisted++
		}
	}
	if claim := unreportedClaim.FindStringSubmatch(r.header); claim != nil {
		claimed = strings.ReplaceAll(claim[1], ",", "")
	}
	if claimed != strconv.Itoa(unlisted) {
		return fmt.Errorf("%d names that the change removed or redefined are not listed, but the header says %s", unlisted, claimed)
	}
	return nil
}
