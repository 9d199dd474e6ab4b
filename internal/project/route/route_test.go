package route

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"resident/internal/base/lines"
	"resident/segment"
)

// What each framework declares is tested in package graph, which joins the files.

func TestARequestFitsARouteWhollyOrByItsEnd(t *testing.T) {
	const none, possible, sure = "none", "possible", "sure"
	for _, c := range []struct{ route, request, want string }{
		{"/pots/:id", "/pots/${id}?full=1", sure},
		{"/pots/<int:id>/", "http://localhost:8000/pots/7", sure},
		{"/pots/{id?}", "${base}/pots", sure},
		{"/pots(.:format)", "/pots.json", sure},
		{"/files/[...rest]", "/files/a/b", sure},
		{"/pots", "/pots${query}", sure},
		{"/api/pots", "/pots", possible},
		{"/${prefix}/pots", "/v2/pots", possible},
		{"/pots", "https://example.com/pots", possible},
		{"/pots", "/v2/pots", none},
		{"/pots/:id", "/pots", none},
		{"/pots/new", "/pots/${id}", none},
		{"/gardens/:id/pots", "/pots", none},
	} {
		got := none
		if fit := ParseRoute(c.route, true).Fit(ParseRequest(c.request)); fit.Sure() {
			got = sure
		} else if fit > 0 {
			got = possible
		}
		if got != c.want {
			t.Errorf("%s for %s: %s, want %s", c.request, c.route, got, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	samples, _ := filepath.Glob("../graph/testdata/*.txtar")
	for _, sample := range samples {
		archive, err := txtar.ParseFile(sample)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			f.Add(file.Name, string(file.Data))
		}
	}
	f.Fuzz(func(t *testing.T, path, whole string) {
		// A file that is being edited may end anywhere.
		for _, cut := range []string{whole, whole[:len(whole)/2], strings.TrimRight(whole, ");}\n")} {
			text := lines.Of(cut)
			last := segment.Definition{Name: "f", Kind: segment.Function, Line: text.Count(), Start: 1, End: text.Count()}
			for i, d := range Read(path, text, func() []segment.Definition { return []segment.Definition{last} }) {
				if d.Line < 1 || d.End < d.Line || d.End > text.Count() || d.Parent >= i {
					t.Fatalf("%+v in %d lines", d, text.Count())
				}
				ParseRoute(d.Path, false).Fit(ParseRequest(d.Path))
			}
			for _, r := range ReadRequests(path, text).Requests {
				if r.Line < 1 || r.Line > text.Count() {
					t.Fatalf("%+v in %d lines", r, text.Count())
				}
			}
		}
	})
}

func TestARequestHasTheKeyOfEveryRouteThatItFits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(parts ...string) (path string) {
		for range random.IntN(5) {
			path += "/" + parts[random.IntN(len(parts))]
		}
		return path
	}
	keyed := 0
	for range 20_000 {
		route := draw("a", "b", "b.json", ":id", "a:id", "{id?}", "*rest", "${prefix}")
		request := draw("a", "b", "b.json", "ab", "${id}")
		r, q := ParseRoute(route, random.IntN(2) == 0), ParseRequest(request)
		if r.Fit(q) == 0 {
			continue
		}
		if !slices.Contains(q.Keys(), r.Key()) {
			t.Fatalf("%s fits %s, but lacks its key %q", request, route, r.Key())
		}
		keyed += min(1, len(r.Key()))
	}
	if keyed < 100 {
		t.Errorf("only %d routes that fit had a key", keyed)
	}
}
