package plan

import (
	"math"

	"resident/internal/base/lines"
	"resident/internal/rank/intent"
)

// admitEvidence admits the best candidates, the mentions, and then whatever else
// fits under limit. It reports whether more room would have shown more.
func (s *selection) admitEvidence(limit int) (tight bool) {
	s.admitExemplars(limit)
	s.evidenceStart = s.spent
	s.admitBest(limit)
	tight = s.admitMentions(limit, s.allowed(limit))
	for _, x := range s.named {
		s.admit(x, s.allowed(limit))
	}
	if s.isLookup() {
		s.admitContext(s.allowed(limit) - s.askedTokens)
		return tight
	}
	s.admitHelpers(s.allowed(limit))
	return s.admitRanked(limit) || tight
}

// isLookup reports whether the intent's names are its whole answer.
func (s *selection) isLookup() bool { return s.Auto && s.lookup != intent.NoLookup }

// allowed lowers limit to what an automatic budget allows. Mentions that were
// asked for come on top, and held evidence counts as if it were sent.
func (s *selection) allowed(limit int) int {
	if !s.Auto {
		return limit
	}
	return min(limit, s.evidenceStart+s.allowance().evidence+s.askedTokens-s.spared)
}

func (s *selection) admitBest(limit int) {
	best := s.best
	if s.isLookup() && s.named != nil {
		best = s.named
	}
	for i, x := range best {
		if s.Auto && !s.isLookup() && i > 0 && s.isNoise(x) {
			continue
		}
		room := s.allowed(limit)
		if i == 0 || s.Coverage == CoverAtoms && !s.isLookup() {
			room = math.MaxInt // a residency cannot do without these
		}
		// Beside a sure answer, the next best are not worth pointing at.
		if s.admit(x, room) && x.probability >= best[0].probability/4 {
			s.pointAt(x)
		}
	}
}

func (s *selection) admitHelpers(limit int) {
	const most, share = 500, 12 // tokens, and one part in so many of the evidence
	limit = min(limit, s.spent+min(most, (limit-s.evidenceStart)/share))
	for _, x := range s.helpers {
		s.admit(x, limit)
	}
}

func (s *selection) admitRanked(limit int) (tight bool) {
	// Once this many candidates have been passed over, the rest are too large or too unlikely to matter.
	const patience = 50
	misses := 0
	for _, x := range s.candidates {
		wanted := true
		if s.Auto {
			wanted = s.pays(x, s.spent-s.evidenceStart+s.spared) && !s.isNoise(s.withoutImports(x))
			x = s.withoutImports(x)
		}
		if wanted && s.admit(x, s.allowed(limit)) {
			continue
		}
		tight = tight || wanted && s.allowed(limit) == limit
		misses++
		if misses == patience {
			break
		}
	}
	return tight
}

// pointAt lists a candidate among those to read first, as one place with any that it adjoins in the same definition.
func (s *selection) pointAt(x candidate) {
	const gap = 2 // lines, since a place has no blank ends
	place := s.place(x.file, lines.Range{Start: x.start, End: x.end})
	for i, other := range s.first {
		if other.Path == place.Path && other.Name == place.Name && other.Start <= place.End+gap && place.Start <= other.End+gap {
			s.first[i].Range = lines.Range{Start: min(other.Start, place.Start), End: max(other.End, place.End)}
			return
		}
	}
	s.first = append(s.first, place)
}
