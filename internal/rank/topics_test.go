package rank

import (
	"slices"
	"strings"
	"testing"

	"resident/internal/rank/intent"
	"resident/internal/rank/terms"
	"resident/segment"
)

func oneFunction(name, rest string) File {
	text := "def " + name + rest + "\n"
	end := strings.Count(text, "\n")
	definitions := []segment.Definition{{Name: name, Kind: segment.Function, Line: 1, Start: 1, End: end}}
	return File{NewIndex("a.py", []segment.Segment{{Start: 1, End: end, Text: text, Definitions: definitions}}), text}
}

func TestATopicIsFoundByOtherWords(t *testing.T) {
	names := []string{"draw_circle", "throttle", "abort", "mk_dir", "gcd", "filename", "head", "environment"}
	var files []File
	for _, name := range names {
		files = append(files, oneFunction(name, "(): pass"))
	}
	for question, want := range map[string][]string{
		"what stops a flood":          {"throttle"},
		"when do we give up":          {"abort"},
		"which directory":             {"mk_dir"},
		"the greatest common divisor": {"gcd"},
		"the file name":               {"filename"},
		"which env":                   {"environment"},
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

// The first function has the question's own words for a name. The second has them in passing, under a synonym.
func TestASynonymDoesNotOutrankTheIntentsOwnWords(t *testing.T) {
	for question, files := range map[string][]File{
		"why does a redirect drop the auth header": {
			oneFunction("redirect_headers", "(url):\n    if url.moved:\n        self.headers.pop('Authorization')"),
			oneFunction("delete", "(url, auth, headers, redirects):\n    return send(url, auth, headers, redirects)"),
		},
		"when do we abort a session timer": {
			oneFunction("session_timer", "(at):\n    if at < now():\n        self.timer.stop()"),
			oneFunction("cancel", "(order, session, timer):\n    return send(order, session, timer)"),
		},
	} {
		for _, name := range strings.Fields("draw paint sort print count wait") {
			files = append(files, oneFunction(name, "(x):\n    return x"))
		}
		e := Extract(intent.Parse(question), files)
		if own, other := e.files[0].segmentRows[0], e.files[1].segmentRows[0]; other.nameTopics > own.nameTopics/2 {
			t.Errorf("%q: the synonym counts %.2f against the own words' %.2f", question, other.nameTopics, own.nameTopics)
		}
		if p := e.Probabilities(Trained()); p[1][0] >= p[0][0] {
			t.Errorf("%q: the synonym has the probability %.2f, and the own words %.2f", question, p[1][0], p[0][0])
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
	for _, s := range CommentsIn(text) {
		got = append(got, text[s.First:s.Limit])
	}
	if want := []string{"  \"\"\"One.\n  if two\n  \"\"\"\n", "  \"\"\"\n  # three\n"}; !slices.Equal(got, want) {
		t.Errorf("the comments are %q, want %q", got, want)
	}
}
