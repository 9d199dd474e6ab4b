package bench

import (
	"cmp"
	"fmt"
	"math"

	"resident/internal/base/prose"
	"resident/internal/engine"
)

// A Setting is a coverage with a budget: Budget tokens, or else Share of each task's source.
type Setting struct {
	Coverage string  `json:"coverage"`
	Budget   int     `json:"budget,omitempty"`
	Share    float64 `json:"budget_share,omitempty"`
}

// Settings returns every coverage with every budget and every share, each once.
func Settings(coverages []string, budgets []int, shares []float64) []Setting {
	var settings []Setting
	seen := map[Setting]bool{}
	add := func(s Setting) {
		if !seen[s] {
			seen[s], settings = true, append(settings, s)
		}
	}
	for _, coverage := range coverages {
		for _, budget := range budgets {
			add(Setting{Coverage: coverage, Budget: budget})
		}
		for _, share := range shares {
			add(Setting{Coverage: coverage, Share: share})
		}
	}
	return settings
}

func (s Setting) budget(sourceTokens int) int {
	return cmp.Or(s.Budget, int(min(max(1, math.Round(s.Share*float64(sourceTokens))), engine.MaxBudget)))
}

func (s Setting) compare(t Setting) int {
	return cmp.Or(cmp.Compare(s.Coverage, t.Coverage), cmp.Compare(s.Share, t.Share), cmp.Compare(s.Budget, t.Budget))
}

// String is the setting as a table names it.
func (s Setting) String() string {
	if s.Budget == 0 {
		return fmt.Sprintf("%s, %.4g%% of the source", s.Coverage, 100*s.Share)
	}
	return s.Coverage + ", " + prose.Count(s.Budget, "token")
}
