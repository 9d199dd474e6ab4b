package sites

import (
	"resident/internal/base/parallel"
	"resident/internal/rank/terms"
)

// A Commit is a past change to some of a request's files.
type Commit struct {
	Subject string
	Edits   []Edit
}

// An Edit is a commit's change to the file with some index.
type Edit struct {
	File  int
	Added bool
}

type commit struct {
	Commit
	age int
	// similarity is how like the request it is, with 1 for the likest.
	similarity float32
	// focus is less for a commit of many files, which says little of each.
	focus float32
}

// fade is 1 for the newest commit, and about a third for one that is so many commits old.
func (c *commit) fade(span float32) float32 { return exp(-float32(c.age) / span) }

// How many commits a busy application makes in a year, a month, a week and a day.
const year, month, week, day = 400, 60, 10, 2

type edit struct {
	*commit
	added bool
}

// readHistory compares each commit's subject, and the names of the files that it added, with the request.
func (s *search) readHistory(history []Commit) {
	q, words, lengths := s.query, make([]set, len(history)), make([]float32, len(history))
	parallel.Batches(len(history), func(i int) {
		c := history[i]
		terms.Scan(c.Subject, func(w *terms.Word) {
			words[i] |= q.wordsIn(w.Parts)
			lengths[i] += float32(len(w.Parts))
		})
		for _, e := range c.Edits {
			if e.Added {
				words[i] |= q.wordsIn(s.files[e.File].stem.Parts)
			}
		}
	})
	var holders counts
	for _, inSubject := range words {
		holders.add(inSubject)
	}
	s.history = make([]commit, 0, len(history))
	const onlyGuessed, fewFiles = 0.7, 4
	best := float32(1e-6)
	for i, past := range history {
		c := commit{Commit: past, age: i, focus: 1 / sqrt(max(1, float32(len(past.Edits))/fewFiles))}
		for w := range words[i].each {
			c.similarity += rarity(holders[w], len(history)) * (0.3 + q.weights[w]) * max(onlyGuessed, flag(q.written.has(w)))
		}
		c.similarity /= sqrt(sqrt(4 + lengths[i]))
		best, s.history = max(best, c.similarity), append(s.history, c)
	}
	for i := range s.history {
		s.history[i].similarity /= best
	}
}

// matchHistory fills in how often each file changed, and how often for a reason like the request.
func (s *search) matchHistory(history []Commit) {
	s.readHistory(history)
	for i := range s.history {
		c := &s.history[i]
		vote := c.focus * c.similarity * c.similarity * c.similarity // so that a few good matches outvote many poor ones
		ofYear, ofMonth, ofWeek, ofDay := c.fade(year), c.fade(month), c.fade(week), c.fade(day)
		adds := false
		for _, e := range c.Edits {
			adds = adds || e.Added
		}
		for _, e := range c.Edits {
			f := &s.files[e.File]
			f.edits = append(f.edits, edit{c, e.Added})
			r := &f.row
			r.changes.all += c.focus
			r.changes.year += c.focus * ofYear
			r.changes.month += c.focus * ofMonth
			r.changes.week += c.focus * ofWeek
			r.changes.last += c.focus * ofDay
			r.changes.growth += c.focus * sqrt(ofYear) * flag(adds && !e.Added)
			r.youth += sqrt(ofMonth) * flag(e.Added)
			r.similar += vote
			r.similarRecent += vote * sqrt(ofMonth)
			raise(&r.nearest, c.similarity*sqrt(c.focus))
		}
	}
	for i := range s.files {
		r := &s.files[i].row
		r.historyLength = log1p(float32(len(history))) / 7
		r.similarShare, r.similar = r.similar/(r.changes.all+2), sqrt(r.similar)
		flatten(&r.changes, func(count float32) float32 { return log1p(count) / 2 })
	}
	normalise(len(s.files), func(i int) *historyMatch { return &s.files[i].row.historyMatch })
}

// linkByHistory ties files to the seeds that they changed with.
func (s *search) linkByHistory(seeds []*file) {
	for _, seed := range seeds {
		// Two more commits than were seen keep a single shared one from meaning "always".
		ofSeed := float32(len(seed.edits) + 2)
		for _, e := range seed.edits {
			weight, lately := seed.chance*e.focus*e.focus, e.fade(2*month)
			for _, other := range e.Edits {
				f := &s.files[other.File]
				if f == seed {
					continue
				}
				r, ofFile := &f.row, float32(len(f.edits)+2)
				r.follows += 3 * weight / ofSeed
				r.leads += 3 * weight / ofFile
				r.together.ever += weight / sqrt(ofSeed*ofFile)
				r.together.lately += weight * lately / sqrt(ofSeed)
				r.together.similar += weight * e.similarity * e.similarity / sqrt(ofSeed)
				r.together.added += weight * flag(e.added && !other.Added)
			}
		}
	}
	for _, c := range s.history {
		// The square of the sum, less the squares, has the product of each two files' chances.
		var sum, squares float32
		for _, e := range c.Edits {
			chance := s.files[e.File].chance
			sum, squares = sum+chance, squares+chance*chance
		}
		weight := (sum*sum - squares) * c.focus * c.focus * c.fade(2*year)
		for _, e := range c.Edits {
			f := &s.files[e.File]
			f.row.together.several += weight / sqrt(float32(len(f.edits)+2))
		}
	}
}
