//go:build unix

// The compatibility tests hold the program to every release in
// testdata/releases. They use only the built program and the public packages,
// as a user does. A failure means that the program must change, never the folder.
//
// To add a release, run this at its commit, on a machine with git:
//
//	go test ./cmd/resident -run RecordRelease -release NAME [-program FILE]
//
// Then give the folder a script, NAME.txtar, that calls what is new in it.

package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const releasesDir = "testdata/releases"

var (
	newRelease      = flag.String("release", "", "record a release under this name")
	releasedProgram = flag.String("program", "", "with -release, the full path of the released binary, in place of a fresh build")
)

// A release is the folder of what one release offered and wrote.
type release string

func (r release) path(name string) string { return filepath.Join(string(r), name) }
func (r release) read(name string) string { return string(must(os.ReadFile(r.path(name)))) }

func (r release) write(t *testing.T, name, text string) {
	t.Helper()
	if strings.Contains(text, filepath.Dir(t.TempDir())) {
		t.Fatalf("%s holds a path of this machine", name)
	}
	write(t, string(r), name, text)
}

func forEachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Helper()
	for _, entry := range must(os.ReadDir(releasesDir)) {
		if entry.IsDir() {
			t.Run(entry.Name(), func(t *testing.T) { test(t, release(filepath.Join(releasesDir, entry.Name()))) })
		}
	}
}

func TestRecordRelease(t *testing.T) {
	if *newRelease == "" {
		t.Skip("no -release given")
	}
	r := release(filepath.Join(releasesDir, *newRelease))
	if _, err := os.Stat(r.path("api")); err == nil {
		t.Fatalf("%s is recorded already", r)
	}
	if *releasedProgram != "" {
		built := binary
		binary = *releasedProgram
		defer func() { binary = built }()
	}
	recordAPI(t, r)
	recordStored(t, r)
	r.write(t, "flags.txt", flagFacts(t).String())
	r.write(t, "tools.txt", toolFacts(t).String())
	r.write(t, "json.txt", jsonFacts(t).String())
}

// facts are one-line statements about the program. Each that was true of a
// release must stay true, and more may join them.
type facts map[string]bool

func (f facts) add(format string, a ...any) { f[fmt.Sprintf(format, a...)] = true }

func (f facts) String() string { return strings.Join(slices.Sorted(maps.Keys(f)), "\n") + "\n" }

func (f facts) wantAll(t *testing.T, recorded string) {
	t.Helper()
	for fact := range strings.SplitSeq(strings.TrimSpace(recorded), "\n") {
		if !f[fact] {
			t.Errorf("no longer true: %s", fact)
		}
	}
}

// output runs the process, which must end with status, and returns what it printed.
func (p *process) output(status int) string {
	p.t.Helper()
	p.start().wantExit(status)
	return p.stdout.String()
}
