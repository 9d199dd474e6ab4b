package rank

import (
	_ "embed"
	"encoding/json"
	"math"
	"sync"
)

// Hidden is the width of the network's one hidden layer.
const Hidden = 16

// A Model turns a passage's features into the log-odds that the intent's
// answer lies there: a weighted sum, plus a layer of rectified units for the
// features that matter only together.
type Model struct {
	// Input[f] holds feature f's weight in each hidden unit, then in the sum.
	Input  [Features]Layer `json:"input"`
	Bias   Layer           `json:"bias"`
	Output [Hidden]float32 `json:"output"`
}

// A Layer holds a value for each hidden unit, then one for the weighted sum.
type Layer [Hidden + 1]float32

//go:embed model.json
var trained []byte

// Trained returns the model that Resident ships; internal/bench/tune writes it.
var Trained = sync.OnceValue(func() *Model {
	var m Model
	if err := json.Unmarshal(trained, &m); err != nil {
		panic("rank: model.json: " + err.Error())
	}
	return &m
})

// Feed adds to a layer the features in values, the first of which is number first.
func (m *Model) Feed(layer *Layer, first int, values []float32) {
	for i, x := range values {
		if x != 0 {
			weights := &m.Input[first+i]
			for h := range layer {
				layer[h] += x * weights[h]
			}
		}
	}
}

// Logit returns the network's output for a layer that was fed every feature.
func (m *Model) Logit(layer *Layer) float32 {
	sum := layer[Hidden]
	for h, weight := range m.Output {
		if layer[h] > 0 {
			sum += weight * layer[h]
		}
	}
	return sum
}

// Shares returns, by file and passage, the chance that the answer lies there.
// They add up to 1.
func (e *Evidence) Shares(m *Model) [][]float64 {
	shares := make([][]float64, len(e.files))
	e.eachFile(func(i int, f *file) {
		shares[i] = make([]float64, len(f.passages))
		ofFile := m.Bias
		m.Feed(&ofFile, 0, f.row[:])
		for j, u := range f.units {
			ofSegment := ofFile
			m.Feed(&ofSegment, int(firstOfSegment), f.segments[j][:])
			for p := u.first; p < u.limit; p++ {
				layer := ofSegment
				m.Feed(&layer, int(firstOfPassage), f.parts[p][:])
				const largestLogit = 200 // keeps the sum finite
				shares[i][p] = math.Exp(min(largestLogit, float64(m.Logit(&layer))))
			}
		}
	})
	total := 0.0
	for _, file := range shares {
		for _, share := range file {
			total += share
		}
	}
	for _, file := range shares {
		for p := range file {
			file[p] /= total
		}
	}
	return shares
}
