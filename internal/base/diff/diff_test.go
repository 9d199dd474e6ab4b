package diff

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
	"pgregory.net/rapid"

	"resident/internal/base/lines"
)

func diff(t interface{ Fatal(...any) }, was, now []string) []Hunk {
	text := func(all []string) string { return strings.Join(append(slices.Clip(all), ""), "\n") }
	hunks, err := Between(context.Background(), text(was), text(now), func(line string) string { return line })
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
	patch := "--- a\n+++ a\n"
	for _, group := range Group(hunks, 1) {
		head, body := Unified(lines.Of(text(was)), lines.Of(text(now)), group, 1)
		patch += head + "\n" + body
	}
	files, _, err := gitdiff.Parse(strings.NewReader(patch))
	var patched strings.Builder
	if hunks != nil && (err != nil || gitdiff.Apply(&patched, strings.NewReader(text(was)), files[0]) != nil || patched.String() != text(now)) {
		t.Fatal("the patch does not lead to the new text:", err, patch)
	}
	return hunks
}

func TestDiffsAreShortest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "d", ""}), 0, 30)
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
		added, removed := 0, 0
		for _, h := range diff(t, was, now) {
			added, removed = added+Length(h.Now), removed+Length(h.Was)
		}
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

func TestANewBlockStartsWithItsOwnHeading(t *testing.T) {
	hunks := diff(t, []string{"a", "", "@test", "b"}, []string{"a", "", "@test", "new", "", "@test", "b"})
	if len(hunks) != 1 || hunks[0].Now != (lines.Range{Start: 3, End: 5}) {
		t.Errorf("got %v", hunks)
	}
}

func TestANewBlockIsOneHunk(t *testing.T) {
	if hunks := diff(t, strings.Fields("a - b"), strings.Fields("a x - y - b")); len(hunks) != 1 {
		t.Errorf("got %v", hunks)
	}
}
