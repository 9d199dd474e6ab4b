package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// binary is the program as a user builds it.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "resident-test")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a temporary folder
	if binary = filepath.Join(dir, "resident"); runtime.GOOS == "windows" {
		binary += ".exe"
	}
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("build the binary: %v\n%s", err, out))
	}
	// A process that inherits the environment must not write to the user's cache.
	if err := os.Setenv("RESIDENT_NO_CACHE", "true"); err != nil {
		panic(err)
	}
	m.Run()
}
