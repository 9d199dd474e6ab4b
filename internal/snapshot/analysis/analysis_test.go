package analysis

import (
	"reflect"
	"testing"

	"resident/internal/base/flat"
	"resident/internal/base/lines"
	"resident/segment"
)

func TestAnAnalysisSurvivesBeingStored(t *testing.T) {
	const text = "MAX_SIZE = 1024\n\n\nclass Cart:\n    def add_item(self, item):\n        raise FullError(item)\n"
	split, err := segment.Split(t.Context(), "shop/cart.py", text)
	if err != nil {
		t.Fatal(err)
	}
	type stored struct {
		Outline  *Outline
		Analysis Analysis
		Ledger   *Ledger
	}
	outline := OutlineOf(split)
	want := stored{outline, Of("shop/cart.py", lines.Of(text), outline), LedgerOf("shop/cart.py", text, outline)}
	got := *flat.Decode[stored](flat.Append(nil, &want))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if segments := got.Outline.WithText(lines.Of(text)); len(outline.Definitions) != 3 || !reflect.DeepEqual(segments, split.Segments) {
		t.Errorf("the segments come back as %+v", segments)
	}
}
