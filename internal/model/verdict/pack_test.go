package verdict

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"resident/segment"
)

type candidate struct {
	segment.Segment
	Relevant bool
	Score    float64
}

func selectPacks(files [][]candidate, limit, maxTokens int) []Pack {
	var packs []Pack
	for i, file := range files {
		var segments []segment.Segment
		for _, c := range file {
			segments = append(segments, c.Segment)
		}
		packs = append(packs, split(i, segments, maxTokens)...)
	}
	return Best(packs, limit, func(i, j int) (bool, float64) { return files[i][j].Relevant, files[i][j].Score })
}

// file returns segments of the given even sizes: "word" and "\n" are a token each.
func file(sizes ...int) []candidate {
	var candidates []candidate
	for _, size := range sizes {
		candidates = append(candidates, candidate{Segment: segment.Segment{Text: strings.Repeat("word\n", size/2)}})
	}
	return candidates
}

func bounds(packs []Pack) string {
	var names []string
	for _, p := range packs {
		names = append(names, fmt.Sprintf("%d:%d-%d", p.File, p.First, p.Last))
	}
	return strings.Join(names, " ")
}

func TestPackBounds(t *testing.T) {
	for _, test := range []struct {
		name      string
		sizes     []int
		maxTokens int
		want      string
	}{
		{"an empty file", nil, 3000, ""},
		{"a small file is not sent", []int{200, 300}, 3000, ""},
		{"small segments join", []int{200, 200, 200}, 3000, "0:0-2"},
		{"a pack stops near its aim", []int{700, 700, 700, 700}, 3000, "0:0-1 0:2-3"},
		{"a short run passes the aim", []int{100, 2800}, 3000, "0:0-1"},
		{"a short tail joins the pack before", []int{1400, 200}, 3000, "0:0-1"},
		{"so does a short run before a full segment", []int{1400, 200, 2900}, 3000, "0:0-1 0:2-2"},
		{"a short run between full segments is left", []int{2900, 200, 2900}, 3000, "0:0-0 0:2-2"},
		{"an oversized line is not sent", []int{600, 5000, 600}, 3000, "0:0-0 0:2-2"},
		{"a small window", []int{600, 600, 2000, 100}, 1100, "0:0-0 0:1-1 0:2-2"},
	} {
		if got := bounds(selectPacks([][]candidate{file(test.sizes...)}, 0, test.maxTokens)); got != test.want {
			t.Errorf("%s: packs = %q, want %q", test.name, got, test.want)
		}
	}
}

func TestPackLimit(t *testing.T) {
	files := [][]candidate{file(700, 700, 700, 700), file(100), file(900)}
	rate := func(i, j int, relevant bool, score float64) {
		files[i][j].Relevant, files[i][j].Score = relevant, score
	}
	rate(1, 0, true, 9) // too small to send, so it takes no place
	rate(0, 3, true, 5)
	rate(0, 2, true, 4)
	rate(2, 0, true, 1)
	rate(0, 0, false, 2)

	for limit, want := range map[int]string{
		1:  "0:2-3",
		2:  "0:2-3",
		3:  "0:2-3 2:0-0",
		4:  "0:2-3 2:0-0 0:0-1",
		99: "0:2-3 2:0-0 0:0-1",
		0:  "0:2-3 2:0-0 0:0-1",
	} {
		if got := bounds(selectPacks(files, limit, 3000)); got != want {
			t.Errorf("limit %d: packs = %q, want %q", limit, got, want)
		}
	}
}

func TestPacksAreDisjointAndInRange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		sizes := make([]int, random.IntN(12))
		for i := range sizes {
			sizes[i] = 2 + 2*random.IntN([]int{50, 400, 1500}[random.IntN(3)])
		}
		packed := make([]bool, len(sizes))
		for _, p := range selectPacks([][]candidate{file(sizes...)}, 0, 3000) {
			total := 0
			for i := p.First; i <= p.Last; i++ {
				if packed[i] {
					t.Fatalf("%v: segment %d is in two packs", sizes, i)
				}
				packed[i], total = true, total+sizes[i]
			}
			if total < 512 || total > 3000 || p.Text != strings.Repeat("word\n", total/2) {
				t.Fatalf("%v: pack %d-%d has %d tokens in %d bytes", sizes, p.First, p.Last, total, len(p.Text))
			}
		}
		for i, size := range sizes {
			if size > 512 && !packed[i] {
				t.Fatalf("%v: segment %d is in no pack", sizes, i)
			}
		}
	}
}
