package intent

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestReportIsDividedAndLosesItsForm(t *testing.T) {
	filler := strings.Repeat("It happens daily. ", 30)
	in := Parse("Crash on save\r\n<!-- describe it -->\r\n### Steps\r\n- [x] I searched\r\n" + filler + "\r\n```py\r\nsave(doc)\r\n```\r\n    indented()\r\nThanks")
	if in.Title != "Crash on save" || in.Brief {
		t.Errorf("title %q, brief %v", in.Title, in.Brief)
	}
	if want := "Crash on save\n\n" + filler + "\nThanks"; in.Prose != want {
		t.Errorf("prose %q, want %q", in.Prose, want)
	}
	if want := "save(doc)\n    indented()\n"; in.Code != want {
		t.Errorf("code %q, want %q", in.Code, want)
	}
}

func TestPlaces(t *testing.T) {
	for text, want := range map[string]Place{
		`  File "/venv/app/db.py", line 214, in commit`: {"/venv/app/db.py", 214, "commit"},
		`File "C:\app\db.py", line 3, in run`:           {"/app/db.py", 3, "run"},
		"\tserver/route.go:88 +0x1d":                    {"server/route.go", 88, ""},
		"lib/site.rb:12:in `block in render'":           {"lib/site.rb", 12, "render"},
		"#0 /src/Cell.php(41): it broke":                {"/src/Cell.php", 41, ""},
		"see src/a.ts#L10-L20":                          {"src/a.ts", 10, ""},
		"at (Gson.java:932)":                            {"Gson.java", 932, ""},
		"Look in config.toml.":                          {"config.toml", 0, ""},
	} {
		if got := Parse(text).Places; len(got) != 1 || got[0] != want {
			t.Errorf("%q gives %v, want %v", text, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	type found struct {
		text string
		sure bool
	}
	for text, want := range map[string][]found{
		"why does the redirect loop drop the auth header": nil,
		"rename gro\u0308sse":                             {{"gro\u0308sse", true}},
		"who calls कुल_राशि":                              {{"कुल_राशि", true}},
		"why does cafe\u0301_total(x) fail":               {{"cafe\u0301_total", true}},
		"rename build_request":                            {{"build_request", true}},
		"which call sites construct Client":               {{"Client", true}},
		"rename send to transmit":                         {{"send", true}},
		"where is flush called?":                          {{"flush", true}},
		"who calls the function close":                    {{"close", true}},
		"what does `retry` do":                            {{"retry", true}},
		"does close() block":                              {{"close", true}},
		"callers of Client.send":                          {{"Client.send", true}, {"Client", false}, {"send", false}},
		"uses of Router::new":                             {{"Router::new", true}, {"Router", false}, {"new", false}},
		"哪里调用了build_request函数":                            {{"build_request", true}},
		"把 `用户名称` 改名":                                     {{"用户名称", true}},
		"rename 'aread' to \"fetch\"":                     {{"aread", true}, {"fetch", true}},
		"rename the async method aread":                   {{"aread", true}},
		"rename the aread and aclose methods":             {{"aread", true}, {"aclose", true}},
		"rename send and update the docs":                 {{"send", true}},
		"who calls abort, flash or redirect?":             {{"abort", true}, {"flash", true}, {"redirect", true}},
		"who calls it":                                    nil,
		"why do we use timeouts here":                     {{"timeouts", false}},
		"it doesn't work and isn't fast":                  nil,
		"rename `--follow-redirects`":                     {{"--follow-redirects", true}},
		"rename `Content-Length`":                         {{"Content-Length", true}},
		"who calls `exist?`":                              {{"exist?", true}},
		"Flask":                                           {{"Flask", false}},
	} {
		var got []found
		for _, n := range Parse(text).Names {
			got = append(got, found{n.Text, n.Sure})
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q names %v, want %v", text, got, want)
		}
	}
}

func TestARequestIsFoundInATextOfAnyLength(t *testing.T) {
	for _, padding := range []string{"", strings.Repeat("It is for the next release. ", 40)} {
		for _, text := range []string{"Rename flush to drain. " + padding, padding + "Who calls Queue.flush?"} {
			if !slices.ContainsFunc(Parse(text).Names, func(n Name) bool { return n.Text == "flush" && n.Emphasis == Asked }) {
				t.Errorf("%.40q does not ask about flush", text)
			}
		}
	}
}

func TestLookups(t *testing.T) {
	for text, want := range map[string]Lookup{
		"where is `DefaultConfig` defined?":                     OfDefinition,
		"where is flush defined":                                OfDefinition,
		"Find the definition of Client.send":                    OfDefinition,
		"Where is H declared?":                                  OfDefinition,
		"who calls `t`?":                                        OfUses,
		"MAX_SIZE":                                              OfDefinition,
		"show me the class RetryPolicy":                         OfDefinition,
		"where does the error 'it doesn't fit here' come from?": OfDefinition,
		`why is "no such file" printed twice`:                   NoLookup,
		"who calls send_all?":                                   OfUses,
		"rename send to transmit":                               OfUses,
		"what does send_all do":                                 NoLookup,
		"why is MAX_SIZE ignored":                               NoLookup,
		"where is the request timeout defined?":                 NoLookup,
	} {
		if got := Parse(text).Lookup; got != want {
			t.Errorf("%q is lookup %d, want %d", text, got, want)
		}
	}
}

func TestTheTitleIsNoHeadingOfAForm(t *testing.T) {
	for intent, want := range map[string]string{
		"  why does it crash?\nmore":                                                "why does it crash?",
		"### Describe the bug\r\n\r\nSave crashes.":                                 "Save crashes.",
		"**Describe the bug**\n<!-- Be\nclear -->\nSave crashes.":                   "Save crashes.",
		"### Checks\n- [x] I searched\n### Notes\n_No response_\n### Ouch\nIt dies": "It dies",
		"## 🐛 Bug Report\n```\ntrace\n```\nIt dies":                                 "It dies",
		"# Crash on save\n### Describe the bug\nIt dies\n### Version":               "Crash on save",
		"**save()** drops the `*` flag":                                             "**save()** drops the `*` flag",
		"#include fails":                                                            "#include fails",
		"### Describe the bug":                                                      "### Describe the bug",
	} {
		if got := Parse(intent).Title; got != want {
			t.Errorf("%q: got %q, want %q", intent, got, want)
		}
	}
}

// Eight times the text should take about eight times as long.
func BenchmarkARepeatedIntent(b *testing.B) {
	for _, phrase := range []string{"add a notifier like the Slack one ", "rename a and ", "who calls x ", "<!-- `a "} {
		for _, n := range []int{500, 4000} {
			b.Run(fmt.Sprint(phrase, n), func(b *testing.B) {
				for b.Loop() {
					Parse(strings.Repeat(phrase, n))
				}
			})
		}
	}
}
