package verify

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"resident/internal/answer/plan"
	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/snapshot"
)

var (
	atomsClaim  = regexp.MustCompile(`Coverage: every atom of ([\d,]+) files?,`)
	gradedClaim = regexp.MustCompile(`Coverage: graded, .* every atom of ([\d,]+), only the definition names of ([\d,]+), ` +
		`only the name of ([\d,]+), only a count by folder of ([\d,]+)\.`)
	sinceClaim   = regexp.MustCompile(`This builds on Residency (\w+):`)
	skippedClaim = regexp.MustCompile(`([\d,]+) files? skipped:`)
	// A name and its count of lines, which a remark may follow.
	mentionClaim = regexp.MustCompile(`([^ (]+)(?:\((\d+)[^)]*\))?`)
)

func (r *reading) claimsCoverage() bool {
	return !strings.Contains(r.header, "Coverage: none is claimed.")
}

// checkCoverage holds the header's counts against the body, and the body against the tree.
func (r *reading) checkCoverage(s *snapshot.Snapshot, depths map[string]plan.Depth) error {
	if !r.claimsCoverage() {
		return nil
	}
	claim := gradedClaim.FindStringSubmatch(r.header)
	if claim == nil {
		if claim = atomsClaim.FindStringSubmatch(r.header); claim == nil {
			return errors.New("the header makes no claim of coverage")
		}
		claim = append(claim, "0", "0", "0")
	}
	for _, line := range r.sections[format.NamesHead] {
		folder, rest := nextPath(line)
		for rest != "" {
			var base string
			base, rest = nextPath(rest)
			name := strings.TrimPrefix(folder, "./") + base
			if depths[name] != "" {
				return fmt.Errorf("%s: given twice", name)
			}
			depths[name] = plan.DepthName
		}
	}
	for _, name := range r.listed() {
		if depths[name] == "" && s.Find(name) != nil {
			depths[name] = plan.DepthName
		}
	}
	folders := map[string]int{}
	for _, line := range r.sections[format.FoldersHead] {
		folder, count := nextPath(line)
		folders[folder], _ = strconv.Atoi(count)
	}
	found := map[plan.Depth]int{}
	var rest []string
	for _, f := range s.Resident {
		if r.earlier.Of(f).Complete {
			depths[f.Path] = plan.DepthAtoms
		}
		if depth, ok := depths[f.Path]; ok {
			found[depth]++
		} else {
			rest = append(rest, f.Path)
		}
	}
	accounted := r.earlier.Accounts(s) && len(folders)+len(r.sections[format.SkippedHead]) == 0
	if err := checkCounts(rest, folders); err != nil && !accounted {
		return err
	}
	found[plan.DepthFolder] = len(rest)
	if len(depths)+len(rest) != len(s.Resident) {
		return errors.New("a named file is not resident")
	}
	for i, depth := range []plan.Depth{plan.DepthAtoms, plan.DepthDefinitions, plan.DepthName, plan.DepthFolder} {
		if strings.ReplaceAll(claim[i+1], ",", "") != strconv.Itoa(found[depth]) {
			return fmt.Errorf("the header claims %s files at depth %s, but the body has %d", claim[i+1], depth, found[depth])
		}
	}
	return r.checkSkipped(s.Skipped, accounted)
}

func (r *reading) checkSkipped(files []*snapshot.File, accounted bool) error {
	claimed := "0"
	if claim := skippedClaim.FindStringSubmatch(r.header); claim != nil {
		claimed = strings.ReplaceAll(claim[1], ",", "")
	}
	if claimed != strconv.Itoa(len(files)) {
		return fmt.Errorf("the header claims %s skipped files, but the tree has %d", claimed, len(files))
	}
	if accounted {
		return nil
	}
	byReason := map[string][]string{}
	for _, f := range files {
		byReason[f.Skip] = append(byReason[f.Skip], f.Path)
	}
	for reason, paths := range byReason {
		counts := map[string]int{}
		for _, line := range r.sections[format.SkippedHead] {
			list, ok := strings.CutPrefix(line, reason+": ")
			for ok && list != "" {
				var entry, count string
				entry, list = nextPath(list)
				counts[entry] = 1
				if strings.HasSuffix(entry, "/") {
					count, list = nextPath(list)
					counts[entry], _ = strconv.Atoi(strings.Trim(count, "()"))
				}
			}
		}
		if err := checkCounts(paths, counts); err != nil {
			return fmt.Errorf("skipped as %s: %w", reason, err)
		}
	}
	if len(r.sections[format.SkippedHead]) != len(byReason) {
		return errors.New("a reason for skipping is given that no file has")
	}
	return nil
}

// checkCounts gives each path to its own entry or else its nearest folder's,
// and expects that to use up the counts.
func checkCounts(paths []string, counts map[string]int) error {
	var folder, nearest string // paths come in order, so most have the folder of the one before
	for _, file := range paths {
		if _, ok := counts[file]; ok {
			counts[file]--
			continue
		}
		if dir, _ := path.Split(file); dir != folder || nearest == "" {
			folder, nearest = dir, nearestEntry(dir, counts)
		}
		if nearest == "" {
			return fmt.Errorf("%s: not accounted for", file)
		}
		counts[nearest]--
	}
	for entry, left := range counts {
		if left != 0 {
			return fmt.Errorf("%s: its count is off by %d", entry, left)
		}
	}
	return nil
}

// nearestEntry returns the deepest entry for a folder, which is empty or ends in a slash, or "".
func nearestEntry(folder string, counts map[string]int) string {
	for ; folder != ""; folder, _ = path.Split(folder[:len(folder)-1]) {
		if _, ok := counts[folder]; ok {
			return folder
		}
	}
	if _, ok := counts["./"]; ok {
		return "./"
	}
	return ""
}

// checkNames searches again for each name of a section, and counts the lines that are not shown.
func (r *reading) checkNames(head string, s *snapshot.Snapshot, shown Shown) error {
	files := s.Files()
	for _, line := range r.sections[head] {
		label, list, _ := strings.Cut(line, ": ")
		for _, entry := range mentionClaim.FindAllStringSubmatch(list, -1) {
			name, query := entry[1], search.Word(entry[1])
			claimed, _ := strconv.Atoi(entry[2]) // a name on no line has no count
			total, hidden := 0, 0
			for _, f := range files {
				lines := f.Matches(query)
				total, hidden = total+len(lines), hidden+r.hidden(s, shown, f.Path, lines)
			}
			if strings.HasPrefix(label, format.LeftOutLabel) {
				total, hidden = hidden, 0
			}
			if hidden > 0 {
				return fmt.Errorf("%d lines mention %s but are not shown", hidden, name)
			}
			if total != claimed {
				return fmt.Errorf("%s is said to be on %d lines, but is on %d", name, claimed, total)
			}
		}
	}
	return nil
}
