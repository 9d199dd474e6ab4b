package train

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// The site is the one row that has exactly one of two features, which no weighted sum can tell.
func TestFitLearnsAnInteraction(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	row := func(a, b, target float32) Row {
		return Row{Features: []float32{a, b, random.Float32()}, Target: target}
	}
	examples := make([]Example, 400)
	for i := range examples {
		a := float32(i % 2)
		examples[i] = Example{Rows: []Row{row(0, 0, 0), row(1, 1, 0), row(a, 1-a, 1)}, Weight: 1}
	}
	features := []string{"a", "b", "noise"}
	m := ForJudge.Fit(features, examples, 1)
	logit := func(a, b float32) float32 {
		layer := m.Bias
		m.Feed(&layer, 0, []float32{a, b, 0.5})
		return m.Logit(&layer)
	}
	if sites, others := min(logit(0, 1), logit(1, 0)), max(logit(0, 0), logit(1, 1)); sites <= others {
		t.Errorf("sites score %v, others %v", sites, others)
	}
	if !reflect.DeepEqual(ForJudge.Fit(features, examples, 1), m) {
		t.Error("the same seed gave another model")
	}
}

// One row of the group can be told from the wrong rows, and the other cannot.
func TestAnyRowOfAGroupWillDo(t *testing.T) {
	marked, plain := []float32{1}, []float32{0}
	rows := []Row{{Features: marked, Target: 0.5, Group: 1}, {Features: plain, Target: 0.5, Group: 1}, {Features: plain}}
	m := ForJudge.Fit([]string{"mark"}, slices.Repeat([]Example{{Rows: rows, Weight: 1}}, 400), 1)
	layer := m.Bias
	without := m.Logit(&layer)
	m.Feed(&layer, 0, marked)
	// Each row on its own would leave the marked one twice as likely as a plain one.
	if odds := math.Exp(float64(m.Logit(&layer) - without)); odds < 10 {
		t.Errorf("the marked row is %.1f times as likely", odds)
	}
}
