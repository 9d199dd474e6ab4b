package rank

import (
	_ "embed"
	"math"
	"sync"

	"resident/internal/rank/network"
)

//go:embed model.json
var trained []byte

// Trained returns the model that Resident ships; internal/bench/tune writes it.
var Trained = sync.OnceValue(func() *network.Model {
	m, err := network.Parse(trained, FeatureNames())
	if err != nil {
		panic("rank: model.json: " + err.Error())
	}
	return m
})

// Load loads the model and the tables of words now instead of at the first ranking.
func Load() {
	Trained()
	synonyms()
	stopWords()
}

// Probabilities returns, by file and passage, the probability that the answer lies there.
// They add up to 1.
func (e *Features) Probabilities(m *network.Model) [][]float64 {
	probabilities := make([][]float64, len(e.files))
	e.eachFile(func(i int, f *file) {
		probabilities[i] = make([]float64, len(f.Passages))
		ofFile := m.Bias
		m.Feed(&ofFile, 0, network.Values(&f.row))
		for j, u := range f.Segments {
			ofSegment := ofFile
			m.Feed(&ofSegment, firstOfSegment, network.Values(&f.segmentRows[j]))
			for p := u.First; p < u.Limit; p++ {
				layer := ofSegment
				m.Feed(&layer, firstOfPassage, network.Values(&f.passageRows[p]))
				const largestLogit = 200 // keeps the sum finite
				logit := m.Logit(&layer) + f.namedBonus(j, p)
				probabilities[i][p] = math.Exp(min(largestLogit, float64(logit)))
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

// namedBonus doubles the odds of a passage that is named in a question's own words, and holds the rest of them.
// Most training questions avoid the code's words on purpose, so the model trusts such a name too little.
func (f *file) namedBonus(segment int, passage int32) float32 {
	return math.Ln2 * f.row.briefIntent * min(1, f.segmentRows[segment].nameSpelt) * f.passageRows[passage].contextTopics
}
