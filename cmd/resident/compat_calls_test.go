//go:build unix

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// A release's scripts are command lines as its users wrote them, with their exit statuses.
func TestCompatScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Files: must(filepath.Glob(releasesDir + "/*/*.txtar")),
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", filepath.Dir(binary))
			env.Setenv("HOME", t.TempDir())
			env.Setenv("MODEL", startJudge(t, anyPort).URL)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}

func TestCompatStatusWhenCutShort(t *testing.T) {
	t.Parallel()
	var asked atomic.Bool
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // only then is the client's leaving noticed
		asked.Store(true)
		<-r.Context().Done()
	}))
	t.Cleanup(silent.Close)
	scan := command(t, "scan", shopTree(t), "-i", shopIntent, "--judge", "paritok", "--judge-url", silent.URL).start()
	eventually(t, "the judge is asked", asked.Load)
	scan.signal(os.Interrupt)
	scan.wantExit(130)

	server := stdio.serve(t, smallTree(t)).server
	server.signal(os.Interrupt)
	server.wantExit(0)

	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_ = reader.Close()
	defer writer.Close() //nolint:errcheck // nothing reads it
	page := command(t, "page", smallTree(t), "billing/invoice.go")
	page.Stdout = writer
	page.output(0)
}

// A call that names neither budget nor coverage gets every atom in 64,000
// tokens or a refusal, and never less coverage.
func TestCompatDefaultCall(t *testing.T) {
	t.Parallel()
	root := smallTree(t)
	if got := decode[struct{ Coverage string }](command(t, "scan", root, "-i", intent, "--json").output(0)); got.Coverage != "atoms" {
		t.Errorf("the coverage is %s", got.Coverage)
	}
	for file := range 20 {
		var names strings.Builder
		for i := range 500 {
			fmt.Fprintf(&names, "q%d_z%d_x7_j9 = 1\n", file, i)
		}
		write(t, root, fmt.Sprintf("names/n%d.py", file), names.String())
	}
	scan := command(t, "scan", root, "-i", intent)
	scan.output(3)
	c := stdio.serve(t, root)
	refusal := c.fails("residency_build", args{"intent": intent})
	for _, text := range []string{refusal, scan.stdout.String() + scan.stderr.String()} {
		if !regexp.MustCompile(`\b64,?000\b`).MatchString(text) {
			t.Errorf("the refusal is not for 64,000 tokens:\n%s", text)
		}
	}
	c.ok("residency_build", args{"intent": intent, "coverage": "graded"})
}
