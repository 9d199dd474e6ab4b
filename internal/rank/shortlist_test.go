package rank

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"resident/internal/rank/intent"
	"resident/internal/rank/terms"
	"resident/segment"
)

func fileOf(path, text string) File {
	return File{Index: NewIndex(path, []segment.Segment{{Start: 1, End: 1, Text: text}}), Text: text}
}

func TestTheShortlistHoldsMatchesTheirNeighboursAndNamedFiles(t *testing.T) {
	const size = 100
	var files []File
	add := func(path, text string) { files = append(files, fileOf(path, fmt.Sprintf("%-*s", size, text))) }
	for i := range 50 {
		add(fmt.Sprintf("other%d/a.py", i), "the handler returns a value")
	}
	add("web/client.py", "the handler follows a redirect")
	add("web/util.py", "nothing in common")
	add("deep/er/x.py", "nothing in common")
	q := newQuery(intent.Parse("the redirect handler fails in deep/er/x.py"), nil)

	chosen := shortlist(q, files, 3*size)
	if !slices.Equal(chosen, []int{50, 51, 52}) {
		t.Fatalf("chose %v", chosen)
	}
	if all := shortlist(q, files, len(files)*size); len(all) != len(files) {
		t.Errorf("chose %d files of a tree within the limit", len(all))
	}
	scores, alone := Ranker{}.rankSome(q, files, chosen), Ranker{}.score(q, files[50:])
	if scores[0] != nil || scores[50][0].Why == "" || scores[50][0].Worth != alone[0][0].Worth*(53.0/3) {
		t.Errorf("got %v for an unlisted file and %v for the match, which alone has %v", scores[0], scores[50], alone[0])
	}
}

func TestBothWaysOfFindingTermsAgreeWithAPlainSearch(t *testing.T) {
	word := rapid.StringMatching(`[a-f]{3}`)
	rapid.Check(t, func(t *rapid.T) {
		f := fileOf("a.txt", strings.Join(rapid.SliceOfN(word, rapid.IntRange(0, 200).Draw(t, "words"), -1).Draw(t, "text"), " "))
		var table terms.Table
		terms.Scan(strings.Join(rapid.SliceOf(word).Draw(t, "query"), " "), func(w *terms.Word) {
			for _, part := range w.Parts {
				table.Add(part)
			}
		})
		var want []hit
		for i, term := range f.Terms {
			if n := slices.Index(table.Terms(), term); n >= 0 {
				want = append(want, hit{int32(n), int32(i)})
			}
		}
		if got := NewTermSet(&table).appendHits(nil, &f.Content); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestContentCanBeReadInPlace(t *testing.T) {
	var check func(name string, typ reflect.Type)
	check = func(name string, typ reflect.Type) {
		switch {
		case typ.Kind() == reflect.Struct:
			for field := range typ.Fields() {
				check(name+"."+field.Name, field.Type)
			}
		case typ.Kind() == reflect.Array:
			check(name, typ.Elem())
		case typ.Kind() > reflect.Float64:
			t.Errorf("%s is a %s, which holds a pointer", name, typ)
		}
	}
	for field := range reflect.TypeFor[Content]().Fields() {
		if field.Type.Kind() == reflect.Slice {
			check(field.Name, field.Type.Elem())
		}
	}
}
