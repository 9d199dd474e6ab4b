package segment_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"resident/internal/parse/filetype"
)

// A sample shows names and cuts. These are the lines of some of its declarations.
var spans = map[string]string{
	"a.ex":      "Billing:1-34 refund:9-22 valid?:24-25 brand:30-30",
	"a.proto":   "Charge:4-12 Refund:15-15 Void:16-18",
	"a.graphql": "Query:1-10 pot:5-8 pots:12-14",
	"a.tf":      "region:1-4 logs:8-12 vpc:13-15",
	"a.sql":     "invoices:1-6 refund:8-12 audit:14-17 settle:18-21 unpaid:22-23",
	"a.dart":    "Kiln:6-23 fire:14-22 main:31-35",
	"a.groovy":  "Kiln:5-23 fire:15-18 glaze:24-26",
	"a.zig":     "Kiln:4-13 fire:8-12 List:15-19",
	"a.m":       "Kiln:10-13 Kiln:15-29 fire:16-24 clamp:31-34",
	"a.pl":      "fire:6-12 Pot:20-22",
	"a.ps1":     "Get-Kiln:2-9 Fire:12-14",
	"a.r":       "print.kiln:2-7 Kiln:9-13 fire:10-12",
	"a.hs":      "Kiln:7-11 fire:13-19 <+>:27-28",
	"a.jl":      "Shop:1-23 Kiln:5-10 fire!:12-17",
	"a.vue":     "checkout:8-10",
	"a.ts":      "resolve:9-10",
	"a.html":    "checkout:6-8",
	"a.ipynb":   "train:6-7",
	"macros.c":  "umain:6-13 main:10-13 Kiln_Step:14-17",
	"tests.cc":  "HeatsUp:2-4 CoolsDown:5-7",
	"newer.php": "name:3-6",
	"newer.kt":  "fire:5-7",
}

func TestSpansOfSamples(t *testing.T) {
	all := samples(t)
	for path, want := range spans {
		var got []string
		for _, d := range definitions(split(t, path, all[slices.IndexFunc(all, func(s sample) bool { return s.path == path })].text)) {
			got = append(got, fmt.Sprintf("%s:%d-%d", d.Name, d.Start, d.End))
		}
		for span := range strings.FieldsSeq(want) {
			if !slices.Contains(got, span) {
				t.Errorf("%s has no %s among %v", path, span, got)
			}
		}
	}
}

// Patterns and embedded parts are read in the caller's process, so nothing may upset them.
func TestShuffledSamplesKeepThePromises(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range samples(t) {
		if filetype.Of(s.path, s.text).Grammar != nil {
			continue
		}
		for range 60 {
			var b strings.Builder
			for range 12 {
				from := random.IntN(len(s.text))
				b.WriteString(s.text[from:min(len(s.text), from+random.IntN(80))])
			}
			split(t, s.path, b.String())
		}
	}
}
