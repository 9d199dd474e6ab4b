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
	start := s.spent
	// Under an automatic budget, mentions that were asked for come on top, and held evidence counts as if sent.
	allowed := func() int {
		if s.Auto {
			return min(limit, start+s.allowance().evidence+s.askedTokens-s.spared)
		}
		return limit
	}
	isLookup := s.Auto && s.lookup != intent.NoLookup
	first := s.best
	if isLookup && s.named != nil {
		first = s.named
	}
	for i, x := range first {
		if s.Auto && !isLookup && i > 0 && s.isNoise(x) {
			continue
		}
		room := allowed()
		if i == 0 || s.Coverage == CoverAtoms && !isLookup {
			room = math.MaxInt // a residency cannot do without these
		}
		// Beside a sure answer, the next best are not worth pointing at.
		if s.admit(x, room) && x.probability >= first[0].probability/4 {
			s.pointAt(x)
		}
	}
	tight = s.admitMentions(limit, allowed())
	for _, x := range s.named {
		s.admit(x, allowed())
	}
	if isLookup {
		s.admitContext(min(limit, start+lookupAllowance.evidence-s.spared))
		return tight
	}
	const helperTokens, helperShare = 500, 12 // at most, and one part in so many of the room
	room := min(allowed(), s.spent+min(helperTokens, (allowed()-start)/helperShare))
	for _, x := range s.helpers {
		s.admit(x, room)
	}
	// Once this many candidates have been passed over, the rest are too large or too unlikely to matter.
	const patience = 50
	misses := 0
	for _, x := range s.candidates {
		pays := s.pays(x, s.spent-start+s.spared)
		if s.Auto {
			x = s.withoutImports(x)
		}
		if s.Auto && (!pays || s.isNoise(x)) {
			misses++
		} else if !s.admit(x, allowed()) {
			misses++
			tight = tight || allowed() == limit
		}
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
