package engine_test

import (
	"flag"
	"os/exec"
	"strings"
	"testing"
	"time"

	"resident/internal/engine"
	"resident/internal/project/symbol"
)

var benchSymbol = flag.String("symbol", "net.go#conn.Close", "the symbol to benchmark on")

// BenchmarkWarmSymbol takes turns with git grep for the same name, and reports two ratios:
// that of the first call on a tree that has been read, which parses bodies, and that of later calls.
func BenchmarkWarmSymbol(b *testing.B) {
	e := benchEngine(b)
	if _, err := e.Build(b.Context(), benchRequest); err != nil {
		b.Fatal(err)
	}
	ask := func() time.Duration {
		start := time.Now()
		d, err := e.Atoms(b.Context(), engine.AtomsRequest{Query: *benchSymbol, Match: "symbol"})
		if err != nil {
			b.Fatal(err)
		}
		// A list of candidates comes without a search, so its time says nothing.
		if text := d.String(); !strings.Contains(text, "By relation:") {
			b.Fatalf("-symbol must name one definition:\n%s", text)
		}
		return time.Since(start)
	}
	first := ask()
	var later, grep time.Duration
	for b.Loop() {
		later += ask()
		start := time.Now()
		if _, err := exec.CommandContext(b.Context(), "git", "-C", *benchTree, "grep", "--no-index", "--exclude-standard", "-nw", symbol.Undefined(*benchSymbol).Name).Output(); err != nil {
			b.Skipf("git grep: %v", err)
		}
		grep += time.Since(start)
	}
	b.ReportMetric(float64(later)/float64(grep), "x-git-grep")
	b.ReportMetric(float64(first)*float64(b.N)/float64(grep), "first-x-git-grep")
	b.ReportMetric(first.Seconds(), "first-s")
}
