package sites

import (
	"slices"
	"strings"

	"resident/internal/base/parallel"
	"resident/internal/rank"
	"resident/internal/rank/terms"
)

// A trace has the names of the seeds, in any spelling, and the files that have each.
type trace struct {
	names terms.Table
	// ties and holders are by number in names.
	ties    []ties
	holders []int
	// own has what each seed put in, by the same numbers, so that no file is tied to itself.
	own map[*file]map[int]ties
	// held has the names of each ranked file.
	held [][]int32
}

func (t *ties) add(x ties, scale float32) {
	t.hot += scale * x.hot
	t.akin += scale * x.akin
	t.any += scale * x.any
	t.defined += scale * x.defined
	t.definedHot += scale * x.definedHot
	t.stem += scale * x.stem
}

func (s *search) traceSeeds() {
	seeds := s.top(seedFiles)
	s.read(seeds)
	t := &trace{own: map[*file]map[int]ties{}, held: make([][]int32, len(s.ranked))}
	for _, f := range seeds {
		t.addSeed(f)
	}
	wanted := rank.NewTermSet(&t.names)
	parallel.Batches(len(s.ranked), func(i int) {
		for n := range wanted.In(&s.ranked[i].Content) {
			t.held[i] = append(t.held[i], int32(n))
		}
	})
	t.holders = make([]int, len(t.ties))
	for _, names := range t.held {
		for _, n := range names {
			t.holders[n]++
		}
	}
	s.trace = t
}

func (t *trace) addSeed(f *file) {
	hot, heats := make([]float32, len(f.uses)), f.column(heatOf)
	for i, c := range f.contents {
		// A sibling stands next to a match as often as it is one. The cube leaves only the best few chunks.
		const besideMatch = 0.7
		heat := max(heats[i], besideMatch*bestAround(heats, i, 2))
		for _, n := range c.names {
			raise(&hot[n], heat*heat*heat)
		}
	}
	own := make(map[int]ties, len(f.uses))
	for i, u := range f.uses {
		// A long file says less of each of its names.
		words := f.likenesses[i].words
		own[t.names.Add(u.key)] = ties{hot: hot[i], akin: words * words, any: 6 / sqrt(float32(len(hot)+20))}
	}
	for _, name := range f.Names {
		n := t.names.Add(name.Key)
		x := own[n]
		x.defined, x.definedHot = 3/sqrt(float32(len(f.Names)+5)), x.hot
		own[n] = x
	}
	n := t.names.Add(f.stem.Key)
	x := own[n]
	x.stem = 1
	own[n] = x

	t.ties = append(t.ties, make([]ties, len(t.names.Terms())-len(t.ties))...)
	for n, x := range own {
		t.ties[n].add(x, f.chance)
	}
	t.own[f] = own
}

// tiesOf returns what ties a file to the seeds through the name with some number, which may be -1.
func (t *trace) tiesOf(f *file, n int) (shared ties) {
	if n < 0 {
		return shared
	}
	x := t.ties[n]
	if own := t.own[f]; own != nil {
		x.add(own[n], -f.chance)
	}
	// A name of a few files is a link between them, and one of hundreds is a library's.
	shared.add(x, 4/float32(t.holders[n]+3))
	return shared
}

// link ties every ranked file to the seeds.
func (s *search) link() {
	s.traceSeeds()
	t, seeds := s.trace, s.top(seedFiles)
	s.linkByHistory(seeds)
	inStems := map[terms.Term]int{}
	for _, f := range s.ranked {
		for _, part := range f.stem.Parts {
			inStems[part]++
		}
	}
	parallel.Batches(len(s.ranked), func(i int) {
		f := s.ranked[i]
		r := &f.row
		r.chance, r.logChance = sqrt(f.chance), logChance(f.chance)
		for _, n := range t.held[i] {
			r.holds.add(t.tiesOf(f, int(n)), 1)
		}
		for _, name := range f.Names {
			r.defines.add(t.tiesOf(f, t.names.Find(name.Key)), 1)
		}
		r.named = t.tiesOf(f, t.names.Find(f.stem.Key))
		flatten(&r.linkMatch, sqrt)
		for _, seed := range seeds {
			if seed != f {
				f.linkByPath(seed, func(word terms.Term) float32 { return rarity(inStems[word], len(s.ranked)) })
			}
		}
	})
	normalise(len(s.ranked), func(i int) *linkMatch { return &s.ranked[i].row.linkMatch })
}

func (f *file) linkByPath(seed *file, rarity func(word terms.Term) float32) {
	r := &f.row
	r.sameStem += 3 * seed.chance * flag(seed.stem.Key == f.stem.Key)
	r.sameFolder += 2 * seed.chance * flag(seed.Dir == f.Dir)
	r.sameType += seed.chance * flag(seed.Ext == f.Ext)
	r.sameArea += seed.chance * sharedFolders(seed.Path, f.Path)
	for _, part := range f.stem.Parts {
		if slices.Contains(seed.stem.Parts, part) {
			r.sameWord += 4 * seed.chance * rarity(part) / sqrt(float32(len(f.stem.Parts)*len(seed.stem.Parts)))
		}
	}
}

// sharedFolders returns the part of their folders that two paths have in common.
func sharedFolders(a, b string) float32 {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return float32(2*strings.Count(a[:n], "/")) / float32(max(1, strings.Count(a, "/")+strings.Count(b, "/")))
}
