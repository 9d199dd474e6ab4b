package rank

import "resident/internal/rank/network"

// normalise turns scores into shares of the best, so that they mean the same
// for any length of intent and any size of tree. each visits a file's scores.
//
// The best is that of source files, unless they hardly match: a test that
// quotes the whole report would otherwise flatten them all.
func normalise[Scores any](e *Features, each func(f *file, visit func(*Scores))) {
	const ceiling = 1.5                   // what another file's score may then reach
	bests := make([]Scores, len(e.files)) // by file, so that the cores share no memory
	e.eachFile(func(i int, f *file) {
		scale := float32(1)
		if !e.isWanted(f) {
			scale = 1 / ceiling
		}
		best := network.Values(&bests[i])
		each(f, func(scores *Scores) {
			for k, x := range network.Values(scores) {
				raise(&best[k], scale*x)
			}
		})
	})
	best := network.Values(new(Scores))
	for i := range bests {
		for k, x := range network.Values(&bests[i]) {
			best[k] = max(best[k], x, 1e-6)
		}
	}
	e.eachFile(func(_ int, f *file) {
		each(f, func(scores *Scores) {
			for k := range best {
				network.Values(scores)[k] /= best[k]
			}
		})
	})
}

func normaliseSegments[Scores any](e *Features, of func(*segmentRow) *Scores) {
	normalise(e, func(f *file, visit func(*Scores)) {
		for i := range f.segmentRows {
			visit(of(&f.segmentRows[i]))
		}
	})
}
