package engine_test

import (
	"flag"
	"fmt"
	"go/build"
	"path/filepath"
	"testing"

	"resident/internal/answer/claim"
	"resident/internal/answer/plan"
	"resident/internal/answer/verify"
	"resident/internal/engine"
	"resident/internal/rank"
	"resident/internal/rank/intent"
	"resident/internal/snapshot"
	"resident/ledger"
)

var benchTree = flag.String("tree", filepath.Join(build.Default.GOROOT, "src", "net"), "the folder to benchmark on")

var benchRequest = engine.BuildRequest{Intent: "why does a redirect drop the Authorization header", Coverage: "graded"}

func benchEngine(b *testing.B) *engine.Engine {
	b.Helper()
	e, err := engine.New(engine.Config{Roots: []string{*benchTree}})
	if err != nil {
		b.Fatal(err)
	}
	return e
}

// BenchmarkStages times each stage of a build on the same tree. The packages
// for walking, viewing, splitting and counting have their own benchmarks.
func BenchmarkStages(b *testing.B) {
	ctx, e := b.Context(), benchEngine(b)
	r, err := e.Build(ctx, benchRequest)
	if err != nil {
		b.Fatal(err)
	}
	in := engine.Input{Request: plan.Request{Snapshot: r.Snapshot, Intent: intent.Parse(benchRequest.Intent)}}
	judged, err := e.Judge(ctx, in, nil)
	if err != nil {
		b.Fatal(err)
	}
	bytes := 0
	for _, f := range r.Resident {
		bytes += len(f.Text)
	}
	eachFile := func(work func(*snapshot.Analysed)) func() error {
		return func() error {
			for _, f := range r.Resident {
				work(f)
			}
			return nil
		}
	}
	failure := func(_ any, err error) error { return err }
	intents := 0
	for _, stage := range []struct {
		name string
		run  func() error
	}{
		{"cold build", func() error { return failure(benchEngine(b).Build(ctx, benchRequest)) }},
		{"index", eachFile(func(f *snapshot.Analysed) { rank.NewIndex(f.Path, f.WithText(f.Lines)) })},
		{"atoms", eachFile(func(f *snapshot.Analysed) { ledger.Compact(ledger.Extract(ledger.Source{Path: f.Path, Text: f.Text})) })},
		{"warm snapshot", func() error { return failure(e.Read(ctx, benchRequest)) }},
		{"judge", func() error { return failure(e.Judge(ctx, in, nil)) }},
		{"assemble and verify", func() error { return failure(judged.Assemble(ctx, benchRequest)) }},
		{"verify", func() error {
			return failure(verify.Residency(ctx, r.Text, claim.Tree{Snapshot: r.Snapshot, Caveats: r.Caveats}))
		}},
		{"warm build", func() error {
			req := benchRequest
			intents++
			req.Intent += fmt.Sprint(" on try ", intents)
			return failure(e.Build(ctx, req))
		}},
		{"warm list_atoms", func() error { return failure(e.Atoms(ctx, engine.AtomsRequest{Query: "timeout"})) }},
	} {
		b.Run(stage.name, func(b *testing.B) {
			b.SetBytes(int64(bytes))
			b.ReportAllocs()
			for b.Loop() {
				if err := stage.run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
