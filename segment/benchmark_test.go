package segment_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"

	"resident/internal/parse/worker"
	"resident/segment"
)

// BenchmarkSplit reports the time of Split, child and pipe included, as a
// multiple of a bare parse in this process with a parser that is reused. This
// module's own source stands for real code. The samples, repeated, are the worst
// case: nothing but declarations.
func BenchmarkSplit(b *testing.B) {
	b.Run("source", func(b *testing.B) {
		paths, err := filepath.Glob("../internal/*/*.go")
		if err != nil {
			b.Fatal(err)
		}
		var texts []string
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				b.Fatal(err)
			}
			texts = append(texts, string(data))
		}
		compareWithBareParse(b, golang.GetLanguage(), "a.go", texts...)
	})
	const typicalFile = 16 << 10
	grammars := map[string]*sitter.Language{"a.go": golang.GetLanguage(), "a.py": python.GetLanguage(), "a.js": javascript.GetLanguage()}
	for _, s := range samples(b) {
		if language := grammars[s.path]; language != nil {
			b.Run(s.path, func(b *testing.B) {
				compareWithBareParse(b, language, s.path, strings.Repeat(s.text, typicalFile/len(s.text)))
			})
		}
	}
}

func compareWithBareParse(b *testing.B, language *sitter.Language, path string, texts ...string) {
	bare := sitter.NewParser()
	defer bare.Close()
	bare.SetLanguage(language)
	var parsing, splitting time.Duration
	size := 0
	for b.Loop() {
		for _, text := range texts {
			start := time.Now()
			tree, err := bare.ParseCtx(context.Background(), nil, []byte(text))
			if err != nil {
				b.Fatal(err)
			}
			tree.Close()
			parsed := time.Now()
			if _, err := segment.Split(b.Context(), path, text); err != nil {
				b.Fatal(err)
			}
			parsing, splitting, size = parsing+parsed.Sub(start), splitting+time.Since(parsed), size+len(text)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(size)/1e6/splitting.Seconds(), "MB/s")
	b.ReportMetric(float64(splitting)/float64(parsing), "x-bare-parse")
}

// BenchmarkFirstSplit includes starting and stopping a child.
func BenchmarkFirstSplit(b *testing.B) {
	for b.Loop() {
		if _, err := segment.Split(b.Context(), "a.go", "package p\n"); err != nil {
			b.Fatal(err)
		}
		worker.StopIdle()
	}
}
