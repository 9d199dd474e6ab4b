package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// appleLibraries are those that Go's standard library links to and that zig
// does not describe, each with the file of Go's source that imports from it.
var appleLibraries = []struct{ stub, importer string }{
	{"libresolv.tbd", "internal/syscall/unix/net_darwin.go"},
	{"CoreFoundation.framework/CoreFoundation.tbd", "crypto/x509/internal/macos/corefoundation.go"},
	{"Security.framework/Security.tbd", "crypto/x509/internal/macos/security.go"},
}

var dynamicImport = regexp.MustCompile(`//go:cgo_import_dynamic \w+ (\w+) "(.+)"`)

const stubFormat = `--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos, x86_64-macos ]
install-name: '%s'
exports:
  - targets: [ arm64-macos, x86_64-macos ]
    symbols: [ %s ]
...
`

// writeAppleStubs tells the linker, in text, which names each library has. That
// is all it needs of Apple's SDK, whose licence allows use only on a Mac.
func writeAppleStubs(goRoot, dir string) error {
	for _, library := range appleLibraries {
		source, err := os.ReadFile(filepath.Join(goRoot, "src", library.importer))
		if err != nil {
			return err
		}
		var installed string
		var symbols []string
		for _, match := range dynamicImport.FindAllStringSubmatch(string(source), -1) {
			if !strings.Contains(match[2], "libSystem") {
				installed, symbols = match[2], append(symbols, "_"+match[1])
			}
		}
		path := filepath.Join(dir, library.stub)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		stub := fmt.Appendf(nil, stubFormat, installed, strings.Join(symbols, ", "))
		if err := os.WriteFile(path, stub, 0o666); err != nil {
			return err
		}
	}
	return nil
}
