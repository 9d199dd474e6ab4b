package sites

import (
	"math"

	"resident/internal/rank/network"
)

// The network learns best from features of about 0 to 1. The roots, logarithms and small divisors in this
// package only bring them there: training makes up for their exact values.

func exp(x float32) float32   { return float32(math.Exp(float64(x))) }
func log(x float32) float32   { return float32(math.Log(float64(x))) }
func log1p(x float32) float32 { return float32(math.Log1p(float64(x))) }
func sqrt(x float32) float32  { return float32(math.Sqrt(float64(x))) }

func flag(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

func raise(x *float32, to float32) {
	if to > *x {
		*x = to
	}
}

// rarity is near 1 for what one of total holds, and near 0 for what all hold.
func rarity(holders, total int) float32 {
	return log(float32(total+1)/float32(max(1, min(holders, total)))) / log(float32(total+2))
}

// logChance is 0 for a chance of one in ten thousand or less, and grows by a half for each factor of ten.
func logChance(chance float32) float32 { return max(0, 2+log(chance+1e-9)/(2*math.Ln10)) }

// flatten applies a concave function to each of some features. What a subtraction has left near zero becomes zero.
func flatten[Part any](part *Part, concave func(float32) float32) {
	values := network.Values(part)
	for i, x := range values {
		if values[i] = 0; x > 1e-6 {
			values[i] = concave(x)
		}
	}
}

// normalise divides each of some features by its greatest value in any row.
func normalise[Part any](rows int, part func(i int) *Part) {
	var best Part
	most := network.Values(&best)
	for i := range rows {
		for j, x := range network.Values(part(i)) {
			raise(&most[j], x)
		}
	}
	for i := range rows {
		values := network.Values(part(i))
		for j, x := range values {
			if x > 0 {
				values[j] = x / most[j]
			}
		}
	}
}
