package segment_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"

	"resident/internal/base/tokens"
	"resident/segment"
)

// split is Split, checked for what it promises of every text.
func split(t testing.TB, path, text string) segment.File {
	t.Helper()
	file, err := segment.Split(t.Context(), path, text)
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(strings.Lines(text))
	next := 1
	for _, s := range file.Segments {
		if s.Start != next || s.End < s.Start || s.End > len(lines) || s.Text != strings.Join(lines[s.Start-1:s.End], "") {
			t.Fatalf("%s: segment %d-%d is not the lines from %d on", path, s.Start, s.End, next)
		}
		next = s.End + 1
		if s.End > s.Start && len(s.Text) > segment.MaxTokens && tokens.Count(s.Text) > segment.MaxTokens {
			t.Fatalf("%s: segment %d-%d has %d tokens", path, s.Start, s.End, tokens.Count(s.Text))
		}
		// Names are in file order, so each is sought after the one before.
		line, rest := 0, ""
		for _, d := range s.Definitions {
			if d.Line < max(s.Start, d.Start, line) || d.Line > min(s.End, d.End) || d.Start < 1 || d.End > len(lines) {
				t.Fatalf("%s: %+v is misplaced in segment %d-%d", path, d, s.Start, s.End)
			}
			if d.Line != line {
				line, rest = d.Line, lines[d.Line-1]
			}
			at := strings.Index(rest, d.Name)
			if at < 0 || d.Name == "" || strings.ContainsFunc(d.Name, unicode.IsSpace) {
				t.Fatalf("%s: %+v does not name what is on its line", path, d)
			}
			rest = rest[at:]
		}
	}
	if next != len(lines)+1 {
		t.Fatalf("%s: segments end at line %d of %d", path, next-1, len(lines))
	}
	return file
}

func definitions(file segment.File) (all []segment.Definition) {
	for _, s := range file.Segments {
		all = append(all, s.Definitions...)
	}
	return all
}

// numbered repeats format, with the count as its one argument.
func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestDefinitionsSpanTheirDeclaration(t *testing.T) {
	text := `# A heading, which is not the class's comment.

# The class's comment.
@register
class Shape:
    # The field's comment.
    sides = (
        0
    )

    @property
    def area(self):
        return 0  # trailing

x = 1
`
	want := []segment.Definition{
		{Name: "Shape", Kind: segment.Type, Line: 5, Start: 3, End: 13},
		{Name: "sides", Parent: "Shape", Kind: segment.Value, Line: 7, Start: 6, End: 9},
		{Name: "area", Parent: "Shape", Kind: segment.Function, Line: 12, Start: 11, End: 13},
		{Name: "x", Kind: segment.Value, Line: 15, Start: 15, End: 15},
	}
	if got := definitions(split(t, "a.py", text)); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestSizes(t *testing.T) {
	statement := "    if step(%03d):\n        advance()\n"                          // 36 bytes, about 10 tokens
	paragraph := "Paragraph %03d\n" + strings.Repeat("of some length\n", 19) + "\n" // 300 bytes
	for _, c := range []struct {
		name, path, text string
		// count is the number of segments; all but the first start with prefix.
		count  int
		prefix string
	}{
		{"empty", "a.go", "", 0, ""},
		{"function within the limit", "a.py", "def f():\n" + numbered(statement, 200), 1, ""},
		{"function beyond it", "a.py", "def f():\n" + numbered(statement, 660), 20, "    if step("},
		{"nested functions before statements", "a.py", "def f():\n" + numbered("  def g%d():\n"+strings.Repeat("    advance()\n", 400), 4), 5, "  def g"},
		{"fields within the limit", "a.java", "class A {\n" + numbered("  int field%03d;\n", 200) + "}\n", 1, ""},
		{"small things in groups", "a.py", numbered("import module%06d\n", 180), 3, "import"},
		{"prototypes under a guard", "a.h", "#ifndef A\n" + numbered("void fn%06d(int);\n", 170) + "#endif\n", 3, "void"},
		{"elements of a table", "a.js", "const t = [\n" + numbered("  [%04d,\n   'abcd'],\n", 1139) + "]\n", 20, "  ["},
		{"paragraphs", "notes", numbered(paragraph, 20), 4, "Paragraph"},
		{"indentation", "a.yaml", numbered("key%03d:\n"+strings.Repeat("  nested: value\n", 60), 5), 5, "key"},
		{"a section beyond the limit", "a.md", "# Title\n" + numbered(paragraph, 100), 20, "Paragraph"},
		{"a line beyond the limit", "notes", "short\n" + numbered("%d ", 4000) + "\nshort\n", 3, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			segments := split(t, c.path, c.text).Segments
			if len(segments) != c.count {
				t.Errorf("%d segments, want %d", len(segments), c.count)
			}
			for _, s := range segments[min(1, len(segments)):] {
				if !strings.HasPrefix(s.Text, c.prefix) {
					t.Errorf("line %d starts a segment: %.30q", s.Start, s.Text)
				}
			}
		})
	}
}

