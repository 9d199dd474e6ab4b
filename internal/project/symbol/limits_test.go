package symbol

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func repeated(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("$N", fmt.Sprint(i+1), "$P", fmt.Sprint(i)).Replace(format))
	}
	return text.String()
}

const firing = "class C0:\n    def fire(self): ...\n"

// It counts the resolver's own steps, which unlike time are the same on every run.
func TestWorkGrowsWithTheInput(t *testing.T) {
	for name, text := range map[string]string{
		"overrides":   "class C$N(C$P):\n    def fire(self): super().fire()\n",
		"inheritance": "class C$N(C$P):\n    def go(self): self.fire()\n",
		"assignments": "k = C0()\nk.fire()\n",
		"loops":       "for k in [C0()]:\n    k.fire()\n",
	} {
		steps := func(n int) int {
			r := NewResolver(tree{"a.py": firing + repeated(n, text)}.read(t))
			lines := linesOf(t, r, "C0.fire").Lines
			if len(lines) != n+1 || lines[n].Relation < Use {
				t.Errorf("%s: %d lines, of which the last is %v", name, len(lines), lines[len(lines)-1].Relation)
			}
			return r.steps + len(r.descends)
		}
		if few, many := steps(200), steps(1600); many > 9*few {
			t.Errorf("%s: %d steps become %d", name, few, many)
		}
	}
}

func TestWildcardsDoNotMultiply(t *testing.T) {
	files := tree{"m0.py": "def fire(): ...\n"}
	for n := 1; n <= 12; n++ {
		files[fmt.Sprintf("m%d.py", n)] = repeated(n, "from m$P import *\n") + "fire()\n"
	}
	r := NewResolver(files.read(t))
	linesOf(t, r, "fire")
	for e, found := range r.resolved {
		if len(found) != 1 || found[0].decl == nil {
			t.Fatalf("%s in %s has %d referents", e.Name, e.Scope.File.Path, len(found))
		}
	}
}

// A fuse is a context that is cancelled once it has been asked so many times.
type fuse struct {
	context.Context
	left *int
}

func (f fuse) Err() error {
	if *f.left--; *f.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestResolvingStopsSoonAfterACancellation(t *testing.T) {
	files := tree{"a.py": firing + repeated(2000, "C0().fire()\n")}.read(t)
	whole := NewResolver(files)
	linesOf(t, whole, "C0.fire")
	r := NewResolver(files)
	_, err := r.Lines(fuse{t.Context(), new(2)}, Symbol{Name: "fire", Parent: "C0", Path: "a.py", Line: 2})
	if !errors.Is(err, context.Canceled) || len(r.resolved) > len(whole.resolved)/10 {
		t.Errorf("got %v after %d of %d lookups", err, len(r.resolved), len(whole.resolved))
	}
}

func TestShortMemoryChangesNoAnswer(t *testing.T) {
	for _, name := range samples(t) {
		files, queries, _ := sample(t, name)
		want, short := NewResolver(files.read(t)), NewResolver(files.read(t))
		short.limit = 1
		if a, b := described(linesOf(t, want, queries[0])), described(linesOf(t, short, queries[0])); a != b {
			t.Errorf("%s in %s is\n%s\nbut with little memory\n%s", queries[0], name, a, b)
		}
	}
}

func described(r *Result) (text string) {
	for _, l := range r.Lines {
		text += fmt.Sprintln(l.File.Path, l.Number, l.Relation)
	}
	return text
}

func TestSyntaxKeepsToItsShareOfTheMemoryLimit(t *testing.T) {
	files := tree{"a.py": firing, "b.py": "from a import C0\nC0().fire()\n"}.read(t)
	for limit, isKept := range map[int64]bool{1 << 30: true, 64: false} {
		for _, f := range files {
			f.MemoryLimit = limit
			f.Symbols.Store(nil)
		}
		r := NewResolver(files)
		linesOf(t, r, "C0.fire")
		if r.relieve(); r.byPath["a.py"].tree() == nil || (r.byPath["b.py"].tree() != nil) != isKept {
			t.Errorf("under %d bytes, the wrong files are kept", limit)
		}
	}
}
