//go:build unix

// These tests open what users stored with each release in testdata/releases: refs, both logs and verdicts.
// A failure means that the program must change, never the folder. When a stored format gets a new
// version, add a folder with files that the release wrote.

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"resident/pager"
)

const (
	releasesDir = "testdata/releases"
	// shopIntent is what the stored verdicts answer.
	shopIntent = "why is the parcel weighed twice"
)

// A release is the folder of what one release wrote.
type release string

func (r release) path(name string) string { return filepath.Join(string(r), name) }
func (r release) read(name string) string { return string(must(os.ReadFile(r.path(name)))) }

func forEachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Helper()
	for _, entry := range must(os.ReadDir(releasesDir)) {
		if entry.IsDir() {
			t.Run(entry.Name(), func(t *testing.T) { test(t, release(filepath.Join(releasesDir, entry.Name()))) })
		}
	}
}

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

func TestStoredRefsOpen(t *testing.T) {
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
func TestStoredLogsOpen(t *testing.T) {
	t.Parallel()
	forEachRelease(t, func(t *testing.T, r release) {
		for _, name := range []string{"usage", "bench"} {
			t.Run(name, func(t *testing.T) {
				wantValues(t, reportOnLog(t, r, name+".jsonl"), r.read(name+"-report.json"))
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
			"scan", root, "-i", shopIntent, "--include", "steps", "--json", "--budget", "64000", "--coverage", "atoms",
			"--judge", kind, "--judge-url", judge.URL, "--judge-limit", "0",
		}, flags...)...).with("HOME="+home, "PARITOK_API_KEY=made-up-key", "OPENAI_API_KEY=made-up-key")
		report := decode[struct {
			Payload  string
			Outcomes map[string]int
		}](scan.output(0))
		wantText(t, report.Payload, " compressed, not verbatim, 3 lines\ndef weigh_")
		outcomes[kind] = report.Outcomes
	}
	return outcomes
}

func TestStoredVerdictsOpen(t *testing.T) {
	t.Parallel()
	judge := startJudge(t, cachedJudge)
	forEachRelease(t, func(t *testing.T, r release) {
		home := t.TempDir()
		copyTree(t, inHome(home, "verdicts"), r.path("verdicts"))
		got := judgeEveryWay(t, r, judge, home)
		if n := judge.asked.Swap(0); n > 0 {
			t.Errorf("the judge was asked %d times for verdicts that are in the cache", n)
		}
		wantValues(t, string(must(json.Marshal(got))), r.read("outcomes.json"))
	})
}

// wantValues expects every value of the stored JSON in today's, which may have more.
func wantValues(t *testing.T, today, stored string) {
	t.Helper()
	values := jsonValues(today)
	for value := range jsonValues(stored) {
		if !values[value] {
			t.Errorf("no longer true: %s", value)
		}
	}
}

// jsonValues states every value in text. Fractions are rounded, since processors differ in their last digits.
func jsonValues(text string) map[string]bool {
	f := map[string]bool{}
	walkJSON("", text, func(path string, value any) {
		switch value := value.(type) {
		case map[string]any, []any:
		case float64:
			f[fmt.Sprintf("%s = %.9g", path, value)] = true
		default:
			f[fmt.Sprintf("%s = %#v", path, value)] = true
		}
	})
	return f
}

// walkJSON visits everything in a stream of JSON values, as if they were one list.
func walkJSON(name, text string, visit func(path string, value any)) {
	var walk func(string, any)
	walk = func(path string, value any) {
		visit(path, value)
		switch value := value.(type) {
		case map[string]any:
			for key, field := range value {
				walk(path+"."+key, field)
			}
		case []any:
			for i, item := range value {
				walk(fmt.Sprintf("%s[%d]", path, i), item)
			}
		}
	}
	for i, stream := 0, json.NewDecoder(strings.NewReader(text)); stream.More(); i++ {
		var value any
		walk(fmt.Sprintf("%s[%d]", name, i), *must(&value, stream.Decode(&value)))
	}
}
