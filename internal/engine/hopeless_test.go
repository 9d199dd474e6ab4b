package engine

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestAHugeTreeIsRefusedOnAnEstimateThatSaysSo(t *testing.T) {
	files := tree{}
	for i := range 300 {
		var text strings.Builder
		for n := range 5 + i%20 {
			fmt.Fprintf(&text, "def handle_parcel_%d_%d(parcel):\n    return parcel\n\n", i, n)
		}
		files[fmt.Sprintf("part%02d/a%d.py", i/3, i)] = text.String()
	}
	e := open(t, Config{Roots: []string{files.write(t)}})
	refuse := func(budget int) *Refusal {
		_, err := e.Build(t.Context(), BuildRequest{Intent: "what does handle_parcel_7_1 do", Budget: budget, Coverage: "atoms"})
		r, ok := errors.AsType[*Refusal](err)
		if !ok {
			t.Fatalf("got %v", err)
		}
		return r
	}
	exact := refuse(4000)
	defer func(was int) { hugeTokens = was }(hugeTokens)
	hugeTokens = 0

	r := refuse(4000)
	if text := r.Error(); exact.Estimated || r.Needed < exact.Needed*8/10 || r.Needed > exact.Needed*12/10 ||
		!strings.Contains(text, "need roughly") || strings.Contains(text, `{"budget"`) || !strings.Contains(text, `{"path":"part02"}`) {
		t.Errorf("%d tokens are needed, but it says:\n%s", exact.Needed, text)
	}
	if near := refuse(exact.Needed * 6 / 10); near.Estimated || near.Needed != exact.Needed {
		t.Errorf("a budget that is not hopeless was refused on an estimate of %d", near.Needed)
	}
}
