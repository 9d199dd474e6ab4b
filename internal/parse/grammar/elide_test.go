package grammar_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"resident/internal/parse/filetype"
	"resident/internal/parse/grammar"
)

func TestElideBodies(t *testing.T) {
	for _, c := range []struct {
		name       string
		layout     *grammar.Layout
		text, want string // want is empty if the text must stay as it is
	}{
		{"plain body", grammar.GoLayout, "func f(\n\ta int,\n) {\n\tg()\nloop:\n\th()\n}\n", "func f(\n\ta int,\n) {\n\n\n\n}\n"},
		{"nested definition", grammar.GoLayout, "func f() {\n\ttype t int\n}\n", ""},
		{"string that leaves the margin", grammar.GoLayout, "func f() {\n\ts := `\n}\n`\n}\n", ""},
		{"misindented closer", grammar.GoLayout, "func f() {\n\tg()\n\t}\n\tvar v = T{\n\t\t{\n}}\n", ""},
		{"offside body", grammar.PythonLayout, "def f():\n    g()\n# note\n    h()\n\nx = 1\n", "def f():\n    (\n\n)\n\nx = 1\n"},
		{"function in a string", grammar.PythonLayout, "s = '''\ndef f():\n    g()'''\n", ""},
		{"opener on its own line", grammar.CLayout, "struct a *f(struct b *p)\n{\n  struct c v;\n}\n", "struct a *f(struct b *p)\n{\n\n}\n"},
		{"structure after a macro", grammar.CLayout, "ALIGN(8)\nstruct a {\n  int x;\n};\n", ""},
		{"record", grammar.JavaLayout, "record R(int a) {\n  static int b;\n}\n", ""},
		{"anonymous class", grammar.JavaLayout, "void f() {\n  g(new A() {\n    void h() {}\n  });\n}\n", ""},
		{"suite", grammar.ECMAScriptLayout, "describe('a', () => {\n  it('b', () => {\n    c()\n  })\n})\n", "describe('a', () => {\n  it('b', () => {\n\n  })\n})\n"},
		{"object literal", grammar.ECMAScriptLayout, "const a = f() || {\n  b: 1\n}\n", ""},
	} {
		if c.want == "" {
			c.want = c.text
		}
		if got := c.layout.ElideBodies(c.text); string(got) != c.want {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}

func TestElisionKeepsTheOutline(t *testing.T) {
	paths, err := filepath.Glob("../../../segment/testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	const limit = 16 << 20
	for _, path := range paths {
		l := filetype.ByPath(strings.TrimSuffix(path, ".txt")).Grammar
		if l == nil || l.Layout == nil || strings.Contains(path, "broken") || strings.Contains(path, "flow") {
			continue
		}
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var text []byte
		for line := range strings.Lines(strings.ReplaceAll(string(data), "\r", "")) {
			if !strings.HasPrefix(line, "-----") {
				text = append(text, line...)
			}
		}
		if l.Preprocessed {
			grammar.PrepareC(text, 0)
		}
		// Outline leaves any other text prepared.
		got, want := l.Outline(text, limit), l.WholeOutline(text, limit)
		deep := func(c grammar.Cut) bool { return c.Depth > 0 }
		got.Cuts, want.Cuts = slices.DeleteFunc(got.Cuts, deep), slices.DeleteFunc(want.Cuts, deep)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %v\nwant %v", path, got, want)
		}
	}
}

// FuzzRewriting covers the Go code that runs before a parse. A panic there
// would pass for a crash of the grammar.
func FuzzRewriting(f *testing.F) {
	f.Add("#if A\nAPI int f(int a) {\n#else\nint f(é) { // b\n#endif\n  return R\"x(')x\";\n}\n")
	f.Add("def f():\n  # a\n  b\nfunc g() {\n\tc\n}\nit('d', () => {\n e\n})\n")
	f.Fuzz(func(t *testing.T, text string) {
		text += "\n"
		for _, entry := range filetype.All() {
			l := entry.Grammar
			if l == nil {
				continue
			}
			rewritten := []byte(text)
			if l.Prepare != nil {
				l.Prepare(rewritten)
			}
			if l.Preprocessed {
				grammar.PrepareC(rewritten, len(text)%2)
			}
			if l.Layout != nil {
				rewritten = l.Layout.ElideBodies(string(rewritten))
			}
			if strings.Count(string(rewritten), "\n") != strings.Count(text, "\n") {
				t.Errorf("%s: the lines of %q changed: %q", entry.Name, text, rewritten)
			}
		}
	})
}
