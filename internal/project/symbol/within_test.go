package symbol

import (
	"math/rand/v2"
	"testing"

	"resident/segment"
)

func TestWithinEachAgreesWithWithin(t *testing.T) {
	const lineCount = 30
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		definitions := make([]segment.Definition, random.IntN(8))
		for i := range definitions {
			start := 1 + random.IntN(lineCount)
			definitions[i] = segment.Definition{Start: start, End: start + random.IntN(10)}
		}
		each := WithinEach(definitions, lineCount)
		for line := range lineCount + 1 {
			if want := Within(definitions, line); each[line] != want {
				t.Fatalf("line %d of %v is within %v, want %v", line, definitions, each[line], want)
			}
		}
	}
}
