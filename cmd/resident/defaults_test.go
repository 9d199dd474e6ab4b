//go:build unix

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
)

func TestStatusWhenCutShort(t *testing.T) {
	t.Parallel()
	var asked atomic.Bool
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // only then is the client's leaving noticed
		asked.Store(true)
		<-r.Context().Done()
	}))
	t.Cleanup(silent.Close)
	scan := command(t, "scan", judgedTree(t), "-i", "why is the header dropped", "--judge", "paritok", "--judge-url", silent.URL).start()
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

func TestWithNoFlagsASmallTreeGetsEveryAtomAndALargeOneAnAnswer(t *testing.T) {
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
	c := stdio.serve(t, root)
	for _, text := range []string{command(t, "scan", root, "-i", intent).output(0), c.ok("residency_build", args{"intent": intent})} {
		wantText(t, text, "Coverage: graded")
		wantText(t, text, "def strip_authorization")
	}
	command(t, "scan", root, "-i", intent, "--coverage", "atoms").output(3)
	wantText(t, c.fails("residency_build", args{"intent": intent, "coverage": "atoms"}), "64,000")
}
