// Package train fits the ranking model to tasks with known edit sites.
//
// The loss is the cross-entropy of a softmax over a task's passages, so the
// model's output is the chance that a passage holds a site.
package train

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"resident/internal/rank/network"
)

// An Example is a sample of one task's passages.
type Example struct {
	Rows []Row
	// Weight is how much the task counts.
	Weight float32
}

// A Row is one place.
type Row struct {
	Features []float32
	// Target is its share of the task's sites.
	Target float32
	// Group, unless it is 0, joins rows of which any one will do. They share their targets as the model sees fit.
	Group int
	// Offset is the log of how many passages it stands for in the sample.
	Offset float32
}

// A task has thousands of passages. These many stand for those without a site:
// the most promising, and a random draw from the rest that favours the better.
const (
	hardRows  = 100
	drawnRows = 250
)

// A Place is something that a model scores, as sampling sees it.
type Place struct {
	// Target is its share of the task's sites, and Promise a guess at it that no model has a say in.
	Target, Promise float32
	// Group is that of its [Row].
	Group    int
	Features func() []float32
}

// Sample makes an example from all the places of a task.
func Sample(places []Place, weight float32, random *rand.Rand) Example {
	example := Example{Weight: weight}
	add := func(p Place, offset float64) {
		example.Rows = append(example.Rows, Row{p.Features(), p.Target, p.Group, float32(offset)})
	}
	var rest []Place
	for _, p := range places {
		if p.Target > 0 {
			add(p, 0)
		} else {
			rest = append(rest, p)
		}
	}
	slices.SortStableFunc(rest, func(a, b Place) int { return cmp.Compare(b.Promise, a.Promise) })
	scale := drawnRows / math.Log(max(2, float64(len(rest))/hardRows))
	for i, p := range rest {
		if chance := min(1, scale/float64(i+1)); i < hardRows {
			add(p, 0)
		} else if random.Float64() < chance {
			add(p, -math.Log(chance))
		}
	}
	return example
}

// Settings say how hard a model is trained. Each was chosen by leaving repositories out, and recall is flat around it.
type Settings struct {
	Epochs int
	// Decay draws the weights to zero, and Dropout is the share of the features that each example lacks.
	Decay, Dropout float64
	// Negligible is the error below which a row is passed over, as most are once the model has learnt a little.
	Negligible float32
}

// The settings of the embedded judge, and of the sites of a feature.
var (
	ForJudge = Settings{Epochs: 16, Decay: 0.2, Dropout: 0.2, Negligible: 2e-4}
	ForSites = Settings{Epochs: 8, Decay: 0.1, Dropout: 0.1}
)

const firstRate, batchSize = 0.01, 8

// Fit trains a model of some features. The same examples and seed give the same model.
func (s Settings) Fit(features []string, examples []Example, seed uint64) *network.Model {
	random := rand.New(rand.NewPCG(seed, 0))
	model, gradient := network.New(features), network.New(features)
	for f := range model.Input {
		for h := range network.Hidden {
			model.Input[f][h] = float32(random.NormFloat64() * 0.15)
		}
	}
	for h := range model.Output {
		model.Output[h] = float32(h%2*2-1) * 0.2
	}
	w, g := parameters(model), parameters(gradient)
	m, v := make([]float32, len(w)), make([]float32, len(w))
	step, steps := 0, s.Epochs*((len(examples)+batchSize-1)/batchSize)
	for range s.Epochs {
		for batch := range slices.Chunk(random.Perm(len(examples)), batchSize) {
			for _, i := range batch {
				s.accumulate(model, gradient, examples[i], random)
			}
			// Adam with decoupled weight decay, at a rate that falls to nothing.
			const beta1, beta2 = 0.9, 0.99
			rate := float32(firstRate * (1 - float64(step)/float64(steps)))
			step++
			warm1, warm2 := float32(1-math.Pow(beta1, float64(step))), 1-math.Pow(beta2, float64(step))
			for i := range w {
				m[i] = beta1*m[i] + (1-beta1)**g[i]
				v[i] = beta2*v[i] + (1-beta2)**g[i]**g[i]
				*w[i] -= rate * (m[i]/warm1/float32(math.Sqrt(float64(v[i])/warm2)+1e-6) + float32(s.Decay)**w[i])
				*g[i] = 0
			}
		}
	}
	for _, p := range w {
		*p = float32(math.Round(float64(*p)*1000) / 1000) // enough, and keeps the file small
	}
	return model
}

func parameters(m *network.Model) []*float32 {
	var all []*float32
	add := func(values []float32) {
		for i := range values {
			all = append(all, &values[i])
		}
	}
	for f := range m.Input {
		add(m.Input[f][:])
	}
	add(m.Bias[:])
	add(m.Output[:])
	return all
}

// accumulate adds one example's gradient. It hides a few features from the
// whole example, so that the model does not lean on any one.
func (s Settings) accumulate(m, gradient *network.Model, example Example, random *rand.Rand) {
	mask := make([]float32, len(m.Input))
	for f := range mask {
		if random.Float64() >= s.Dropout {
			mask[f] = float32(1 / (1 - s.Dropout))
		}
	}
	input := make([]float32, len(mask))
	layers, chances := make([]network.Layer, len(example.Rows)), make([]float64, len(example.Rows))
	total := 0.0
	for i := range example.Rows {
		for f, x := range example.Rows[i].Features {
			input[f] = x * mask[f]
		}
		layers[i] = m.Bias
		m.Feed(&layers[i], 0, input)
		chances[i] = math.Exp(float64(m.Logit(&layers[i]) + example.Rows[i].Offset))
		total += chances[i]
	}
	for i, target := range targets(example.Rows, chances) {
		delta := example.Weight * (float32(chances[i]/total) - target)
		if max(delta, -delta) < s.Negligible*example.Weight {
			continue
		}
		var deltas network.Layer
		deltas[network.Hidden] = delta
		for h, weight := range m.Output {
			if layers[i][h] > 0 {
				gradient.Output[h] += delta * layers[i][h]
				deltas[h] = delta * weight
				gradient.Bias[h] += deltas[h]
			}
		}
		for f, x := range example.Rows[i].Features {
			if x *= mask[f]; x != 0 {
				sum := &gradient.Input[f]
				for h := range deltas {
					sum[h] += x * deltas[h]
				}
			}
		}
	}
}

// targets divides each group's target among its rows by their chances.
func targets(rows []Row, chances []float64) []float32 {
	groupTarget, groupChance := map[int]float32{}, map[int]float64{}
	for i, r := range rows {
		if r.Group != 0 {
			groupTarget[r.Group] += r.Target
			groupChance[r.Group] += chances[i]
		}
	}
	all := make([]float32, len(rows))
	for i, r := range rows {
		if all[i] = r.Target; r.Group != 0 {
			all[i] = groupTarget[r.Group] * float32(chances[i]/groupChance[r.Group])
		}
	}
	return all
}
