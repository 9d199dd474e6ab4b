package rank

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"sync"
)

// Hidden is the width of the network's one hidden layer.
const Hidden = 16

// A Model turns a passage's features into the log-odds that the intent's
// answer lies there: a weighted sum, plus a layer of rectified units for the
// features that matter only together.
type Model struct {
	// Features names the inputs that the model was trained on.
	Features []string `json:"features"`
	// Input[f] holds feature f's weight in each hidden unit, then in the sum.
	Input  [FeatureCount]Layer `json:"input"`
	Bias   Layer               `json:"bias"`
	Output [Hidden]float32     `json:"output"`
}

// A Layer holds a value for each hidden unit, then one for the weighted sum.
type Layer [Hidden + 1]float32

//go:embed model.json
var trained []byte

// Trained returns the model that Resident ships; internal/bench/tune writes it.
var Trained = sync.OnceValue(func() *Model {
	m, err := ParseModel(trained)
	if err != nil {
		panic("rank: model.json: " + err.Error())
	}
	return m
})

// ParseModel reads a model, and checks that it was trained on today's features.
func ParseModel(data []byte) (*Model, error) {
	var m Model
	if err := json.Unmarshal(data, &m); err != nil {
		return nil, err
	}
	if names := FeatureNames(); !slices.Equal(m.Features, names) {
		return nil, fmt.Errorf("the model has the features %v, but the code has %v: train it again", m.Features, names)
	}
	return &m, nil
}

// Feed adds to a layer the features in values, the first of which is number first.
func (m *Model) Feed(layer *Layer, first int, values []float32) {
	// Adding four features at a time spares most of the loads and stores.
	var x [4]float32
	var w [4]*Layer
	n := 0
	for i, value := range values {
		if value == 0 {
			continue
		}
		x[n], w[n] = value, &m.Input[first+i]
		if n++; n == len(x) {
			x0, x1, x2, x3, w0, w1, w2, w3 := x[0], x[1], x[2], x[3], w[0], w[1], w[2], w[3]
			for h := range layer {
				layer[h] += x0*w0[h] + x1*w1[h] + x2*w2[h] + x3*w3[h]
			}
			n = 0
		}
	}
	for i := range n {
		for h := range layer {
			layer[h] += x[i] * w[i][h]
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

// Probabilities returns, by file and passage, the probability that the answer lies there.
// They add up to 1.
func (e *Features) Probabilities(m *Model) [][]float64 {
	probabilities := make([][]float64, len(e.files))
	e.eachFile(func(i int, f *file) {
		probabilities[i] = make([]float64, len(f.Passages))
		ofFile := m.Bias
		m.Feed(&ofFile, 0, values(&f.row))
		for j, u := range f.Segments {
			ofSegment := ofFile
			m.Feed(&ofSegment, firstOfSegment, values(&f.segmentRows[j]))
			for p := u.First; p < u.Limit; p++ {
				layer := ofSegment
				m.Feed(&layer, firstOfPassage, values(&f.passageRows[p]))
				const largestLogit = 200 // keeps the sum finite
				probabilities[i][p] = math.Exp(min(largestLogit, float64(m.Logit(&layer))))
			}
		}
	})
	total := 0.0
	for _, file := range probabilities {
		for _, weight := range file {
			total += weight
		}
	}
	for _, file := range probabilities {
		for p := range file {
			file[p] /= total
		}
	}
	return probabilities
}
