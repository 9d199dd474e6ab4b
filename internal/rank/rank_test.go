package rank

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"resident/internal/parse/filetype"
	"resident/segment"
)

func TestWants(t *testing.T) {
	body := "\n" + strings.Repeat("More detail. ", 40)
	for intent, want := range map[string]filetype.Role{
		"which tests cover redirects?":              filetype.Test,
		"what do the docs say about proxies":        filetype.Docs,
		"where is the CI matrix":                    filetype.Config,
		"why is the header dropped":                 filetype.Source,
		"who calls send outside of the tests?":      filetype.Source,
		"markers are lost on config reload":         filetype.Source,
		"Flaky test on Windows" + body:              filetype.Test,
		"Runner crashes after the last test" + body: filetype.Source,
	} {
		if got := Wants(intent); got != want {
			t.Errorf("%.40q wants role %d, want %d", intent, got, want)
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
		if p.start != next || int(p.end-p.start+1) != strings.Count(p.text, "\n") || len(p.text) > wholeBytes {
			t.Errorf("passage %d has lines %d-%d and %d bytes", i, p.start, p.end, len(p.text))
		}
		if i > 0 && !strings.HasPrefix(p.text, "    if ") {
			t.Errorf("passage %d starts inside a statement: %.30q", i, p.text)
		}
		joined, next = joined+p.text, p.end+1
	}
	if joined != text || len(passages) < 2 {
		t.Errorf("%d passages do not make up the segment", len(passages))
	}
}

// A feature added without training again would shift every later weight.
func TestModelHasEveryFeature(t *testing.T) {
	var m struct{ Input [][]float32 }
	if err := json.Unmarshal(trained, &m); err != nil || len(m.Input) != Features {
		t.Errorf("model.json has %d features, want %d (%v): run internal/bench/tune", len(m.Input), Features, err)
	}
}
