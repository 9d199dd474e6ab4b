package symbol

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestQueriesFindTheirCandidates(t *testing.T) {
	r := NewResolver(tree{
		"go.mod":      "module m\n",
		"a/head.go":   "package a\ntype Head struct{}\nfunc (*Head) Close() {}\ntype DB struct{ Head *Head }\nfunc Open() { Close := 1 }\n",
		"a/unix.go":   "package a\nfunc Open() {}\n",
		"b/head.go":   "package b\ntype Head struct{}\nfunc (Head) Close() {}\n",
		"p.py":        "class Base:\n    def stop(self): ...\nclass Sub(Base):\n    class Inner:\n        def go(self): ...\n",
		"api.ts":      "export const api = { load() {} }\nclass K { #hide() {} }\n",
		"O.java":      "class O { void put(int a) {}\n void put(long a) {} }\n",
		"lib/site.rb": "class Site\n  def read; end\nend\n",
	}.read(t))
	for query, want := range map[string]string{
		"Close":             "a/head.go#Head.Close b/head.go#Head.Close",
		"a.(*Head).Close()": "a/head.go#Head.Close",
		"b/head.go#Close":   "b/head.go#Head.Close",
		"Head":              "a/head.go#Head a/head.go#DB.Head b/head.go#Head",
		"a/head.go#Head":    "a/head.go#Head",
		"Open":              "a/head.go#Open",
		"Sub.stop":          "p.py#Base.stop",
		"Inner.go":          "p.py#Sub.Inner.go",
		"api.load":          "api.ts#api.load",
		"K.#hide":           "api.ts#K.#hide",
		"O::put":            "O.java#O.put",
		"Site#read":         "lib/site.rb#Site.read",
		"DB.Open":           "",
	} {
		found, err := r.Find(t.Context(), query)
		var got []string
		for _, s := range found {
			got = append(got, s.Query())
			if again, _ := r.Find(t.Context(), s.Query()); !slices.Equal(again, []Symbol{s}) {
				t.Errorf("%s finds %v", s.Query(), again)
			}
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s finds %v, %v", query, got, err)
		}
	}
}

func TestWhatIsLeftOfARemovedSymbolIsPossible(t *testing.T) {
	r := NewResolver(tree{"a.go": "package a\ntype A struct{}\ntype B struct{}\nfunc (B) Gone() {}\nfunc f(a A, b B) {\n\ta.Gone()\n\tb.Gone()\n}\n"}.read(t))
	result, err := r.Lines(t.Context(), Symbol{Name: "Gone", Parent: "A", Path: "a.go"})
	var got []Relation
	for _, l := range result.Lines {
		got = append(got, l.Relation)
	}
	if err != nil || !slices.Equal(got, []Relation{Other, Possible, Other}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestOnlyTheFilesThatMatterAreParsed(t *testing.T) {
	r := NewResolver(tree{
		"a.go": "package a\nfunc f() { build().Close() }\n",
		"b.go": "package a\nfunc build() *T { return nil }\n",
		"c.go": "package a\ntype T struct{}\nfunc (*T) Close() {}\n",
		"d.go": "package a\nfunc unrelated() string { return \"\" }\n",
	}.read(t))
	if l := linesOf(t, r, "T.Close").Lines[0]; l.Relation != Use || r.byPath["d.go"].parsed.Load() {
		t.Errorf("a.go is %v, and d.go is parsed: %v", l.Relation, r.byPath["d.go"].parsed.Load())
	}
}

func TestACancelledCallFailsAndSpoilsNothing(t *testing.T) {
	files := tree{"a.py": "def f(): ...\nf()\n"}.read(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := NewResolver(files).Find(ctx, "f"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if l := linesOf(t, NewResolver(files), "f").Lines; l[1].Relation != Use {
		t.Errorf("got %v", l)
	}
}

func TestCyclesEnd(t *testing.T) {
	for name, text := range map[string]string{
		"a.go":   "package a\ntype A struct{ *B }\ntype B struct{ *A }\ntype C C\ntype D = D\ntype T int\nfunc (T) m() {}\nfunc f(a A, c C, d D) { a.m(); c[0].m(); d.m() }\n",
		"a.py":   "from a import *\nclass A(A): pass\nclass T:\n  def m(s): ...\ndef f(): return f()\nx = y\ny = x\nA().m(); f().m(); x.m()\n",
		"a.ts":   "export * from './a'\nimport {q} from './a'\ntype A<X> = A<A<X>>\ninterface I extends I { (): I }\nclass T { m() {} }\nlet a: A<T>, i: I; a.m(); q.m(); i()().m()\n",
		"a.js":   "module.exports = require('./a')\nclass T { m() {} }\nconst a = require('./a'); a().m(); new a().m(); a.b.m()\n",
		"A.java": "class A extends A.B { class B extends A {} }\nclass T { void m() {} <X extends X> void f(A a, X x) { a.m(); x.m(); } }\n",
		"lib.rs": "use self::*;\nuse a::a;\ntype A = A;\nstruct T;\nimpl T { fn m(&self) {} }\nimpl Self { fn g() { Self::m() } }\nfn f(x: A, y: a) { x.m(); y.m() }\n",
	} {
		lines := linesOf(t, NewResolver(tree{name: text}.read(t)), "T.m").Lines
		if last := lines[len(lines)-1]; last.Relation == Use || last.Relation == Text {
			t.Errorf("%s: its last line is %v", name, last.Relation)
		}
	}
}

// A tree in mid-edit is the usual case: every line must still be accounted for, the same way cold and warm.
func TestBrokenCodeIsAnsweredInFull(t *testing.T) {
	const rounds = 10
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range samples(t) {
		whole, queries, _ := sample(t, name)
		for range rounds {
			files := tree{}
			for _, path := range slices.Sorted(maps.Keys(whole)) {
				text := whole[path]
				for range 3 {
					at := random.IntN(len(text) + 1)
					text = text[:at] + text[min(len(text), at+random.IntN(8)):]
				}
				files[path] = text
			}
			read := files.read(t)
			for _, query := range queries {
				answer := func() *Result {
					r := NewResolver(read)
					found, err := r.Find(t.Context(), query)
					result, linesErr := r.Lines(t.Context(), append(found, Undefined(query))[0])
					if err := errors.Join(err, linesErr); err != nil {
						t.Fatalf("%s in %q: %v", query, files, err)
					}
					return result
				}
				cold := answer()
				for _, h := range NewResolver(read).holding(Undefined(query).Name) {
					for _, n := range h.lines {
						if !slices.ContainsFunc(cold.Lines, func(l Line) bool { return l.File == h.File && l.Number == n }) {
							t.Errorf("%s lacks %s:%d in %q", query, h.Path, n, files)
						}
					}
				}
				if !reflect.DeepEqual(cold, answer()) {
					t.Errorf("%s differs when warm in %q", query, files)
				}
			}
		}
	}
}

func TestEitherNormalFormFindsASymbolAndItsUses(t *testing.T) {
	const composed, decomposed = "pr\u00fcf\u00e9n", "pru\u0308fe\u0301n"
	for defined, typed := range map[string]string{composed: decomposed, decomposed: composed} {
		r := NewResolver(tree{"a.py": "def " + defined + "(): pass\nx = " + typed}.read(t))
		found, _ := r.Find(t.Context(), typed)
		if len(found) != 1 {
			t.Fatalf("%+q finds %v", typed, found)
		}
		if result, _ := r.Lines(t.Context(), found[0]); len(result.Lines) != 2 || result.Lines[1].Relation != Possible {
			t.Errorf("%+q has the lines %+v", defined, result.Lines)
		}
	}
}
