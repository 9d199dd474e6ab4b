package intent

import (
	"slices"
	"testing"
)

func TestPlacesThatOnlyTheTreeMarksOff(t *testing.T) {
	tree := []string{"src/订单.py", "src/新订单.py", "支付/index.ts", "web/index.ts", "app/[id]/page.tsx", "docs/User Guide.md", "cafe\u0301.go"}
	for text, want := range map[string][]Place{
		"请看订单.py里的错误":                {{Path: "订单.py"}},
		"请看新订单.py:12里的错误":            {{Path: "新订单.py", Line: 12}},
		`错误在支付\index.ts中`:            {{Path: "支付/index.ts"}},
		"at app/[id]/page.tsx:7:3":   {{Path: "app/[id]/page.tsx", Line: 7}},
		"the User Guide.md is wrong": {{Path: "User Guide.md"}},
		"see café.go":                {{Path: "cafe\u0301.go"}},
		"see web/index.ts and 单.py":  {},
	} {
		in := Parse(text)
		if got := in.PlacesAmong(slices.Values(tree))[len(in.Places):]; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestAnyLineEndEndsTheTitle(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		if in := Parse("It fails" + end + "    a.b()"); in.Title != "It fails" || in.Code != "    a.b()" {
			t.Errorf("%q: got %+v", end, in)
		}
	}
}
