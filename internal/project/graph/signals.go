package graph

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"resident/internal/base/parallel"
	"resident/internal/base/prose"
	"resident/internal/parse/filetype"
	"resident/internal/project/runner"
	"resident/internal/rank/terms"
	"resident/internal/snapshot"
)

// A candidate is a file of tests, with the signs that it would notice a change.
type candidate struct {
	*snapshot.File
	hits []hit
	// changed says that it is one of the subjects, and namedAfter is the subject whose name it has.
	changed    bool
	namedAfter string
	// commits counts those that changed it together with a subject, and together is their share of that subject's.
	commits  int
	together float64
	// words grows with each rare name that it shares with the subjects, and rarest is the best of those.
	words  float64
	rarest string
	// near is the share of its path's words that a subject's path has too.
	near float64
	// about and parts are what [subjectOf] and [partsOf] make of its path.
	about terms.Term
	parts []terms.Term
}

// The weights are those of a softmax regression on real commits, rounded. See docs/benchmarks.md.
const (
	reachWeight    = 0.6
	namedWeight    = 2.0
	togetherWeight = 2.0
	wordsWeight    = 2.7
	nearWeight     = 1.5
	// These were not fitted. A test that is seen to run the code is the likelier to fail, though commits
	// edit it no more often, and one that was edited goes before any other.
	tracedWeight  = 1.5
	changedWeight = 100
)

func (c *candidate) reach() (best float64) {
	for _, h := range c.hits {
		best = max(best, h.weight)
	}
	return best
}

func (c *candidate) isTraced() bool { return slices.ContainsFunc(c.hits, hit.isTraced) }

func (c *candidate) score() float64 {
	// Reach counts by its order of magnitude, from a hundredth up.
	score := reachWeight*math.Log1p(100*c.reach()) + togetherWeight*math.Sqrt(c.together) +
		wordsWeight*math.Log1p(c.words) + nearWeight*c.near
	if c.namedAfter != "" {
		score += namedWeight
	}
	if c.isTraced() {
		score += tracedWeight
	}
	if c.changed {
		score += changedWeight
	}
	return score
}

// why gives the best reason to run the file, or "" if it has none.
func (c *candidate) why() string {
	const fewestWords = 0.1 // about one name that a tenth of the tests have
	switch {
	case c.changed:
		return "it is among the code in question"
	case c.isTraced() || c.hits != nil && c.namedAfter == "":
		return slices.MaxFunc(c.hits, func(a, b hit) int { return cmp.Compare(a.weight, b.weight) }).why()
	case c.namedAfter != "":
		return "named after " + c.namedAfter
	case c.commits > 0:
		return "changed with this code in " + prose.Count(c.commits, "commit")
	case c.words >= fewestWords:
		return "shares rare names with the code, such as " + c.rarest
	}
	return ""
}

// ranked returns the files that have a reason to be run, the likeliest first.
func ranked(all []*candidate) []*candidate {
	scores := map[*candidate]float64{}
	all = slices.DeleteFunc(all, func(c *candidate) bool { scores[c] = c.score(); return c.why() == "" })
	slices.SortStableFunc(all, func(a, b *candidate) int { return cmp.Compare(scores[b], scores[a]) })
	return all
}

// weigh returns the files that may have tests.
func (g *Graph) weigh(subjects []Subject) (all []*candidate) {
	hits := g.reach(subjects)
	var beside []*candidate // tests within a source file, whose name, words and history are the source's
	for _, f := range g.files {
		switch c := (&candidate{File: f, hits: hits[f]}); {
		case isTest(f) && runner.Knows(f.Path):
			c.about, c.parts = subjectOf(f.Path), partsOf(f.Path)
			all = append(all, c)
		case c.hits != nil && !isTest(f):
			beside = append(beside, c)
		}
	}
	for _, s := range subjects {
		if g.failed(nil) {
			return nil
		}
		g.weighHistory(all, s.Path)
		weighPaths(all, s.Path)
	}
	g.weighWords(all, subjects)
	return append(all, beside...)
}

