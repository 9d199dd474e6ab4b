package tokens

import (
	"go/build"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// goSource returns the files of Go's net package and those just below it: some
// megabytes, so that the caches cannot simply hold every piece.
func goSource(b *testing.B) (files []string, size int64) {
	for _, pattern := range []string{"*.go", "*/*.go"} {
		names, _ := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", "net", pattern))
		for _, name := range names {
			data, err := os.ReadFile(name)
			if err != nil {
				b.Fatal(err)
			}
			files, size = append(files, string(data)), size+int64(len(data))
		}
	}
	if size == 0 {
		b.Skip("Go's source is not installed")
	}
	return files, size
}

func BenchmarkCount(b *testing.B) {
	files, size := goSource(b)
	encoding := reference()
	start := time.Now()
	for _, text := range files {
		encoding.EncodeOrdinary(text)
	}
	theirs := time.Since(start)

	Load()
	b.SetBytes(size)
	for b.Loop() {
		for _, text := range files {
			Count(text)
		}
	}
	b.ReportMetric(float64(theirs)*float64(b.N)/float64(b.Elapsed()), "x-tiktoken-go")
}

func BenchmarkByLineParallel(b *testing.B) {
	files, size := goSource(b)
	Load()
	b.SetBytes(size)
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			for _, text := range files {
				ByLine(text)
			}
		}
	})
}

func BenchmarkOneLetter(b *testing.B) {
	text := strings.Repeat("a", 1<<20)
	Load()
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Count(text)
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := readVocabulary(); err != nil {
			b.Fatal(err)
		}
	}
}
