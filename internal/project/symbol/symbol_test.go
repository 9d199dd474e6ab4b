package symbol

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"resident/internal/snapshot"
	"resident/internal/snapshot/snapshottest"
)

// A tree is files by path.
type tree map[string]string

func (files tree) read(t testing.TB) []*snapshot.File {
	t.Helper()
	cache := snapshot.NewCache(snapshot.Config{MemoryBytes: 1 << 30})
	l, err := cache.Read(t.Context(), snapshot.Tree{Source: snapshottest.Source(files)}, snapshot.Options{Folder: ".", ReadSkipped: true})
	if err != nil {
		t.Fatal(err)
	}
	return slices.Concat(l.Resident, l.Skipped)
}

// A mark such as "«1use 2other»" ends a line of a sample, and gives its relation to each query.
var mark = regexp.MustCompile(` *«(.*)»$`)

// sample reads an archive whose comment has a query on each line. It returns
// the files without their marks, and for each query the relation of "path:line".
func sample(t testing.TB, name string) (files tree, queries []string, want []map[string]string) {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	files, queries = tree{}, strings.Fields(string(archive.Comment))
	for range queries {
		want = append(want, map[string]string{})
	}
	for _, f := range archive.Files {
		for n, line := range strings.Split(string(f.Data), "\n") {
			if m := mark.FindStringSubmatch(line); m != nil {
				for entry := range strings.FieldsSeq(m[1]) {
					want[entry[0]-'1'][fmt.Sprintf("%s:%d", f.Name, n+1)] = entry[1:]
				}
			}
			files[f.Name] += mark.ReplaceAllString(line, "") + "\n"
		}
	}
	return files, queries, want
}

func samples(t testing.TB) []string {
	t.Helper()
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || names == nil {
		t.Fatalf("no samples: %v", err)
	}
	return names
}

func linesOf(t testing.TB, r *Resolver, query string) *Result {
	t.Helper()
	found, err := r.Find(t.Context(), query)
	if err != nil || len(found) != 1 {
		t.Fatalf("%s finds %v, %v", query, found, err)
	}
	result, err := r.Lines(t.Context(), found[0])
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEveryLineHasItsMarkedRelation(t *testing.T) {
	for _, name := range samples(t) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			files, queries, want := sample(t, name)
			read := files.read(t)
			for i, query := range queries {
				for _, l := range linesOf(t, NewResolver(read), query).Lines {
					at := fmt.Sprintf("%s:%d", l.File.Path, l.Number)
					if l.Relation.String() != want[i][at] {
						t.Errorf("%s: %s is %v, want %q: %s", query, at, l.Relation, want[i][at], strings.TrimSpace(l.File.Lines.Line(l.Number)))
					}
					delete(want[i], at)
				}
				if len(want[i]) > 0 {
					t.Errorf("%s lacks %v", query, want[i])
				}
			}
		})
	}
}