func TestDamagedSamplesReassemble(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	debris := []string{"{", "}", "(", "\"", "/*", "\n", "\r", "\r\n", "\x00", "\xff", "end\n", "\u2028", "#if A\n", strings.Repeat("x, 1\n", 900)}
	for _, s := range samples(t) {
		for range 12 {
			text := s.text
			for range 1 + random.IntN(4) {
				from := random.IntN(len(text))
				to := min(len(text), from+random.IntN(20))
				text = text[:from] + debris[random.IntN(len(debris))] + text[to:]
			}
			if fallback := split(t, s.path, text).Fallback; fallback != "" {
				t.Errorf("%s: %s on %q", s.path, fallback, text)
			}
		}
	}
}

func TestTextsThatDefeatAGrammar(t *testing.T) {
	const memory, crash = "the parser ran out of memory", "the parser crashed"
	for _, c := range []struct{ path, text, fallback string }{
		{"a.java", strings.Repeat("a<", 20000), memory},
		{"a.cs", strings.Repeat("a<", 20000), memory},
		{"a.rb", "x = <<" + strings.Repeat("A", 256) + "\nbody\n", crash},
		{"a.kt", "val x = " + strings.Repeat(`"${`, 1025), crash},
		{"a.go", strings.Repeat("a", 8<<20+1), "too large to parse"},
		{"a.py", "# old\rdef f(): pass\r", "its lines end in CR alone"},
		{"a.md", strings.Repeat(">", 256) + "\n" + strings.Repeat("- ", 300) + "\n", ""},
	} {
		if got := split(t, c.path, c.text).Fallback; got != c.fallback {
			t.Errorf("%s: fallback %q, want %q", c.path, got, c.fallback)
		}
		if next := split(t, "a.go", "package p\nvar x int\n"); len(definitions(next)) != 1 {
			t.Errorf("after %s: %+v", c.path, next)
		}
	}
}

func TestHugeTexts(t *testing.T) {
	for _, c := range []struct {
		path, text            string
		segments, definitions int
	}{
		{"lines.py", numbered("def f%d(): pass\n", 20000), 20000, 20000},
		{"line.js", numbered("function f%d(){}", 20000), 1, 20000},
		{"letter.go", strings.Repeat("a", 1<<20), 1, 0},
		{"letter.md", strings.Repeat("a", 1<<20), 1, 0},
		{"nested.js", "x = " + strings.Repeat("[", 20000) + strings.Repeat("]", 20000), 1, 1},
	} {
		file := split(t, c.path, c.text)
		if len(file.Segments) != c.segments || len(definitions(file)) != c.definitions || file.Fallback != "" {
			t.Errorf("%s: %d segments, %d definitions, fallback %q", c.path, len(file.Segments), len(definitions(file)), file.Fallback)
		}
	}
}

func TestConcurrentSplitsAgree(t *testing.T) {
	var running sync.WaitGroup
	for _, s := range samples(t) {
		want := split(t, s.path, s.text)
		for range 4 {
			running.Go(func() {
				if got, err := segment.Split(t.Context(), s.path, s.text); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("%s: %+v, %v", s.path, got, err)
				}
			})
		}
	}
	running.Wait()
}

func TestSplitFailsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := segment.Split(ctx, "a.go", "package p\n"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzSplit(f *testing.F) {
	all := samples(f)
	for i, s := range all {
		f.Add(uint8(i), s.text)
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) { split(t, all[int(which)%len(all)].path, text) })
}

func FuzzSplitWithoutGrammar(f *testing.F) {
	paths := []string{"a.txt", "a.md", "a.rst", "a.diff"}
	for _, s := range samples(f) {
		if slices.Contains(paths, s.path) {
			f.Add(s.text, uint8(0))
			f.Add(s.text, uint8(60))
		}
	}
	// Repeating the text reaches the size limits, which a fuzzer's texts seldom do.
	f.Fuzz(func(t *testing.T, text string, repeats uint8) {
		for _, path := range paths {
			split(t, path, strings.Repeat(text, 1+int(repeats)))
		}
	})
}
