package tokens

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"

	"github.com/pkoukk/tiktoken-go"
	loader "github.com/pkoukk/tiktoken-go-loader"
)

var reference = sync.OnceValue(func() *tiktoken.Tiktoken {
	tiktoken.SetBpeLoader(loader.NewOfflineLoader())
	encoding, err := tiktoken.GetEncoding(tiktoken.MODEL_O200K_BASE)
	if err != nil {
		panic(err)
	}
	return encoding
})

func checkCount(t *testing.T, text string) {
	t.Helper()
	want := len(reference().EncodeOrdinary(text))
	if got := Count(text); got != want {
		t.Errorf("Count(%+q) = %d, tiktoken-go counts %d", text, got, want)
	}
	if totals := ByLine(text); int(totals[len(totals)-1]) != want {
		t.Errorf("ByLine(%+q) = %v, tiktoken-go counts %d", text, totals, want)
	}
}

// fragments has members of every character class and of every alternative of
// the pattern.
var fragments = []string{
	"a", "e", "s", "l", "the", "ing", "Z", "HTTP", "Server", "internationalization",
	"é", "É", "ß", "ſ", "İ", "\u212a", "ǅ", "ʰ", "я", "Я", "中", "文", "の", "한", "ع", "क",
	"\u0301", "\u093e", "\u20dd", "\ufe0f", "\u200d", "😀", "𝐀", "\ufeff", "\ufffd",
	"'", "'s", "'S", "'t", "'re", "'RE", "'vE", "'m", "'ll", "'Ll", "'d", "'r", "’s",
	"0", "12", "34567", "٣", "½", "Ⅷ",
	" ", " ", "  ", "                ", "\t", "\n", "\n", "\r\n", "\r", "\v", "\f",
	"\u0085", "\u00a0", "\u2028", "\u3000", "\x00", "\x1c",
	".", "/", "//", "_", "(", ");", "{", "\"", "==", "----------------", "<|endoftext|>",
	"\xff", "\x80", "\xe4\xb8", "\xed\xa0\x80", "\xc0\xaf",
}

func randomText(random *rand.Rand) string {
	var text strings.Builder
	for range random.IntN(24) {
		if random.IntN(16) == 0 {
			text.WriteRune(random.Int32N(0x20000))
		} else {
			text.WriteString(fragments[random.IntN(len(fragments))])
		}
	}
	return text.String()
}

func TestCountEqualsTiktoken(t *testing.T) {
	// Several goroutines, so that the race detector sees counters being shared.
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			random := rand.New(rand.NewPCG(seed, 1))
			for i := 0; i < 5000 && !t.Failed(); i++ {
				checkCount(t, randomText(random))
			}
		})
	}
	group.Wait()
}

func TestLongPiecesEqualTiktoken(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 1))
	for _, alphabet := range []string{"a", "ab", "etaoinshr", "AB", " ", " \t", "\n ", "-", "-=*#", "中文的是", "😀"} {
		letters := []rune(alphabet)
		for _, size := range []int{countMask, windowBytes, windowBytes + 1, 3*windowBytes + 77} {
			var text strings.Builder
			for text.Len() < size {
				text.WriteRune(letters[random.IntN(len(letters))])
			}
			checkCount(t, text.String())
		}
	}
	checkCount(t, strings.Repeat("\xff\x01", countMask))
}

// Windows far narrower than the real ones make seams fail, which must be noticed.
func TestWindowsAreExactOrRejected(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 1))
	m := merger{vocabulary: o200k()}
	words := []string{"inter", "nation", "al", "the", "re", "a", "aaaa", "s"}
	accepted, rejected := 0, 0
	for range 500 {
		var piece string
		for len(piece) < 60 {
			piece += words[random.IntN(len(words))]
		}
		got, ok := m.countByWindow(piece, 8+random.IntN(24))
		if !ok {
			rejected++
			continue
		}
		accepted++
		if want := len(reference().EncodeOrdinary(piece)); got != want {
			t.Fatalf("%q counts %d by window, want %d", piece, got, want)
		}
	}
	if accepted == 0 || rejected == 0 {
		t.Errorf("%d accepted and %d rejected, want some of each", accepted, rejected)
	}
}

func TestMegabyteOfOneLetter(t *testing.T) {
	// The longest token of this letter has eight of them.
	if got := Count(strings.Repeat("a", 1<<20)); got != 1<<17 {
		t.Errorf("got %d tokens, want %d", got, 1<<17)
	}
}

func TestVocabularyEqualsTiktoken(t *testing.T) {
	ranks, err := loader.NewOfflineLoader().LoadTiktokenBpe("o200k_base.tiktoken")
	if err != nil {
		t.Fatal(err)
	}
	v := o200k()
	if len(v.spans) != len(ranks) {
		t.Errorf("got %d tokens, want %d", len(v.spans), len(ranks))
	}
	for token, want := range ranks {
		if got := v.rank(token); int(got) != want {
			t.Fatalf("rank(%q) = %d, want %d", token, got, want)
		}
	}
}

func TestClassesFollowThePattern(t *testing.T) {
	for r := range rune(0x20000) {
		caseless := unicode.In(r, unicode.Lm, unicode.Lo, unicode.M)
		c := classify(r)
		if (c&upper != 0) != (caseless || unicode.In(r, unicode.Lu, unicode.Lt)) ||
			(c&lower != 0) != (caseless || unicode.Is(unicode.Ll, r)) ||
			(c&symbol != 0) == unicode.In(r, unicode.White_Space, unicode.L, unicode.N) {
			t.Fatalf("classify(%U) = %07b", r, c)
		}
	}
}

func TestByLine(t *testing.T) {
	for text, want := range map[string][]int32{
		"":                  {0},
		"\n":                {0, 1},
		"one":               {0, 1},
		"one two\n":         {0, 3},
		"one two\nthree":    {0, 3, 4},
		"one\r\ntwo\r\n":    {0, 2, 4},
		"one\rtwo":          {0, 3},
		"one\n\n\ntwo\n":    {0, 2, 2, 2, 4}, // The three line breaks are one piece.
		"f();\n// one\ntwo": {0, 2, 4, 5},    // So is "();\n//".
	} {
		if got := ByLine(text); !slices.Equal(got, want) {
			t.Errorf("ByLine(%q) = %v, want %v", text, got, want)
		}
	}
}

func FuzzCount(f *testing.F) {
	f.Add(strings.Join(fragments, ""))
	f.Fuzz(checkCount)
}
