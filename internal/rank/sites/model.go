package sites

import (
	"context"
	"embed"
	"math"
	"slices"
	"sync"

	"resident/internal/base/lines"
	"resident/internal/rank/network"
)

// A Stage is one of the three rankings.
type Stage int

// The stages, in order.
const (
	Files Stage = iota
	Linked
	Chunks
)

// Models has a model for each stage. Only training has fewer.
type Models []*network.Model

// FileName is that of the stage's model in the folder "models".
func (s Stage) FileName() string { return [...]string{"files.json", "linked.json", "chunks.json"}[s] }

// Features returns the names of the stage's features, in its model's order.
func (s Stage) Features() []string {
	switch s {
	case Files:
		return network.Names[fileRow]("")
	case Linked:
		return network.Names[linkedRow]("")
	}
	return append(network.Names[wholeRow]("file."), network.Names[chunkRow]("")...)
}

//go:embed models
var trained embed.FS

// Trained returns the models that Resident ships; internal/bench/tune writes them.
var Trained = sync.OnceValue(func() (models Models) {
	for stage := range Chunks + 1 {
		data, _ := trained.ReadFile("models/" + stage.FileName()) // one that is missing fails to parse
		m, err := network.Parse(data, stage.Features())
		if err != nil {
			panic("sites: " + stage.FileName() + ": " + err.Error())
		}
		models = append(models, m)
	}
	return models
})

// A Place is a file or a chunk, as training sees it.
type Place struct {
	Path string
	lines.Range
	// Promise is a rough score, by which the places without a site are sampled.
	Promise  float32
	Features func() []float32
}

// Places returns what the stage after some models has to score.
func Places(ctx context.Context, req Request, earlier Models) (places []Place, err error) {
	s, err := run(ctx, req, earlier)
	if err != nil {
		return nil, err
	}
	stage := Stage(len(earlier))
	if stage == Chunks {
		for _, f := range s.top(readFiles) {
			for i, c := range f.chunks {
				features := func() []float32 { return slices.Concat(network.Values(&f.whole), network.Values(&f.rows[i])) }
				promise := f.chance * (0.1 + f.rows[i].heat) / sqrt(float32(len(f.chunks)))
				places = append(places, Place{f.Path, c.Range, promise, features})
			}
		}
		return places, nil
	}
	count := len(stage.Features())
	for _, f := range s.ranked {
		r, promise := &f.row, f.chance
		if stage == Files {
			promise = r.written.words + r.guessed.words + r.guesses.shared + r.similar + r.changes.month + r.pathWords
		}
		features := func() []float32 { return slices.Clone(network.Values(r)[:count]) }
		places = append(places, Place{f.Path, lines.Range{Start: 1, End: math.MaxInt}, promise, features})
	}
	return places, nil
}
