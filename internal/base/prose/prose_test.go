package prose

import "testing"

func TestCounts(t *testing.T) {
	for _, test := range [][2]string{
		{Number(-123456), "-123,456"},
		{Count(1, "line"), "1 line"},
		{Count(1200, "line"), "1,200 lines"},
		{PlainCount(0, "line"), "0 lines"},
		{PlainCount(1200, "line"), "1200 lines"},
	} {
		if got, want := test[0], test[1]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTable(t *testing.T) {
	got := Table([][]string{{"name", "n", "note"}, {"é", "100", ""}, {"longer", "a remark runs on"}})
	const want = "name      n  note\n" +
		"é       100\n" +
		"longer  a remark runs on\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
