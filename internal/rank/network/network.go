// Package network is the small neural network that turns features into a score.
package network

import (
	"encoding/json"
	"fmt"
	"slices"
)

// Hidden is the width of the network's one hidden layer.
const Hidden = 16

// A Model turns the features of a place into the log-odds that the answer lies
// there: a weighted sum, plus a layer of rectified units for the features that
// matter only together.
type Model struct {
	// Features names the inputs that the model was trained on.
	Features []string `json:"features"`
	// Input[f] holds feature f's weight in each hidden unit, then in the sum.
	Input  []Layer         `json:"input"`
	Bias   Layer           `json:"bias"`
	Output [Hidden]float32 `json:"output"`
}

// A Layer holds a value for each hidden unit, then one for the weighted sum.
type Layer [Hidden + 1]float32

// New returns a model of some features, with every weight zero.
func New(features []string) *Model {
	return &Model{Features: features, Input: make([]Layer, len(features))}
}

// Parse reads a model, and checks that it was trained on these features.
func Parse(data []byte, features []string) (*Model, error) {
	var m Model
	if err := json.Unmarshal(data, &m); err != nil {
		return nil, err
	}
	if !slices.Equal(m.Features, features) || len(m.Input) != len(features) {
		return nil, fmt.Errorf("the model has the features %v, but the code has %v: train it again", m.Features, features)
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
