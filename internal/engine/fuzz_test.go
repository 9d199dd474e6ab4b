package engine

import (
	"maps"
	"testing"
)

// Any intent, which may hold a pasted diff, gets an answer that passes the verifier, or is turned down.
func FuzzIntent(f *testing.F) {
	for _, intent := range []string{
		pastedRename, overviewAsked, "Add a monitor type like the RabbitMQ one", "who calls Door.Close?",
		"which tests cover `net_price`", "what happens when POST /pots/7 is called",
		"Traceback (most recent call last):\n  File \"shop/price.py\", line 2, in net_price\nKeyError: 'cost'",
	} {
		f.Add(intent, uint16(0))
	}
	f.Add("add a discount to the price", uint16(900))
	files := monitors()
	maps.Copy(files, market)
	maps.Copy(files, doors)
	e := files.ranked(f)
	f.Fuzz(func(t *testing.T, intent string, budget uint16) {
		r, err := e.Build(t.Context(), BuildRequest{Intent: intent, Budget: int(budget)})
		switch {
		case err == nil && r.Tokens > Ceiling(int(budget)):
			t.Errorf("it took %d tokens", r.Tokens)
		case err != nil && !isKind(err, Usage) && !isKind(err, Refused):
			t.Error(err)
		}
	})
}
