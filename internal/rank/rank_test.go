package rank

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"resident/internal/parse/filetype"
	"resident/internal/rank/intent"
	"resident/internal/rank/network"
	"resident/segment"
)

func TestWantedRoles(t *testing.T) {
	body := "\n" + strings.Repeat("More detail. ", 40)
	for text, want := range map[string]filetype.Role{
		"which tests cover redirects?":              filetype.Test,
		"where is the test class for anchors":       filetype.Test,
		"what does the config class hold":           filetype.Source,
		"what do the docs say about proxies":        filetype.Docs,
		"where is the CI matrix":                    filetype.Config,
		"why is the header dropped":                 filetype.Source,
		"who calls send outside of the tests?":      filetype.Source,
		"markers are lost on config reload":         filetype.Source,
		"Flaky test on Windows" + body:              filetype.Test,
		"Runner crashes after the last test" + body: filetype.Source,
	} {
		wanted := wantedRoles(intent.Parse(text))
		if got := filetype.Role(max(0, slices.Index(wanted[:], true))); got != want {
			t.Errorf("%.40q wants role %d, want %d", text, got, want)
		}
	}
}

func TestPassagesCoverTheirSegmentAndStartAtStatements(t *testing.T) {
	text := "def long():\n"
	for i := range 40 {
		text += fmt.Sprintf("    if step_%d:\n        prepare_the_step(%d)\n        finish_the_step(%d)\n", i, i, i)
	}
	passages := cut(segment.Segment{Start: 10, End: 130, Text: text}, 0, nil)
	joined, next := "", int32(10)
	for i, p := range passages {
		text := text[p.Offset:][:p.Bytes]
		if p.Start != next || int(p.End-p.Start+1) != strings.Count(text, "\n") || p.Bytes > wholeBytes {
			t.Errorf("passage %d has lines %d-%d and %d bytes", i, p.Start, p.End, p.Bytes)
		}
		if i > 0 && !strings.HasPrefix(text, "    if ") {
			t.Errorf("passage %d starts inside a statement: %.30q", i, text)
		}
		joined, next = joined+text, p.End+1
	}
	if joined != text || len(passages) < 2 {
		t.Errorf("%d passages do not make up the segment", len(passages))
	}
}

func TestAModelOfOtherFeaturesIsRejected(t *testing.T) {
	m, err := network.Parse(trained, FeatureNames())
	if err != nil || len(m.Features) != FeatureCount {
		t.Fatalf("model.json does not load, or lacks some of the %d features: %v", FeatureCount, err)
	}
	m.Features[0], m.Features[1] = m.Features[1], m.Features[0]
	swapped, _ := json.Marshal(m)
	if _, err := network.Parse(swapped, FeatureNames()); err == nil {
		t.Error("a model with two features swapped loads")
	}
}
