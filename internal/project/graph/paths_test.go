package graph

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"resident/internal/project/symbol"
	"resident/internal/snapshot"
	"resident/internal/snapshot/snapshottest"
)

var update = flag.Bool("update", false, "rewrite the expected part of each sample")

// A tree is files by path.
type tree map[string]string

func (files tree) graph(t testing.TB) *Graph {
	t.Helper()
	cache := snapshot.NewCache(snapshot.Config{MemoryBytes: 1 << 30})
	l, err := cache.Read(t.Context(), snapshot.Tree{Source: snapshottest.Source(files)}, snapshot.Options{Folder: ".", ReadSkipped: true})
	if err != nil {
		t.Fatal(err)
	}
	all := slices.Concat(l.Resident, l.Skipped)
	return New(all, symbol.NewResolver(all), nil)
}

func find(t *testing.T, g *Graph, query string) Node {
	t.Helper()
	nodes, err := g.Find(t.Context(), query)
	if len(nodes) != 1 {
		t.Fatalf("%s is %d nodes: %v", query, len(nodes), err)
	}
	return nodes[0]
}

// describe lists a tree's routes, and answers each line of queries.
func describe(t *testing.T, files tree, queries string) string {
	g, text := files.graph(t), ""
	g.ctx = t.Context()
	for _, r := range g.allRoutes() {
		text += strings.TrimSpace(fmt.Sprintf("%s %s:%d %s", r, r.file.Path, r.Line, r.name)) + "\n"
	}
	for line := range strings.Lines(queries) {
		direction, query, _ := strings.Cut(strings.TrimSpace(line), " ")
		walk := map[string]func(context.Context, Node) ([]Step, error){"callers": g.Callers, "callees": g.Callees}[direction]
		steps, err := walk(t.Context(), find(t, g, query))
		if err != nil {
			t.Fatal(err)
		}
		text += "\n" + line
		for _, s := range slices.DeleteFunc(steps, func(s Step) bool { return s.Minor }) {
			text += fmt.Sprintf("%s%s:%d %s %s %s\n", strings.Repeat("  ", s.Depth), s.From.File.Path, s.Line,
				strings.TrimSpace(s.From.Entry()+" "+s.From.Name()), map[bool]string{true: "->", false: "?>"}[s.Sure], s.To.Name())
		}
	}
	return text
}

// Each sample is written as its framework's guide does, with decoys. Its last file is what is expected.
func TestFrameworks(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			files, saved, want := tree{}, tree{}, ""
			if last := archive.Files[len(archive.Files)-1]; last.Name == "expected" {
				want, archive.Files = string(last.Data), archive.Files[:len(archive.Files)-1]
			}
			for _, f := range archive.Files {
				files[f.Name], saved[f.Name] = string(f.Data), "\uFEFF"+strings.ReplaceAll(string(f.Data), "\n", "\r\n")
			}
			got := describe(t, files, string(archive.Comment))
			if *update {
				archive.Files, want = append(archive.Files, txtar.File{Name: "expected", Data: []byte(got)}), got
				if err := os.WriteFile(name, txtar.Format(archive), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
			if got := describe(t, saved, string(archive.Comment)); got != want {
				t.Errorf("with CRLF and a byte order mark:\n%s", got)
			}
		})
	}
}
