//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const madeUpPrices = `{"version": 1, "date": "2026-01-01", "models": {"made-up": {
  "input": 3, "cache_write": 3.75, "cache_write_1h": 6, "cache_read": 0.3, "output": 15, "unconfirmed": true
}}}
`

// recordStored has the program write each thing that a user keeps, and stores
// it beside what it was made from and what the program read back from it.
func recordStored(t *testing.T, r release) {
	home, root, judge := t.TempDir(), shopTree(t), startJudge(t, cachedJudge)
	copyTree(t, r.path("tree"), root)
	r.write(t, "refs.json", indented(mintedRefs(t, root)))

	for _, name := range []string{"file_read.txt", "other.txt"} {
		r.write(t, "prompts/"+name, "Shorten the segment.\n")
	}
	r.write(t, "outcomes.json", indented(judgeEveryWay(t, r, judge, home)))
	copyTree(t, r.path("verdicts"), inHome(home, "verdicts"))

	r.write(t, "prices.json", madeUpPrices)
	askEveryWay(t, home)
	benchEveryWay(t, root, judge, home)
	for _, name := range []string{"usage", "bench"} {
		log := name + ".jsonl"
		r.write(t, log, string(must(os.ReadFile(inHome(home, log)))))
		r.write(t, name+"-report.json", reportOnLog(t, r, log))
	}
}

func indented(v any) string { return string(must(json.MarshalIndent(v, "", "  "))) + "\n" }

// mintedRefs returns the refs of a residency, with the text that each stands for.
func mintedRefs(t *testing.T, root string) map[string]string {
	report := decode[struct {
		Files []struct{ Spans []struct{ Ref string } }
	}](command(t, "scan", root, "-i", "MaxInvoiceLines", "--include", "billing,alpha.py", "--json").output(0))
	refs := map[string]string{}
	for _, file := range report.Files {
		for _, span := range file.Spans {
			refs[span.Ref] = verbatim(command(t, "page", root, span.Ref).output(0))
		}
	}
	return refs
}

// benchEveryWay makes runs that between them fill every field of the bench log in home.
func benchEveryWay(t *testing.T, root string, judge *judgeStandIn, home string) {
	git := func(a ...string) string {
		cmd := exec.Command("git", append([]string{"-C", root, "-c", "user.name=test", "-c", "user.email=test@example.com"}, a...)...)
		cmd.Env = []string{"HOME=" + home}
		return strings.TrimSpace(string(must(cmd.Output())))
	}
	git("init")
	git("add", ".")
	git("commit", "-m", "Open the shop")
	const task = `{"id":%q,"repo":"shop","commit":%q,"language":"python","intent":%q,"sites":[{"path":%q,"start":2,"end":3}]}` + "\n"
	commit := git("rev-parse", "HEAD")
	write(t, home, "tasks.jsonl", fmt.Sprintf(task, "found", commit, shopIntent+" in weigh_alpha", "steps/alpha.py")+
		fmt.Sprintf(task, "broad", commit, shopIntent, "steps/omega.py")+
		fmt.Sprintf(task, "unscored", commit, shopIntent, "missing.py"))
	for _, flags := range [][]string{
		{"--tasks", filepath.Join(home, "tasks.jsonl"), "--repos", filepath.Dir(root), "--budget", "100,3500", "--budget-share", "0.9", "--exclude", "docs", "--compare"},
		append([]string{root, "-i", shopIntent + strings.Repeat(" and weighed again", 3000), "--repeat", "2"}, judge.flags()...),
	} {
		command(t, append([]string{"bench"}, flags...)...).with("HOME="+home, "PATH="+os.Getenv("PATH")).output(0)
	}
}
