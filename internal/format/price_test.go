package format

import (
	"math/rand/v2"
	"strings"
	"testing"

	"resident/internal/base/tokens"
)

func TestCountingInRunsIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	bits := []string{"\n#", "\n#", "\n", "\r\n", " ", "  ", "\t", "/", ");", "#", "word", "'s", "12", "é"}
	for range 20 {
		var text strings.Builder
		for text.Len() < 200_000 {
			text.WriteString(bits[random.IntN(len(bits))])
		}
		if got, want := Tokens(text.String()), tokens.Count(text.String()); got != want {
			t.Fatalf("counted %d tokens, want %d", got, want)
		}
	}
}
