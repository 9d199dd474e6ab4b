//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"resident/internal/engine"
	"resident/internal/model/verdict/verdicttest"
)

const password = "kX9vQ2mTz7Lw4Rp8"

// judgedTree has more relevant files than stay verbatim as the best evidence,
// each with a secret and long enough to be worth a model's time.
func judgedTree(t *testing.T) string {
	root := smallTree(t)
	for _, name := range []string{"alpha", "beta", "gamma", "delta", "kappa", "omega"} {
		text := "def drop_header_" + name + "(header):\n    store = connect(\"postgres://admin:" + password + "@db.internal/app\")\n"
		for i := range 120 {
			text += fmt.Sprintf("    header = store.drop(header, \"the header is dropped in step\", step_%d)\n", i)
		}
		write(t, root, name+".py", text)
	}
	return root
}

func scanWith(t *testing.T, model *verdicttest.Server, flags ...string) *process {
	line := append([]string{"scan", judgedTree(t), "-i", "why is the header dropped", "--json", "--judge-limit", "0"}, judgeFlags(model)...)
	line = append(line, "--budget", "64000", "--coverage", "atoms")
	return command(t, append(line, flags...)...).with("PARITOK_API_KEY=made-up-key", "OPENAI_API_KEY=made-up-key").start()
}

func reportOf(p *process) (r engine.Report) {
	p.t.Helper()
	p.wantExit(0)
	if err := json.Unmarshal([]byte(p.stdout.String()), &r); err != nil {
		p.t.Fatal(err)
	}
	return r
}

func TestAModelCompressesMaskedText(t *testing.T) {
	t.Parallel()
	for _, flags := range [][]string{nil, {"--judge", "openai", "--judge-model", "made-up"}} {
		model := verdicttest.Start(t, verdicttest.Shorten)
		r := reportOf(scanWith(t, model, flags...))
		compressed := false
		for _, f := range r.Files {
			for _, s := range f.Spans {
				compressed = compressed || s.Form == "compressed"
			}
		}
		if !compressed {
			t.Errorf("%v: nothing is compressed:\n%.600s", flags, r.Payload)
		}
		// The model left this name out, and the ledger puts it back.
		if n := strings.Count(r.Payload, "step_119"); n != 6 {
			t.Errorf("%v: the last name of %d files is there, want 6", flags, n)
		}
		sent := ""
		for _, request := range model.Requests() {
			sent += string(request.Body)
			if request.Key != "made-up-key" {
				t.Errorf("the key was %q", request.Key)
			}
		}
		if wantText(t, sent, "postgres://admin:"); strings.Contains(sent+r.Payload, password) {
			t.Errorf("%v: the password got out", flags)
		}
	}
}

func TestAModelsFailuresAreCountedAndLoseNothing(t *testing.T) {
	t.Parallel()
	r := reportOf(scanWith(t, verdicttest.Start(t, func(w http.ResponseWriter, r verdicttest.Request) {
		if strings.Contains(r.Content, "drop_header_omega") {
			verdicttest.Invent(w, r)
		} else {
			verdicttest.Shorten(w, r)
		}
	})))
	if r.Outcomes["invented_atoms"] != 1 || strings.Contains(r.Payload, "conjured") {
		t.Errorf("outcomes %v in:\n%.600s", r.Outcomes, r.Payload)
	}
	wantText(t, r.Payload, "1 invented_atoms", "drop_header_omega")
}

func TestABadKeyFailsTheBuildAndNoOtherTool(t *testing.T) {
	t.Parallel()
	model := verdicttest.Start(t, verdicttest.Status(http.StatusUnauthorized))
	c := stdio.start(stdio.command(t, append(judgeFlags(model), "--root", judgedTree(t))...).with("PARITOK_API_KEY=made-up-key"), "test")
	for _, tool := range must(c.ListTools(t.Context(), nil)).Tools {
		if *tool.Annotations.OpenWorldHint != (tool.Name == "residency_build") {
			t.Errorf("%s has the wrong openWorldHint", tool.Name)
		}
	}
	c.ok("list_atoms", args{"query": "header", "intent": intent})
	c.ok("page_original", args{"refs": []string{"alpha.py"}})
	if n := len(model.Requests()); n > 0 {
		t.Errorf("%d requests before any build", n)
	}
	scan := scanWith(t, model)
	scan.wantExit(1)
	for _, message := range []string{c.fails("residency_build", args{"intent": intent}), scan.stderr.String()} {
		if wantText(t, message, "PARITOK_API_KEY"); strings.Contains(message+c.server.stderr.String(), "made-up-key") {
			t.Errorf("the key is quoted:\n%s\n%s", message, &c.server.stderr)
		}
	}
}
