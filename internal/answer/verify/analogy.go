package verify

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"resident/internal/base/lines"
	"resident/internal/base/parallel"
	"resident/internal/base/search"
	"resident/internal/format"
	"resident/internal/snapshot"
)

var exemplarClaim = regexp.MustCompile(`^` + format.ExemplarLabel + `: (".*") is in the text or path of ([\d,]+) file`)

// An exemplar is what a residency says of the files that hold a name.
type exemplar struct {
	name, total string
	named       map[string]holder
	counted     map[string]int
}

type holder struct {
	label string
	lines.Range
}

func (r *reading) exemplars() (all []exemplar, err error) {
	for _, line := range r.sections[format.ExemplarHead] {
		if claim := exemplarClaim.FindStringSubmatch(line); claim != nil {
			name, _ := nextPath(claim[1])
			all = append(all, exemplar{name, strings.ReplaceAll(claim[2], ",", ""), map[string]holder{}, map[string]int{}})
			continue
		}
		if all == nil {
			return nil, errors.New("files are listed for a model that is not named")
		}
		e := all[len(all)-1]
		label, list, _ := strings.Cut(line, ": ")
		for list != "" && label != format.SpellingsLabel {
			name, at, rest := nextRef(list)
			list = rest
			if label == format.CountedLabel {
				var count string
				count, list = nextPath(list)
				e.counted[name], _ = strconv.Atoi(strings.Trim(count, "()"))
			} else {
				e.named[name] = holder{label, at}
			}
		}
	}
	return all, nil
}

// checkExemplars searches again for each exemplar, and expects just the files that hold it to be given.
func (r *reading) checkExemplars(s *snapshot.Snapshot, shown Shown) error {
	all, err := r.exemplars()
	for _, e := range all {
		if err := r.checkExemplar(e, s, shown); err != nil {
			return fmt.Errorf("the model %s: %w", e.name, err)
		}
	}
	return err
}

func (r *reading) checkExemplar(e exemplar, s *snapshot.Snapshot, shown Shown) error {
	files, spelling := s.Files(), search.NewSpelling(e.name)
	found, fits := make([][]int, len(files)), make([]search.Fit, len(files))
	parallel.Do(len(files), func(i int) {
		found[i], fits[i] = spelling.Lines(files[i].Lines)
		fits[i] = max(fits[i], spelling.In(files[i].Path))
	})
	var unnamed []string
	total := 0
	for i, f := range files {
		if fits[i] == search.NoFit {
			continue
		}
		total++
		said, named := e.named[f.Path]
		outside := slices.DeleteFunc(found[i], func(line int) bool { return said.Start <= line && line <= said.End })
		switch {
		case !named:
			unnamed = append(unnamed, f.Path)
		case said.label == format.EmbeddedLabel && fits[i] != search.Embedded, said.label == format.InPathLabel && len(outside) > 0:
			return fmt.Errorf("%s: holds it more than is said", f.Path)
		case (said.label == format.AllShownLabel || said.Start > 0) && r.hidden(s, shown, f.Path, outside) > 0:
			return fmt.Errorf("%s: a line holds it, and is neither shown nor pointed at", f.Path)
		}
	}
	if err := checkCounts(unnamed, e.counted); err != nil {
		return err
	}
	if e.total != strconv.Itoa(total) || len(e.named)+len(unnamed) != total {
		return fmt.Errorf("it is in %d files, and not in just those that are given", total)
	}
	return nil
}

// listed returns the files that an overview or an exemplar names, which need no other mention.
func (r *reading) listed() (paths []string) {
	all, _ := r.exemplars() // checkExemplars reports the error
	for _, e := range all {
		paths = slices.AppendSeq(paths, maps.Keys(e.named))
	}
	for _, line := range r.sections[format.SignaturesHead] {
		name, _, _ := nextRef(line)
		paths = append(paths, name)
	}
	return append(paths, r.guided()...)
}
