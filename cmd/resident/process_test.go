//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// patience bounds a wait for something that takes milliseconds on an idle machine.
const patience = time.Minute

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func wantText(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in:\n%.1500s", want, got)
		}
	}
}

// A transcript is output that can be read while it is being written.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *transcript) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// A process is the binary in a process group, home and environment of its own.
type process struct {
	*exec.Cmd
	t              *testing.T
	stdin          io.WriteCloser
	stdout, stderr transcript
	ended          chan struct{}
}

func command(t *testing.T, args ...string) *process {
	p := &process{Cmd: exec.Command(binary, args...), t: t, ended: make(chan struct{})}
	p.Dir, p.Env = t.TempDir(), []string{"HOME=" + t.TempDir()}
	p.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p.stdin, p.Stdout, p.Stderr = must(p.StdinPipe()), &p.stdout, &p.stderr
	return p
}

func (p *process) with(env ...string) *process {
	p.Env = append(p.Env, env...)
	return p
}

func (p *process) start() *process {
	p.t.Helper()
	if err := p.Start(); err != nil {
		p.t.Fatal(err)
	}
	go func() {
		_ = p.Wait() // the status is in ProcessState
		close(p.ended)
	}()
	p.t.Cleanup(func() {
		_ = p.Process.Kill()
		<-p.ended
	})
	return p
}

func (p *process) signal(s os.Signal) {
	p.t.Helper()
	if err := p.Process.Signal(s); err != nil {
		p.t.Fatalf("%v\n%s", err, &p.stderr)
	}
}

// wantExit waits for the process, and checks that it left no child behind.
func (p *process) wantExit(status int) {
	p.t.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.t.Fatalf("it did not end:\n%s", &p.stderr)
	}
	if p.ProcessState.ExitCode() != status {
		p.t.Errorf("it ended with %v, want status %d:\n%s", p.ProcessState, status, &p.stderr)
	}
	if err := syscall.Kill(-p.Process.Pid, 0); !errors.Is(err, syscall.ESRCH) {
		p.t.Errorf("a child process outlived it (%v)", err)
	}
}

// url waits until the process listens, and returns where.
func (p *process) url() string {
	p.t.Helper()
	listening := regexp.MustCompile(`"address":"(127\.0\.0\.1:\d+)"`)
	eventually(p.t, "the server listens", func() bool { return listening.MatchString(p.stderr.String()) })
	return "http://" + listening.FindStringSubmatch(p.stderr.String())[1]
}

const (
	redirectSource = `def strip_authorization(headers, same_origin):
    """Remove credentials when a redirect leaves the origin."""
    if not same_origin:
        headers.pop("Authorization", None)
    return headers
`
	invoiceSource = `package billing

const MaxInvoiceLines = 4711

func TotalOfInvoice(cents []int) (sum int) {
	for _, c := range cents {
		sum += c
	}
	return sum
}
`
	intent = "why does strip_authorization drop the header"
)

func write(t *testing.T, root, name, text string) {
	t.Helper()
	name = filepath.Join(root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func smallTree(t *testing.T) string {
	root := t.TempDir()
	write(t, root, "client/redirect.py", redirectSource)
	write(t, root, "billing/invoice.go", invoiceSource)
	return root
}

// longSource has so many names that every tool's result on it is over 40,000 bytes.
func longSource() string {
	var text strings.Builder
	for i := range 1500 {
		fmt.Fprintf(&text, "def handle_warehouse_shipment_number_%d(parcel):\n    return parcel\n\n", i)
	}
	return text.String()
}

func longTree(t *testing.T) string {
	root := smallTree(t)
	write(t, root, "long.py", longSource())
	return root
}

// output runs the process, which must end with status, and returns what it printed.
func (p *process) output(status int) string {
	p.t.Helper()
	p.start().wantExit(status)
	return p.stdout.String()
}
