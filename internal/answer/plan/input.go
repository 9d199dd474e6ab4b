package plan

import (
	"cmp"
	"slices"
	"sync"

	"resident/internal/answer/held"
	"resident/internal/format"
	"resident/internal/project/symbol"
	"resident/internal/rank/intent"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
	"resident/judge"
)

// A Request is what a call asks, and the tree that it asks it of.
type Request struct {
	*snapshot.Snapshot
	Intent *intent.Intent
	// Kind is the kind of answer that the caller named, or "".
	Kind string
	// Change is part of the intent, or nil. Asks is then set if the intent has a question of its own too.
	Change *change.Change
	Asks   bool
	// OnlyReport is set if the change came with no intent.
	OnlyReport bool
	// Held is what need not be sent again. It may be nil.
	Held *held.Context
	// Caveats say what the call did not search.
	Caveats format.Caveats
	// Guard keeps whole every segment that shares an atom with the intent.
	Guard bool
}

// An Input is a request with the judge's verdicts. Plans of any size are made from it, by one goroutine at a time.
type Input struct {
	Request
	// Files are the resident ones. A file's number is its index here.
	Files []*snapshot.Analysed
	// Verdicts[i][j] is the verdict on segment j of file i.
	Verdicts [][]judge.Verdict
	// Shares is each file's part of the answer, in no particular unit, and Nearest has the files in that order.
	Shares  []float64
	Nearest []int
	// Resolver returns the one resolver of the call, which remembers what it has worked out.
	Resolver func() *symbol.Resolver

	heldFiles   []held.File // nil if nothing is held
	pathCosts   []int32
	ledgerShare func() float64
}

// NewInput prepares to plan.
func NewInput(req Request, verdicts [][]judge.Verdict) *Input {
	n := len(req.Resident)
	in := &Input{Request: req, Files: req.Resident, Verdicts: verdicts}
	in.Shares, in.Nearest, in.pathCosts = make([]float64, n), make([]int, n), make([]int32, n)
	for i, f := range in.Files {
		in.Nearest[i] = i
		for j, v := range verdicts[i] {
			in.Shares[i] += v.Score * float64(f.Index.Segments[j].Bytes)
		}
		if req.Held != nil {
			in.heldFiles = append(in.heldFiles, req.Held.Of(f))
		}
	}
	slices.SortFunc(in.Nearest, func(a, b int) int { return cmp.Or(cmp.Compare(in.Shares[b], in.Shares[a]), a-b) })
	in.Resolver = sync.OnceValue(func() *symbol.Resolver { return symbol.NewResolver(req.Files()) })
	in.ledgerShare = sync.OnceValue(in.sampleLedgerShare)
	return in
}

// IndexOf returns the number of the resident file with a path.
func (in *Input) IndexOf(path string) (int, bool) {
	return slices.BinarySearchFunc(in.Files, path, func(f *snapshot.Analysed, path string) int {
		return cmp.Compare(f.Path, path)
	})
}

// Size returns the tokens of a candidate's lines.
func (in *Input) Size(c Candidate) int { return in.Files[c.File].TokensOf(c.Start, c.End) }

// PathTokens returns what a file's path costs in a list.
func (in *Input) PathTokens(file int) int {
	if in.pathCosts[file] == 0 {
		in.pathCosts[file] = int32(format.EntryTokens(in.Files[file].Path))
	}
	return int(in.pathCosts[file])
}

func (in *Input) held(file int) held.File {
	if in.heldFiles == nil {
		return held.File{}
	}
	return in.heldFiles[file]
}
