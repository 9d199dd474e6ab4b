package engine_test

import (
	"flag"
	"os/exec"
	"testing"
	"time"

	"resident/internal/engine"
	"resident/internal/symbol"
)

var benchSymbol = flag.String("symbol", "net.go#conn.Close", "the symbol to benchmark on")

// BenchmarkWarmSymbol takes turns with git grep for the same name, and reports the ratio.
func BenchmarkWarmSymbol(b *testing.B) {
	e := benchEngine(b)
	ask := func() {
		if _, err := e.Atoms(b.Context(), engine.AtomsRequest{Query: *benchSymbol, Match: "symbol"}); err != nil {
			b.Fatal(err)
		}
	}
	ask()
	var ours, grep time.Duration
	for b.Loop() {
		start := time.Now()
		ask()
		ours, start = ours+time.Since(start), time.Now()
		if _, err := exec.CommandContext(b.Context(), "git", "-C", *benchTree, "grep", "--no-index", "--exclude-standard", "-nw", symbol.Undefined(*benchSymbol).Name).Output(); err != nil {
			b.Skipf("git grep: %v", err)
		}
		grep += time.Since(start)
	}
	b.ReportMetric(float64(ours)/float64(grep), "x-git-grep")
}
