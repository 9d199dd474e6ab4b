//go:build unix

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	"resident/pager"
)

// cachedJudge is where the judge stood when verdicts were recorded. A verdict's
// key includes the URL, so the port is fixed, below those that systems hand out.
const cachedJudge = "127.0.0.1:27421"

var builtInPricesDate = regexp.MustCompile(`"prices_date": ?"[^"]*",`)

// inHome returns the documented place of something that the program stores.
func inHome(home, name string) string {
	cache, config := ".cache", ".config"
	if runtime.GOOS == "darwin" {
		cache, config = "Library/Caches", "Library/Application Support"
	}
	if name == "usage.jsonl" {
		return filepath.Join(home, config, "resident", name)
	}
	return filepath.Join(home, cache, "resident", name)
}

func copyTree(t *testing.T, to, from string) string {
	t.Helper()
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
	return to
}

func decode[T any](text string) (v T) {
	return *must(&v, json.Unmarshal([]byte(text), &v))
}

func TestCompatRefs(t *testing.T) {
	t.Parallel()
	forEachRelease(t, func(t *testing.T, r release) {
		root := copyTree(t, t.TempDir(), r.path("tree"))
		c := stdio.serve(t, root)
		for text, want := range decode[map[string]string](r.read("refs.json")) {
			ref := must(pager.Parse(text))
			source := r.read("tree/" + ref.Path)
			if got := pager.NewFile(ref.Path, source).Mint(ref.Start, ref.End).String(); got != text {
				t.Errorf("%s is now written %s", text, got)
			}
			for _, above := range []string{"", "\n\n"} {
				write(t, root, ref.Path, above+source)
				for _, form := range []string{text, ref.Path + "[" + ref.Label() + "]"} {
					if got := verbatim(c.ok("page_original", args{"refs": []string{form}})); got != want {
						t.Errorf("%s, moved by %d lines, reads:\n%s", form, len(above), got)
					}
				}
			}
		}
	})
}

// reportOnLog prints what the program makes of a release's log, found in its default place.
func reportOnLog(t *testing.T, r release, log string) string {
	t.Helper()
	home := t.TempDir()
	write(t, inHome(home, log), "", r.read(log))
	p := command(t, "bench", "--report", "--json")
	if log == "usage.jsonl" {
		p = command(t, "cost", "--json", "--prices", must(filepath.Abs(r.path("prices.json"))))
	}
	report := p.with("HOME=" + home).output(0)
	// The built-in prices may be brought up to date.
	return builtInPricesDate.ReplaceAllString(report, "")
}

// A log is read whole if every value of the release's own report on it is still there.
func TestCompatLogs(t *testing.T) {
	t.Parallel()
	forEachRelease(t, func(t *testing.T, r release) {
		for _, name := range []string{"usage", "bench"} {
			t.Run(name, func(t *testing.T) {
				jsonValues(reportOnLog(t, r, name+".jsonl")).wantAll(t, jsonValues(r.read(name+"-report.json")).String())
			})
		}
	})
}

// judgeEveryWay has each kind of judge rule on a release's tree, with the cache
// in home, and returns the outcomes. The prompts are the release's, so that
// Resident's own may be reworded.
func judgeEveryWay(t *testing.T, r release, judge *judgeStandIn, home string) map[string]map[string]int {
	root := copyTree(t, t.TempDir(), r.path("tree"))
	outcomes := map[string]map[string]int{}
	for kind, flags := range map[string][]string{
		"paritok": nil,
		"openai":  {"--judge-model", "made-up", "--judge-prompts", must(filepath.Abs(r.path("prompts")))},
	} {
		scan := command(t, append([]string{
			"scan", root, "-i", shopIntent, "--include", "steps", "--json", "--judge", kind, "--judge-url", judge.URL, "--judge-limit", "0",
		}, flags...)...).with("HOME="+home, "PARITOK_API_KEY=made-up-key", "OPENAI_API_KEY=made-up-key")
		report := decode[struct {
			Payload  string
			Outcomes map[string]int
		}](scan.output(0))
		wantLines(t, report.Payload, `.* compressed, not verbatim, 3 lines\ndef weigh_.*\n.*step_0\)\n.*step_1\)`)
		outcomes[kind] = report.Outcomes
	}
	return outcomes
}

func TestCompatVerdictCache(t *testing.T) {
	t.Parallel()
	judge := startJudge(t, cachedJudge)
	forEachRelease(t, func(t *testing.T, r release) {
		home := t.TempDir()
		copyTree(t, inHome(home, "verdicts"), r.path("verdicts"))
		got := judgeEveryWay(t, r, judge, home)
		if n := judge.asked.Swap(0); n > 0 {
			t.Errorf("the judge was asked %d times for verdicts that are in the cache", n)
		}
		jsonValues(indented(got)).wantAll(t, jsonValues(r.read("outcomes.json")).String())
	})
}
