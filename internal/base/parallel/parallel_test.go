package parallel

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestEachVisitsEveryIndexOnce(t *testing.T) {
	visits, reports := make([]int, 1000), 0
	err := Each(t.Context(), len(visits), func(done, total int) {
		if reports++; done != reports || total != len(visits) {
			t.Errorf("report %d says %d of %d", reports, done, total)
		}
	}, func(i int) error {
		visits[i]++
		return nil
	})
	if err != nil || reports != len(visits) || slices.Min(visits) != 1 || slices.Max(visits) != 1 {
		t.Errorf("got %v after %d reports", err, reports)
	}
}

func TestEachStops(t *testing.T) {
	const endless = 1 << 30
	broken := errors.New("broken")
	if err := Each(t.Context(), endless, nil, func(int) error { return broken }); !errors.Is(err, broken) {
		t.Errorf("on an error: %v", err)
	}
	if err := Each(t.Context(), endless, nil, func(int) error { panic("oops") }); err == nil || !strings.Contains(err.Error(), "oops") {
		t.Errorf("on a panic: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := Each(ctx, endless, nil, func(int) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("when cancelled: %v", err)
	}
}
