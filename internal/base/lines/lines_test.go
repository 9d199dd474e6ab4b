package lines

import (
	"slices"
	"testing"
)

func TestOnlyANewlineEndsALine(t *testing.T) {
	for text, want := range map[string][]string{
		"":                 nil,
		"\n":               {"\n"},
		"a\r\n\nb":         {"a\r\n", "\n", "b"},
		"a\rb\u2028c\fd\n": {"a\rb\u2028c\fd\n"},
	} {
		indexed := Of(text)
		var got []string
		for n := 1; n <= indexed.Count(); n++ {
			got = append(got, indexed.Line(n))
			if first, last := indexed.At(indexed.Offset(n)), indexed.At(indexed.Offset(n+1)-1); first != n || last != n {
				t.Errorf("%q: line %d is found as %d to %d", text, n, first, last)
			}
		}
		if !slices.Equal(got, want) || indexed.Slice(1, indexed.Count()) != text {
			t.Errorf("%q: got %q", text, got)
		}
	}
}
