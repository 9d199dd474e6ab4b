package symbol

import (
	"iter"
	"slices"
)

// How a call keeps to the memory that it may use, and stops when it is cancelled.

// stopped reports whether the call has failed or been cancelled. Lookups then find nothing, so that it soon ends.
func (r *Resolver) stopped() bool {
	const checkEvery = 64 // steps
	if r.steps++; r.err == nil && r.steps%checkEvery == 0 {
		r.err = r.ctx.Err()
	}
	return r.err != nil
}

// each yields the index of each of some files, parsed if it is code. Between two, the resolver may
// forget any file but those of its targets, so the caller must hold nothing of their syntax.
func (r *Resolver) each(files []*source) iter.Seq2[int, *source] {
	// This much text keeps a few cores busy, and its syntax takes about 15 MB at most.
	const batchBytes = 256 << 10
	return func(yield func(int, *source) bool) {
		for next := 0; next < len(files) && !r.stopped(); {
			first := next
			for size := 0; next < len(files) && size < batchBytes; next++ {
				size += len(files[next].Text)
			}
			r.relieve()
			r.parse(slices.DeleteFunc(slices.Clone(files[first:next]), func(s *source) bool { return !s.code }))
			for i := first; i < next; i++ {
				if !yield(i, files[i]) {
					return
				}
			}
		}
	}
}

// memoryShare is the part of the memory limit that syntax may take. The collector needs as much again.
const memoryShare = 6

// relieve lets go of all syntax but that of the targets, if there is too much.
func (r *Resolver) relieve() {
	if r.limit == 0 || r.weight < r.limit {
		return
	}
	needed := map[string]bool{}
	for _, t := range r.targets {
		t.relations, t.dispatches = nil, nil
		for _, d := range slices.Concat(t.decls, t.types) {
			needed[d.File().Path] = true
		}
	}
	for _, s := range r.files {
		if s.tree() != nil && !needed[s.Path] {
			s.Symbols.Store(nil)
			s.derived = derivedFrom(s.File)
		}
	}
	r.memory, r.weight = memory{}, 0
}
