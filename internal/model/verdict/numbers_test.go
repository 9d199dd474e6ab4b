package verdict

import (
	"strings"
	"testing"

	fake "resident/internal/model/verdict/verdicttest"
)

func TestLineNumbersNeverReachAnAnswer(t *testing.T) {
	q := Question{Intent: "fix it", Path: "a.py", Line: 100, Content: "\ndef first():\n\n\treturn 1\n7\tdays\n42\n# [line 2]\n" + source}
	for reply, want := range map[string]string{
		"1\tdef first():\r\n2\r\n  3\t\treturn 1":      "def first():\n\n\treturn 1",
		"4\t7\tdays\n5\t42":                            "7\tdays\n42",
		"def first():\n7\tdays\n42":                    "def first():\n7\tdays\n42",
		"1\tdef first():\n[lines 3-L5]\n6\t# [line 2]": "def first():\n[lines 103-L105]\n# [line 2]",
	} {
		c := newClient(t, cachedConfig(t, Paritok, fake.Start(t, fake.Keep(reply)).URL))
		for range 2 { // the second comes from the cache
			answers, err := c.Ask(t.Context(), []Question{q}, nil)
			must(t, err)
			if got := answers[0]; got.Outcome != Kept || got.Body != want {
				t.Errorf("%q: %s %q, want %q", reply, got.Outcome, got.Body, want)
			}
		}
	}
}

func TestATextThatFitsOnlyWithoutNumbersIsSentSo(t *testing.T) {
	server := fake.Start(t, fake.Drop)
	content := strings.Repeat("word\n", 1400)
	_, err := newClient(t, configFor(Paritok, server.URL)).Ask(t.Context(), []Question{{Intent: "fix it", Path: "a.txt", Content: content}}, nil)
	must(t, err)
	if got := server.Requests()[0].Content; got+"\n" != content {
		t.Errorf("sent %.40q", got)
	}
}
