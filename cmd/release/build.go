package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// A target is a platform, as Go, zig and Node each name it.
type target struct {
	os, arch, zig, nodeOS, nodeCPU string
	// libc is the licence of the C library that is linked in, under zig's lib folder.
	libc string
}

const musl, mingw = "libc/musl/COPYRIGHT", "libc/mingw/COPYING"

var targets = []target{
	{"linux", "amd64", "x86_64-linux-musl", "linux", "x64", musl},
	{"linux", "arm64", "aarch64-linux-musl", "linux", "arm64", musl},
	{"darwin", "arm64", "aarch64-macos", "darwin", "arm64", ""},
	{"darwin", "amd64", "x86_64-macos", "darwin", "x64", ""},
	{"windows", "amd64", "x86_64-windows-gnu", "win32", "x64", mingw},
}

func (t target) String() string { return t.os + "/" + t.arch }

func (t target) program() string {
	if t.os == "windows" {
		return "resident.exe"
	}
	return "resident"
}

// environment decides all that shapes the program. No value is empty, since Go
// would then take the one that `go env -w` stored.
func (t target) environment() []string {
	return []string{
		"GOOS=" + t.os, "GOARCH=" + t.arch, "GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-mod=readonly", "GOWORK=off",
		"CGO_ENABLED=1", "CC=zig cc -target " + t.zig, "CXX=zig c++ -target " + t.zig,
		"CGO_CPPFLAGS=-O2", "CGO_CFLAGS=-g0", "CGO_CXXFLAGS=-g0", "CGO_LDFLAGS=-O2",
	}
}

// A toolchain is the folders of the module, of Go and of zig's libraries.
type toolchain struct{ source, goRoot, zigLib string }

// zig prints its settings as JSON before 0.15, and in its own notation since.
var zigLibSetting = regexp.MustCompile(`lib_dir"? ?[:=] (".*")`)

func findToolchain(ctx context.Context) (toolchain, error) {
	var tools toolchain
	settings, err := tools.run(ctx, nil, "zig", "env")
	if err != nil {
		return tools, fmt.Errorf("zig compiles the grammars, so put zig 0.15 on PATH: %w", err)
	}
	match := zigLibSetting.FindStringSubmatch(settings)
	if match == nil {
		return tools, errors.New("`zig env` names no lib_dir")
	}
	if tools.zigLib, err = strconv.Unquote(match[1]); err != nil {
		return tools, fmt.Errorf("read lib_dir from `zig env`: %w", err)
	}
	if tools.goRoot, err = tools.run(ctx, nil, "go", "env", "GOROOT"); err != nil {
		return tools, err
	}
	tools.source, err = tools.run(ctx, targets[0].environment(), "go", "list", "-m", "-f", "{{.Dir}}", "resident")
	return tools, err
}

// run returns what a command prints in the module's folder.
func (tools toolchain) run(ctx context.Context, env []string, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = tools.source, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", name, args[0], err, stderr.Bytes())
	}
	return strings.TrimSpace(string(out)), nil
}

// build returns the program for a target.
func (tools toolchain) build(ctx context.Context, t target, version string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "resident-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // the system clears its temporary folder
	// The build id would depend on the name of that folder.
	link := "-s -w -buildid= -X resident/internal/base/version.Version=" + version
	switch t.os {
	case "linux":
		link += " -linkmode external -extldflags '-static -s'"
	case "darwin":
		if err := writeAppleStubs(tools.goRoot, dir); err != nil {
			return nil, err
		}
		link += fmt.Sprintf(` -extldflags "'-L%s' '-F%[1]s'"`, dir)
	}
	program := filepath.Join(dir, t.program())
	args := []string{"build", "-trimpath", "-buildvcs=false", "-ldflags", link, "-o", program, "./cmd/resident"}
	if _, err := tools.run(ctx, t.environment(), "go", args...); err != nil {
		return nil, err
	}
	return os.ReadFile(program)
}
