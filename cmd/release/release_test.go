package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// member returns a tarball's file and its mode.
func member(t *testing.T, path, name string) ([]byte, int64) {
	t.Helper()
	archive := tar.NewReader(must(gzip.NewReader(strings.NewReader(string(must(os.ReadFile(path)))))))
	for {
		header, err := archive.Next()
		if err != nil {
			t.Fatalf("%s has no %s: %v", path, name, err)
		}
		if header.Name == name {
			return must(io.ReadAll(archive)), header.Mode
		}
	}
}

// .ci/run builds and installs a real release. This packs a stand-in, for the platforms that it does not.
func TestAnOwnersRelease(t *testing.T) {
	out := t.TempDir()
	r := must(parse([]string{"--out", out, "--version", "v1.2.3", "--owner", "Acme", "--target", "windows/amd64,darwin/arm64"}))
	r.source = "../.."
	for _, target := range r.targets {
		if err := r.packTarget(target, []byte("program"), []byte("notices")); err != nil {
			t.Fatal(err)
		}
	}
	if err := r.finish(); err != nil {
		t.Fatal(err)
	}

	var launcher, windows npmPackage
	for file, p := range map[string]*npmPackage{"acme-resident-1.2.3.tgz": &launcher, "acme-resident-win32-x64-1.2.3.tgz": &windows} {
		data, _ := member(t, filepath.Join(out, file), "package/package.json")
		if err := json.Unmarshal(data, p); err != nil || p.Private {
			t.Errorf("%s: %v: %s", file, err, data)
		}
	}
	want := map[string]string{"@acme/resident-win32-x64": "1.2.3", "@acme/resident-darwin-arm64": "1.2.3"}
	if !maps.Equal(launcher.OptionalDependencies, want) || fmt.Sprint(windows.OS, windows.CPU) != "[win32] [x64]" {
		t.Errorf("got %+v and %+v", launcher, windows)
	}
	if manifest := string(must(os.ReadFile(filepath.Join(out, "server.json")))); launcher.MCPName != "io.github.Acme/resident" ||
		!strings.Contains(manifest, `"name": "io.github.Acme/resident"`) || !strings.Contains(manifest, `"identifier": "@acme/resident"`) {
		t.Errorf("%s is not in %s", launcher.MCPName, manifest)
	}
	if _, mode := member(t, filepath.Join(out, "resident-1.2.3-darwin-arm64.tar.gz"), "resident-1.2.3-darwin-arm64/resident"); mode != 0o755 {
		t.Errorf("the program's mode is %o", mode)
	}
	zipped := must(zip.OpenReader(filepath.Join(out, "resident-1.2.3-windows-amd64.zip")))
	defer zipped.Close() //nolint:errcheck // only read
	if data := must(io.ReadAll(must(zipped.Open("resident-1.2.3-windows-amd64/resident.exe")))); string(data) != "program" {
		t.Errorf("the zip file holds %q", data)
	}
	var sums string
	for _, entry := range must(os.ReadDir(out)) {
		if entry.Name() != "SHA256SUMS" {
			sums += fmt.Sprintf("%x  %s\n", sha256.Sum256(must(os.ReadFile(filepath.Join(out, entry.Name())))), entry.Name())
		}
	}
	if got := string(must(os.ReadFile(filepath.Join(out, "SHA256SUMS")))); got != sums {
		t.Errorf("got\n%swant\n%s", got, sums)
	}
}

func TestBadArguments(t *testing.T) {
	for args, want := range map[string]string{
		"":                           "--out DIR",
		"--out d --target plan9/386": "choose from linux/amd64",
		"--out d --version 1.2":      "not a version",
		"--out d --owner ../x":       "not the name of an account",
	} {
		if _, err := parse(strings.Fields(args)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", args, err)
		}
	}
}

func TestAGrammarNeedsItsLicence(t *testing.T) {
	var works []string
	add := func(work, _ string) { works = append(works, work) }
	if err := addBundled("github.com/smacker/go-tree-sitter/ruby|m|d\n", add); err != nil || len(works) < 10 {
		t.Errorf("%v, %q", err, works)
	}
	if err := addBundled("github.com/smacker/go-tree-sitter/elm|m|d\n", add); err == nil {
		t.Error("a grammar with no licence passed")
	}
}