// subjectOf returns what a file is about by its name: "pot" for pot.py, test_pot.py and pot/index.js.
func subjectOf(file string) terms.Term {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	if stemOf(file) == path.Base(path.Dir(file)) {
		stem = strings.Replace(stem, strings.Split(stem, ".")[0], stemOf(file), 1)
	}
	key, _ := terms.Name(filetype.Subject(stem))
	return key
}

func partsOf(file string) []terms.Term {
	_, parts := terms.Name(strings.ReplaceAll(strings.TrimSuffix(file, path.Ext(file)), "/", "_"))
	return parts
}

func weighPaths(all []*candidate, subject string) {
	name, parts := subjectOf(subject), partsOf(subject)
	for _, c := range all {
		c.changed = c.changed || c.Path == subject
		if name != 0 && c.about == name && c.Path != subject && runner.IsNamedAsTest(c.Path) {
			c.namedAfter = subject
		}
		shared := 0
		for _, p := range c.parts {
			if slices.Contains(parts, p) {
				shared++
			}
		}
		c.near = max(c.near, float64(shared)/float64(max(1, len(c.parts), len(parts))))
	}
}

func byPath(c *candidate, path string) int { return cmp.Compare(c.Path, path) }

func (g *Graph) weighHistory(all []*candidate, subject string) {
	// A commit counts for less as it ages, and as it has more files. The prior keeps a single one from being proof.
	const lifetime, prior = 700, 0.2
	total, shares := prior, map[*candidate]float64{}
	for _, age := range g.history.Touching(subject) {
		files, hasTest := g.history.Commits[age].Files, false
		if age == len(g.history.Commits)-1 && files[0].Added {
			break // it edits nothing, so it may be the one that brought in the whole project
		}
		weight := math.Exp(-float64(age)/lifetime) / math.Sqrt(float64(len(files)))
		for _, f := range files {
			i, found := slices.BinarySearchFunc(all, f.Path, byPath)
			if found && f.Path != subject {
				shares[all[i]], hasTest = shares[all[i]]+weight, true
				all[i].commits++
			}
		}
		if hasTest {
			total += weight
		}
	}
	for c, share := range shares {
		c.together = max(c.together, share/total)
	}
}

// weighWords finds what no link shows: a field, a message or a key that both the change and a test spell.
func (g *Graph) weighWords(all []*candidate, subjects []Subject) {
	const mostWords = 2000 // which only a sweeping change has
	const handful = 10     // files, among which no word is rare
	if len(all) < handful {
		return
	}
	var words []string
	var keys []terms.Term
	for _, s := range subjects {
		text := s.Text
		for _, d := range s.Definitions {
			text += " " + d.Name + " " + d.Parent
		}
		text += " " + stemOf(s.Path)
		terms.Scan(text, func(w *terms.Word) {
			if len(keys) < mostWords && !slices.Contains(keys, w.Key) {
				words, keys = append(words, text[w.Start:w.End]), append(keys, w.Key)
			}
		})
	}
	known := make([][]terms.Term, len(all))
	g.failed(parallel.Each(g.ctx, len(all), nil, func(i int) error { known[i] = vocabulary(all[i].File); return nil }))
	best := map[*candidate]float64{}
	for k, key := range keys {
		var holders []*candidate
		for i, c := range all {
			if _, found := slices.BinarySearch(known[i], key); found {
				holders = append(holders, c)
			}
		}
		n := float64(len(all) + 1)
		rarity := math.Log(n/(float64(len(holders))+0.5)) / math.Log(2*n) // from 0 to 1
		for _, c := range holders {
			if c.words += rarity * rarity; rarity > best[c] {
				best[c], c.rarest = rarity, words[k]
			}
		}
	}
}

// vocabulary returns the keys of a file's words, in order.
func vocabulary(f *snapshot.File) []terms.Term {
	return *snapshot.Fact(f, "vocabulary", func() *[]terms.Term {
		var keys []terms.Term
		terms.Scan(f.Text, func(w *terms.Word) { keys = append(keys, w.Key) })
		slices.Sort(keys)
		return new(slices.Clone(slices.Compact(keys)))
	})
}
