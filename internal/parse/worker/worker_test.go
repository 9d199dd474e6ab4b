package worker

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"resident/internal/parse/grammar"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// stalling takes the grammar quadratic time and little memory: at each comment
// its scanner looks through all the rest for the next indentation.
var stalling = "def f():\n x\n" + strings.Repeat("#\n", 100_000) + " x\n"

func testPool(t *testing.T, size int, idleAfter time.Duration) *pool {
	p := newPool(size, idleAfter)
	t.Cleanup(p.stopIdle)
	return p
}

func mustParse(t *testing.T, p *pool) {
	t.Helper()
	if outline, err := p.outline(t.Context(), request{language: "go", text: "package p\n\nfunc sample() {}\n"}); err != nil || len(outline.Definitions) != 1 {
		t.Errorf("got %+v, %v", outline, err)
	}
}

func (p *pool) idleCount() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.idle)
}

func TestCheck(t *testing.T) {
	defer StopIdle()
	if err := Check(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestChildrenAreBoundedAndStopped(t *testing.T) {
	p := testPool(t, 2, time.Hour)
	var running sync.WaitGroup
	for range 16 {
		running.Go(func() { mustParse(t, p) })
	}
	running.Wait()
	children := slices.Clone(p.idle)
	if len(children) < 1 || len(children) > 2 {
		t.Errorf("%d children", len(children))
	}
	p.stopIdle()
	for _, c := range children {
		if c.cmd.ProcessState == nil {
			t.Error("a child was not waited for")
		}
	}
}

func TestIdleChildRetires(t *testing.T) {
	p := testPool(t, 1, time.Millisecond)
	mustParse(t, p)
	for p.idleCount() > 0 {
		time.Sleep(time.Millisecond)
	}
	mustParse(t, p)
}

func TestKilledChildIsReplaced(t *testing.T) {
	p := testPool(t, 1, time.Hour)
	mustParse(t, p)
	if err := p.idle[0].cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	mustParse(t, p)
}

func TestStalledChildIsStopped(t *testing.T) {
	p := testPool(t, 1, time.Hour)
	if _, err := p.outline(t.Context(), request{language: "python", text: stalling}); !errors.Is(err, ErrTime) {
		t.Errorf("got %v", err)
	}
	mustParse(t, p)
}

func TestCancellingStopsTheParse(t *testing.T) {
	p := testPool(t, 1, time.Hour)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := p.outline(ctx, request{language: "python", text: stalling}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	mustParse(t, p)
}

// The pipe closes in the same way when the parent dies.
func TestChildEndsWithItsPipe(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), os.Args[0], childArgument).Output()
	if err != nil || string(out) != greeting {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestChildIsGivenNoSecrets(t *testing.T) {
	t.Setenv("RESIDENT_TOKEN", "made-up")
	p := testPool(t, 1, time.Hour)
	mustParse(t, p)
	if slices.Contains(p.idle[0].cmd.Environ(), "RESIDENT_TOKEN=made-up") {
		t.Error("the child has the token")
	}
}

// This test runs itself in a copy of the test binary, which removes its own file.
func TestChildStartsAfterTheProgramIsRemoved(t *testing.T) {
	const copyVariable = "PARSER_TEST_COPY"
	if path := os.Getenv(copyVariable); path != "" {
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		mustParse(t, testPool(t, 1, time.Hour))
		return
	}
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can start a program whose file is gone")
	}
	program, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "copy")
	if err := os.WriteFile(path, program, 0o700); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), path, "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), copyVariable+"="+path)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}

func TestGarbledOutlineIsRefused(t *testing.T) {
	for name, outline := range map[string]grammar.Outline{
		"name beyond the text": {Definitions: []grammar.Definition{{Name: grammar.Span{End: 11}}}},
		"cuts out of order":    {Cuts: []grammar.Cut{{Line: 3}, {Line: 2}}},
		"too many definitions": {Definitions: make([]grammar.Definition, 11)},
	} {
		var pipe bytes.Buffer
		if err := writeOutline(&pipe, outline); err != nil {
			t.Fatal(err)
		}
		if _, err := readOutline(&pipe, 10); !errors.Is(err, ErrCrashed) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
