package claim

import (
	"errors"
	"fmt"
	"strings"

	"resident/internal/base/lazy"
	"resident/internal/base/prose"
)

// A Level is how much of the tree a residency accounts for.
type Level string

// The levels.
const (
	CoverAtoms    Level = "atoms"    // every atom of every resident file
	CoverGraded   Level = "graded"   // every file, by name or in a count
	CoverEvidence Level = "evidence" // nothing
)

// Coverage is the one claim that stands in the header, and not in a block.
type Coverage struct {
	Level Level
	// Files are resident. The agent has every atom of the Complete ones, and the name of those and of the Named.
	Files, Complete, Named int
	Skipped                int
	// Since is the id of the residency that this one builds on. Every claim is then for the two together.
	Since string
}

// String returns the sentences that open the header.
func (c Coverage) String() string {
	files := prose.Count(c.Files, "file")
	var text string
	switch c.Level {
	case CoverAtoms:
		text = "Coverage: every atom of " + files
	case CoverGraded:
		text = "Coverage: graded, names " + prose.Number(c.Complete+c.Named) + " of " + files
		if c.Complete > 0 {
			text += ", with every atom of " + prose.Number(c.Complete)
		}
	case CoverEvidence:
		text = "Coverage: none is claimed of " + files
	}
	if c.Skipped > 0 && c.Level != CoverEvidence {
		text += " (" + prose.Number(c.Skipped) + " more skipped)"
	}
	if c.Level != CoverAtoms {
		text += "; what is absent here may still be in the tree"
	}
	if c.Since != "" {
		text += ". It builds on Residency " + c.Since + ", and does not repeat what that holds"
	}
	return text + "."
}

var (
	levelClaim = lazy.Regexp(`Coverage: (every atom|graded|none is claimed)`)
	sinceClaim = lazy.Regexp(`builds on Residency (\w+)`)
)

// ReadCoverage returns the level that a header claims, and what it builds on. [Answer.CheckCoverage] does the rest.
func ReadCoverage(header string) (c Coverage, err error) {
	m := levelClaim().FindStringSubmatch(header)
	if m == nil {
		return c, errors.New("the header makes no claim of coverage")
	}
	c.Level = map[string]Level{"every atom": CoverAtoms, "graded": CoverGraded, "none is claimed": CoverEvidence}[m[1]]
	if m := sinceClaim().FindStringSubmatch(header); m != nil {
		c.Since = m[1]
	}
	return c, nil
}

// CheckCoverage counts what the body holds, and expects the header to say just that.
func (a *Answer) CheckCoverage(header string) error {
	found := Coverage{Level: a.Coverage.Level, Since: a.Coverage.Since, Files: len(a.Resident), Skipped: len(a.Skipped)}
	complete, named := map[string]bool{}, Named(a.Claims)
	for _, e := range All[Excerpt](a.Claims) {
		complete[e.Path] = e.IsComplete()
	}
	for _, f := range a.Resident {
		switch {
		case complete[f.Path] || a.Held.Of(f).Complete:
			found.Complete++
		case found.Level == CoverAtoms:
			return fmt.Errorf("%s: its atoms are not given", f.Path)
		case named[f.Path]:
			found.Named++
		}
	}
	if !strings.Contains(header, found.String()) {
		return fmt.Errorf("the header does not say what is true: %s", found)
	}
	return nil
}
