package rank

import (
	"slices"
	"strings"
	"testing"

	"resident/internal/rank/intent"
	"resident/internal/rank/terms"
	"resident/segment"
)

func TestATopicIsFoundByOtherWords(t *testing.T) {
	names := []string{"draw_circle", "throttle", "abort", "mk_dir", "gcd", "filename", "head"}
	var files []File
	for _, name := range names {
		text := "def " + name + "(): pass\n"
		definitions := []segment.Definition{{Name: name, Kind: segment.Function, Line: 1, Start: 1, End: 1}}
		files = append(files, File{NewIndex("a.py", []segment.Segment{{Start: 1, End: 1, Text: text, Definitions: definitions}}), text})
	}
	for question, want := range map[string][]string{
		"what stops a flood":          {"throttle"},
		"when do we give up":          {"abort"},
		"which directory":             {"mk_dir"},
		"the greatest common divisor": {"gcd"},
		"the file name":               {"filename"},
		"which headers":               nil,
	} {
		var got []string
		for i, f := range Extract(intent.Parse(question), files).files {
			if f.segmentRows[0].topics > 0 {
				got = append(got, names[i])
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q finds %v, want %v", question, got, want)
		}
	}
}

func TestSynonymsAreWordsOrPairs(t *testing.T) {
	for line := range strings.Lines(synonymTable) {
		terms.Scan(line, func(w *terms.Word) {
			if text := line[w.Start:w.End]; len(w.Parts) > 2 || len(w.Parts) != 1+strings.Count(text, "_") {
				t.Errorf("%q is not a word or a pair of words", text)
			}
		})
	}
}

func TestCommentsIncludeDocstrings(t *testing.T) {
	text := "def f():\n  \"\"\"One.\n  if two\n  \"\"\"\n  x = \"\"\"\n  data\n  \"\"\"\n  # three\n#include <a>\n"
	var got []string
	for _, s := range commentsIn(text) {
		got = append(got, text[s.First:s.Limit])
	}
	if want := []string{"  \"\"\"One.\n  if two\n  \"\"\"\n", "  \"\"\"\n  # three\n"}; !slices.Equal(got, want) {
		t.Errorf("the comments are %q, want %q", got, want)
	}
}
