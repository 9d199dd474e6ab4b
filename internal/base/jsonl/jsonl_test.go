package jsonl

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func scanAll(t *testing.T, path string) (lines []string) {
	t.Helper()
	err := Scan(path, func(n int, line []byte) error {
		lines = append(lines, fmt.Sprintf("%d %s", n, line))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestAppendAfterAnEditorAndACrash(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(path, []byte("\uFEFF[1]\r\n\r\n[2,"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Append(path, []int{3}, []int{4}); err != nil {
		t.Fatal(err)
	}
	if got, want := scanAll(t, path), []string{"1 [1]", "3 [2,", "4 [3]", "5 [4]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestConcurrentAppendsStayWholeAndTogether(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "log")
	var wg sync.WaitGroup
	for _, letter := range "abcdefgh" {
		wg.Go(func() {
			long := strings.Repeat(string(letter), 100_000)
			if err := Append(path, long, long); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	lines := scanAll(t, path)
	if len(lines) != 16 {
		t.Fatalf("got %d lines, want 16", len(lines))
	}
	for pair := range slices.Chunk(lines, 2) {
		_, first, _ := strings.Cut(pair[0], " ")
		if strings.Count(first, first[1:2]) != 100_000 || !strings.HasSuffix(pair[1], first) {
			t.Errorf("line %.8s… is mixed with another writer's", pair[0])
		}
	}
}

func TestAVeryLongLineCostsOnlyItself(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(path, []byte("[1]\n[\""+strings.Repeat("x", maxLine+5000)+"\n[3]"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := scanAll(t, path); len(got) != 3 || got[0] != "1 [1]" || len(got[1]) != len("2 ")+maxLine || got[2] != "3 [3]" {
		t.Errorf("got %.20q", got)
	}
}
