package change

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func diff(t interface{ Fatal(...any) }, was, now []string) []Hunk {
	text := func(all []string) string { return strings.Join(append(slices.Clip(all), ""), "\n") }
	hunks, err := hunksBetween(context.Background(), text(was), text(now), func(line string) string { return line })
	if err != nil {
		t.Fatal(err)
	}
	got := slices.Clone(was)
	for _, h := range slices.Backward(hunks) {
		got = slices.Replace(got, h.Was.Start-1, h.Was.End, now[h.Now.Start-1:h.Now.End]...)
	}
	if !slices.Equal(got, now) {
		t.Fatal("the hunks do not lead to the new text:", hunks)
	}
	return hunks
}

func TestDiffsAreShortest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SliceOfN(rapid.SampledFrom(strings.Fields("a b c d e")), 0, 30)
		was, now := text.Draw(t, "was"), text.Draw(t, "now")
		longest := make([]int, len(now)+1) // common subsequence
		for _, line := range was {
			above := slices.Clone(longest)
			for j := range now {
				if longest[j+1] = max(above[j+1], longest[j]); line == now[j] {
					longest[j+1] = above[j] + 1
				}
			}
		}
		added, removed := (&File{Hunks: diff(t, was, now)}).Counts()
		if kept := longest[len(now)]; added != len(now)-kept || removed != len(was)-kept {
			t.Fatalf("+%d -%d, though %d lines can stay", added, removed, kept)
		}
	})
}

func TestADiffPastTheLimitIsStillRight(t *testing.T) {
	var was []string
	for i := range 3 * mostEdits {
		was = append(was, strconv.Itoa(i))
	}
	now := slices.Clone(was)
	slices.Reverse(now)
	diff(t, was, now)
	diff(t, was, slices.Concat(now, was, now))
}

func TestANewBlockIsOneHunk(t *testing.T) {
	if hunks := diff(t, strings.Fields("a - b"), strings.Fields("a x - y - b")); len(hunks) != 1 {
		t.Errorf("got %v", hunks)
	}
}
