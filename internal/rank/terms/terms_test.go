package terms

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func parts(text string) []Term {
	var all []Term
	Scan(text, func(w *Word) { all = append(all, w.Parts...) })
	return all
}

func TestNamesSplitIntoTheirWords(t *testing.T) {
	for name, words := range map[string]string{
		"parseHTTPDate":         "parse http date",
		"MAX_RETRY_COUNT":       "max retry count",
		"__init__":              "init",
		"sha256Sum":             "sha 256 sum",
		"redirected_urls":       "redirect url",
		"Parser":                "parsing",
		"validator":             "validation",
		"x1 i 42":               "",
		"调用retry_limit函数":       "调用 retry limit 函数",
		"用户名称":                  "用户 户名 名称",
		"validación_únicaDeAño": "validacion unica de ano",
		"validacio\u0301n":      "validacion",
		"Größe Łódź Tiếng":      "grosse lodz tieng",
		"用户café":                "用户 cafe",
		"ОШИБКА":                "ошибка",
	} {
		if got, want := parts(name), parts(words); !slices.Equal(got, want) || len(want) != len(strings.Fields(words)) {
			t.Errorf("%s gives %v, want the %v of %q", name, got, want, words)
		}
	}
	if slices.Equal(parts("send"), parts("sand")) {
		t.Error("different words share a term")
	}
	if got := parts(strings.Repeat("Ab", 500)); got != nil {
		t.Errorf("encoded data gives %d terms", len(got))
	}
}

func TestKeysIgnoreStyleButNotWords(t *testing.T) {
	want, _ := Name("max_size")
	for _, name := range []string{"maxSize", "MAX_SIZE", "max-size", "max size", "_MaxSize"} {
		if key, _ := Name(name); key != want {
			t.Errorf("%s has another key than max_size", name)
		}
	}
	if key, _ := Name("max_sizes"); key == want {
		t.Error("max_sizes has the key of max_size")
	}
	if key, parts := Name("send"); key == parts[0] {
		t.Error("a whole name passes for a sub-word")
	}
}

func TestTableAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table Table
	want := map[Term]int{}
	for range 20_000 {
		term := Term(random.Uint32N(8000) << 7) // crowded slots
		n, known := want[term]
		if found := table.Find(term); known && found != n || !known && found != -1 {
			t.Fatalf("Find(%d) = %d; known: %v, as %d", term, found, known, n)
		}
		if !known {
			n, want[term] = len(want), len(want)
		}
		if got := table.Add(term); got != n || table.Terms()[n] != term {
			t.Fatalf("Add(%d) = %d, want %d", term, got, n)
		}
	}
}
