package leftover

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"resident/internal/project/symbol"
	"resident/internal/snapshot"
	"resident/internal/snapshot/change"
	"resident/internal/snapshot/snapshottest"
	"resident/internal/source/view"
)

type tree map[string]string

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func find(t testing.TB, was, now tree) *Report {
	cache := snapshot.NewCache(snapshot.Config{MemoryBytes: 1 << 30})
	s := must(must(cache.Read(t.Context(), snapshot.Tree{Source: snapshottest.Source(now)}, snapshot.Options{Folder: "."})).Analyse(t.Context(), nil))
	both := maps.Clone(was)
	maps.Copy(both, now)
	var edits []change.Edit
	for _, path := range slices.Sorted(maps.Keys(both)) {
		edit := change.Edit{Path: path, Status: change.Modified, Was: snapshot.Detached(path, view.View{Text: was[path], Readable: true})}
		if was[path] == "" {
			edit.Status, edit.Was = change.Added, nil
		} else if now[path] == "" {
			edit.Status = change.Deleted
		}
		if was[path] != now[path] {
			edits = append(edits, edit)
		}
	}
	return must(Find(t.Context(), s, must(change.Of(t.Context(), s, edits, false)), symbol.NewResolver(s.Files())))
}

var mark = regexp.MustCompile(` *«(.*)»`)

// In a sample, a line that starts with "-" is only in the old tree, and one with "+" only in the new.
// A mark such as «sure» says how its line is reported. No other line may be.
func TestSamples(t *testing.T) {
	for _, name := range must(filepath.Glob("testdata/*.txtar")) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			was, now, want, got := tree{}, tree{}, map[string]string{}, map[string]string{}
			for _, f := range must(txtar.ParseFile(name)).Files {
				for line := range strings.Lines(string(f.Data)) {
					plain := strings.TrimLeft(mark.ReplaceAllString(line, ""), "+-")
					if line[0] != '+' {
						was[f.Name] += plain
					}
					if line[0] != '-' {
						now[f.Name] += plain
					}
					if m := mark.FindStringSubmatch(line); m != nil {
						want[fmt.Sprint(f.Name, ":", strings.Count(now[f.Name], "\n"))] = m[1]
					}
				}
			}
			r := find(t, was, now)
			note := func(kind string, all []Line) {
				for _, l := range all {
					if at := fmt.Sprint(l.File.Path, ":", l.Number); got[at] == "" || got[at] == "possible" {
						got[at] = kind
					}
				}
			}
			for _, f := range r.Findings {
				note(map[bool]string{true: "undefined", false: "sure"}[f.Cause == Undefined], f.Sure)
				note("possible", f.Possible)
			}
			for _, s := range r.Unused {
				got[fmt.Sprint(s.File.Path, ":", s.Number)] = "unused"
			}
			for _, at := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(got)), maps.Keys(want))))) {
				if got[at] != want[at] {
					t.Errorf("%s is %q, want %q", at, got[at], want[at])
				}
			}
		})
	}
}

func TestWhatIsPastTheLimitsIsCounted(t *testing.T) {
	var was, now strings.Builder
	for i := range mostLines + 7 {
		fmt.Fprintf(&was, "def step_%d(a):\n    return a\n", i)
		fmt.Fprintf(&now, "def step_%d(a, b):\n    return a\n", i)
	}
	r := find(t, tree{"a.py": was.String()}, tree{"a.py": now.String()})
	if r.UncheckedNames != mostLines+7-mostNames || r.UncheckedLines != 7 {
		t.Errorf("got %+v", r)
	}
}

func FuzzLists(f *testing.F) {
	f.Add("def f(a, *b, c: list[int] = 'x,)', **d) -> int:\n", ".py")
	f.Add("const f = async <T>({a, b}: P<T, U>, c?: () => void /* ) */) => {", ".ts")
	f.Fuzz(func(t *testing.T, text, extension string) {
		file := snapshot.Detached("a"+extension, view.View{Text: text + "\n", Readable: true})
		s, ok := readSignature(file, 1, "f")
		if c, _ := readCall(file, 1, "f"); ok && (s.end < 1 || s.end > file.Lines.Count() || s.reorders(s, 1) || c.end > file.Lines.Count()) {
			t.Errorf("got %+v and %+v", s, c)
		}
	})
}
