package view

import (
	"go/build"
	"os"
	"path/filepath"
	"testing"
)

// BenchmarkOf reads net/http, which speaks of keys, tokens and passwords more than most source.
func BenchmarkOf(b *testing.B) {
	paths, err := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", "net", "http", "*.go"))
	if err != nil || len(paths) == 0 {
		b.Skip("Go's source is not installed")
	}
	var files []Input
	size := 0
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		files, size = append(files, Input{Path: filepath.Base(path), Data: data}), size+len(data)
	}
	for _, name := range []string{"masked", "unmasked"} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(size))
			for b.Loop() {
				for _, in := range files {
					in.Unmasked = name == "unmasked"
					Of(in)
				}
			}
		})
	}
}
